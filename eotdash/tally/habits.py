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
    """A grade is taken as its item's level plus its source's leniency, so hard items make nobody harsh."""
    votes = votes.select(np.bincount(votes.item, votes.weight)[votes.item] > 1.5)
    items = tally(votes.weight, (len(votes.sources),), votes.source)

    def by_source(values: Floats) -> Floats:
        return np.bincount(votes.source, votes.weight * values, len(items)) / np.maximum(items, 1e-9)

    def by_item(values: Floats) -> Floats:
        return np.bincount(votes.item, votes.weight * values).astype(float, copy=False)[votes.item]

    def covariance(one: Floats, other: Floats) -> Floats:
        return by_source(one * other) - by_source(one) * by_source(other)

    grade, leniency = votes.label.astype(float), np.zeros(len(items))
    voters = by_item(np.ones(len(votes)))
    for _ in range(_ROUNDS):
        # One imagined fair vote keeps a source with few from taking the blame for its items.
        before = leniency
        leniency = by_source(grade - by_item(grade - leniency[votes.source]) / voters) * items / (items + 1)
        if np.ptp(leniency - before) < 1e-3:
            break
    fair = grade - leniency[votes.source]
    others, squares = (
        (by_item(each) - votes.weight * each) / (voters - votes.weight) for each in (fair, fair**2)
    )

    own, theirs = covariance(grade, grade).clip(0), (by_source(squares) - by_source(others) ** 2).clip(1e-9)
    correlation = covariance(grade, others) / np.sqrt((own * covariance(others, others)).clip(1e-9))
    enough = np.where(items >= 5, 1, np.nan)
    standard = (items > 0) & votes.in_reference if (items[votes.in_reference] > 0).any() else items > 0
    return Habits(
        items,
        leniency=enough * (leniency - _middle(leniency[standard], items[standard])),
        leniency_error=enough
        * np.sqrt((covariance(*2 * [fair - others]).clip(0) + 1 / (items + 1)) / (items - 1).clip(1)),
        spread=enough * np.sqrt(own / theirs),
        noise=enough * np.sqrt(own * (1 - correlation**2).clip(0)),
        correlation=enough * correlation,
    )


def _middle(values: Floats, weights: Floats) -> float:
    if not len(values):
        return 0.0
    return float(np.quantile(values, [0.499, 0.501], weights=weights, method="inverted_cdf").mean())
