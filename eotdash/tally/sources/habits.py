"""How each source uses a scale, beside the others who graded the same items. All figures are in grades."""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats
from eotdash.tally.binomial import Z
from eotdash.tally.counting import tally
from eotdash.votes import Votes

_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class Habits:
    """Each array is (L,). A source that shares too few items with others has NaN."""

    items: Floats
    leniency: Floats
    """How far above the middle source it grades the same item. With a reference, above its middle member."""
    leniency_error: Floats
    spread: Floats
    """The standard deviation of its grades, over that of the others' on the same items."""
    noise: Floats
    """The part of that standard deviation which the others' grades don't explain."""
    correlation: Floats
    """With the others' mean grade."""

    def columns(self) -> dict[str, Floats]:
        reach = Z * self.leniency_error
        ends = {"leniency_low": self.leniency - reach, "leniency_high": self.leniency + reach}
        return {"leniency": self.leniency, **ends, "spread": self.spread, "noise": self.noise}


def habits(votes: Votes) -> Habits:
    """With a reference, the others are its members. A lone member has none, and so no figures."""
    votes = votes.select(np.bincount(votes.item, votes.weight)[votes.item] > 1.5)
    leniency = _leniency(votes)
    standard = votes.roster.in_reference | (not votes.roster.in_reference.any())
    fair, heard = votes.label - leniency[votes.source], votes.weight * standard[votes.source]
    company = _item_sum(votes, heard) - heard
    others, squares = (
        (_item_sum(votes, heard * each) - heard * each) / company.clip(1e-9) for each in (fair, fair**2)
    )
    middle = _middle(leniency, tally(heard, leniency.shape, votes.source))

    counted = votes.weight * (_item_sum(votes, heard) - standard[votes.source] > 0.5)
    items = tally(counted, leniency.shape, votes.source)

    def mean(values: Floats) -> Floats:
        return np.bincount(votes.source, counted * values, len(items)) / np.maximum(items, 1e-9)

    def covariance(one: Floats, other: Floats) -> Floats:
        return mean(one * other) - mean(one) * mean(other)

    grade, gap = votes.label.astype(float), fair - others
    own, theirs = covariance(grade, grade).clip(0), (mean(squares) - mean(others) ** 2).clip(1e-9)
    correlation = covariance(grade, others) / np.sqrt((own * covariance(others, others)).clip(1e-9))
    error = np.sqrt((covariance(gap, gap).clip(0) + 1 / (items + 1)) / (items - 1).clip(1))
    enough = np.where(items >= 5, 1, np.nan)
    return Habits(
        items,
        leniency=enough * (leniency - middle),
        leniency_error=enough * error,
        spread=enough * np.sqrt(own / theirs),
        noise=enough * np.sqrt(own * (1 - correlation**2).clip(0)),
        correlation=enough * correlation,
    )


def _leniency(votes: Votes) -> Floats:
    """A grade is taken as its item's level plus its source's leniency, so hard items make nobody harsh."""
    leniency = np.zeros(len(votes.sources))
    items, voters = tally(votes.weight, leniency.shape, votes.source), _item_sum(votes, votes.weight)
    for _ in range(_ROUNDS):
        level = _item_sum(votes, votes.weight * (votes.label - leniency[votes.source])) / voters
        above = np.bincount(votes.source, votes.weight * (votes.label - level), len(items))
        # One imagined fair vote keeps a source with few from taking the blame for its items.
        before, leniency = leniency, above / (items + 1)
        if np.ptp(leniency - before) < 1e-3:
            break
    return leniency


def _item_sum(votes: Votes, values: Floats) -> Floats:
    """For each vote, the sum over all the votes on its item."""
    return np.bincount(votes.item, values).astype(float, copy=False)[votes.item]


def _middle(values: Floats, weights: Floats) -> float:
    if not weights.any():
        return 0.0
    return float(np.quantile(values, [0.499, 0.501], weights=weights, method="inverted_cdf").mean())
