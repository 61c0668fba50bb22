"""Which items to ask the user about, for what they want to know.

Items are chosen by their votes alone and answered blind, so they teach the calibration as safely as random
ones. Each keeps its chance of being drawn, so that a weighted count is still fair.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from pandas.util import hash_array

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels.doubtful import most_doubtful
from eotdash.arrays import Floats, Mask, Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.tally.counting import tally
from eotdash.tally.enough import ENOUGH_ITEMS

Aim = Literal["random", "best-source", "totals", "labels"]

EVEN_SHARE = 0.25
"""Of an aimed draw's chances, so much is spread over all the items, so that none counts for more than
four."""
_GOLDEN_STEP = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Draw:
    """Items to label, in an order that may be stopped anywhere."""

    items: Rows
    chance: Floats | None
    """Each one's chance of being drawn, over that of an even draw. None where they were not drawn by lot."""


def draw_items(diagnosis: Diagnosis, aim: Aim, count: int, skipped: Mask | None = None) -> Draw:
    """Up to `count` of the items with no anchor. Those that the user has `skipped` are not asked again."""
    if aim not in get_args(Aim):
        raise InputError(
            Message("The aim must be one of {aims}, not {aim}.", aims=get_args(Aim), aim=str(aim))
        )
    votes = diagnosis.votes
    is_open = ~votes.known.anchors.has_label
    if skipped is not None:
        is_open &= ~skipped
    if aim == "labels":
        doubtful = most_doubtful(diagnosis.labelling.answers)
        return Draw(doubtful[(is_open & votes.voted)[doubtful]][:count], None)

    # The order follows from the items' names, so it outlasts a new round, and is the same for every question.
    pool = np.flatnonzero(is_open)
    pool = pool[np.argsort(hash_array(np.array(votes.items.names, object)[pool], categorize=False))]
    if aim == "random":
        return Draw(pool[:count], np.ones(min(count, len(pool))))

    pool = pool[~diagnosis.truth.told[pool]]
    chances = diagnosis.truth.calibrated.probabilities[pool]
    if aim == "totals":
        # By the rule of three, n labels can't rule out that 3 in n of the surest items are wrong.
        unseen_error = 3 / (len(votes.known) + count)
        interest = np.sqrt((chances * (1 - chances)).sum(axis=1) + 2 * unseen_error)
    elif diagnosis.profiles.mostly_rules:
        interest = _share_of_each_rule(diagnosis)[pool]
    else:
        interest = _disagreement_of_the_best(diagnosis)[pool] ** 2
    in_order = np.lexsort((interest.round(2), chances.argmax(axis=1)))
    start = diagnosis.truth.calibrated.random("aim").random() + _GOLDEN_STEP * (len(votes.items) - len(pool))
    return _spread_evenly(pool[in_order], interest[in_order], count, start)


def chance_of_being_best(diagnosis: Diagnosis) -> Floats:
    """(L,) By accuracy, or on a scale by the error in grades."""
    merit = merit_draws(diagnosis)
    return np.bincount(merit.argmax(axis=0), minlength=len(merit)) / merit.shape[1]


def merit_draws(diagnosis: Diagnosis) -> Floats:
    """(L, S) From 0 to 1, and higher for a better source. A member of the reference is no candidate."""
    figures, votes = diagnosis.figures, diagnosis.votes
    merit = (
        1 - figures["error"].draws / (len(votes.classes) - 1)
        if "error" in figures
        else figures["accuracy"].draws
    )
    return np.where(votes.roster.in_reference[:, None], 0, merit)


def _share_of_each_rule(diagnosis: Diagnosis) -> Floats:
    """(N,) Each rule shares the same interest out among its items, since it is judged on those alone."""
    votes = diagnosis.votes
    fired = np.maximum(diagnosis.profiles.items, ENOUGH_ITEMS)
    return tally(votes.weight / fired[votes.source], (len(votes.items),), votes.item)


def _disagreement_of_the_best(diagnosis: Diagnosis) -> Floats:
    """(N,) How far apart two sources' votes are, each drawn by its chance of being the best."""
    votes = diagnosis.votes
    # A source that no draw has as the best may still be.
    chance = chance_of_being_best(diagnosis) + 0.1 / len(votes.sources)
    if diagnosis.divided:  # Until it is known which camp is right, the best is as likely in either.
        league = diagnosis.standard.league
        chance = chance / np.bincount(league, chance)[league]
    backing = tally(
        votes.weight * chance[votes.source], (len(votes.items), len(votes.classes)), votes.item, votes.label
    )
    return ((backing @ votes.question.distance) * backing).sum(axis=1)


def _spread_evenly(pool: Rows, interest: Floats, count: int, start: float) -> Draw:
    """A systematic sample: steps of the golden ratio along the pool, in which each item is as long as its
    chance.

    Any run of such steps covers the pool evenly. `start` is where the earlier steps left off.
    """
    if not len(pool):
        return Draw(pool, np.ones(0))
    count, interest = min(count, len(pool)), interest + 1e-9
    inclusion = _at_most_certain(
        count * (EVEN_SHARE / len(pool) + (1 - EVEN_SHARE) * interest / interest.sum())
    )
    places = (start + _GOLDEN_STEP * np.arange(count)) % 1
    # Moved onto an even grid, no two steps fall on one item.
    grid = places.argsort().argsort() + places[0]
    drawn = np.searchsorted(inclusion.cumsum(), grid, "right").clip(max=len(pool) - 1)
    return Draw(pool[drawn], inclusion[drawn] * len(pool) / count)


def _at_most_certain(expected: Floats) -> Floats:
    """Chances with the same sum, of which none is above 1."""
    total, chances = round(expected.sum()), expected.copy()
    while (chances > 1 + 1e-9).any():
        certain = chances >= 1
        rest = expected[~certain]
        chances[certain], chances[~certain] = 1, rest * (total - certain.sum()) / max(rest.sum(), 1e-12)
    return chances
