from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.sets import on_gold, read_set
from eotdash.examples import paper, rules, team
from eotdash.tally.agreement.sides import Sides
from eotdash.tally.sources.profiles import profile
from tests.simulated import raters, read, voters

DOG = Path(__file__).parents[4] / "shared/datasets/dog"


def camps(votes):
    return profile(votes).camps.names(votes.sources)


def test_skill_alone_makes_no_camps():
    rng, found = np.random.default_rng(0), 0
    for _ in range(100):
        skills = rng.uniform(rng.choice([0.05, 0.7]), 0.9, rng.integers(4, 16))
        frame, _ = voters(rng, skills, rng.choice([40, 100, 400]), rng.choice([2, 3, 5]))
        found += bool(camps(read(frame.mask(rng.random(frame.shape) < 0.2))))
    assert found <= 2


@pytest.mark.parametrize(("sources", "swayed"), [(6, 3), (9, 6), (30, 26), (200, 150)])
def test_a_shared_bias_is_a_camp_and_a_guesser_is_in_none(sources, swayed):
    frame, _ = voters(np.random.default_rng(0), [0.8] * sources + [0], 400, swayed=swayed)
    names = list(frame)
    assert camps(read(frame)) == [sorted(names[:swayed]), sorted(names[swayed:-1])]


def test_swappers_copies_and_rules_keep_their_own_names():
    frame, _ = voters(np.random.default_rng(0), [0.8] * 7, 400)
    swapped = frame.copy()
    swapped.iloc[:, :3] = frame.iloc[:, :3].replace({"x": "q", "q": "x"})
    copied = frame.assign(first=frame["s00"], second=frame["s00"])
    for votes in (read(swapped), read(copied), paper.load(), rules.load(), team.load()):
        assert camps(votes) == []


@pytest.mark.parametrize("ordered", [False, True])
def test_pair_kappa_is_cohens(ordered):
    grades, _ = raters({"a": (0, 1, 0.5), "b": (1, 0.7, 0.8)})
    grades = grades.mask(np.random.default_rng(0).random(grades.shape) < 0.2).astype("Int64")
    both = pd.DataFrame(grades.dropna(), dtype=int)
    kappa, shared = Sides(read(grades, ordered=ordered)).pair_kappa(np.arange(2))
    gaps = np.subtract.outer(*both.to_numpy().T)
    apart = gaps**2 if ordered else gaps != 0
    expected = 1 - apart.diagonal().mean() / apart.mean()
    assert (kappa[0, 1], shared[0, 1]) == pytest.approx((expected, len(both)))


@pytest.mark.parametrize("shared", [0, 10, 100])
def test_two_teams_that_meet_only_on_hard_items_are_no_camps(shared):
    rng = np.random.default_rng(0)
    (easy, _), (hard, _) = voters(rng, [0.9] * 8, 600), voters(rng, [0.4] * 8, shared)
    easy.iloc[:300, :4] = easy.iloc[300:, 4:] = None
    assert camps(read(pd.concat([easy, hard], ignore_index=True))) == []


def test_a_sparse_crowd_has_no_camps():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        frame, _ = voters(rng, np.linspace(0.4, 0.9, 150), 3000)
        assert camps(read(frame.mask(rng.random(frame.shape) > 0.03))) == []


def panel(shift=0.0, slope=1.0):
    experts = {f"expert {n}": (0, 1, 0.6) for n in range(3)}
    return read(raters(experts | {f"llm {n}": (shift, slope, 0.5) for n in range(6)})[0], ordered=True)


def test_on_a_scale_a_side_that_grades_higher_is_a_camp_and_one_that_reverses_it_is_none():
    for shift in (1.5, -2):
        assert list(map(len, camps(panel(shift)))) == [6, 3]
    assert camps(panel(slope=-1)) == []


def test_a_team_that_runs_evenly_from_harsh_to_lenient_has_no_camps():
    habits = {f"rater {n}": (shift, 1, 0.5) for n, shift in enumerate(np.linspace(-1.5, 1.5, 8))}
    assert camps(read(raters(habits)[0], ordered=True)) == []


def test_a_side_that_never_uses_the_commonest_class_is_a_camp():
    frame, truth = voters(np.random.default_rng(0), [0.85] * 9, 800)
    frame = frame[(truth == "x") | (frame.index < 300)].reset_index(drop=True)
    frame.iloc[:, :6] = frame.iloc[:, :6].replace("x", "q")
    assert camps(read(frame)) == [list(frame)[:6], list(frame)[6:]]


@pytest.mark.parametrize("guessers", [0, 2, 12])
def test_guessers_neither_hide_camps_nor_join_one(guessers):
    frame, _ = voters(np.random.default_rng(0), [0.8] * 9 + [0] * guessers, 400, swayed=6)
    assert camps(read(frame)) == [list(frame)[:6], list(frame)[6:9]]


@pytest.mark.parametrize("seed", range(3))
def test_the_two_ends_of_a_crowds_range_of_tastes_are_no_camps(seed):
    """Each draws the line between two classes in a place of its own."""
    rng = np.random.default_rng(seed)
    seen = rng.normal(size=(2000, 1)) + rng.normal(0, 0.4, (2000, 40))
    frame = pd.DataFrame(np.where(seen > rng.normal(0, 0.5, 40), "x", "q")).add_prefix("s")
    assert camps(read(frame.mask(rng.random(frame.shape) > 0.3))) == []


@pytest.mark.skipif(not DOG.exists(), reason="needs the public sets")
def test_dropping_the_worst_of_a_crowd_makes_no_camps():
    votes = read_set(DOG)
    worst_first = [votes.sources[code] for code in on_gold(votes).sort_values("accuracy").index]
    assert not any(camps(votes.without_sources(worst_first[:dropped])) for dropped in range(12))
