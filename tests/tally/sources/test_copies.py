import numpy as np
import pandas as pd
import pytest

from benchmarks.planted import planted_team
from benchmarks.teams import even_team
from eotdash.tally.counting import shared_weights
from eotdash.tally.sources.profiles import only_class, profile
from eotdash.votes import Votes
from tests.coached import matrix_votes


def with_copies(votes, source, times):
    frame = votes.to_frame()
    own = frame[frame["source"] == source]
    return Votes.from_frame(pd.concat([frame, *(own.assign(source=f"copy {n}") for n in range(times))]))


def families(votes):
    groups = pd.Series(votes.sources).groupby(profile(votes).family).agg(frozenset)
    return {group for group in groups if len(group) > 1}


@pytest.mark.parametrize("seed", range(5))
def test_copies_of_a_weak_source_are_one_family(seed):
    votes = with_copies(even_team([0.8, 0.8, 0.8, 0.6], 300, seed=seed).votes, "source 3", 3)
    assert families(votes) == {frozenset({"source 3", "copy 0", "copy 1", "copy 2"})}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("accuracy", "classes"),
    [([0.99] * 5 + [0.05], 20), ([0.99] * 3 + [0.5] * 2, 2), ([1, 1, 0.7, 0.7, 0.7], 3), ([0.8] * 8, 2)],
)
def test_agreeing_by_being_right_is_not_copying(accuracy, classes, seed):
    assert families(even_team(accuracy, 600, classes, seed=seed).votes) == set()


@pytest.mark.parametrize("seed", range(3))
def test_good_sources_that_share_a_blind_spot_but_slip_apart_are_not_copies(seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=(1200, 1))
    slipped = rng.random((1200, 7)) < [0.02, 0.02, 0.3, 0.3, 0.3, 0.3, 0.3]
    table = np.where(slipped, truth + rng.integers(1, 3, (1200, 7)), truth)
    table[:48, :2] = truth[:48] + 1
    assert families(matrix_votes(table % 3)) == set()


@pytest.mark.parametrize("shift", [0, 10, 15, 17, 22, 50])
def test_rules_are_copies_if_they_vote_one_class_on_closely_correlated_items(shift):
    fires = np.arange(500) < 100
    shifted = np.roll(fires, shift)
    table = np.stack([np.where(fires, 0, -1), np.where(shifted, 0, -1), np.where(fires, 1, -1)], axis=1)
    expected = {frozenset("01")} if np.corrcoef(fires, shifted)[0, 1] > 0.8 else set()
    assert families(matrix_votes(table)) == expected


def test_a_family_has_one_voice_and_so_do_a_sources_repeats():
    rows = [("x", "a", "1"), ("x", "b", "1"), ("x", "c", "0"), ("x", "c", "0"), ("y", "a", "0")]
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    assert shared_weights(votes, np.array([0, 0, 1])).tolist() == [0.5, 0.5, 0.5, 0.5, 1]
    assert shared_weights(votes, np.array([0, 1, 1])).tolist() == [1, 0.5, 0.25, 0.25, 1]


def test_three_like_votes_are_a_rule_among_rules_and_chance_in_a_crowd():
    short = pd.DataFrame({"item": ["item 0", "item 1", "item 2"], "source": "short", "label": "class 0"})
    crowd = even_team([0.8] * 10, 100).votes.to_frame()
    rules = crowd[crowd["label"].str[-1].astype(int) == crowd["source"].str[-1].astype(int) % 2]
    assert only_class(Votes.from_frame(pd.concat([crowd, short])))[-1] == -1
    assert only_class(Votes.from_frame(pd.concat([rules, short])))[-1] == 0


def test_a_sparse_crowd_with_a_rare_class_has_no_one_sided_sources():
    votes = even_team([0.98] * 200, 700, per_item=3, balance=[0.98, 0.02]).votes
    assert (only_class(votes) == -1).all()


def test_copies_are_found_in_a_crowd_where_each_item_has_few_witnesses():
    teams = [planted_team(seed, 5, 24, 4, ["copies"])[0] for seed in range(20)]
    found = [frozenset({"source 00", "source 23"}) in families(votes) for votes in teams]
    assert np.mean(found) >= 0.5
