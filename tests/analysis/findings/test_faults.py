"""Each test of a fault on its own, with the truth standing in for the other sources."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.analysis.coaching.feedback import feedback
from eotdash.analysis.coaching.rounds import Rounds, confusion_changes, source_changes
from eotdash.analysis.findings.review import Review
from eotdash.examples.habits import leaning, mixing, sound
from eotdash.tally.binomial import p_value
from tests.coached import checked_by_truth, matrix_votes, voting


def diagnosed(habits, **options):
    truth, table = voting(habits, **options)
    return Review(checked_by_truth(matrix_votes(table, len(habits[0])), truth))


def test_a_p_value_includes_the_count_itself():
    assert [p_value(heads, 3, 0.5) for heads in range(4)] == pytest.approx([1, 7 / 8, 4 / 8, 1 / 8])


@pytest.mark.parametrize(
    ("habit", "kind", "classes"),
    [
        (sound(2, 0.5), "guesses", ""),
        (sound(6, 1 / 6), "guesses", ""),
        (leaning(sound(2, 0.9), 1, 0.93), "near-constant", "1"),
        (leaning(sound(4, 0.9), 2, 1), "near-constant", "2"),
        (sound(2, 0.1), "swaps", "01"),
        (mixing(sound(3, 0.85), 0, 1, 1, 1), "swaps", "01"),
        (mixing(sound(4, 0.9), 1, 3, 1, 1), "swaps", "13"),
        (mixing(sound(3, 0.9), 2, 0, 1, 0), "merges", "02"),
        (mixing(sound(8, 0.9), 2, 5, 0.5, 0.5), "merges", "25"),
        (leaning(sound(2, 0.9), 0, 0.4), "over-uses", "0"),
        (leaning(sound(5, 0.9), 4, 0.4), "over-uses", "4"),
    ],
)
def test_a_fault_is_named_with_its_classes_and_nothing_else_is(habit, kind, classes):
    found = diagnosed([habit, *[sound(len(habit), 0.88)] * 4])
    assert [
        (each.source, each.kind.flag, sorted(v for v in each.headline.values.values() if v.isdigit()))
        for each in found.findings
    ] == [("0", kind, [*classes])]
    assert found.team_confusions == []


def test_the_evidence_is_the_count():
    truth, table = voting([mixing(sound(3, 0.9), 2, 0, 1, 0), *[sound(3, 0.9)] * 3])
    [finding] = Review(checked_by_truth(matrix_votes(table), truth)).findings
    own, team = table[truth == 2, 0] == 0, table[truth == 2, 1:] == 0
    assert f"{own.sum()} of {len(own)} ({own.mean():.0%})" in str(finding.evidence)
    assert f"against {team.mean():.0%} for the team" in str(finding.evidence)


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_even_errors_single_out_no_class(classes):
    assert diagnosed([sound(classes, 0.7), *[sound(classes, 0.95)] * 4], items=3000).findings == []


def test_a_pair_that_everyone_confuses_is_the_teams_and_nobodys():
    found = diagnosed([mixing(sound(4, 0.92), 1, 2, 0.35, 0.35)] * 6)
    assert found.findings == []
    assert [confusion.classes for confusion in found.team_confusions] == [("1", "2")]


def test_a_sound_source_on_a_rare_class_is_not_constant():
    assert diagnosed([sound(2, 0.97)] * 4, balance=[0.94, 0.06]).findings == []


def test_a_rule_is_faulted_for_picking_blindly_not_for_voting_one_class():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=1000)
    rules = [(0, 0.3, 0.04), (0, 0.4, 0.1), (1, 0.3, 0.03), (1, 0.2, 0.06), (1, 0.3, 0.3)]
    table = [np.where(rng.random(1000) < np.where(truth == c, hit, miss), c, -1) for c, hit, miss in rules]
    found = Review(checked_by_truth(matrix_votes(np.transpose(table)), truth))
    assert found.flags == ["", "", "", "", "conflicts"]


def test_the_only_rule_for_a_class_is_not_faulted_for_being_alone():
    table = np.zeros((300, 4), int)
    table[100:, 0] = table[::2, 1] = table[::3, 2] = table[::4, 3] = -1
    table[:100, 0] = 1
    found = Review(checked_by_truth(matrix_votes(table), np.zeros(300, int)))
    assert found.flags[0] == ""


def test_a_weak_source_does_not_guess_just_because_one_class_dominates():
    found = diagnosed([sound(2, 0.72), *[sound(2, 0.95)] * 3], items=3000, balance=[0.96, 0.04])
    assert found.findings == []


def timed(early, late, same_time=False):
    truth, table = map(np.concatenate, zip(voting(early, 150, 1), voting(late, 150, 2), strict=True))
    votes = matrix_votes(table)
    time = (votes.item * (not same_time)).astype("datetime64[h]").astype("datetime64[s]")
    return Review(checked_by_truth(replace(votes, time=time), truth)).flags


def test_getting_worse_is_a_fall_in_time_that_the_team_does_not_share():
    good, bad = sound(3, 0.92), sound(3, 0.6)
    assert timed([good] * 4, [bad, good, good, good]) == ["got worse", "", "", ""]
    assert timed([bad, good, good, good], [good] * 4) == [""] * 4
    assert timed([good] * 4, [bad] * 4) == [""] * 4
    assert timed([good] * 4, [bad, good, good, good], same_time=True) == [""] * 4


def test_few_votes_and_no_overlap_are_said_and_not_judged():
    truth, table = voting([sound(3, 0.9)] * 3 + [sound(3, 0.1)] * 3)
    table[10:, 3] = table[:-30, 4] = table[-30:, :3] = table[:, 5] = -1
    found = Review(checked_by_truth(matrix_votes(table), truth))
    assert [found.flags[3], found.flags[5]] == ["too few votes", "can't be assessed"]
    assert "can't be assessed" in found.flags[4]


def test_of_two_sources_neither_is_blamed():
    assert diagnosed([sound(3, 0.9), mixing(sound(3, 0.9), 0, 1, 1, 1)]).flags == ["can't be assessed"] * 2


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1, 5),
    st.integers(1, 4),
    st.sampled_from([1, 5, 60]),
    st.sampled_from([0.02, 1]),
    st.integers(0),
)
@pytest.mark.filterwarnings("error")
def test_any_votes_end_in_findings_feedback_and_a_comparison(sources, classes, items, spread, seed):
    rng = np.random.default_rng(seed)
    habits = rng.dirichlet(np.full(classes + 1, spread), (sources, classes))
    truth, table = voting(habits, items, seed, rng.dirichlet(np.full(classes, spread)))
    checks = checked_by_truth(matrix_votes(table - 1, classes), truth)
    found = Review(checks)
    told = [feedback(found, source) for source in checks.votes.sources]
    assert "nan" not in repr([found.findings, found.team_confusions, told])
    compared = Rounds(checks, checks.votes.item >= 0, checks.votes.item % 2 == 0)
    for changes in (source_changes(compared), confusion_changes(compared)):
        assert not (changes["change_low"] > changes["change"]).any()


@pytest.mark.parametrize("classes", [3, 5])
def test_a_source_that_is_never_right_is_named(classes):
    found = diagnosed([sound(classes, 0.0), *[sound(classes, 0.9)] * 4])
    assert found.flags == ["guesses", "", "", "", ""]
