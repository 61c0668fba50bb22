"""Which sources copy each other.

Agreeing is no evidence, since good sources agree too. Copies agree on their mistakes: they
disagree far less often than two independent sources of their accuracy would.
"""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.special import bdtr, softmax

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.tally.counting import rows_by_code, tally, voices
from eotdash.tally.sources.neighbours import Pairs, close_pairs
from eotdash.votes import UNKNOWN, Votes

MIN_SHARED_ITEMS = 20
_TIMES_FEWER_DISAGREEMENTS = 3
_MIN_LOG_LIKELIHOOD_RATIO = 5.0
_MIN_RULE_CORRELATION = 0.8
# The other sources can all be wrong together, so their verdict is never taken as certain.
_DOUBT = 0.01
_BEYOND_DOUBT = 0.9
"""Up to this kappa, good sources among a majority that errs together look just like copies."""
_MOST_WITNESSES, _MOST_ITEMS = 30, 2000


def find_copies(votes: Votes, side: Codes) -> tuple[Codes, Codes]:
    """A family number for each source, which copies share. The second joins only those beyond doubt."""
    cast = _single_votes(votes)
    pairs = close_pairs(cast, len(votes.classes), MIN_SHARED_ITEMS)
    first, second, fired = pairs.first, pairs.second, np.diff(cast.indptr)
    copying = (side[first] != UNKNOWN) & (side[first] == side[second])
    copying &= _fire_together(fired[first], fired[second], pairs.shared, len(votes.items))
    certain, choosing = copying.copy(), (side[first] == UNKNOWN) & (side[second] == UNKNOWN)
    if choosing.any():
        copying[choosing], certain[choosing] = _share_mistakes(
            votes, cast, Pairs(*(each[choosing] for each in pairs)), side == UNKNOWN
        )
    return _families(first[copying], second[copying], len(side)), _families(
        first[certain], second[certain], len(side)
    )


def shared_weights(votes: Votes, family: Codes) -> NDArray[np.float32]:
    """The weight of each vote, such that a source and its copies count once on an item."""
    shares = votes.weight.astype(np.float32)
    related = np.flatnonzero(np.bincount(family)[family[votes.source]] > 1)
    voice = voices(votes.item[related], family[votes.source[related]])
    shares[related] /= np.bincount(voice, shares[related])[voice]
    return shares


def _single_votes(votes: Votes) -> sparse.csr_array:
    """Sources by items, holding the class plus one. Where a source's repeats differ, nothing."""
    size, place = (len(votes.sources), len(votes.items)), (votes.source, votes.item)
    cast = sparse.csr_array((votes.label + 1, place), size)
    if cast.nnz < len(votes):
        times, squares = (
            sparse.csr_array((each, place), size).data
            for each in (np.ones(len(votes), int), (votes.label + 1) ** 2)
        )
        cast.data = cast.data // times * (cast.data**2 == times * squares)
        cast.eliminate_zeros()
    return cast


def _families(first: Rows, second: Rows, sources: int) -> Codes:
    links = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(sources, sources))
    return connected_components(links, directed=False)[1].astype(np.int32)


def _fire_together(first: Counts, second: Counts, both: Counts, items: int) -> Mask:
    """One-sided rules cannot disagree, so they are compared by the items they vote on."""
    a, b = first / items, second / items
    return both / items - a * b > _MIN_RULE_CORRELATION * np.sqrt(a * (1 - a) * b * (1 - b)) + 1e-12


def _share_mistakes(votes: Votes, cast: sparse.csr_array, pairs: Pairs, choosing: Mask) -> tuple[Mask, Mask]:
    """The pairs that link a family, and those of them that are beyond doubt."""
    (first, second, shared, disagreed), (sources, classes) = pairs, (len(choosing), len(votes.classes))

    # Only pairs that are much closer than they are to everyone else are worth the full test.
    source, item, label = np.repeat(np.arange(sources), np.diff(cast.indptr)), cast.indices, cast.data - 1
    counts = tally(choosing[source] * 1.0, (cast.shape[1], classes), item, label)
    voters = counts.sum(axis=1)[item]
    apart, met = (np.bincount(source, each, sources) for each in (voters - counts[item, label], voters - 1))
    usual = (apart[first] + apart[second] - 2 * disagreed) / (met[first] + met[second] - 2 * shared + 1)
    # Two sources that both nearly always give one answer agree without copying.
    taste = tally(1 / np.diff(cast.indptr)[source], (sources, classes), source, label)
    by_chance = 1 - np.einsum("pc,pc->p", taste[first], taste[second])
    usual = np.minimum(usual, by_chance)
    close = _TIMES_FEWER_DISAGREEMENTS * disagreed <= usual * shared
    close[close] = bdtr(disagreed[close], shared[close], usual[close]) < 1e-3
    if not close.any():
        return close, close

    # The shortest links that join each circle of close sources are enough to find its families.
    circle, apartness = _families(first[close], second[close], sources), (disagreed + 0.5) / shared
    tree = minimum_spanning_tree(
        sparse.csr_array((apartness[close], (first[close], second[close])), (sources, sources))
    )
    close[close] = np.asarray(tree[first[close], second[close]]).ravel() > 0
    court = _Court(votes, cast, circle, _MIN_LOG_LIKELIHOOD_RATIO + np.log(max(close.sum() / 100, 1)))
    for pair in np.flatnonzero(close)[np.lexsort((apartness[close], circle[first[close]]))]:
        close[pair] = court.finds_copying(first[pair], second[pair])
    return close, close & (disagreed <= (1 - _BEYOND_DOUBT) * by_chance * shared)


