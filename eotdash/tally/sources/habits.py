"""How each source uses a scale, beside the others who graded the same items. All figures are in grades."""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats
from eotdash.tally.binomial import Z
from eotdash.tally.counting import tally
from eotdash.votes import Roster, Votes

FEWEST_FOR_A_FIGURE = 5
"""A spread or a correlation of fewer items is next to any number. A finding takes more."""
MOST_STEPS, TOLERANCE = 30, 1e-3
"""The steps towards each source's leniency end once they move by less than this."""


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
    leniency, members = _leniency(votes), votes.roster.in_reference
    is_judge = (members if members.any() else ~members)[votes.source]
    heard = np.where(is_judge, votes.weight, 0)
    middle = _middle(leniency, tally(heard, leniency.shape, votes.source))

    def of_the_others(values: Floats | float) -> Floats:
        return _item_sum(votes, heard * values) - heard * values

    fair, company = votes.label - leniency[votes.source], of_the_others(1.0).clip(1e-9)
    others, squares = of_the_others(fair) / company, of_the_others(fair**2) / company

    counted = np.where(_item_sum(votes, heard) - is_judge > 0.5, votes.weight, 0)
    items = tally(counted, leniency.shape, votes.source)

    def mean(values: Floats) -> Floats:
        return np.bincount(votes.source, counted * values, len(items)) / np.maximum(items, 1e-9)

    def covariance(one: Floats, other: Floats) -> Floats:
        return mean(one * other) - mean(one) * mean(other)

    grade, gap = votes.label.astype(float), fair - others
    own_variance = covariance(grade, grade).clip(0)
    their_variance = (mean(squares) - mean(others) ** 2).clip(1e-9)
    correlation = covariance(grade, others) / np.sqrt((own_variance * covariance(others, others)).clip(1e-9))
    error = np.sqrt((covariance(gap, gap).clip(0) + 1 / (items + 1)) / (items - 1).clip(1))
    figures = {
        "leniency": leniency - middle,
        "leniency_error": error,
        "spread": np.sqrt(own_variance / their_variance),
        "noise": np.sqrt(own_variance * (1 - correlation**2).clip(0)),
        "correlation": correlation,
    }
    shown = items >= FEWEST_FOR_A_FIGURE
    return Habits(items, **{name: np.where(shown, each, np.nan) for name, each in figures.items()})


def habits_on_known_labels(votes: Votes) -> Habits:
    """For one source alone, with the labels that were drawn blind as its reference."""
    drawn = np.flatnonzero(votes.known.drawn)
    both = Votes.of(
        votes.items,
        Roster.named(["source", "known"]).with_reference(["known"]),
        votes.question,
        item=np.concatenate([votes.item, drawn]),
        source=np.repeat([0, 1], [len(votes), len(drawn)]),
        label=np.concatenate([votes.label, votes.known.labels[drawn]]),
    )
    return Habits(**{name: each[:1] for name, each in vars(habits(both)).items()})


def _leniency(votes: Votes) -> Floats:
    """A grade is taken as its item's level plus its source's leniency, so hard items make nobody harsh."""
    leniency = np.zeros(len(votes.sources))
    items, voters = tally(votes.weight, leniency.shape, votes.source), _item_sum(votes, votes.weight)
    for _ in range(MOST_STEPS):
        level = _item_sum(votes, votes.weight * (votes.label - leniency[votes.source])) / voters
        above = np.bincount(votes.source, votes.weight * (votes.label - level), len(items))
        # One imagined fair vote keeps a source with few from taking the blame for its items.
        before, leniency = leniency, above / (items + 1)
        if np.ptp(leniency - before) < TOLERANCE:
            break
    return leniency


def _item_sum(votes: Votes, values: Floats) -> Floats:
    """For each vote, the sum over all the votes on its item."""
    return np.bincount(votes.item, values).astype(float, copy=False)[votes.item]


def _middle(values: Floats, weights: Floats) -> float:
    """Their weighted median."""
    if not weights.any():
        return 0.0
    return float(np.quantile(values, [0.499, 0.501], weights=weights, method="inverted_cdf").mean())
