"""What each source's own votes earn, counted against the joint draws of the labels."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse
from scipy.special import logit

from eotdash.analysis.sources.estimate import Estimate, median
from eotdash.analysis.sources.standard import Standard
from eotdash.arrays import Floats, Mask
from eotdash.posterior import INTERVAL
from eotdash.tally.counting import tally

PRIOR_VOTES = 2
"""What the team's accuracy is worth beside a source's own votes, and the fit's response in each class."""
OPEN_LABELS = 0.25
"""How much more a figure varies by luck when it is counted against the others' votes, and not the truth."""
_TINY, _STRIDE = 1e-6, 7


class Counted(NamedTuple):
    """By true class. The last axis has the expected count, and then each draw's."""

    near: Floats
    """(L, d, 1 + S) The closeness of each source's votes."""
    exact: Floats
    """Its right votes."""
    seen: Floats
    """All its votes."""
    items: Floats
    """(d, 1 + S)"""


class Credit:
    """One vote earns `credit[true, vote]`, from 0 to 1, and `right` has the sums, as in `Counted`."""

    def __init__(self, standard: Standard, counts: Counted, credit: Floats, right: Floats) -> None:
        self.standard, self.credit, self.votes = standard, credit, standard.scored.votes
        self.right, self.seen, self.items = right, counts.seen, counts.items
        self.hits, self.cast = self.right.sum(axis=1), self.seen.sum(axis=1)

    def mean(self) -> Estimate:
        """The mean credit of a source's votes. Where their labels are all known, that is the plain count."""
        votes, draws = self.votes, self._rate[:, 1:]
        cast = np.where(self.cast[:, 0] > 0, self.cast[:, 0], np.nan)
        # The draws have a long tail of teams that share mistakes, so their mean reads low for the usual team.
        # The estimate moves to their median, as far as the labels are still open.
        open_votes = np.bincount(votes.source, votes.weight * self.standard.is_open[votes.item], len(cast))
        value = (self.hits[:, 0] + open_votes * (median(draws) - draws.mean(axis=1))) / cast

        # As with Jeffreys' interval, a source that may never have been right, or wrong, reaches that end.
        never = np.array([self.hits == 0, self.hits >= self.cast * (1 - _TINY)])[..., 1:]
        extremes = np.where(never.mean(axis=2) >= INTERVAL[0], [[0.0], [1.0]], np.nan)
        return Estimate(value.clip(0, 1), draws, extremes)

    def health(self) -> Estimate:
        """0 for guessing and 1 for perfect: (A − B) / (1 − B).

        A is a source's credit on each true class, averaged over the classes, and B is what the same votes
        would get if cast blindly. Without a scale, B = 1/d.
        """
        blind = self._blind[:, None]
        balanced = self._balanced()
        health = (balanced - blind) / (1 - blind)
        luck = self._luck(balanced[:, 0]) / (1 - self._blind)
        one_sided = self.standard.consensus.profiles.one_sided
        if one_sided.any():
            health[one_sided], luck[one_sided] = self._lift()[one_sided], np.inf
        return Estimate(health[:, 0], health[:, 1:], luck=luck)

    @cached_property
    def _used(self) -> Mask:
        """(d,) The classes that have a vote or a known label."""
        used = np.bincount(self.votes.label, minlength=len(self.credit)) > 0
        used[self.standard.votes.known.entries["label"]] = True
        return used

    @cached_property
    def _blind(self) -> Floats:
        """(L,) B."""
        votes, used = self.votes, self._used
        voted = tally(votes.weight, self.right.shape[:2], votes.source, votes.label) + 1e-9 * used
        return voted @ self.credit[used].sum(axis=0) / voted.sum(axis=1) / max(used.sum(), 2)

    def _balanced(self) -> Floats:
        """A. Where a source met few items of a class, the fit says how that class differs from its others."""
        response = self.standard.calibrated.layer.consensus.response
        fitted = logit(np.einsum("lck,ck->lc", response, self.credit).clip(1e-3, 1 - 1e-3))
        times_the_odds = np.exp(fitted - fitted.mean(axis=1, keepdims=True)).astype(np.float32)
        own_odds = (self._rate / (1 - self._rate)).astype(np.float32)
        total = np.zeros(own_odds.shape)
        for label in np.flatnonzero(self._used):
            odds = times_the_odds[:, label, None] * own_odds
            expected = odds / (1 + odds)
            total += (self.right[:, label] + PRIOR_VOTES * expected) / (self.seen[:, label] + PRIOR_VOTES)
        return total / self._used.sum()

    def _luck(self, balanced: Floats) -> Floats:
        """(L,) The binomial standard error of A, widened as far as its votes' labels are open."""
        seen, chances = self.seen[:, self._used, 0], self.standard.scored.probabilities
        rate = ((self.right[:, self._used, 0] + balanced[:, None]) / (seen + 1)).clip(0, 1)
        error = np.sqrt((rate * (1 - rate) / (seen + 1)).sum(axis=1)) / self._used.sum()
        is_open = np.average(self.standard.is_open, weights=chances.any(axis=1))
        return error * (1 + OPEN_LABELS * is_open)

    def _lift(self) -> Floats:
        """The health of a one-sided source, which is right on its own class alone.

        That is how far its credit has come from what voting that class blindly would get, towards 1.
        """
        by_class = (self.credit @ self.items / self.items.sum(axis=0)).clip(_TINY, 1 - _TINY)
        share, blind = by_class[self.standard.consensus.profiles.side], self._blind[:, None]
        room = np.where(self._rate > share, 1 - share, share * (1 - blind) / blind)
        return (self._rate - share) / room

    @cached_property
    def _rate(self) -> Floats:
        """(L, 1 + S) The mean credit, drawn towards the team's where a source has few votes."""
        truth, sources = self.standard.calibrated, len(self.hits)
        team = np.clip(self.hits[:, 0].sum() / self.cast[:, 0].sum(), 0.05, 0.95)
        prior = PRIOR_VOTES * np.array([team, 1 - team])[:, None, None]
        # Gamma draws are slow, so each source takes a run of its own from one long row of them.
        row = truth.random("sources").standard_gamma(prior[:, 0], (2, _STRIDE * sources + truth.size))
        runs = sliding_window_view(row, truth.size, axis=1)
        drawn = runs[:, _STRIDE * truth.layer.sight.patterns.order.source]
        prior_hits, prior_misses = np.dstack([prior * np.ones((sources, 1)), drawn])
        return np.clip((self.hits + prior_hits) / (self.cast + prior_hits + prior_misses), _TINY, 1 - _TINY)


