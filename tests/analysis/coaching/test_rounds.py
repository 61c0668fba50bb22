from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.groups import slices
from eotdash.analysis.groups.agreement import Study
from eotdash.examples.habits import sound
from eotdash.settings import Settings
from eotdash.tally.agreement.overall import agreement
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting


def rounds_of(truth, table, sureness=(1.0, 1.0)):
    """The first half of the items is the first round."""
    votes = matrix_votes(table)
    late = votes.item >= len(truth) // 2
    return rounds.Rounds(checked_by_truth(votes, truth, np.take(sureness, late)), ~late, late)


def two_rounds(before, after, seed=1, items=100, **options):
    """From each source's accuracy in each round."""
    both = [
        voting([sound(3, each) for each in team], items, seed + turn)
        for turn, team in enumerate((before, after))
    ]
    return rounds_of(*map(np.concatenate, zip(*both, strict=True)), **options)


def one_source(before, after, items):
    """From how many of its votes are right in each round."""
    table = [[0]] * before + [[1]] * (items - before) + [[0]] * after + [[1]] * (items - after)
    return rounds_of(np.zeros(2 * items, int), table)


def test_in_the_example_one_improves_one_worsens_and_the_rest_show_no_change():
    checks = team_fit().review.checks
    compared = rounds.Rounds.of_batches(checks, "round 1", "round 2")
    changes = rounds.source_changes(compared)
    moved = changes[changes["outcome"] != rounds.UNCLEAR].set_index("source")["outcome"].to_dict()
    assert moved == {"annotator 04": "better", "annotator 09": "worse", "annotator 14": "too few votes"}

    start = rounds.date_span(checks.votes)[1]
    assert start == date(2025, 4, 7)
    pd.testing.assert_frame_equal(rounds.source_changes(rounds.Rounds.around(checks, start)), changes)

    log = [Decision("annotator 07", "x", "account", "bug", "wrong"), Decision("gone", "x", "a", "b", "wrong")]
    confusions = rounds.confusion_changes(compared, log)
    discussed = confusions.loc[confusions["discussed"], ["source", "true", "voted", "outcome"]]
    assert discussed.to_numpy().tolist() == [["annotator 07", "bug", "account", "no clear change"]]
    assert set(confusions.loc[confusions["source"] == "annotator 04", "outcome"]) == {"better"}


def test_intervals_cover_nine_times_in_ten():
    changes = rounds.source_changes(two_rounds([0.7] * 800, [0.85] * 800))
    covered = (changes["change_low"] < 0.15) & (changes["change_high"] > 0.15)
    assert covered.mean() == pytest.approx(0.9, abs=3 * np.sqrt(0.9 * 0.1 / 800))


def test_the_interval_is_newcombes():
    (row,) = rounds.source_changes(one_source(9, 19, 20)).itertuples()
    first, second = (binomtest(n, 20).proportion_ci(0.9, "wilson") for n in (9, 19))
    assert row.change_low == pytest.approx(0.5 - np.hypot(0.95 - second.low, first.high - 0.45))
    assert row.change_high == pytest.approx(0.5 + np.hypot(second.high - 0.95, 0.45 - first.low))


def test_luck_among_many_sources_is_no_clear_change():
    changes = rounds.source_changes(two_rounds([0.8] * 200, [0.8] * 200))
    assert (changes["change_low"] > 0).any()
    assert rounds.headline(changes) == "No source shows a clear change of its own."


def test_a_rise_that_surer_colleagues_explain_is_no_clear_change():
    for sureness, outcome in ((1.0, "better"), (0.88, "no clear change")):
        changes = rounds.source_changes(
            two_rounds([0.8] * 3, [0.9, 0.8, 0.8], items=2000, sureness=(sureness, 1))
        )
        assert changes.set_index("source")["outcome"]["0"] == outcome


def test_an_empty_round_compares_nothing():
    compared = rounds.Rounds.around(team_fit().review.checks, date(2030, 1, 1))
    assert rounds.headline(rounds.source_changes(compared)).startswith("No source has enough")
    assert rounds.confusion_changes(compared).empty
    assert rounds.date_span(matrix_votes([[0]])) is None


