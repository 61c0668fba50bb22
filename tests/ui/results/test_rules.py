"""What the pages tell an engineer whose sources are rules."""

import json

import numpy as np
import pytest

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.sources.rules import rule_table
from eotdash.examples import rules
from eotdash.reports import plans
from eotdash.reports.tables import parquet_bytes
from eotdash.settings import Settings
from eotdash.ui.results.labels import TRAINING
from eotdash.votes import UNKNOWN, Origin
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.coached import matrix_votes
from tests.driving import said

TRUTH = np.repeat([0, 1], 100)
# Each rule's class, and the items that it votes on.
RULES = {
    "sound 0": (0, np.r_[0:60]),
    "sound 1": (1, np.r_[100:150]),
    "spoiler": (1, np.r_[0:30]),
    "broad": (0, np.r_[60:80, 100:140]),
    "second 1": (1, np.r_[100:140, 160:180]),
    "rare": (1, np.r_[100:102]),
}


@pytest.fixture(scope="module")
def fit():
    table = np.full((len(TRUTH), len(RULES)), UNKNOWN)
    for column, (side, items) in enumerate(RULES.values()):
        table[items, column] = side
    votes = changed(
        matrix_votes(table, 2), classes=("ham", "spam"), sources=tuple(RULES), gold=TRUTH.astype(np.int32)
    )
    return fit_votes(votes, Settings())


def without_gold(fit):
    return Diagnosis.of(changed(fit.votes, gold=np.full(len(TRUTH), UNKNOWN, np.int32)), fit.posterior)


def test_each_rule_is_judged_by_gold(fit):
    table = rule_table(fit).set_index("source")
    assert table["advice"].to_dict() == {
        "spoiler": "Drop or rewrite",
        "broad": "Rewrite",
        "sound 0": "Keep",
        "sound 1": "Keep",
        "second 1": "Keep",
        "rare": "Can't say",
    }
    assert list(table.index[:2]) == ["broad", "spoiler"]
    assert list(table.loc["broad", ["wrong", "alone"]]) == [40, 20]
    assert table.loc["spoiler", "gain"] == pytest.approx(30 * 0.5 / 150)  # 30 ties become right.


def test_known_labels_that_were_not_drawn_at_random_decide_no_advice(fit):
    """The items on which `spoiler` is wrong would condemn it, though nothing says that they are typical."""
    gold = np.where(np.arange(len(TRUTH)) < 30, TRUTH, UNKNOWN).astype(np.int32)
    unsaid = Diagnosis.of(changed(fit.votes, gold=gold), fit.posterior)
    assert set(rule_table(unsaid)["advice"]) == {"Can't say"}
    assert rule_table(unsaid)["gain"].isna().all()
    assert "drawn at random, say so" in str(plans.rules(unsaid)[1])


def test_picked_labels_beside_a_random_sample_change_no_advice(fit):
    gold = np.where(np.arange(len(TRUTH)) % 2, TRUTH, UNKNOWN).astype(np.int32)
    sample = changed(fit.votes, gold=gold, origin=Origin.DRAWN)
    more = sample.with_known(sample.known.plus(np.arange(100, 140, 2), 1, teaches=True))
    one, other = (rule_table(Diagnosis.of(each, fit.posterior)).sort_index() for each in (sample, more))
    assert one[["advice", "gain"]].equals(other[["advice", "gain"]])
    assert "Drop or rewrite" in set(one["advice"])


def test_pruning_names_the_rules_only_when_gold_can(fit, save_project, open_page):
    save_project(fit)
    app = open_page("pruning")
    assert "clearly better without `spoiler`" in said(app)
    assert app.multiselect[0].options[:2] == ["broad", "spoiler"]
    assert app.multiselect[0].set_value(["spoiler"]).run().metric[0].delta == f"+{100 * 15 / 150:.1f} points"
    save_project(without_gold(fit))
    app = open_page("pruning")
    assert "the votes can't say which rules to drop" in said(app)
    assert "advice" not in app.dataframe[0].value


def test_health_names_no_winner_among_rules(fit, save_project, open_page):
    save_project(without_gold(fit))
    text = said(open_page("health"))
    assert "can't rank them reliably" in text
    assert "ranks first" not in text


def test_costs_draw_how_often_a_rule_votes(fit, save_project, open_page):
    save_project(fit)
    app = open_page("costs")
    app.multiselect[0].set_value(["sound 1"]).run()
    assert "**`sound 1`** only votes `spam`" in [button.label for button in app.button]
    assert "of those items" in said(app)
    assert json.loads(app.get("vega_lite_chart")[0].proto.spec)["layer"][0]["mark"]["type"] == "bar"


def test_the_training_script_reads_the_download(fit, tmp_path, monkeypatch):
    (tmp_path / "labels.parquet").write_bytes(parquet_bytes(fit.labelling.answers.table()))
    monkeypatch.chdir(tmp_path)
    script = {}
    exec(TRAINING, script)
    voted = np.unique(fit.votes.item)
    np.testing.assert_allclose(script["targets"], fit.labelling.answers.soft[voted], atol=1e-3)


def test_a_rule_that_is_worth_keeping_is_named_if_it_makes_most_mistakes():
    table = np.full((len(TRUTH), 3), UNKNOWN)
    table[:70, 0], table[100:140, 1], table[np.r_[70:95, 140:200], 2] = 0, 1, 1
    votes = changed(matrix_votes(table, 2), sources=("a", "b", "broad"), gold=TRUTH.astype(np.int32))
    headline, more = map(str, plans.rules(fit_votes(votes, Settings())))
    assert "no rule to drop" in headline
    assert "'broad' casts 25 of the 25 wrong votes" in more


def test_a_gain_for_majority_vote_is_not_passed_off_as_one_for_the_labels(save_project, open_page):
    save_project(spam := fit_votes(rules.load(), Settings()))
    app = open_page("pruning").multiselect[0].set_value(["says great"]).run()
    assert f"still better, with an estimated accuracy of **{spam.pruner.model_accuracy:.1%}**" in said(app)
