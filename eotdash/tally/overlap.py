"""Whose quality the overlaps can show.

Two sources that disagree show that one is wrong, and not which. It takes a third on the same items, a ring of
an odd number of overlapping pairs, or known labels (Ma et al., ICML 2018). With none of these, the sources
fall into two sides, and making one side better and the other worse explains the votes equally well.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eotdash.arrays import Codes, Mask, Rows
from eotdash.tally.agreement.pairs import overlapping_pairs
from eotdash.votes import UNKNOWN, Votes

ENOUGH_OVERLAP = 10
"""Fewer items than this don't settle a pair that shares twice as many with each other alone."""
CLOSE_AGREEMENT = 0.6
"""A pair whose kappa is this high vouches for both of its sides."""


@dataclass(frozen=True, eq=False)
class Overlap:
    part: Codes
    """(L,) Sources that can't be assessed have the same number if shared items link them."""
    assessable: Mask
    """(L,)"""


def overlap(votes: Votes, known: Codes) -> Overlap:
    """`known` has a class for each item whose label is known."""
    sources, told = len(votes.sources), known != UNKNOWN
    cast = sparse.csr_array((votes.weight, (votes.item, votes.source)), (len(votes.items), sources))
    voters = np.diff(cast.indptr)
    item, source = np.repeat(np.arange(len(voters)), voters), cast.indices
    settling = (voters > 2) | told
    if settling[item].all():
        return Overlap(np.arange(sources, dtype=np.int32), np.bincount(source, minlength=sources) > 0)
    start = cast.indptr[:-1][(voters == 2) & ~told]
    first, second = source[start], source[start + 1]
    pairs = sparse.coo_array((np.ones(len(start)), (first, second)), (sources, sources)).tocsr()
    pairs += pairs.T

    # A few stray items don't tie a fixed pair to the rest of the team.
    with_partner, partner = pairs.max(axis=1).toarray(), pairs.argmax(axis=1)
    elsewhere = np.bincount(source[settling[item]], minlength=sources) + pairs.sum(axis=1) - with_partner
    closed = (with_partner >= 2 * ENOUGH_OVERLAP) & (elsewhere < ENOUGH_OVERLAP)
    kept = (~closed[first] | (partner[first] == second)) & (~closed[second] | (partner[second] == first))
    item, source = (codes[settling[item] & ~closed[source]] for codes in (item, source))
    beside = item[1:] == item[:-1]
    links = np.r_[first[kept], source[1:][beside], source], np.r_[second[kept], source[:-1][beside], source]

    # Each source stands once on either side, and links cross over. An odd ring joins its two copies.
    graph = sparse.coo_array((np.ones(len(links[0])), links), (sources, sources))
    sides = connected_components(sparse.block_array([[None, graph], [graph, None]]), directed=False)[1]
    part = np.minimum(sides[:sources], sides[sources:])
    assessable = sides[:sources] == sides[sources:]
    if (two_sided := ~assessable & (np.bincount(part)[part] > 2)).any():
        assessable |= two_sided & np.isin(part, part[_in_close_pairs(votes.select(two_sided[votes.source]))])
    return Overlap(part, assessable)


def _in_close_pairs(votes: Votes) -> Rows:
    pairs, shares = overlapping_pairs(votes), np.bincount(votes.label) / len(votes)
    close = pairs.disagreed < (1 - CLOSE_AGREEMENT) * (1 - shares @ shares) * pairs.shared
    return pairs.first[close & (pairs.shared >= ENOUGH_OVERLAP)]