def test_slices_show_the_channel_that_is_hard():
    checks = team_fit().review.checks
    assert slices.slice_columns(checks.votes) == ["text length", "channel"]
    table = Study(checks.votes).slices("channel").set_index("slice")
    assert table["alpha"].idxmin() == "phone"
    phone = slices.slice_checks(checks, "channel", "phone")
    assert table.loc["phone", "alpha"] == agreement(phone.votes).alpha
    by_source = slices.sources_by_slice(checks, "channel").set_index(["slice", "source"]).loc["phone"]
    assert by_source.loc["annotator 01", "matched"] == pytest.approx(
        phone.table[0].trace() / phone.table[0].sum()
    )
    assert Study(checks.votes).slices("text length")["items"].sum() == agreement(checks.votes).items


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["10", "9", None, " "], ["9", "10", "(empty)"]),
        ([str(number) for number in range(40)], ["0 to 9", "10 to 19", "20 to 29", "30 to 39"]),
        ([f"n{number:02}" for number in range(30)], [*(f"n{n:02}" for n in range(20)), "(all other values)"]),
        ([None, None], ["(empty)"]),
    ],
)
def test_any_column_slices(values, names):
    votes = matrix_votes(np.zeros((len(values), 1), int))
    found = slices.item_slices(changed(votes, item_info=pd.DataFrame({"c": values}, dtype="str")), "c")
    assert found.categories.tolist() == names
    assert not found.isna().any()


@pytest.mark.slow
def test_an_unchanged_person_is_rarely_named_though_a_colleague_improved():
    named = 0
    for seed in range(0, 600, 2):
        compared = two_rounds([0.6] + [0.8] * 7, [0.95] + [0.8] * 7, seed)
        outcomes = rounds.source_changes(compared).set_index("source")["outcome"]
        named += outcomes.drop("0").isin(["better", "worse"]).any()
    assert binomtest(named, 300, rounds.FALSE_ALARMS, "greater").pvalue > 0.01


def test_a_marginal_change_is_called_marginal():
    assert rounds.source_changes(one_source(70, 82, 100))["outcome"][0] == "marginally better"


def test_a_harder_round_is_the_teams_and_nobodys():
    changes = rounds.source_changes(two_rounds([0.92] * 5, [0.7] * 5, items=500))
    assert set(changes["outcome"]) == {rounds.UNCLEAR}
    assert rounds.team_move(changes).startswith("The whole team's match rate fell by about 2")
    assert rounds.team_move(rounds.source_changes(two_rounds([0.9] * 5, [0.6] + [0.9] * 4))) == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pairs", "known", "worse"),
    [
        ([(0, 1), (1, 2), (2, 0)], 0, ["1"]),
        ([(0, 1), (0, 2), (0, 3)], 0, ["1"]),
        ([(0, 1)], 30, []),
        ([(0, 1)], 600, ["1"]),
    ],
    ids=["a ring", "a lead and three others", "two, with few known labels", "two, with many"],
)
def test_of_two_who_disagree_only_the_one_who_changed_is_blamed(pairs, known, worse):
    sources = np.max(pairs) + 1
    both = [
        voting([sound(3, 0.95), sound(3, each), *[sound(3, 0.95)] * 2], 900, 1 + (each < 0.9))
        for each in (0.95, 0.6)
    ]
    truth, table = map(np.concatenate, zip(*both, strict=True))
    asked = np.array([np.isin(range(sources), pair) for pair in pairs])[np.arange(1800) % len(pairs)]
    drawn = np.random.default_rng(0).permutation(1800) < known
    votes = changed(
        matrix_votes(np.where(asked, table[:, :sources], -1)),
        gold=np.where(drawn, truth, -1),
        origin=Origin.DRAWN,
    )
    late = votes.item >= 900
    changes = rounds.source_changes(rounds.Rounds(fit_votes(votes, Settings()).review.checks, ~late, late))
    assert list(changes.loc[changes["outcome"].str.contains("worse"), "source"]) == worse
