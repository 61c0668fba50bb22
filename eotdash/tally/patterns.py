"""Votes in an order that owes nothing to the file, with identical items merged.

Random draws and fixed sampling points treat each position slightly differently. So classes,
sources and items are ordered by fingerprints of the votes themselves: renaming or reordering
anything in the file then gives the very same results.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.tally.counting import tally
from eotdash.votes import Votes

Hashes = NDArray[np.uint64]


class Order(NamedTuple):
    """The new position of each of the file's sources and classes."""

    source: Codes
    label: Codes


@dataclass(frozen=True)
class Patterns:
    """A pattern is the votes that one or more items have in common."""

    order: Order
    of_item: Rows
    """(N,)"""
    count: Counts
    """(patterns,)"""
    item: Rows
    """(patterns,) One of the items that have it."""

    # One entry per vote of a pattern, sorted by pattern.
    vote: Rows
    """Its place among the votes."""
    pattern: Rows
    source: Codes
    label: Codes
    weight: Floats

    @property
    def classes(self) -> int:
        return len(self.order.label)

    @property
    def cell(self) -> Codes:
        return self.source * np.int32(self.classes) + self.label

    def tally(self, worth: Floats | Mask | float = 1.0) -> Floats:
        """(patterns, d) The votes for each class, each times its `worth`."""
        return tally(self.weight * worth, (len(self.count), self.classes), self.pattern, self.label)


def merge_patterns(
    votes: Votes, weight: Floats, order: Order | None = None, apart: Hashes | None = None
) -> Patterns:
    """Items are not merged if they differ in `apart`, which has a fingerprint for each."""
    order = order or _order(votes)
    source, label = order.source[votes.source], order.label[votes.label]
    cell = source.astype(np.int64) * len(votes.classes) + label
    key = _summed(hash_array(cell + 2**32), votes.item, np.zeros(len(votes.items), np.uint64))
    if apart is not None:
        key += apart
    _, first_item, of_item, count = np.unique(key, True, True, True)

    kept = np.flatnonzero(first_item[of_item[votes.item]] == votes.item)
    pattern = of_item[votes.item[kept]]
    by_pattern = np.argsort(pattern * (len(votes.sources) * len(votes.classes)) + cell[kept])
    kept = kept[by_pattern]
    return Patterns(
        order, of_item, count, first_item, kept, pattern[by_pattern], source[kept], label[kept], weight[kept]
    )


def fingerprints(votes: Votes, order: Order, by_vote: Floats) -> Hashes:
    """(N,) Of a value that each vote has, together with who cast it."""
    source = hash_array(order.source[votes.source].astype(np.int64))
    return _summed(
        hash_array(hash_array(by_vote) + source), votes.item, np.zeros(len(votes.items), np.uint64)
    )


def _order(votes: Votes) -> Order:
    """Colour refinement: each round, everything takes on the fingerprints of what it is voted with."""
    item, source, label = (
        np.ones(len(names), np.uint64) for names in (votes.items.names, votes.sources, votes.classes)
    )
    for _ in range(3):
        own = (np.uint64(3) * source[:, None] + np.uint64(5) * label).ravel()
        cell = votes.source.astype(np.int64) * len(label) + votes.label
        item = hash_array(_summed(hash_array(own)[cell], votes.item, item))
        cells = hash_array(_summed(item[votes.item], cell, own)).reshape(len(source), -1)
        source, label = cells.sum(axis=1), cells.sum(axis=0)
    return Order(
        *(np.argsort(np.argsort(prints, kind="stable")).astype(np.int32) for prints in (source, label))
    )


def _summed(values: Hashes, group: NDArray[np.integer], start: Hashes) -> Hashes:
    total = start.copy()
    np.add.at(total, group, values)
    return total
