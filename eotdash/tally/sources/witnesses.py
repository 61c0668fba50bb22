"""Whether two sources that nearly always agree are wrong together, going by the other sources' votes."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from eotdash.arrays import Codes, Floats, Rows
from eotdash.tally.counting import rows_by_code, shared_weights, tally, voices
from eotdash.votes import Votes

TIMES_FEWER_DISAGREEMENTS = 3
"""Experts who fail on the same hard items may disagree so many times less than their accuracy would give."""
LEAST_LOG_ODDS, TESTS_AT_THAT_BAR = 5.0, 100
"""The evidence that copying takes. With more tests than the second, the bar rises with their number."""
DOUBT = 0.01
"""The other sources can all be wrong together, so their word is never taken as certain."""
MOST_WITNESSES, MOST_ITEMS = 30, 2000
"""More on an item, or more items, would add time and next to no evidence."""
_STEPS = 10


class Witnesses:
    """A circle is the sources that close pairs link. A pair's witnesses are those outside its circle."""

    def __init__(self, votes: Votes, cast: sparse.csr_array, circle: Codes, tests: int) -> None:
        self.votes, self.cast, self.circle = votes, cast, circle
        self.bar = LEAST_LOG_ODDS + np.log(max(tests / TESTS_AT_THAT_BAR, 1))
        self.weight = _vote_weights(votes, shared_weights(votes, circle))
        self.scores = tally(self.weight, (len(votes.items), len(votes.classes)), votes.item, votes.label)
        self.rows = rows_by_code(circle[votes.source], circle.max() + 1)
        self.outside = lru_cache(1)(self._outside)
        self.together: dict[int, bool] = {}

    def see_copying(self, first: int, second: int) -> bool:
        """Whether the pair is wrong together too often, on items where the others contradict it together."""
        circle = self.circle[first]
        items, label, shared = self._agreed_votes(first, second)
        support = softmax(self.outside(circle)[items], axis=1)[np.arange(len(items)), label]
        heard = self._heard[items[:MOST_ITEMS]].tocoo()
        outside = self.circle[self.votes.source[heard.col]] != circle
        by_witness = np.bincount(self.votes.source[heard.col[outside]]).astype(float)
        witnesses = by_witness.sum() ** 2 / max(by_witness @ by_witness, 1)  # Their effective number.

        allowed = _error_of_experts(1 - len(items) / shared, shared, witnesses)
        if _shared_error(support, allowed, len(self.votes.classes)) <= self.bar:
            return False
        if not self.together.get(circle):
            self.together[circle] = _contradicted_together(
                self.votes, heard.col[outside], heard.row[outside], label, self.circle
            )
        return self.together[circle]

    def _agreed_votes(self, first: int, second: int) -> tuple[Rows, Codes, int]:
        """The items on which a pair agrees, its class on each, and how many items it shares."""
        cast = self.cast
        one, other = (slice(*cast.indptr[source : source + 2]) for source in (first, second))
        items, in_one, in_other = np.intersect1d(
            cast.indices[one], cast.indices[other], assume_unique=True, return_indices=True
        )
        label = cast.data[one][in_one] - 1
        agreed = label == cast.data[other][in_other] - 1
        return items[agreed], label[agreed], len(items)

    def _outside(self, circle: int) -> Floats:
        """(N, d) The log odds of each class, by the sources outside a circle."""
        votes, own = self.votes, self.rows[circle]
        return self.scores - tally(self.weight[own], self.scores.shape, votes.item[own], votes.label[own])

    @cached_property
    def _heard(self) -> sparse.csr_array:
        """Items by votes: one from each circle, and of those the ones that count most."""
        votes = self.votes
        best = np.argsort(-self.weight, kind="stable")
        voice = voices(votes.item, self.circle[votes.source])
        best = best[~pd.Index(voice[best]).duplicated()]
        best = best[pd.Series(best).groupby(votes.item[best]).cumcount() < MOST_WITNESSES]
        shape = len(votes.items), len(votes)
        return sparse.csr_array((np.ones(len(best)), (votes.item[best], best)), shape)


def _vote_weights(votes: Votes, voice: Floats) -> Floats:
    """Each vote's log odds, with one accuracy per source found by expectation maximisation."""
    classes = len(votes.classes)
    # Class by class, since NumPy reduces over long rows far faster than along short ones.
    cell, size = votes.label * np.int64(len(votes.items)) + votes.item, len(votes.items) * classes
    cast = np.bincount(votes.source, minlength=len(votes.sources))
    weight = voice * np.log(2.0 * (classes - 1))
    for _ in range(_STEPS):
        right = softmax(np.bincount(cell, weight, size).reshape(classes, -1), axis=0).ravel()[cell]
        accuracy = (np.bincount(votes.source, right, len(cast)) + 2) / (cast + 3)
        weight = voice * np.log((classes - 1) * accuracy / (1 - accuracy))[votes.source]
    return weight


def _error_of_experts(disagreement: float, overlap: int, witnesses: float) -> float:
    """How often a pair that works apart may seem wrong together, given how often it disagrees.

    Two independent sources that each err at the rate e disagree on about 2e of the items. Experts fail on the
    same hard items, so there is a margin. It widens where the pair shares few items, and where the witnesses
    are few, since the same two or three may well share a mistake of their own.
    """
    at_most = disagreement + 1 / overlap
    return TIMES_FEWER_DISAGREEMENTS * at_most / 2 * (1 + 2 / max(witnesses - 1, 1))


def _shared_error(support: Floats, allowed: float, classes: int) -> float:
    """The log likelihood ratio that a pair's agreed votes are wrong more often than is `allowed`.

    `support` is the other sources' probability that each agreed vote is right.
    """
    support = (1 - DOUBT) * support + DOUBT / classes
    errors = np.geomspace(1e-3, 0.999, 60)[:, None]
    fit = np.log((1 - errors) * support + errors * (1 - support) / (classes - 1)).sum(axis=1)
    return float(fit.max() - fit[errors[:, 0] <= max(allowed, errors.min())].max())


def _contradicted_together(votes: Votes, vote: Codes, row: Codes, agreed: Codes, circle: Codes) -> bool:
    """Whether the other sources tend to contradict a pair on the same items.

    If the pair is simply right, their mistakes are unrelated. This takes two other voices: against
    one, nothing tells a pair of experts from a pair of copies.
    """
    contradicts = votes.label[vote] != agreed[row]
    kind = voices(votes.source[vote], agreed[row])
    surprise = contradicts - (np.bincount(kind, contradicts) / np.bincount(kind))[kind]
    by_voice = sparse.csr_array((surprise, (row, circle[votes.source[vote]])), (len(agreed), len(circle)))
    together = by_voice.sum(axis=1) ** 2 - by_voice.power(2).sum(axis=1)
    return bool(together.sum() > 2 * np.sqrt(together @ together) + 1e-9)
