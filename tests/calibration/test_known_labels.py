"""Judges who share a bias, through the public API and the command line."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, spearmanr

import eotdash
from eotdash.cli.main import main
from eotdash.examples import judges, rules
from eotdash.votes import Origin
from tests.changing import changed
from tests.simulated import voters

VOTES = judges.simulate()
GOLD = pd.Series(np.array(VOTES.classes)[VOTES.known.gold.labels], VOTES.items.names)
ACCURACY = pd.Series(VOTES.label == VOTES.known.gold.labels[VOTES.item]).groupby(VOTES.source).mean()


@pytest.fixture(scope="module")
def blind():
    return eotdash.fit(VOTES.to_frame(), items=VOTES.items.columns.assign(item=VOTES.items.names))


def filled(sheet):
    return sheet.assign(label=sheet["item"].map(GOLD))


def test_thirty_random_labels_turn_the_ranking_round(blind):
    checked = blind.with_known(anchor=filled(blind.check(30)))
    by_consensus = (VOTES.label == VOTES.label.reshape(8, -1).mean(axis=0).round()[VOTES.item]).reshape(8, -1)
    assert by_consensus.mean(axis=1).argmin() == ACCURACY.idxmax()
    assert set(checked.sources["rank"].nsmallest(2).index) == set(ACCURACY.nlargest(2).index)
    assert blind.with_known(anchor=filled(blind.check(100))).sources["rank"].idxmin() == ACCURACY.idxmax()
    assert blind.summary["camps"][1] == ["judge 7", "judge 8"]
    assert spearmanr(checked.sources["accuracy"], ACCURACY).statistic > 0.5
    assert blind.summary["label_accuracy"] is None


def test_the_labels_accuracy_is_cross_validated_and_has_wilsons_interval(blind):
    checked = blind.with_known(anchor=filled(blind.check(100)))
    found, rest = checked.summary["label_accuracy"], ~checked.diagnosis.labelling.answers.told
    assert found["low"] < (checked.labels["label"] == GOLD.to_numpy())[rest].mean() < found["high"] < 1
    # A tie is half right, so the count is one of halves. That makes the binomial's interval up to 0.007 off.
    exact = binomtest(round(100 * found["value"]), 100).proportion_ci(0.9, "wilson")
    assert (found["low"], found["high"], found["items"]) == pytest.approx((*exact, 100), abs=0.007)
    again = checked.predict(VOTES.to_frame()).soft_labels
    np.testing.assert_allclose(again[rest], checked.soft_labels[rest], atol=1e-5)


def test_anchors_that_are_no_random_sample_measure_nothing(blind):
    assert blind.with_known(anchor=GOLD[:50]).summary["label_accuracy"] is None
    votes = blind.with_known(anchor=GOLD[:50]).diagnosis.votes
    assert (
        replace(
            blind.diagnosis, votes=changed(votes, anchor=votes.known.labels, origin=Origin.PICKED)
        ).measures.against_majority
        is None
    )


def test_labels_that_are_noise_are_not_scored_as_learned(blind):
    noise = pd.Series(np.random.default_rng(1).choice(VOTES.classes, 400), VOTES.items.names)
    score = blind.with_known(anchor=noise).summary["gold"]
    assert score["cross_validated"]
    assert score["accuracy"] < 0.5 + 3 * 0.025


def test_gold_leads_the_sources_and_changes_no_label(blind):
    scored = blind.with_known(gold=GOLD)
    np.testing.assert_array_equal(scored.soft_labels, blind.soft_labels)
    np.testing.assert_allclose(scored.sources["accuracy"], ACCURACY, atol=1e-6)
    assert "contradict" in scored.summary["verdict"]
    assert scored.sources["flags"][ACCURACY.idxmax()] == ""
    assert scored.sources["health_paper"].idxmax() == ACCURACY.idxmax()


def test_nobody_is_accused_whom_the_known_labels_clear():
    """A lone expert among three who all take one class for another."""
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    read = np.column_stack([*[np.where((truth == 2) & (np.arange(600) % 5 > 0), 1, truth)] * 3, truth])
    table = np.where(rng.random(read.shape) < [0.2, 0.2, 0.2, 0.03], rng.integers(3, size=read.shape), read)
    result = eotdash.fit(table)
    assert result.sources["flags"][3] != ""
    checked = result.with_known(gold=dict(enumerate(truth[:60])), random_sample=True)
    assert checked.sources["flags"][3] == ""
    assert checked.sources["rank"][3] == 1


def test_a_sheet_goes_out_blind_and_comes_back_half_filled(blind, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blind.save("out")
    VOTES.to_frame().to_csv("votes.csv", index=False)
    assert main(["check", "out", "--count", "200"]) == 0
    sheet = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(sheet) == ["item", "text", "answer A", "answer B", "label", "sample"]
    assert sheet["label"].isna().all()
    assert not sheet["item"].is_monotonic_increasing
    pd.concat([filled(sheet[:120]), sheet[120:]]).to_csv("sheet.csv", index=False, sep=";")
    assert main(["fit", "votes.csv", "--anchor", "sheet.csv", "--out", "out"]) == 0
    assert capsys.readouterr().out.startswith("The sources share mistakes")
    assert json.loads((tmp_path / "out/fit.json").read_text())["label_accuracy"]["items"] == 120
    assert not set(eotdash.load("out").check()["item"]) & set(sheet["item"][:120])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_plain_small_team_gets_a_plain_answer(classes, seed):
    frame, truth = voters(np.random.default_rng(seed), [0.8, 0.65, 0.6, 0.1], 300, classes)
    sources = eotdash.fit(frame).sources.set_index("source")
    accuracy = frame.eq(truth, axis=0).mean()
    assert list(sources.index[sources["standing"] == "Clearly weaker"]) == ["s03"]
    assert accuracy.between(sources["accuracy_low"], sources["accuracy_high"] + 0.02).all()


def test_counts_on_aimed_labels_are_fair():
    frame, truth = voters(np.random.default_rng(0), [0.85, 0.85, 0.8, 0.6], 3000)
    result = eotdash.fit(frame)
    sheet = result.check(600, aim="best-source")
    result = result.with_known(anchor=sheet.assign(label=truth[sheet["item"].astype(int)]))
    # Weights of up to 4 leave about 250 labels' worth, and a standard error of 0.025.
    counted = result.sources["gold_accuracy"].to_numpy()
    assert counted == pytest.approx(frame.eq(truth, axis=0).mean().to_numpy(), abs=0.07)


@pytest.mark.parametrize("seed", range(3))
def test_aiming_at_the_best_source_settles_the_camps(seed):
    votes = judges.simulate()
    truth = dict(zip(votes.items.names, np.array(votes.classes)[votes.known.labels], strict=True))
    result = eotdash.fit(votes.to_frame(), kind="model", seed=seed)
    sheet = result.check(40, aim="best-source")
    assert result.diagnosis.divided
    assert not result.with_known(anchor=sheet.assign(label=sheet["item"].map(truth))).diagnosis.divided


def test_aiming_at_the_best_rule_passes_over_most_items_with_no_vote():
    votes = rules.load()
    everything = pd.DataFrame({"item": [*votes.items.names, *(f"blank {n}" for n in range(3000))]})
    sheet = eotdash.fit(votes.to_frame(), items=everything).check(100, aim="best-source")
    assert sheet["item"].isin(votes.to_frame()["item"]).mean() > 0.7
