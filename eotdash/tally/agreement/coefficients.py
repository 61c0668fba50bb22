"""Agreement beyond chance. Each coefficient is 1 − observed disagreement / disagreement by chance.

They differ in what chance is, and in whether items or votes count equally. The forms for missing votes, and
the variances, are those of Gwet's Handbook of Inter-Rater Reliability: items are sampled, the sources are
fixed, and the variance is the sum of each item's squared influence. There are two departures:

- The number of items with two votes is taken to be random too, so items with one vote don't widen an
  interval.
- An interval is never narrower than a few unseen pairs of votes could move the value. Gwet's shrinks to
  nothing when the sources always agree, or never agree on a rare class.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL
from eotdash.tally.agreement.pairing import Pairing, Scores, distances

LEVEL = round(INTERVAL[1] - INTERVAL[0], 9)


class Figure(NamedTuple):
    """NaN where it is undefined."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


class _Mean(NamedTuple):
    value: float
    influence: Floats
    """How far each item moves it."""


def raw(pairing: Pairing, level: float = LEVEL) -> Figure:
    """The chance that another source gives a vote's item the same class."""
    observed = _mean(pairing.disagreement(None), pairing.paired)
    figure = _figure(observed, _Mean(1, np.zeros(1)), pairing.shared.sum(), pairing.paired.sum() / 2, level)
    return Figure(*np.clip(figure, 0, 1).tolist())


def alpha(pairing: Pairing, scores: Scores = None, level: float = LEVEL) -> Figure:
    """Krippendorff's: chance is two of the paired votes, drawn without replacement."""
    observed = _mean(pairing.disagreement(scores), pairing.paired)
    return _alpha(pairing, observed, _chance(pairing, pairing.paired, scores), _splits(pairing), level)


def alpha_of_each_class(pairing: Pairing, level: float = LEVEL) -> list[Figure]:
    """Nominal alpha of each class against all the rest."""
    votes, figures = pairing.votes, []
    counts, opposed = pairing.counts.T.tocsr(), pairing.by_item(votes.weight * pairing.apart).T.tocsr()
    per_vote = 1 / np.maximum(pairing.voters, 1)
    for code in range(len(votes.classes)):
        observed = _mean(2 * opposed[code].toarray() * pairing.per_other * per_vote, pairing.paired)
        share, influence = _mean(counts[code].toarray() * per_vote, pairing.paired)
        chance = _Mean(2 * share * (1 - share), (2 - 4 * share) * influence)
        figures.append(_alpha(pairing, observed, chance, chance.value * pairing.paired.sum() / 2, level))
    return figures


def fleiss(pairing: Pairing, scores: Scores = None, level: float = LEVEL) -> Figure:
    """Fleiss's kappa: items count equally, and chance goes by the classes' shares on every voted item."""
    voted = pairing.voters.clip(0, 1)
    observed = _mean(pairing.disagreement(scores), pairing.paired.clip(0, 1))
    return _figure(observed, _chance(pairing, voted, scores), pairing.shared.sum(), _splits(pairing), level)


def gwet(pairing: Pairing, scores: Scores = None, level: float = LEVEL) -> Figure:
    """Gwet's AC1, or AC2 with scores: the more one class dominates, the less is put down to guessing."""
    if (classes := len(pairing.votes.classes)) < 2:
        return Figure()
    distance = distances(scores, classes)
    observed = _mean(pairing.disagreement(scores), pairing.paired.clip(0, 1))
    variety = _chance(pairing, pairing.voters.clip(0, 1), None)
    guessed = (distance.max() - distance).sum() / (classes * (classes - 1))
    chance = _Mean(distance.max() - guessed * variety.value, -guessed * variety.influence)
    splits = (1 - variety.value / (classes - 1)) * pairing.paired.sum() / 2
    return _figure(observed, chance, pairing.shared.sum(), splits, level)


