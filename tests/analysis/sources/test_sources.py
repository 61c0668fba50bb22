from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.gold.scoring import gold_table
from eotdash.analysis.labels.answers import fitted_answers
from eotdash.analysis.sources import ranking as health
from eotdash.analysis.sources.costs import cell_items, cost_table, main_confusion, source_cells, vote_columns
from eotdash.analysis.sources.ranking import can_rank, contrast, ranking, source_table
from eotdash.charts.costs import colour_range
from eotdash.votes import Votes


def test_the_source_table_has_medians_and_90_percent_intervals(votes_of, fit_of):
    table = source_table(fit_of(votes_of(["aab", "ab."]), [0.9, 0.8, 0.6], spread=0.02))
    assert ",".join(table) == (
        "source,votes,health,health_low,health_high,health_paper,accuracy,accuracy_low,accuracy_high"
    )
    assert list(table["votes"]) == [2, 2, 1]
    assert list(table["health_paper"]) == pytest.approx([0.45, 0.4, 0.3], abs=0.003)
    assert list(table["accuracy_high"] - table["accuracy"]) == pytest.approx([1.645 * 0.02] * 3, abs=0.003)


def test_sources_that_cannot_be_told_apart_share_their_ranks(votes_of, fit_of):
    fit = fit_of(votes_of(["aaaaa"]), [0.8, 0.5, 0.95, 0.803, 0.797])
    ranked = ranking(fit)
    assert list(ranked["source"]) == ["s2", "s3", "s0", "s4", "s1"]
    assert list(ranked["rank_low"]) == [1, 2, 2, 2, 5]
    assert list(ranked["rank_high"]) == [1, 4, 4, 4, 5]
    assert list(ranked["standing"]) == [health.STRONGER, *[health.TYPICAL] * 3, health.WEAKER]
    assert contrast(fit, ranked, "s0") == health.Contrast(("s2",), ("s3", "s4"), ("s1",))


@pytest.mark.parametrize(("lead", "clear"), [(0.015, False), (0.03, True)])
def test_a_standing_is_clear_only_in_95_percent_of_the_posterior(votes_of, fit_of, lead, clear):
    # Two draws differ with a spread of 0.014, so these leads hold in 86% and in 98% of them.
    fit = fit_of(votes_of(["aaa"]), [0.8 + lead, 0.8, 0.8 - lead])
    expected = [health.STRONGER, health.TYPICAL, health.WEAKER] if clear else [health.TYPICAL] * 3
    assert list(ranking(fit)["standing"]) == expected
    assert bool(contrast(fit, ranking(fit), "s1").better) == clear


def test_two_sources_cannot_be_ranked_without_an_anchor(votes_of, fit_of):
    votes = votes_of(["aa.", "ab.", "..b"])
    fit = fit_of(votes, [0.95, 0.6, 0.8])
    assert not can_rank(votes)
    assert list(ranking(fit)["standing"]) == [health.UNASSESSED] * 3
    assert can_rank(votes.with_anchors({"i1": "a"}))


def test_a_source_that_overlaps_only_with_itself_cannot_be_assessed(fit_of):
    rows = [("1", "x", "a"), ("1", "x", "b"), *(("2", source, "a") for source in "pqr")]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    fit = fit_of(votes, [0.1, 0.7, 0.8, 0.9])
    assert list(source_table(fit)["accuracy"].isna()) == [True, False, False, False]
    assert health.worst_first(fit) == ("p", "q", "r")
    assert health.assessable(votes.with_anchors({"1": "a"})).all()


def test_a_narrow_rule_has_its_precision_and_recall(votes_of, fit_of):
    votes = votes_of(["ba"] * 5 + [".a"] * 95)
    votes = votes.with_gold({item: "ba"[i >= 50] for i, item in enumerate(votes.items)})
    rule = ranking(fit_of(votes)).loc[0]
    assert (rule["gold_votes"], rule["gold_accuracy"]) == (5, 1)
    assert rule["gold_recall"] == 0.1


def test_repeat_votes_are_scored_and_anchored_items_are_not():
    rows = [(item, "rater", label) for item, labels in (("1", "aab"), ("2", "bbb")) for label in labels]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    scores = gold_table(votes.with_gold({"1": "a", "2": "b"}).with_anchors({"2": "b"})).loc[0]
    assert (scores["gold_accuracy"], scores["gold_votes"]) == (2 / 3, 1)
    assert np.isnan(scores["gold_recall"])  # It may never have seen the other gold items.


def test_each_cost_stands_under_its_own_names(votes_of, fit_of):
    fit = fit_of(votes_of(["aab"]))
    cost = np.arange(3 * 3 * 2 * 3).reshape(3, 3, 2, 3) / 1000 + 0.3
    fit = replace(fit, posterior=replace(fit.posterior, cost=cost, response=cost))
    table = cost_table(fit)
    assert ",".join(table) == "source,true,voted,cost,cost_low,cost_high"
    assert list(table.set_index(["source", "true", "voted"]).loc["s2", "b", "a"]) == list(cost[:, 2, 1, 0])
    cells = source_cells(fit, "s1")
    assert cells.set_index(["true", "voted"])["cost"]["a", "(no vote)"] == cost[0, 1, 0, 2]
    assert colour_range([cells], "cost") == (cost[0, 1].min(), cost[0, 1].max())
    fit = replace(fit, posterior=replace(fit.posterior, classes=("a", "(no vote)")))
    assert len(set(vote_columns(fit))) == 3


def test_a_cell_lists_its_items(votes_of, fit_of):
    fit = fit_of(votes_of(["baa.", "baaa", "abbb", ".aaa", "bbbb", "...."]))
    answers = fitted_answers(fit)
    assert main_confusion(fit, answers, "s0") == (0, 1)
    assert main_confusion(fit, answers, "s1") is None
    assert list(cell_items(answers, "s0", 0, 1)) == [1, 0]
    assert list(cell_items(answers, "s0", 1, 0)) == [2]
    assert list(cell_items(answers, "s0", 0, 2)) == [3]


def test_renaming_sources_does_not_move_them(votes_of, fit_of):
    votes = votes_of(["aaab"])
    renamed = replace(votes, sources=("z", "y", "x", "w"))
    one, other = (ranking(fit_of(each, [0.7, 0.9, 0.8, 0.6])) for each in (votes, renamed))
    pd.testing.assert_frame_equal(one.drop(columns="source"), other.drop(columns="source"))
