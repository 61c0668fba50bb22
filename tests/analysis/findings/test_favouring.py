"""Simulated judges of two answers, of which one may favour a trait."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import eotdash
from eotdash.tally.matches import find_matches

SYSTEMS = np.array(["ash", "birch", "cedar", "elm"])
JUDGES = ["ash-judge", "birch-judge", "cedar-judge", "elm-judge", "fir-judge"]
ITEMS = 600


def contest(seed, own_model_is_first=False):
    """The first system is the strongest, and the better answer is usually the longer."""
    rng = np.random.default_rng(seed)
    sides = rng.permuted(np.tile(np.arange(4), (ITEMS, 1)), axis=1)[:, :2]
    if own_model_is_first:
        sides = np.sort(sides, axis=1)
    first_wins = rng.random(ITEMS) < expit(np.array([0.8, 0, 0, -0.5])[sides] @ [1, -1])
    first_is_longer = first_wins ^ (rng.random(ITEMS) < 0.3)
    about = pd.DataFrame(
        {"item": range(ITEMS), "model_a": SYSTEMS[sides[:, 0]], "model_b": SYSTEMS[sides[:, 1]]}
    )
    about["answer_a"] = np.where(first_is_longer, "a long answer", "brief")
    about["answer_b"] = np.where(first_is_longer, "brief", "a long answer")
    picks_first = first_wins[:, None] ^ (rng.random((ITEMS, 5)) < [0.05, 0.1, 0.15, 0.15, 0.2])
    traits = {
        "favours a position": np.ones(ITEMS),
        "favours longer answers": np.where(first_is_longer, 1, -1),
        "favours its own model": 1 * (sides[:, 0] == 0) - (sides[:, 1] == 0),
    }
    return rng, about, first_wins, picks_first, traits


def lean(rng, picks_first, side):
    return np.where((side != 0) & (rng.random(ITEMS) < 0.55), side > 0, picks_first)


def favours(picks_first, about, **known):
    votes = pd.DataFrame(np.where(picks_first, "A", "B"), columns=JUDGES)
    findings = eotdash.fit(votes, items=about, **known).findings
    found = findings[findings["flag"].str.startswith("favours")]
    return set(zip(found["source"], found["flag"], strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_fair_judges_favour_nothing_though_long_answers_and_one_system_usually_win(seed):
    _, about, first_wins, picks_first, _ = contest(seed)
    assert not favours(picks_first, about)
    assert not favours(picks_first, about, gold=np.where(first_wins, "A", "B"))


@pytest.mark.parametrize("flag", ["favours a position", "favours longer answers", "favours its own model"])
def test_a_planted_lean_is_found_and_no_other(flag):
    rng, about, _, picks_first, traits = contest(5)
    picks_first[:, 0] = lean(rng, picks_first[:, 0], traits[flag])
    assert favours(picks_first, about) == {("ash-judge", flag)}


def test_a_position_is_not_taken_for_the_model_that_always_stands_there():
    rng, about, _, picks_first, traits = contest(6, own_model_is_first=True)
    picks_first[:, 0] = lean(rng, picks_first[:, 0], traits["favours a position"])
    assert favours(picks_first, about) == {("ash-judge", "favours a position")}


def test_known_labels_show_a_lean_that_most_of_the_panel_shares():
    rng, about, first_wins, picks_first, traits = contest(7)
    swayed = rng.random(ITEMS) < 0.6
    picks_first[swayed, :4] = traits["favours longer answers"][swayed, None] > 0
    gold = dict(enumerate(np.where(first_wins, "A", "B")[:150]))
    found = favours(picks_first, about, gold=gold, random_sample=True)
    assert found == {(judge, "favours longer answers") for judge in JUDGES[:4]}


@pytest.mark.parametrize(
    ("classes", "outcome"),
    [
        (["A", "B", "tie"], [1, -1, 0]),
        (["model_a", "model_b", "tie (bothbad)"], [1, -1, 0]),
        (["Response 1 is better", "Response 2 is better", "equal"], [1, -1, 0]),
        (["cat", "dog", "tie"], None),
    ],
)
def test_classes_say_which_side_won(classes, outcome):
    _, about, *_ = contest(0)
    frame = pd.DataFrame({judge: np.resize(classes, ITEMS) for judge in JUDGES})
    votes = eotdash.fit(frame, items=about, layout="wide").diagnosis.votes
    matches = find_matches(votes)
    found = None if matches is None else [matches.outcome[votes.classes.index(name)] for name in classes]
    assert found == outcome


def test_length_needs_no_names_of_systems():
    rng, about, _, picks_first, traits = contest(5)
    picks_first[:, 0] = lean(rng, picks_first[:, 0], traits["favours longer answers"])
    unnamed = about.drop(columns=["model_a", "model_b"])
    assert favours(picks_first, unnamed) == {("ash-judge", "favours longer answers")}
    assert not favours(picks_first, about[["item"]])
