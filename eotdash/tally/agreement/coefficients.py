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
from eotdash.tally.agreement.distances import NOMINAL, Distance
from eotdash.tally.agreement.pairing import EVERY_VOTE, Pairing

LEVEL = round(INTERVAL[1] - INTERVAL[0], 9)
"""Of an interval, unless the user asks for another."""
NO_VOTES = 1e-6
"""A sum of weights that is smaller than this is rounding error."""


class Figure(NamedTuple):
    """A coefficient and its interval. Each is NaN where it is undefined."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


class _Mean(NamedTuple):
    value: float
    influence: Floats
    """How far each item moves it."""


def raw(pairing: Pairing, level: float = LEVEL) -> Figure:
    """The chance that another source gives a vote's item the same class."""
    observed = _mean(pairing.disagreement(), pairing.paired)
    always = _Mean(1, np.zeros(1))
    figure = _figure(observed, always, pairing.shared.sum(), pairing.paired.sum() / 2, level)
    return Figure(*np.clip(figure, 0, 1).tolist())


def alpha(pairing: Pairing, distance: Distance = NOMINAL, level: float = LEVEL) -> Figure:
    """Krippendorff's alpha: chance is two of the paired votes, drawn without replacement."""
    observed = _mean(pairing.disagreement(distance), pairing.paired)
    chance = _chance(pairing, pairing.paired, distance)
    return _alpha(pairing, observed, chance, _splits(pairing), level)


def alpha_of_each_class(pairing: Pairing, level: float = LEVEL) -> list[Figure]:
    """Nominal alpha of each class against all the rest."""
    votes = pairing.votes
    counts = pairing.counts.T.tocsr()
    opposed = pairing.by_item(votes.weight * pairing.opposed).T.tocsr()
    figures = []
    for code in range(len(votes.classes)):
        # A pair that is split over the class counts from both of its votes.
        observed = _mean(2 * opposed[code].toarray() * pairing.per_voter, pairing.paired)
        share = _mean(counts[code].toarray() * pairing.per_voter, pairing.paired)
        chance = _Mean(2 * share.value * (1 - share.value), (2 - 4 * share.value) * share.influence)
        splits = chance.value * pairing.paired.sum() / 2
        figures.append(_alpha(pairing, observed, chance, splits, level))
    return figures


def fleiss(pairing: Pairing, distance: Distance = NOMINAL, level: float = LEVEL) -> Figure:
    """Fleiss's kappa: items count equally, and chance goes by the classes' shares on every voted item."""
    observed = _mean(pairing.disagreement(distance), pairing.shared.astype(float))
    chance = _chance(pairing, pairing.votes.voted.astype(float), distance)
    return _figure(observed, chance, pairing.shared.sum(), _splits(pairing), level)


def gwet(pairing: Pairing, distance: Distance = NOMINAL, level: float = LEVEL) -> Figure:
    """Gwet's AC1, or AC2 on a scale: the more one class dominates, the less is put down to guessing."""
    classes = len(pairing.votes.classes)
    if classes < 2:
        return Figure()
    observed = _mean(pairing.disagreement(distance), pairing.shared.astype(float))
    variety = _chance(pairing, pairing.votes.voted.astype(float), NOMINAL)
    widest = distance.between(np.array([0]), np.array([classes - 1])).item()
    closeness_of_all_pairs = classes**2 * widest - distance.to_shares(np.ones(classes)).sum()
    guessed = closeness_of_all_pairs / (classes * (classes - 1))
    chance = _Mean(widest - guessed * variety.value, -guessed * variety.influence)
    splits = (1 - variety.value / (classes - 1)) * pairing.paired.sum() / 2
    return _figure(observed, chance, pairing.shared.sum(), splits, level)


def cohen(table: sparse.coo_array, distance: Distance = NOMINAL, level: float = LEVEL) -> Figure:
    """Cohen's kappa, from two sources' (d, d) table of shared items: each has its own shares by chance."""
    items = round(table.data.sum())
    if not items:
        return Figure()
    first = np.bincount(table.row, table.data, table.shape[0]) / items
    second = np.bincount(table.col, table.data, table.shape[1]) / items
    apart = distance.between(table.row, table.col)
    from_first, from_second = distance.to_shares(first), distance.to_shares(second)
    observed = table.data @ apart / items
    chance = first @ from_second
    # The items of one cell have one influence, so their squares add up to that of this multiple.
    multiple = np.sqrt(table.data) / items
    return _figure(
        _Mean(observed, multiple * (apart - observed)),
        _Mean(chance, multiple * (from_second[table.row] + from_first[table.col] - 2 * chance)),
        items,
        splits=items * (1 - first @ second),
        level=level,
    )


