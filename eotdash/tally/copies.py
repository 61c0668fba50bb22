"""Which sources copy each other.

Agreeing is no evidence, since good sources agree too. Copies agree on their mistakes: they
disagree far less often than two independent sources of their accuracy would.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtr, softmax

from eotdash.arrays import Codes, Mask
from eotdash.tally.counting import voices
from eotdash.votes import UNKNOWN, Votes

MIN_SHARED_ITEMS = 20
_TIMES_FEWER_DISAGREEMENTS = 3
_MIN_LOG_LIKELIHOOD_RATIO = 5.0
_MIN_RULE_CORRELATION = 0.8
# The other sources can all be wrong together, so their verdict is never taken as certain.
_DOUBT = 0.01


def find_copies(votes: Votes, side: Codes) -> Codes:
    """A family number for each source. Sources that copy each other share one."""
    cast = _single_votes(votes)
    shared = (_indicator(cast).T @ _indicator(cast)).tocoo()
    wanted = (shared.row < shared.col) & (shared.data >= MIN_SHARED_ITEMS)
    first, second, overlap = shared.row[wanted], shared.col[wanted], shared.data[wanted]

    fired = np.diff(cast.indptr)
    copying = (side[first] != UNKNOWN) & (side[first] == side[second])
    copying &= _fire_together(fired[first], fired[second], overlap, len(votes.items))
    choosing = (side[first] == UNKNOWN) & (side[second] == UNKNOWN)
    if choosing.any():
        copying[choosing] = _share_mistakes(votes, cast, first[choosing], second[choosing], overlap[choosing])
    return _families(first[copying], second[copying], len(votes.sources))


def shared_weights(votes: Votes, family: Codes) -> NDArray[np.float32]:
    """The weight of each vote, such that a source and its copies count once on an item."""
    shares = votes.weight.astype(np.float32)
    related = np.flatnonzero(np.bincount(family)[family[votes.source]] > 1)
    voice = voices(votes.item[related], family[votes.source[related]])
    shares[related] /= np.bincount(voice, shares[related])[voice]
    return shares


def _single_votes(votes: Votes) -> sparse.csc_array:
    """Items by sources, holding the class plus one. Where a source's repeats differ, nothing."""
    size = (len(votes.items), len(votes.sources))
    cell = votes.item.astype(np.int64) * size[1] + votes.source
    cell, label = np.divmod(np.unique(cell * len(votes.classes) + votes.label), len(votes.classes))
    alone = (np.diff(cell, prepend=-1) != 0) & (np.diff(cell, append=-1) != 0)
    return sparse.csc_array((label[alone] + 1, np.divmod(cell[alone], size[1])), shape=size)


def _indicator(cast: sparse.csc_array) -> sparse.csc_array:
    return sparse.csc_array((np.ones(cast.nnz, np.int32), cast.indices, cast.indptr), shape=cast.shape)


def _families(first: Codes, second: Codes, sources: int) -> Codes:
    links = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(sources, sources))
    return connected_components(links, directed=False)[1].astype(np.int32)


def _fire_together(first: Codes, second: Codes, both: Codes, items: int) -> Mask:
    """One-sided rules cannot disagree, so they are compared by the items they vote on."""
    a, b = first / items, second / items
    return both / items - a * b > _MIN_RULE_CORRELATION * np.sqrt(a * (1 - a) * b * (1 - b)) + 1e-12


