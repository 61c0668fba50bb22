import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from eotdash.analysis.sources.costs import cell_items
from eotdash.analysis.sources.credit import PRIOR_VOTES
from eotdash.analysis.sources.estimate import Estimate
from eotdash.analysis.sources.ranking import STRONGER, TYPICAL, UNASSESSED, WEAKER, Contrast, Ranking
from eotdash.examples.habits import leaning, mixing, sound
from eotdash.votes import Origin, Votes
from tests.changing import changed
from tests.coached import matrix_votes, voting


def with_full_gold(fit_of, habits, items=2000, **options):
    truth, table = voting(habits, items, **options)
    votes = changed(matrix_votes(table, len(habits[0])), gold=truth.astype(np.int32))
    return fit_of(votes, preset="default"), truth, table


@pytest.mark.parametrize("classes", [2, 4, 10])
def test_health_is_0_for_guessing_and_1_for_perfect(fit_of, classes):
    habits = [
        sound(classes, 1),
        sound(classes, 1 / classes),
        leaning(sound(classes, 1), 0, 1),
        sound(classes, 0),
    ]
    health = with_full_gold(fit_of, habits)[0].sources["health"]
    assert health.tolist() == pytest.approx([1, 0, 0, -1 / (classes - 1)], abs=3 / 2000**0.5)


def test_with_gold_on_every_item_the_figures_are_the_golds(fit_of):
    habits = [sound(3, 0.9), mixing(sound(3, 0.95), 2, 0, 0.8, 0), sound(3, 0.5)]
    fit, truth, table = with_full_gold(fit_of, habits, 600, balance=[0.6, 0.3, 0.1])
    right = table == truth[:, None]
    assert fit.sources["accuracy"].tolist() == pytest.approx(right.mean(axis=0))
    balanced = np.mean([right[truth == label].mean(axis=0) for label in range(3)], axis=0)
    assert fit.sources["health"].tolist() == pytest.approx((3 * balanced - 1) / 2, abs=0.02)
    assert fit.confusions.shares[0, 1, 2, 0] == pytest.approx((table[truth == 2, 1] == 0).mean(), abs=0.03)
    assert set(cell_items(fit.truth.answers, "1", 2, 0)) == set(
        np.flatnonzero((truth == 2) & (table[:, 1] == 0))
    )
    # The bootstrap's interval is the Beta's. A quantile of 200 draws is good to 0.15 of their spread.
    exact = beta(right.sum(axis=0) + PRIOR_VOTES * right.mean(), (~right).sum(axis=0) + PRIOR_VOTES / 4)
    for column, share in (("accuracy_low", 0.05), ("accuracy_high", 0.95)):
        assert (abs(fit.sources[column] - exact.ppf(share)) < 3 * 0.15 * exact.std()).all()


def test_one_lucky_vote_is_not_taken_for_skill(fit_of):
    truth, table = voting([sound(2, 0.97), sound(2, 0.6), sound(2, 0.6), sound(2, 1)])
    table[1:, 3] = -1
    sources = fit_of(changed(matrix_votes(table), gold=truth.astype(np.int32)), preset="default").sources
    assert sources["rank"][0] == 1
    assert sources["accuracy_low"][3] < 0.6


def ranking_of(values, spread=0.01):
    draws = np.array(values)[:, None] + spread * np.random.default_rng(0).standard_normal((len(values), 2000))
    names = tuple(f"s{n}" for n in range(len(values)))
    # A shift that all share widens every interval, and changes no comparison.
    return Ranking(
        names,
        Estimate(np.array(values), draws + np.linspace(-1, 1, 2000)),
        np.ones(len(values), bool),
        np.zeros(len(values), int),
        np.ones(len(values), bool),
    )


def test_sources_that_cannot_be_told_apart_share_their_ranks():
    ranking = ranking_of([0.8, 0.5, 0.95, 0.803, 0.797])
    table = pd.DataFrame(ranking.columns()).sort_values("rank")
    assert ranking.worst_first == ("s1", "s4", "s0", "s3", "s2")
    assert list(table["rank_low"]) == [1, 2, 2, 2, 5]
    assert list(table["rank_high"]) == [1, 4, 4, 4, 5]
    assert list(table["standing"]) == [STRONGER, *[TYPICAL] * 3, WEAKER]
    assert ranking.contrast("s0") == Contrast(("s2",), ("s3", "s4"), ("s1",))