class _Court:
    """Holds a close pair's agreed votes against those of the sources outside its circle."""

    def __init__(self, votes: Votes, cast: sparse.csr_array, circle: Codes, bar: float) -> None:
        self.votes, self.cast, self.circle, self.bar = votes, cast, circle, bar
        self.weight = _vote_weights(votes, shared_weights(votes, circle))
        self.scores = tally(self.weight, (len(votes.items), len(votes.classes)), votes.item, votes.label)
        self.rows = rows_by_code(circle[votes.source], circle.max() + 1)
        self.outside, self.together = lru_cache(1)(self._outside), dict[int, bool]()

    def finds_copying(self, first: int, second: int) -> bool:
        cast, circle = self.cast, self.circle[first]
        a, b = (slice(*cast.indptr[source : source + 2]) for source in (first, second))
        items, in_a, in_b = np.intersect1d(cast.indices[a], cast.indices[b], True, return_indices=True)
        agreed = cast.data[a][in_a] == cast.data[b][in_b]
        items, label = items[agreed], cast.data[a][in_a][agreed] - 1
        support = softmax(self.outside(circle)[items], axis=1)[np.arange(len(items)), label]
        if _shared_error(support, 1 - agreed.mean(), len(self.votes.classes), len(agreed)) <= self.bar:
            return False
        if not self.together.get(circle):
            nearby = self._witnesses[items[:_MOST_ITEMS]].tocoo()
            others = self.circle[self.votes.source[nearby.col]] != circle
            self.together[circle] = _contradicted_together(
                self.votes, nearby.col[others], nearby.row[others], label, self.circle
            )
        return self.together[circle]

    def _outside(self, circle: int) -> Floats:
        votes, own = self.votes, self.rows[circle]
        return self.scores - tally(self.weight[own], self.scores.shape, votes.item[own], votes.label[own])

    @cached_property
    def _witnesses(self) -> sparse.csr_array:
        """Items by votes: one from each circle, and of those the ones that count most."""
        votes = self.votes
        best = np.argsort(-self.weight, kind="stable")
        best = best[
            np.sort(np.unique(voices(votes.item, self.circle[votes.source])[best], return_index=True)[1])
        ]
        best = best[pd.Series(best).groupby(votes.item[best]).cumcount() < _MOST_WITNESSES]
        return sparse.csr_array(
            (np.ones(len(best)), (votes.item[best], best)), (len(votes.items), len(votes))
        )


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


def _shared_error(support: Floats, disagreement: float, classes: int, overlap: int) -> float:
    """The log likelihood ratio that a pair's agreed votes are wrong more often than independence allows.

    `support` is the other sources' probability that each agreed vote is right.
    """
    support = (1 - _DOUBT) * support + _DOUBT / classes
    errors = np.geomspace(1e-3, 0.999, 60)[:, None]
    fit = np.log((1 - errors) * support + errors * (1 - support) / (classes - 1)).sum(axis=1)
    # Two independent sources that each err at the rate e disagree on about 2e of the items. The margin
    # lets copies of a very good source pass, but without it two experts who fail on hard items are copies.
    allowed = errors[:, 0] <= max(_TIMES_FEWER_DISAGREEMENTS * disagreement, 2 / overlap, 0.01) / 2
    return float(fit.max() - fit[allowed].max())


def _contradicted_together(votes: Votes, vote: Codes, row: Codes, agreed: Codes, circle: Codes) -> bool:
    """Whether the other sources tend to contradict a pair on the same items.

    If the pair is simply right, their mistakes are unrelated. This takes two other voices: against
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