def _share_mistakes(
    votes: Votes, cast: sparse.csc_array, first: Codes, second: Codes, overlap: Codes
) -> Mask:
    classes, sources = len(votes.classes), len(votes.sources)
    rows = cast.indices.astype(np.int64) * classes + cast.data - 1
    chosen = sparse.csc_array(
        (np.ones(cast.nnz, np.int32), rows, cast.indptr), shape=(cast.shape[0] * classes, sources)
    )
    disagreed = overlap - (chosen.T @ chosen).tocsr()[first, second]

    # Only pairs that are much closer than they are to everyone else are worth the full test.
    ends = np.concatenate([first, second])
    apart, met = (np.bincount(ends, np.tile(count, 2), sources) for count in (disagreed, overlap))
    usual = (apart[first] + apart[second] - 2 * disagreed) / (met[first] + met[second] - 2 * overlap + 1)
    # Two sources that both nearly always give one answer agree without copying.
    taste = chosen.T @ sparse.kron(np.ones((cast.shape[0], 1)), sparse.eye_array(classes), format="csr")
    taste = taste.toarray() / np.maximum(np.diff(cast.indptr), 1)[:, None]
    usual = np.minimum(usual, 1 - np.einsum("pc,pc->p", taste[first], taste[second]))
    close = _TIMES_FEWER_DISAGREEMENTS * disagreed <= usual * overlap
    close[close] = bdtr(disagreed[close], overlap[close], usual[close]) < 1e-3
    if not close.any():
        return close

    circle = _families(first[close], second[close], sources)
    weight = _vote_weights(votes, shared_weights(votes, circle))
    by_item = sparse.csr_array((np.arange(len(votes)) + 1, (votes.item, np.arange(len(votes)))))
    for pair in np.flatnonzero(close):
        a, b = (slice(*cast.indptr[source : source + 2]) for source in (first[pair], second[pair]))
        items, in_a, in_b = np.intersect1d(cast.indices[a], cast.indices[b], True, return_indices=True)
        agreed = cast.data[a][in_a] == cast.data[b][in_b]
        nearby = by_item[items[agreed]].tocoo()
        outside = circle[votes.source[nearby.col]] != circle[first[pair]]
        row, vote = nearby.row[outside], nearby.col[outside]
        scores = np.bincount(row * classes + votes.label[vote], weight[vote], agreed.sum() * classes)
        verdict = softmax(scores.reshape(-1, classes).astype(float), axis=1)
        support = verdict[np.arange(agreed.sum()), cast.data[a][in_a][agreed] - 1]
        close[pair] = _too_often_wrong(support, 1 - agreed.mean(), classes, overlap[pair])
        close[pair] &= _contradicted_together(votes, vote, row, cast.data[a][in_a][agreed] - 1, circle)
    return close


def _vote_weights(votes: Votes, voice: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each vote's log odds, with one accuracy per source found by expectation maximisation."""
    classes = len(votes.classes)
    cell, size = votes.item.astype(np.int64) * classes + votes.label, len(votes.items) * classes
    cast = np.bincount(votes.source, minlength=len(votes.sources))
    weight = voice * np.log(2.0 * (classes - 1))
    for _ in range(10):
        right = softmax(np.bincount(cell, weight, size).reshape(-1, classes), axis=1).ravel()[cell]
        accuracy = (np.bincount(votes.source, right, len(cast)) + 2) / (cast + 3)
        weight = voice * np.log((classes - 1) * accuracy / (1 - accuracy))[votes.source]
    return weight


def _too_often_wrong(support: NDArray[np.float64], disagreement: float, classes: int, overlap: int) -> bool:
    """Whether a pair's agreed votes are wrong more often than independence allows.

    `support` is the other sources' probability that each agreed vote is right.
    """
    support = (1 - _DOUBT) * support + _DOUBT / classes
    errors = np.geomspace(1e-3, 0.999, 60)[:, None]
    fit = np.log((1 - errors) * support + errors * (1 - support) / (classes - 1)).sum(axis=1)
    # Two independent sources that each err at the rate e disagree on about 2e of the items. The margin
    # lets copies of a very good source pass, but without it two experts who fail on hard items are copies.
    allowed = errors[:, 0] <= max(_TIMES_FEWER_DISAGREEMENTS * disagreement, 2 / overlap, 0.01) / 2
    return bool(fit.max() - fit[allowed].max() > _MIN_LOG_LIKELIHOOD_RATIO)


def _contradicted_together(votes: Votes, vote: Codes, row: Codes, agreed: Codes, circle: Codes) -> bool:
    """Whether the other sources tend to contradict a pair on the same items.

    If the pair is simply right, their slips are unrelated. This takes two other voices: against
    one, nothing tells a pair of experts from a pair of copies.
    """
    contradicts = votes.label[vote] != agreed[row]
    _, kind = np.unique(
        votes.source[vote].astype(np.int64) * len(votes.classes) + agreed[row], return_inverse=True
    )
    surprise = contradicts - (np.bincount(kind, contradicts) / np.bincount(kind))[kind]
    by_voice = sparse.csr_array(
        (surprise, (row, circle[votes.source[vote]])), shape=(len(agreed), len(circle))
    )
    together = by_voice.sum(axis=1) ** 2 - by_voice.power(2).sum(axis=1)
    return bool(together.sum() > 2 * np.sqrt(together @ together) + 1e-9)
