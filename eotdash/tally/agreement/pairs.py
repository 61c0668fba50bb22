"""How often each two sources meet on an item, and how often they then differ."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.tally.counting import rows_by_code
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
    """Every two sources that share an item. A source's repeat votes on an item share one voice."""
    sources, items, classes = len(votes.sources), len(votes.items), len(votes.classes)
    answer = votes.item.astype(np.int64) * classes + votes.label
    present = sparse.csr_array((votes.weight, (votes.source, votes.item)), (sources, items))
    chosen = sparse.csr_array((votes.weight, (votes.source, answer)), (sources, items * classes))
    return all_pairs(present, chosen)


def all_pairs(present: sparse.csr_array, chosen: sparse.csr_array, fewest: int = 0) -> Pairs:
    """The pairs that share the `fewest` items or more.

    `present` is sources by items, and `chosen` is sources by each item's classes.
    """
    met = sparse.triu(present @ present.T, 1)
    kept = met.data >= fewest
    first, second, shared = met.row[kept], met.col[kept], met.data[kept]
    same = (chosen @ chosen.T)[first, second] if kept.any() else shared
    return Pairs(first, second, shared, shared - same)


def pair_tables(votes: Votes, sources: Sequence[str]) -> dict[tuple[str, str], sparse.coo_array]:
    """For each two of these sources that share an item, the (d, d) table of their classes."""
    rows = rows_by_code(votes.source, len(votes.sources))
    shape = len(votes.items), len(votes.classes)
    by_item = {}
    for name in sources:
        own = rows[votes.sources.index(name)]
        by_item[name] = sparse.csr_array((votes.weight[own], (votes.item[own], votes.label[own])), shape)
    by_class = {name: counts.T.tocsr() for name, counts in by_item.items()}
    tables = {(one, other): by_class[one] @ by_item[other] for one, other in combinations(sources, 2)}
    return {pair: table.tocoo() for pair, table in tables.items() if table.nnz}
