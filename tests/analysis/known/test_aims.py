from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eotdash
from eotdash.analysis.known.aims import _spread_evenly
from eotdash.analysis.known.firmness import contenders, firmness
from eotdash.examples import judges

VOTES = judges.simulate()
GOLD = pd.Series(np.array(VOTES.classes)[VOTES.known.labels], VOTES.items.names)


@cache
def blind():
    return eotdash.fit(VOTES.to_frame())


def filled(result, count, aim):
    sheet = result.check(count, aim=aim)
    return sheet.assign(label=sheet["item"].map(GOLD))


@settings(max_examples=30, derandomize=True, database=None, deadline=None)
@given(interest=st.lists(st.floats(0, 50), min_size=1, max_size=30), count=st.integers(1, 40))
def test_each_item_is_drawn_as_often_as_its_chance_says(interest, count):
    pool, starts = np.arange(len(interest)), (np.arange(400) + 0.5) / 400
    weights = np.zeros(len(pool))
    for start in starts:
        draw = _spread_evenly(pool, np.array(interest), count, start)
        assert len(set(draw.items)) == len(draw.items) == min(count, len(pool))
        weights[draw.items] += len(pool) / len(draw.items) / draw.chance
    # The rarest item is drawn three times in the 400.
    np.testing.assert_allclose(weights / len(starts), 1, atol=0.35)


@pytest.mark.parametrize("aim", ["random", "best-source", "totals", "labels"])
def test_sheets_are_blind_and_add_up(aim):
    first = filled(blind(), 15, aim)
    once = blind().with_known(anchor=first)
    second = filled(once, 15, aim)
    assert not {*first["item"]} & {*second["item"]}
    assert not {*first} & {*VOTES.sources}
    in_turn, together = once.with_known(anchor=second), eotdash.fit(VOTES.to_frame(), anchor=[first, second])
    np.testing.assert_allclose(in_turn.soft_labels, together.soft_labels, atol=1e-6)
    assert (together.summary["label_accuracy"] is None) == (aim == "labels")


def test_an_aimed_count_of_the_labels_accuracy_is_fair():
    """The doubtful items are asked about more often, and count for less."""
    result = blind().with_known(anchor=filled(blind(), 150, "totals"))
    measures, known = result.diagnosis.measures, result.diagnosis.votes.known
    right = result.diagnosis.labelling.held_out.shares[np.arange(len(GOLD)), VOTES.known.labels]
    assert known.weight[known.drawn].std() > 0.1
    assert measures.accuracy.low < right.mean() < measures.accuracy.high


def test_aimed_labels_find_the_best_judge_and_say_when_to_stop():
    accuracy = pd.Series(VOTES.label == VOTES.known.labels[VOTES.item]).groupby(VOTES.source).mean()
    result = blind()
    while not firmness(result.diagnosis, "best-source").enough:
        result = result.with_known(anchor=filled(result, 10, "best-source"))
    assert 30 <= len(result.diagnosis.votes.known) <= 200
    assert accuracy[contenders(result.diagnosis).index[0]] > accuracy.max() - 0.02


def test_the_order_of_the_rows_changes_no_sheet():
    shuffled = eotdash.fit(VOTES.to_frame().sample(frac=1, random_state=0))
    for aim in ("random", "totals"):
        assert shuffled.check(20, aim=aim)["item"].tolist() == blind().check(20, aim=aim)["item"].tolist()


def test_an_unknown_aim_is_named():
    with pytest.raises(eotdash.InputError, match="best-source"):
        blind().check(aim="best")
