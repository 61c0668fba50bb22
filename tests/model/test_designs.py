"""Ordinary ways of collecting votes, through the public API."""

import jax
import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.examples.habits import sound
from tests.coached import matrix_votes, voting


def team(*accuracies, items=300, classes=2):
    return voting([sound(classes, accuracy) for accuracy in accuracies], items)


def test_repeat_votes_change_nothing_but_show_consistency():
    frame = matrix_votes(team(0.9, 0.8, 0.75, 0.55)[1]).to_frame()
    worst = frame[frame["source"] == "3"]
    once, thrice = eotdash.fit(frame), eotdash.fit(pd.concat([frame, worst, worst]))
    assert thrice.labels["majority"].equals(once.labels["majority"])
    assert np.abs(thrice.soft_labels - once.soft_labels).mean() < 0.02
    for column in ("accuracy", "accuracy_low", "accuracy_high"):
        np.testing.assert_allclose(thrice.sources[column], once.sources[column], atol=0.03)
    assert thrice.sources["consistency"].fillna(-1).tolist() == [-1, -1, -1, 1]
    assert "consistency" not in once.sources


def test_a_pair_that_overlaps_only_each_other_gets_no_verdict():
    _, table = team(0.9, 0.85, 0.8, 0.95, 0.57, items=600)
    table[:300, 3:] = table[300:, :3] = -1
    result = eotdash.fit(table)
    assert result.sources["accuracy"].isna().tolist() == [False] * 3 + [True] * 2
    assert result.sources["flags"].tolist()[3:] == ["can't be assessed"] * 2
    assert result.costs.groupby("source")["cost"].count().tolist() == [4, 4, 4, 0, 0]
    agreed = table[300:, 3] == table[300:, 4]
    for labels in (result.labels[300:], result.predict(table[300:]).labels):
        assert (labels["status"] == np.where(agreed, "decided", "tie")).all()
        assert (labels["label"][agreed] == table[300:, 3][agreed].astype(str)).all()


def test_the_cheap_cells_of_a_one_sided_source_are_its_column():
    truth, table = team(0.9, 0.85, 0.8, classes=3)
    rule = np.where((truth == 1) & (np.arange(300) % 2 == 0), 1, -1)
    costs = eotdash.fit(np.column_stack([table, 0 * truth, rule])).costs
    constant, rule = (costs[costs["source"] == name]["cost"].to_numpy().reshape(3, 3) for name in "34")
    assert constant.argmin(axis=1).tolist() == [0, 0, 0]
    assert np.unravel_index(rule.argmin(), (3, 3)) == (1, 1)
    assert (rule.argmin(axis=1) == 1).all()


def test_a_guesser_among_unsure_colleagues_is_called_one():
    flags = eotdash.fit(team(0.72, 0.72, 0.72, 0.5, items=1000)[1]).sources["flags"]
    assert flags.tolist() == ["", "", "", "guesses"]


def test_the_papers_abstain_column_holds_the_share_of_items_skipped():
    _, table = team(0.9, 0.85, 0.8, items=60)
    table[:13, 0] = -1
    costs = eotdash.fit(table, preset="paper").costs
    skips = costs.query("source == '0' and voted == '(no vote)'")["share"]
    assert skips.mean() == pytest.approx(13 / 60, abs=0.03)


@pytest.mark.parametrize("method", ["quick", "nuts"])
def test_a_caller_who_enabled_x64_gets_the_same_fit(method):
    table = team(0.9, 0.8, 0.75, 0.55)[1]
    plain = eotdash.fit(table, method=method).soft_labels
    jax.config.update("jax_enable_x64", True)
    try:
        np.testing.assert_array_equal(eotdash.fit(table, method=method).soft_labels, plain)
    finally:
        jax.config.update("jax_enable_x64", False)
