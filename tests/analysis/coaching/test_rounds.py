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
from eotdash.tally.agreement.overall import agreement
from tests.changing import changed
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting


def one_round(accuracies, seed, items=100, sureness=1.0):
    truth, table = voting([sound(3, accuracy) for accuracy in accuracies], items, seed)
    return checked_by_truth(matrix_votes(table), truth, sureness)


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
    changes = rounds.source_changes(rounds.Rounds(one_round([0.7] * 800, 1), one_round([0.85] * 800, 2)))
    covered = (changes["change_low"] < 0.15) & (changes["change_high"] > 0.15)
    assert covered.mean() == pytest.approx(0.9, abs=3 * np.sqrt(0.9 * 0.1 / 800))


def test_the_interval_is_newcombes():
    before, after = (
        checked_by_truth(matrix_votes([[0]] * n + [[1]] * (20 - n)), np.zeros(20, int)) for n in (9, 19)
    )
    (row,) = rounds.source_changes(rounds.Rounds(before, after)).itertuples()
    first, second = (binomtest(n, 20).proportion_ci(0.9, "wilson") for n in (9, 19))
    assert row.change_low == pytest.approx(0.5 - np.hypot(0.95 - second.low, first.high - 0.45))
    assert row.change_high == pytest.approx(0.5 + np.hypot(second.high - 0.95, 0.45 - first.low))


def test_luck_among_many_sources_is_no_clear_change():
    changes = rounds.source_changes(rounds.Rounds(one_round([0.8] * 200, 1), one_round([0.8] * 200, 2)))
    assert (changes["change_low"] > 0).any()
    assert rounds.headline(changes) == "No source's match rate shows a clear change."


def test_a_rise_that_surer_colleagues_explain_is_no_clear_change():
    after = one_round([0.9] * 3, 2, 2000)
    for sureness, outcome in ((1.0, "better"), (0.88, "no clear change")):
        changes = rounds.source_changes(rounds.Rounds(one_round([0.8] * 3, 1, 2000, sureness), after))
        assert set(changes["outcome"]) == {outcome}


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


def test_an_unchanged_person_is_rarely_named_though_a_colleague_improved():
    named = 0
    for seed in range(0, 600, 2):
        compared = rounds.Rounds(one_round([0.6] + [0.8] * 7, seed), one_round([0.95] + [0.8] * 7, seed + 1))
        outcomes = rounds.source_changes(compared).set_index("source")["outcome"]
        named += outcomes.drop("0").isin(["better", "worse"]).any()
    assert binomtest(named, 300, rounds.FALSE_ALARMS, "greater").pvalue > 0.01


def test_a_marginal_change_is_called_marginal():
    before, after = (
        checked_by_truth(matrix_votes([[0]] * n + [[1]] * (100 - n)), np.zeros(100, int)) for n in (70, 82)
    )
    assert rounds.source_changes(rounds.Rounds(before, after))["outcome"][0] == "marginally better"
