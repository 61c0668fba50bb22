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
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.votes import UNKNOWN, Votes

CLOSE_AGREEMENT = 0.6
"""A pair whose kappa is this high vouches for both of its sides: neither can be far off."""


@dataclass(frozen=True, eq=False)
class Overlap:
    part: Codes
    """(L,) Sources that can't be assessed have the same number if shared items link them."""
    assessable: Mask
    """(L,)"""


def overlap(votes: Votes, known: Codes) -> Overlap:
    """`known` has a class for each item whose label is known."""
    sources = len(votes.sources)
    cast = sparse.csr_array((votes.weight, (votes.item, votes.source)), (len(votes.items), sources))
    voters = np.diff(cast.indptr)
    settling = (voters > 2) | (known != UNKNOWN)
    if settling[voters > 0].all():
        return Overlap(np.arange(sources, dtype=np.int32), np.bincount(cast.indices, minlength=sources) > 0)

    # Each source stands once on either side, and links cross over. An odd ring joins its two copies.
    links = _links(cast, settling)
    sides = connected_components(sparse.block_array([[None, links], [links, None]]), directed=False)[1]
    part = np.minimum(sides[:sources], sides[sources:])
    assessable = sides[:sources] == sides[sources:]

    in_a_chain = ~assessable & (np.bincount(part)[part] > 2)
    if in_a_chain.any():
        vouched_for = part[_in_close_pairs(votes.select(in_a_chain[votes.source]))]
        assessable |= in_a_chain & np.isin(part, vouched_for)
    return Overlap(part, assessable)


def _links(cast: sparse.csr_array, settling: Mask) -> sparse.coo_array:
    """(L, L) Who shares an item with whom. A source on an item that settles disputes links to itself too."""
    sources, voters = cast.shape[1], np.diff(cast.indptr)
    item, source = np.repeat(np.arange(len(voters)), voters), cast.indices
    start = cast.indptr[:-1][(voters == 2) & ~settling]
    first, second = source[start], source[start + 1]
    pairs = sparse.coo_array((np.ones(len(start)), (first, second)), (sources, sources)).tocsr()
    pairs += pairs.T

    # A few stray items don't tie a fixed pair to the rest of the team.
    with_partner, partner = pairs.max(axis=1).toarray(), pairs.argmax(axis=1)
    elsewhere = np.bincount(source[settling[item]], minlength=sources) + pairs.sum(axis=1) - with_partner
    fixed = (with_partner >= ENOUGH_ITEMS) & (elsewhere < np.minimum(ENOUGH_ITEMS, with_partner / 2))
    stray = (fixed[first] & (partner[first] != second)) | (fixed[second] & (partner[second] != first))

    settled = settling[item] & ~fixed[source]
    item, source = item[settled], source[settled]
    same_item = item[1:] == item[:-1]
    ends = (
        np.concatenate([first[~stray], source[1:][same_item], source]),
        np.concatenate([second[~stray], source[:-1][same_item], source]),
    )
    return sparse.coo_array((np.ones(len(ends[0])), ends), (sources, sources))


def _in_close_pairs(votes: Votes) -> Rows:
    pairs, shares = overlapping_pairs(votes), np.bincount(votes.label) / len(votes)
    by_chance = (1 - shares @ shares) * pairs.shared
    close = pairs.disagreed < (1 - CLOSE_AGREEMENT) * by_chance
    return pairs.first[close & (pairs.shared >= ENOUGH_ITEMS)]
