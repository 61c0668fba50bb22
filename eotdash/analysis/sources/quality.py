"""How good each source is: its votes counted against the joint draws of the labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from eotdash.arrays import Floats
from eotdash.calibration.calibrated import Calibrated
from eotdash.posterior import INTERVAL
from eotdash.tally.counting import tally

PRIOR_VOTES = 2
"""What the team's accuracy is worth beside a source's own votes, and the fit's response in each class."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure for each source."""

    value: Floats
    """(L,)"""
    draws: Floats
    """(L, S) Each column goes with the same draw of the labels, so compare sources within a column."""
    extremes: Floats | None = None
    """(2, L) An end of the interval that is to be exactly 0 or 1, which no draw ever is. Else NaN."""

    def columns(self, name: str) -> dict[str, Floats]:
        low, high = np.quantile(self.draws, INTERVAL, axis=1)
        if self.extremes is not None:
            low, high = np.where(np.isnan(self.extremes), (low, high), self.extremes)
        return {
            name: self.value,
            f"{name}_low": np.minimum(low, self.value),
            f"{name}_high": np.maximum(high, self.value),
        }


def quality(truth: Calibrated) -> dict[str, Estimate]:
    """`accuracy` and `health`, and on a scale the mean `error` in grades."""
    question = truth.scored.votes.question
    near = Credit(truth, question.closeness)
    if not question.ordered:
        return {"health": near.health(), "accuracy": near.mean()}
    length, closeness = len(question.classes) - 1, near.mean()
    error = Estimate(length * (1 - closeness.value), length * (1 - closeness.draws))
    return {"health": near.health(), "accuracy": Credit(truth, np.eye(length + 1)).mean(), "error": error}


class Credit:
    """What each source's votes earn.

    The last axis of every array has the expected count, then each draw's.
    """

    def __init__(self, truth: Calibrated, credit: Floats) -> None:
        """`credit[true, vote]` is what one vote earns, from 0 to 1."""
        self.truth, self.credit, self.votes = truth, credit, truth.scored.votes
        self.right, self.seen, self.items = _counts(truth, credit)
        self.hits, self.cast = self.right.sum(axis=1), self.seen.sum(axis=1)

    def mean(self) -> Estimate:
        """The mean credit of a source's votes. Where their labels are all known, that is the plain count."""
        draws, cast = self._rate[:, 1:], np.where(self.cast[:, 0] > 0, self.cast[:, 0], np.nan)
        # The draws have a long tail of teams that share mistakes, so their mean reads low for the usual team.
        # The estimate moves to their median, as far as the labels are still open.
        is_open = ~self.truth.told[self.truth.scored.item]
        open_votes = np.bincount(self.votes.source, self.votes.weight * is_open[self.votes.item], len(cast))
        value = (self.hits[:, 0] + open_votes * (np.median(draws, axis=1) - draws.mean(axis=1))) / cast

        # As with Jeffreys' interval, a source that may never have been right, or never wrong, reaches that
        # end.
        never = np.array([self.hits == 0, self.hits >= self.cast * (1 - 1e-6)])[..., 1:]
        extremes = np.where(never.mean(axis=2) >= INTERVAL[0], [[0.0], [1.0]], np.nan)
        return Estimate(value.clip(0, 1), draws, extremes)

    def health(self) -> Estimate:
        """0 for guessing and 1 for perfect: (A − B) / (1 − B).

        A is a source's credit on each true class, averaged over the classes, and B is what the same votes
        would get if cast blindly. Without a scale, B = 1/d. A one-sided source is right on its own class
        alone. Its health is how far its credit has come from what voting that class blindly would get,
        towards 1.
        """
        consensus, votes, rate = self.truth.layer.consensus, self.votes, self._rate
        used = np.isin(np.arange(len(self.credit)), np.r_[votes.label, self.truth.known.entries["label"]])
        voted = tally(votes.weight, self.right.shape[:2], votes.source, votes.label) + 1e-9 * used
        blind = (voted @ self.credit[used].sum(axis=0) / voted.sum(axis=1) / max(used.sum(), 2))[:, None]

        # Where a source met few items of a class, the fit says how that class differs from its others.
        fitted = logit(np.einsum("lck,ck->lc", consensus.response, self.credit).clip(1e-3, 1 - 1e-3))
        expected = expit((fitted - fitted.mean(axis=1, keepdims=True))[..., None] + logit(rate)[:, None])
        balanced = ((self.right + PRIOR_VOTES * expected) / (self.seen + PRIOR_VOTES))[:, used].mean(axis=1)

        share = (self.credit @ self.items / self.items.sum(axis=0)).clip(1e-6, 1 - 1e-6)[
            consensus.profiles.side
        ]
        lift = (rate - share) / np.where(rate > share, 1 - share, share * (1 - blind) / blind)
        health = np.where(consensus.profiles.one_sided[:, None], lift, (balanced - blind) / (1 - blind))
        return Estimate(health[:, 0], health[:, 1:])

    @cached_property
    def _rate(self) -> Floats:
        """(L, 1 + S) The mean credit, drawn towards the team's where a source has few votes."""
        team = np.clip(self.hits[:, 0].sum() / self.cast[:, 0].sum(), 0.05, 0.95)
        prior = PRIOR_VOTES * np.array([team, 1 - team])[:, None, None]
        drawn = self.truth.random("sources").standard_gamma(prior, (2, len(self.hits), self.truth.size))
        drawn = drawn[:, self.truth.layer.sight.patterns.order.source]
        prior_hits, prior_misses = np.dstack([prior * np.ones((len(self.hits), 1)), drawn])
        return np.clip((self.hits + prior_hits) / (self.cast + prior_hits + prior_misses), 1e-6, 1 - 1e-6)


def _counts(truth: Calibrated, credit: Floats) -> tuple[Floats, Floats, Floats]:
    """By true class: (L, d, ·) each source's credit and all its votes, and (d, ·) the items.

    The last axis has the expected count, and then that of each draw.
    """
    votes, probabilities, labels, item = truth.scored
    weights = truth.resampling()[item]
    sources, classes = len(votes.sources), len(votes.classes)
    weight = votes.weight.astype(np.float32)
    place = votes.label * np.int64(sources) + votes.source, votes.item
    by_vote = sparse.csr_array((weight, place), (classes * sources, len(weights)))
    cast = sparse.csr_array((weight, (votes.source, votes.item)), (sources, len(weights)))
    right, seen = np.empty((2, sources, classes, 1 + truth.size), np.float32)
    items = np.empty((classes, 1 + truth.size))
    of_class = np.empty((len(weights), 1 + truth.size), np.float32)
    for label in range(classes):
        of_class[:, 0] = probabilities[:, label]
        np.multiply(weights, labels == label, out=of_class[:, 1:])
        near = np.flatnonzero(credit[label])
        by_class = by_vote[near[0] * sources : (near[-1] + 1) * sources] @ of_class
        right[:, label] = np.tensordot(credit[label, near], by_class.reshape(len(near), sources, -1), 1)
        seen[:, label], items[label] = cast @ of_class, of_class[: len(votes.items)].sum(axis=0)
    return right, seen, items
