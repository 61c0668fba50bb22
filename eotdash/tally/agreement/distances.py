"""How far apart two classes are: the weights of every coefficient of agreement.

A sum of distances follows from counts of votes. So no pair of votes is ever listed, and no table of classes
by classes is made: scores that were not rounded may have as many classes as votes.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Rows
from eotdash.votes import Question


class Distance(ABC):
    @abstractmethod
    def between(self, one: Rows, other: Rows) -> Floats:
        """The distance from each class in `one` to the class at the same place in `other`."""

    @abstractmethod
    def to_votes(self, counts: sparse.csr_array, row: Rows, label: Rows) -> Floats:
        """The total distance from each label to the votes in its row of the (rows, d) counts."""

    def to_shares(self, shares: Floats) -> Floats:
        """(d,) The total distance from each class to votes that fall into the classes like this."""
        classes = np.arange(len(shares))
        return self.to_votes(sparse.csr_array(shares[None]), np.zeros_like(classes), classes)

    def length(self, total: Floats) -> Floats:
        """A mean distance in the unit of the scale itself."""
        return total


class Nominal(Distance):
    """Any two classes are 1 apart."""

    def between(self, one: Rows, other: Rows) -> Floats:
        return (one != other).astype(float)

    def to_votes(self, counts: sparse.csr_array, row: Rows, label: Rows) -> Floats:
        if not len(row):  # SciPy would answer with a sparse array.
            return np.zeros(0)
        return _row_sums(counts)[row] - counts[row, label]


NOMINAL = Nominal()


@dataclass(frozen=True, eq=False)
class Quadratic(Distance):
    """Two grades are the square of their difference apart."""

    positions: Floats
    """(d,) Where each grade lies on the scale."""

    def between(self, one: Rows, other: Rows) -> Floats:
        return (self.positions[one] - self.positions[other]) ** 2

    def to_votes(self, counts: sparse.csr_array, row: Rows, label: Rows) -> Floats:
        centred = self.positions - self.positions.mean()
        sums = counts @ centred
        squares = counts @ centred**2
        own = centred[label]
        return _row_sums(counts)[row] * own**2 - 2 * own * sums[row] + squares[row]

    def length(self, total: Floats) -> Floats:
        return np.sqrt(total.clip(0))


@dataclass(frozen=True, eq=False)
class Linear(Distance):
    """Two grades are their difference apart."""

    positions: Floats
    """(d,) Where each grade lies on the scale. They all rise, or all fall."""

    def between(self, one: Rows, other: Rows) -> Floats:
        return np.abs(self.positions[one] - self.positions[other])

    def to_votes(self, counts: sparse.csr_array, row: Rows, label: Rows) -> Floats:
        """Running sums split a row's votes into those before the label and the rest."""
        cells = counts.sorted_indices().tocoo()
        running_votes = np.r_[0, cells.data.cumsum()]
        running_positions = np.r_[0, (cells.data * self.positions[cells.col]).cumsum()]

        def differences(start: Rows, end: Rows) -> Floats:
            votes = running_votes[end] - running_votes[start]
            return np.abs(running_positions[end] - running_positions[start] - votes * self.positions[label])

        in_order = np.ravel_multi_index(cells.coords, counts.shape)
        split = np.searchsorted(in_order, np.ravel_multi_index((row, label), counts.shape))
        return differences(counts.indptr[row], split) + differences(split, counts.indptr[row + 1])


def by_value(question: Question) -> Distance:
    """On a scale, the squared difference of two grades. Otherwise nominal."""
    return Quadratic(question.positions) if question.ordered else NOMINAL


def by_rank(question: Question, given: Floats) -> Distance:
    """That of the usual alpha. On a scale, a grade lies at its mean rank among the (d,) votes `given`."""
    if not question.ordered:
        return NOMINAL
    mean_rank = given.cumsum() - given / 2
    return Quadratic(mean_rank / max(given.sum(), 1))


def _row_sums(counts: sparse.csr_array) -> Floats:
    return counts @ np.ones(counts.shape[1])