@pytest.mark.parametrize(
    ("lead", "spread", "clear"), [(0.04, 0.01, False), (0.06, 0.01, True), (0.015, 0, False)]
)
def test_a_standing_is_clear_only_beyond_a_gap_that_matters(lead, spread, clear):
    # Two draws differ with a spread of 0.014, so the first two leads pass 0.02 in 92% and 99.8% of them.
    expected = [STRONGER, TYPICAL, WEAKER] if clear else [TYPICAL] * 3
    assert list(ranking_of([0.8 + lead, 0.8, 0.8 - lead], spread).standing) == expected


def test_the_last_of_many_equal_sources_is_not_clearly_weaker():
    values = np.random.default_rng(1).normal(0.7, 0.1, 300)
    assert values.min() < 0.7 - 2.5 * 0.1
    assert ranking_of(values, 0.1).weaker == ()
    assert ranking_of([*values, 0.1], 0.1).weaker == ("s300",)


def test_a_gaps_interval_leaves_out_what_all_sources_share():
    gaps = ranking_of([0.9, 0.8, 0.5]).gaps()
    assert gaps["gap"].tolist() == pytest.approx([0.1, 0, -0.3])
    assert (gaps["gap_high"] - gaps["gap_low"] < 0.04).all()
    assert gaps.loc[0, ["level", "level_low", "level_high"]].tolist() == pytest.approx(
        [0.8, -0.1, 1.7], abs=0.02
    )


def test_two_sources_are_ranked_only_by_known_labels(fit_of):
    truth, table = voting([sound(2, 0.57), sound(2, 0.95)])
    votes = matrix_votes(table)
    assert list(fit_of(votes, [0.95, 0.57]).sources["standing"]) == [UNASSESSED] * 2
    gold = np.where(np.arange(400) < 60, truth, -1).astype(np.int32)
    fit = fit_of(changed(votes, gold=gold, origin=Origin.DRAWN), [0.95, 0.57], "default")
    assert fit.sources["accuracy"].tolist() == pytest.approx([0.57, 0.95], abs=0.1)
    assert fit.ranking.contrast("1").worse == ("0",)
    assert fit.sources["health_paper"].idxmax() == 1
    assert (fit.labelling.answers.table()["status"] == "tie").sum() == (table[:, 0] != table[:, 1]).sum()


def test_a_narrow_rule_has_its_precision_and_recall(votes_of, fit_of):
    votes = votes_of(["ba"] * 5 + [".a"] * 95)
    votes = votes.with_gold({item: "ba"[i >= 50] for i, item in enumerate(votes.items.names)})
    rule = fit_of(votes).sources.loc[0]
    assert (rule["gold_votes"], rule["gold_accuracy"], rule["gold_recall"]) == (5, 1, 0.1)


def test_repeats_count_once_on_gold_and_picked_items_not_at_all(fit_of):
    rows = [(item, "rater", label) for item, labels in (("1", "aab"), ("2", "bbb")) for label in labels]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    scores = fit_of(votes.with_gold({"1": "a"}).with_anchors({"2": "b"}, Origin.PICKED)).sources.loc[0]
    assert (scores["gold_accuracy"], scores["gold_votes"]) == (2 / 3, 1)
    assert np.isnan(scores["gold_recall"])  # It may never have seen the other gold items.


def test_each_cost_stands_under_its_own_names(votes_of, fit_of):
    fit = fit_of(votes_of(["aab", "bba"]), [0.9, 0.8, 0.3])
    table = fit.confusions.table().set_index(["source", "true", "voted"])
    assert ",".join(table) == "cost,cost_low,cost_high,share,share_low,share_high"
    assert list(table.loc["s2", "b", "a"][:3]) == list(fit.posterior.cost[:, 2, 1, 0])
    assert fit.confusions.cells(np.array([0]))["cheap"].tolist() == pytest.approx(
        [0.9, 0.1, 0.1, 0.9], abs=0.01
    )


def test_a_cell_lists_its_items(votes_of, fit_of):
    answers = fit_of(votes_of(["baa.", "baaa", "abbb", ".aaa", "bbbb", "...."])).labelling.answers
    assert list(cell_items(answers, "s0", 0, 1)) == [1, 0]
    assert list(cell_items(answers, "s0", 1, 0)) == [2]
    assert list(cell_items(answers, "s0", 0, 2)) == [3]