def cohen(table: Floats, scores: Scores = None, level: float = LEVEL) -> Figure:
    """Cohen's kappa, from two sources' (d, d) table of shared items: each has its own shares by chance."""
    if not (items := round(table.sum())):
        return Figure()
    distance, first, second = distances(scores, len(table)), table.sum(1) / items, table.sum(0) / items
    row, column = table.nonzero()
    # The items of one cell have one influence, so their squares add up to that of this multiple.
    scale = np.sqrt(table[row, column]) / items
    observed, chance = (table * distance).sum() / items, first @ distance @ second
    by_chance = (distance @ second)[row] + (first @ distance)[column]
    return _figure(
        _Mean(observed, scale * (distance[row, column] - observed)),
        _Mean(chance, scale * (by_chance - 2 * chance)),
        items,
        items * (1 - first @ second),
        level,
    )


def alpha_without_each(pairing: Pairing, scores: Scores = None) -> Floats:
    """(L,) Alpha with each source left out in turn, from what its own items lose."""
    votes, sources = pairing.votes, len(pairing.votes.sources)
    voters, summed = pairing.voters[votes.item], pairing.disagreement(scores) * pairing.voters
    without = summed[votes.item] * (voters - 1) - 2 * pairing.from_others(slice(None), votes.label, scores)
    change = without * (voters > 2) / np.maximum(voters - 2, 1) - summed[votes.item]
    observed = summed.sum() + np.bincount(votes.source, votes.weight * change, sources)

    # On an item of two sources, the other's vote is lost too.
    cells, shape = (votes.source, votes.label), (sources, len(votes.classes))
    own = sparse.coo_array((votes.weight * (voters > 2), cells), shape)
    twos = sparse.csr_array(
        (votes.weight * (voters == 2), (votes.source, votes.item)), (sources, len(summed))
    )
    left = pairing.shared @ pairing.counts - (own + twos @ pairing.counts).toarray()
    chance = (left @ distances(scores, shape[1]) * left).sum(axis=1)
    varied = (left > 1e-6).sum(axis=1) > 1
    return 1 - observed * (left.sum(axis=1) - 1) / np.where(varied, chance, np.nan)


def _mean(values: Floats, weights: Floats) -> _Mean:
    weights = weights / max(weights.sum(), 1)
    value = float(weights @ values)
    return _Mean(value, weights * (values - value))


def _chance(pairing: Pairing, weights: Floats, scores: Scores) -> _Mean:
    """The mean distance between two votes from any items, drawn by these weights."""
    per_vote = 1 / np.maximum(pairing.voters, 1)
    shares = (weights * per_vote) @ pairing.counts / max(weights.sum(), 1)
    value, influence = _mean(pairing.counts @ (distances(scores, len(shares)) @ shares) * per_vote, weights)
    return _Mean(value, 2 * influence)


def _splits(pairing: Pairing) -> float:
    given = pairing.shared @ pairing.counts
    return float(given.sum() - given @ given / max(given.sum(), 1)) / 2


def _alpha(pairing: Pairing, observed: _Mean, chance: _Mean, splits: float, level: float) -> Figure:
    unreplaced = pairing.paired.sum() / max(pairing.paired.sum() - 1, 1)
    chance = _Mean(unreplaced * chance.value, unreplaced * chance.influence)
    return _figure(observed, chance, pairing.shared.sum(), splits, level)


def _figure(observed: _Mean, chance: _Mean, items: int, splits: float, level: float) -> Figure:
    """`splits` is how many separate pairs of the votes would differ by chance."""
    if not items or splits < 1e-6:
        return Figure()
    ratio, tail = max(observed.value, 0) / chance.value, (1 - level) / 2
    if items < 2:
        return Figure(float(1 - ratio))
    influence = (observed.influence - ratio * chance.influence) / chance.value
    half = stdtrit(items - 1, 1 - tail) * np.sqrt(influence @ influence * items / (items - 1))
    # The rule of three: of what was never seen, up to −log(tail) cases could have been expected.
    unseen = -np.log(tail) / splits
    low, high = 1 - ratio - max(half, unseen), 1 - ratio + max(half, ratio * unseen / (1 + unseen))
    return Figure(float(1 - ratio), float(max(low, min(1 - ratio, -1))), float(min(high, 1)))
