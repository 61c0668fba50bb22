"""Kappa between many sources at once, and between sets of them. On a scale it has quadratic weights."""

from functools import cached_property

import numpy as np
from pandas.util import hash_array
from scipy import sparse

from eotdash.arrays import Floats, Rows
from eotdash.votes import Votes

BLOCKS = 20
"""Of the items, for a jackknife."""


class Sides:
    """A side is a set of sources, and its counts are (N, d)."""

    def __init__(self, votes: Votes) -> None:
        self.votes = votes
        self.shape = len(votes.items), len(votes.classes)
        self.apart = votes.question.distance**2
        place = votes.source, votes.item * np.int64(self.shape[1]) + votes.label
        self.cast = sparse.csr_array((votes.weight, place), (len(votes.sources), np.prod(self.shape)))

    def counts(self, sources: Rows) -> Floats:
        """(N, d) A side's votes."""
        return self.cast[sources].sum(axis=0).reshape(self.shape)

    def on_shared_items(self, sides: list[Rows]) -> list[Floats]:
        """Each side's counts where the other voted too. Items of their own may be easier."""
        one, other = map(self.counts, sides)
        both = one.any(axis=1, keepdims=True) & other.any(axis=1, keepdims=True)
        return [np.where(both, one, 0), np.where(both, other, 0)]

    def pair_kappa(self, sources: Rows) -> tuple[Floats, Floats]:
        """Cohen's kappa for each pair of these sources, and the items that they share."""
        items, classes = self.shape
        cast = self.cast[sources].tocoo()
        item, label = np.divmod(cast.col, classes)

        def by_source(values: Floats) -> sparse.csr_array:
            return sparse.csr_array((values, (cast.row, item)), (len(sources), items))

        cell = cast.row * classes + label
        by_class = sparse.csr_array((cast.data, (cell, item)), (len(sources) * classes, items))
        # How often a source gave each class, on the items that it shares with another.
        given = (by_class @ by_source(cast.data).T).toarray()
        given = given.reshape(len(sources), classes, -1).swapaxes(1, 2)
        shared = given.sum(axis=2)
        if self.votes.question.ordered:
            squares, grades = given @ np.arange(classes) ** 2, by_source(cast.data * label)
            apart = squares + squares.T - 2 * (grades @ grades.T).toarray()
        else:
            apart = shared - (cast @ cast.T).toarray()
        chance = ((given @ self.apart) * given.swapaxes(0, 1)).sum(axis=2) / np.maximum(shared, 1)
        return _kappa(apart, chance), shared

    def kappa(self, one: Floats, other: Floats) -> Floats:
        """Over the pairs of votes that two sets cast on an item, and then without each block of items."""
        kept = np.vstack([np.ones(BLOCKS), 1 - np.eye(BLOCKS)])

        def total(by_item: Floats) -> Floats:
            return kept @ (self._blocks @ by_item)

        def paired(own: Floats, partners: Floats) -> Floats:
            """Within one side, a vote is not paired with itself."""
            company = partners.sum(axis=1, keepdims=True)
            return total(own * ((company - 1).clip(0) if one is other else company))

        mine, theirs = paired(one, other), paired(other, one)
        apart = total(((one @ self.apart) * other).sum(axis=1))
        by_chance = ((mine @ self.apart) * theirs).sum(axis=1) / mine.sum(axis=1).clip(1)
        return _kappa(apart, by_chance)

    @cached_property
    def _blocks(self) -> sparse.csr_array:
        """(BLOCKS, N) 1 for each item's block, which goes by its name."""
        block = hash_array(np.array(self.votes.items.names, object), categorize=False) % np.uint64(BLOCKS)
        items = len(block)
        return sparse.csr_array((np.ones(items), (block, np.arange(items))), (BLOCKS, items))

    def source_kappa(self, counts: Floats) -> Floats:
        """(L,) Of each source with a side that it is no part of."""
        votes, sources = self.votes, len(self.votes.sources)
        voters, far = counts.sum(axis=1), counts @ self.apart
        present = sparse.csr_array((votes.weight, (votes.source, votes.item)), (sources, len(counts)))
        own = np.zeros((sources, self.shape[1]))
        np.add.at(own, (votes.source, votes.label), votes.weight * voters[votes.item])
        by_chance = (own * (present @ far)).sum(axis=1) / own.sum(axis=1).clip(1)
        return _kappa(self.cast @ far.ravel(), by_chance)


def _kappa(apart: Floats, by_chance: Floats) -> Floats:
    return np.where(by_chance > 1e-9, 1 - apart / np.maximum(by_chance, 1e-9), 0)