def near_and_exact(standard: Standard) -> tuple[Credit, Credit]:
    """For being near the true class, and for hitting it. Without a scale they are the same."""
    closeness, counts = standard.votes.question.closeness, _count(standard)
    near = Credit(standard, counts, closeness, counts.near)
    if counts.near is counts.exact:
        return near, near
    return near, Credit(standard, counts, np.eye(len(closeness)), counts.exact)


def _count(standard: Standard) -> Counted:
    votes, probabilities, labels, item = standard.scored
    weights, closeness = standard.resampling[item], votes.question.closeness.astype(np.float32)
    (rows, draws), sources, classes = weights.shape, len(votes.sources), len(votes.classes)
    weight, has_near_misses = votes.weight.astype(np.float32), np.count_nonzero(closeness) > classes
    place = votes.label * np.int64(sources) + votes.source, votes.item
    # With a few classes, one product gives every cell. With many, that would be mostly empty cells.
    in_one = has_near_misses or classes * sources < len(votes) / classes
    # By columns, a product reads each item's draws once and in order. By rows, one class is quickly cut out.
    layout = sparse.csc_array if in_one else sparse.csr_array
    by_vote = layout((weight, place), (classes * sources, rows))
    cast = None if in_one else sparse.csc_array((weight, (votes.source, votes.item)), (sources, rows))

    exact, seen = np.empty((2, sources, classes, 1 + draws), np.float32)
    near, items = np.empty_like(exact) if has_near_misses else exact, np.empty((classes, 1 + draws))
    of_class = np.empty((rows, 1 + draws), np.float32)
    for label in range(classes):
        of_class[:, 0] = probabilities[:, label]
        np.multiply(weights, labels == label, out=of_class[:, 1:])
        items[label] = np.ones(len(votes.items), np.float32) @ of_class[: len(votes.items)]
        if cast is None:
            cells = (by_vote @ of_class).reshape(classes, sources, -1)
            exact[:, label], seen[:, label] = cells[label], cells.sum(axis=0)
            near[:, label] = np.tensordot(closeness[label], cells, 1)
        else:
            exact[:, label] = by_vote[label * sources : (label + 1) * sources] @ of_class
            seen[:, label] = cast @ of_class
    return Counted(near, exact, seen, items)
