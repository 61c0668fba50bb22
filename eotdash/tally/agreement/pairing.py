"""How far each vote is from the other sources' votes on its item. Every figure of agreement starts here.

Two classes are 1 apart. Given `Scores`, they are the square of their difference apart. Either way the sum
over an item's votes follows from its counts, so no pair of votes is ever listed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.counting import voices
from eotdash.votes import Votes

Scores: TypeAlias = Floats | None
"""(d,) A number for each class, or None where the classes have no order."""


@dataclass(frozen=True, eq=False)
class Pairing:
    """A source's repeat votes on an item share one voice, and are never paired with each other."""

    votes: Votes

    @cached_property
    def counts(self) -> sparse.csr_array:
        """(N, d)"""
        return self.by_item(self.votes.weight)

    @cached_property
    def voters(self) -> Floats:
        """(N,) The sources that voted."""
        return np.rint(np.bincount(self.votes.item, self.votes.weight, len(self.votes.items)))

    @cached_property
    def shared(self) -> Mask:
        """(N,)"""
        return self.voters > 1

    @cached_property
    def paired(self) -> Floats:
        """(N,) The voters, or 0 where there is only one."""
        return self.voters * self.shared

    @cached_property
    def per_other(self) -> Floats:
        """(N,) Turns a sum over a vote's fellow voters into their mean."""
        return self.shared / np.maximum(self.voters - 1, 1)

    @cached_property
    def apart(self) -> Floats:
        """For each vote, the other sources that chose another class."""
        return self.from_others(slice(None), self.votes.label, None)

    def by_item(self, values: Floats) -> sparse.csr_array:
        """(N, d) The sums of a value that each vote has."""
        votes = self.votes
        return sparse.csr_array((values, (votes.item, votes.label)), (len(votes.items), len(votes.classes)))

    def from_all(self, item: Rows, label: Codes, scores: Scores) -> Floats:
        """The total distance from each label to the votes on its item."""
        return _distance(self.counts, item, label, scores)

    def from_others(self, vote: Rows | slice, label: Codes, scores: Scores) -> Floats:
        """The same on each vote's item, without the source that cast it."""
        own, row = self._own
        return self.from_all(self.votes.item[vote], label, scores) - _distance(own, row[vote], label, scores)

    def disagreement(self, scores: Scores) -> Floats:
        """(N,) The mean distance between two sources, or 0 where there are not two."""
        votes = self.votes
        apart = self.apart if scores is None else self.from_others(slice(None), votes.label, scores)
        total = np.bincount(votes.item, votes.weight * apart, len(votes.items))
        return total * self.per_other / np.maximum(self.voters, 1)

    def coincidences(self) -> Floats:
        """Krippendorff's (d, d) table of the classes that two sources give an item."""
        votes, (own, row) = self.votes, self._own
        each = np.bincount(row, votes.weight * self.per_other[votes.item], own.shape[0])
        with_itself = own.T @ (own * each[:, None])
        return (self.counts.T @ (self.counts * self.per_other[:, None]) - with_itself).toarray().clip(0)

    def usual_scores(self) -> Scores:
        """On a scale, those of ordinal alpha: each class's mean rank among the paired votes, from 0 to 1."""
        given = self.shared @ self.counts
        return (given.cumsum() - given / 2) / max(given.sum(), 1) if self.votes.question.ordered else None

    @cached_property
    def _own(self) -> tuple[sparse.csr_array, Rows]:
        """What a voice may hold, and each vote's row in that. The first d rows are the single votes."""
        votes, classes, repeated = self.votes, len(self.votes.classes), self.votes.weight < 1
        row = votes.label.astype(np.int64)
        row[repeated] = classes + voices(votes.item[repeated], votes.source[repeated])
        cells = (np.r_[np.arange(classes), codes[repeated]] for codes in (row, votes.label))
        return sparse.csr_array((np.r_[np.ones(classes), votes.weight[repeated]], tuple(cells))), row


def unit_scores(votes: Votes) -> Scores:
    """On a scale, its grades over its length."""
    return votes.question.grades / (np.ptp(votes.question.grades) or 1) if votes.question.ordered else None


def distances(scores: Scores, classes: int) -> Floats:
    """(d, d)"""
    return 1 - np.eye(classes) if scores is None else np.subtract.outer(scores, scores) ** 2


def _distance(counts: sparse.csr_array, row: Rows, label: Codes, scores: Scores) -> Floats:
    if not len(row):
        return np.zeros(0)
    voters = (counts @ np.ones(counts.shape[1]))[row]
    if scores is None:
        return voters - counts[row, label]
    scores = scores - scores.mean()
    own, sums, squares = scores[label], (counts @ scores)[row], (counts @ scores**2)[row]
    return voters * own**2 - 2 * own * sums + squares
