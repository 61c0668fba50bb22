"""The pairs of sources that are worth comparing, at a cost that grows with the votes and not the pairs."""

import numpy as np
from pandas.util import hash_array
from scipy import sparse

from eotdash.arrays import Rows
from eotdash.tally.agreement.pairs import Pairs, all_pairs

ALL_PAIRS_UP_TO = 100
"""Pairs of votes on one item, for each vote. Past that, only sources that sort side by side are compared."""
_SORTINGS, _ITEMS_A_SORTING = 12, 24
"""Enough that a pair of near-copies is likely next to each other in one sorting at least."""


def close_pairs(cast: sparse.csr_array, classes: int, fewest: int) -> Pairs:
    """Each shares the `fewest` items or more. `cast` is sources by items, and holds the class plus one."""
    present = sparse.csr_array((np.ones(cast.nnz, np.int32), cast.indices, cast.indptr), cast.shape)
    answers = cast.indices.astype(np.int64) * classes + cast.data - 1
    chosen = sparse.csr_array((present.data, answers, cast.indptr), (cast.shape[0], cast.shape[1] * classes))
    busy = np.flatnonzero(np.diff(cast.indptr) >= fewest)
    present, chosen = present[busy], chosen[busy]
    voters = np.bincount(present.indices).astype(float)
    if voters @ voters <= ALL_PAIRS_UP_TO * cast.nnz:
        pairs = all_pairs(present, chosen, fewest)
    else:
        first, second = _side_by_side(cast[busy])
        parts = np.array_split(np.arange(len(first)), _SORTINGS)

        def in_common(table: sparse.csr_array) -> np.ndarray:
            return np.concatenate([(table[first[part]] * table[second[part]]).sum(axis=1) for part in parts])

        both, same = in_common(present), in_common(chosen)
        pairs = Pairs(first, second, both, both - same).where(both >= fewest)
    return pairs._replace(first=busy[pairs.first], second=busy[pairs.second])


def _side_by_side(cast: sparse.csr_array) -> tuple[Rows, Rows]:
    """Sorted by their votes on a few items, near-copies are often next to each other."""
    by_item, rng = cast.tocsc(), np.random.default_rng(0)
    # Items and sources go by their own votes, and not by their places in the file.
    items = np.lexsort((np.asarray((by_item * by_item).sum(axis=0)), np.diff(by_item.indptr)))
    items = items[np.diff(by_item.indptr)[items] > 1]
    # A fingerprint of all of a source's votes breaks ties, so that exact copies always meet.
    salt = hash_array(np.arange(len(items))) >> np.uint64(24)
    whole = cast[:, items] @ salt.astype(float)
    found = []
    for _ in range(_SORTINGS):
        some = by_item[:, rng.permutation(items)[:_ITEMS_A_SORTING]].toarray()
        order = np.lexsort((whole, *some.T))
        found.append(np.sort([order[:-1], order[1:]], axis=0))
    first, second = np.unique(np.hstack(found), axis=1)
    return first, second