def alpha_without_each(pairing: Pairing, distance: Distance = NOMINAL) -> Floats:
    """(L,) Alpha with each source left out in turn, from what its own items lose."""
    given, lost = pairing.given, _votes_lost_with_each(pairing)
    cells, sources = lost.tocoo(), lost.shape[0]

    # The distance between every two votes that are left: (given − lost) · distance · (given − lost).
    to_given = distance.to_shares(given)
    among_lost = np.bincount(cells.row, cells.data * distance.to_votes(lost, cells.row, cells.col), sources)
    chance = given @ to_given - 2 * (lost @ to_given) + among_lost

    emptied = (cells.data > NO_VOTES) & (given[cells.col] - cells.data <= NO_VOTES)
    classes_left = np.count_nonzero(given > NO_VOTES) - np.bincount(cells.row, emptied, sources)
    votes_left = given.sum() - lost.sum(axis=1)
    observed = _disagreement_without_each(pairing, distance)
    return 1 - observed * (votes_left - 1) / np.where(classes_left > 1, chance, np.nan)


def _disagreement_without_each(pairing: Pairing, distance: Distance) -> Floats:
    """(L,) The sum over the votes of their mean distance from their fellows, without each source."""
    votes = pairing.votes
    of_item = pairing.disagreement(distance) * pairing.voters
    voters, before = pairing.voters[votes.item], of_item[votes.item]
    pairs_left = before * (voters - 1) - 2 * pairing.from_others(EVERY_VOTE, votes.label, distance)
    after = np.where(voters > 2, pairs_left / np.maximum(voters - 2, 1), 0)
    return of_item.sum() + np.bincount(votes.source, votes.weight * (after - before), len(votes.sources))


def _votes_lost_with_each(pairing: Pairing) -> sparse.csr_array:
    """(L, d) The paired votes that go with a source. On an item of two sources, the other's goes too."""
    votes = pairing.votes
    voters, sources = pairing.voters[votes.item], len(votes.sources)
    among_many = np.where(voters > 2, votes.weight, 0)
    among_two = np.where(voters == 2, votes.weight, 0)
    own = sparse.csr_array((among_many, (votes.source, votes.label)), (sources, len(votes.classes)))
    items_of_two = sparse.csr_array((among_two, (votes.source, votes.item)), (sources, len(votes.items)))
    return (own + items_of_two @ pairing.counts).sorted_indices()


def _mean(values: Floats, weights: Floats) -> _Mean:
    weights = weights / max(weights.sum(), 1)
    value = float(weights @ values)
    return _Mean(value, weights * (values - value))


def _chance(pairing: Pairing, weights: Floats, distance: Distance) -> _Mean:
    """The mean distance between two votes from any items, drawn by these (N,) weights."""
    shares = (weights * pairing.per_voter) @ pairing.counts / max(weights.sum(), 1)
    of_item = pairing.counts @ distance.to_shares(shares) * pairing.per_voter
    mean = _mean(of_item, weights)
    # An item moves the shares as well.
    return _Mean(mean.value, 2 * mean.influence)


def _splits(pairing: Pairing) -> float:
    """How many separate pairs of the votes would differ by chance."""
    given = pairing.given
    return float(given.sum() - given @ given / max(given.sum(), 1)) / 2


def _alpha(pairing: Pairing, observed: _Mean, chance: _Mean, splits: float, level: float) -> Figure:
    unreplaced = pairing.paired.sum() / max(pairing.paired.sum() - 1, 1)
    chance = _Mean(unreplaced * chance.value, unreplaced * chance.influence)
    return _figure(observed, chance, pairing.shared.sum(), splits, level)


def _figure(observed: _Mean, chance: _Mean, items: int, splits: float, level: float) -> Figure:
    """1 − observed / chance, with its interval. `splits` is as in `_splits`."""
    if not items or splits < NO_VOTES:
        return Figure()
    ratio = max(observed.value, 0) / chance.value
    value = float(1 - ratio)
    if items < 2:
        return Figure(value)
    tail = (1 - level) / 2
    influence = (observed.influence - ratio * chance.influence) / chance.value
    error = np.sqrt(influence @ influence * items / (items - 1))
    half_width = stdtrit(items - 1, 1 - tail) * error
    # The rule of three: of what was never seen, up to −log(tail) cases could have been expected.
    unseen = -np.log(tail) / splits
    low = value - max(half_width, unseen)
    high = value + max(half_width, ratio * unseen / (1 + unseen))
    lowest = min(value, -1)
    return Figure(value, float(max(low, lowest)), float(min(high, 1)))
