"""How often each two sources meet on an item, and how often they then differ."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.votes import Votes


class Pairs(NamedTuple):
    """An entry for each pair, with the lower code first."""

    first: Rows
    second: Rows
    shared: Floats
    disagreed: Floats

    def where(self, keep: Mask) -> "Pairs":
        return Pairs(self.first[keep], self.second[keep], self.shared[keep], self.disagreed[keep])


def overlapping_pairs(votes: Votes) -> Pairs:
    """A source's repeat votes on an item share one voice."""
    answer = votes.item.astype(np.int64) * len(votes.classes) + votes.label
    shape = len(votes.sources), len(votes.items) * len(votes.classes)
    present = sparse.csr_array((votes.weight, (votes.source, votes.item)), (shape[0], len(votes.items)))
    return all_pairs(present, sparse.csr_array((votes.weight, (votes.source, answer)), shape))


def all_pairs(present: sparse.csr_array, chosen: sparse.csr_array, fewest: int = 0) -> Pairs:
    """From sources by items, and sources by each item's classes. A pair shares the `fewest` items or more."""
    met = sparse.triu(present @ present.T, 1)
    first, second, shared = (each[met.data >= fewest] for each in (*met.coords, met.data))
    same = (chosen @ chosen.T)[first, second] if len(shared) else shared
    return Pairs(first, second, shared, shared - same)
