"""Which sources copy each other.

Agreeing is no evidence, since good sources agree too. Copies agree on their mistakes: they
disagree far less often than two independent sources of their accuracy would.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.special import bdtr

from eotdash.arrays import Codes, Floats, Mask
from eotdash.tally.agreement.pairs import Pairs
from eotdash.tally.counting import tally
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.sources.neighbours import close_pairs
from eotdash.tally.sources.witnesses import TIMES_FEWER_DISAGREEMENTS, Witnesses
from eotdash.votes import UNKNOWN, Votes

RULE_CORRELATION = 0.8
"""Two rules for one class are copies if where they fire correlates so closely."""
CLOSE_BY_LUCK = 1e-3
"""A pair gets the full test only if its usual rate would give so few disagreements this seldom."""
BEYOND_DOUBT = 0.9
"""Up to this kappa, good sources among a majority that errs together look just like copies."""


def find_copies(votes: Votes, side: Codes) -> tuple[Codes, Codes]:
    """A family number for each source, which copies share. The second joins only those beyond doubt."""
    cast = _single_votes(votes)
    pairs = close_pairs(cast, len(votes.classes), ENOUGH_ITEMS)
    one, other = side[pairs.first], side[pairs.second]
    copying = (one != UNKNOWN) & (one == other) & _fire_together(pairs, cast)
    certain, choosing = copying.copy(), (one == UNKNOWN) & (other == UNKNOWN)
    if choosing.any():
        found = _share_mistakes(votes, cast, pairs.where(choosing), side == UNKNOWN)
        copying[choosing], certain[choosing] = found
    return _families(pairs.where(copying), len(side)), _families(pairs.where(certain), len(side))


def _single_votes(votes: Votes) -> sparse.csr_array:
    """Sources by items, holding the class plus one. Where a source's repeats differ, nothing."""
    size, place = (len(votes.sources), len(votes.items)), (votes.source, votes.item)
    cast = sparse.csr_array((votes.label + 1, place), size)
    if cast.nnz < len(votes):
        times = sparse.csr_array((np.ones(len(votes), int), place), size).data
        squares = sparse.csr_array(((votes.label + 1) ** 2, place), size).data
        all_the_same = cast.data**2 == times * squares
        cast.data = np.where(all_the_same, cast.data // times, 0)
        cast.eliminate_zeros()
    return cast


def _families(pairs: Pairs, sources: int) -> Codes:
    links = sparse.coo_array((np.ones(len(pairs.first)), (pairs.first, pairs.second)), (sources, sources))
    return connected_components(links, directed=False)[1].astype(np.int32)


def _fire_together(pairs: Pairs, cast: sparse.csr_array) -> Mask:
    """One-sided rules cannot disagree, so they are compared by the items they vote on."""
    fired, both = np.diff(cast.indptr) / cast.shape[1], pairs.shared / cast.shape[1]
    a, b = fired[pairs.first], fired[pairs.second]
    return both - a * b > RULE_CORRELATION * np.sqrt(a * (1 - a) * b * (1 - b)) + 1e-12


def _share_mistakes(votes: Votes, cast: sparse.csr_array, pairs: Pairs, choosing: Mask) -> tuple[Mask, Mask]:
    """The pairs that link a family, and those of them that are beyond doubt."""
    first, second, shared, disagreed = pairs
    usual, by_chance = _usual_disagreement(cast, pairs, choosing, len(votes.classes))
    # Only pairs that are much closer than they are to everyone else are worth the full test.
    close = TIMES_FEWER_DISAGREEMENTS * disagreed <= usual * shared
    close[close] = bdtr(disagreed[close], shared[close], usual[close]) < CLOSE_BY_LUCK
    if not close.any():
        return close, close

    # The shortest links that join each circle of close sources are enough to find its families.
    sources = len(choosing)
    circle, apartness = _families(pairs.where(close), sources), (disagreed + 0.5) / shared
    links = first[close].astype(np.int32), second[close].astype(np.int32)  # Older SciPy takes no other.
    tree = minimum_spanning_tree(sparse.csr_array((apartness[close], links), (sources, sources)))
    close[close] = np.asarray(tree[links]).ravel() > 0

    witnesses = Witnesses(votes, cast, circle, int(close.sum()))
    circle_by_circle = np.lexsort((apartness[close], circle[first[close]]))
    for pair in np.flatnonzero(close)[circle_by_circle]:
        close[pair] = witnesses.see_copying(first[pair], second[pair])
    return close, close & (disagreed <= (1 - BEYOND_DOUBT) * by_chance * shared)


def _usual_disagreement(
    cast: sparse.csr_array, pairs: Pairs, choosing: Mask, classes: int
) -> tuple[Floats, Floats]:
    """How often each pair would disagree if it were like any other, and how often by chance alone."""
    first, second, shared, disagreed = pairs
    sources, sizes = len(choosing), np.diff(cast.indptr)
    source, item, label = np.repeat(np.arange(sources), sizes), cast.indices, cast.data - 1
    counts = tally(choosing[source].astype(float), (cast.shape[1], classes), item, label)
    voters = counts.sum(axis=1)[item]
    apart = np.bincount(source, voters - counts[item, label], sources)
    met = np.bincount(source, voters - 1, sources)
    apart_from_the_rest = apart[first] + apart[second] - 2 * disagreed
    with_the_rest = apart_from_the_rest / (met[first] + met[second] - 2 * shared + 1)

    # Two sources that both nearly always give one answer agree without copying.
    taste = tally(1 / sizes[source], (sources, classes), source, label)
    by_chance = 1 - np.einsum("pc,pc->p", taste[first], taste[second])
    return np.minimum(with_the_rest, by_chance), by_chance
