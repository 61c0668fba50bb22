"""The layer after some known labels: each item's probabilities, and joint draws of all the labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.calibration.features import Features
from eotdash.calibration.layer import Layer
from eotdash.calibration.regression import Weights, regress
from eotdash.tally.jury import Jury
from eotdash.tally.patterns import Patterns
from eotdash.votes import UNKNOWN, Votes

DRAWS, DRAWS_WHEN_LARGE, LARGE = 200, 100, 20_000
"""There are fewer draws past so many votes."""
MOST_TAUGHT = 5000
"""A random sample of so many known labels teaches the layer about all that it can learn."""
FOLDS = 5
_CELLS_AT_ONCE = 500_000


class Scored(NamedTuple):
    """The votes beside what they are scored against. Each vote's `item` is a row of the arrays."""

    votes: Votes
    probabilities: Floats
    labels: NDArray[np.uint8]
    item: Rows | slice
    """The item that each row is about."""


@dataclass(frozen=True, eq=False)
class Calibrated:
    layer: Layer
    known: Codes
    """(N,)"""
    reference: Jury | None = None
    """Its consensus is taken as known, where nothing else is. The layer must be without its members."""

    @cached_property
    def told(self) -> Mask:
        """(N,) The items whose label is known, or the reference's."""
        known = self.known != UNKNOWN
        return known | self.reference.counts[: len(known)].any(axis=1) if self.reference else known

    @cached_property
    def scored(self) -> Scored:
        """A member of the reference is scored by the other members, and else not at all."""
        if (jury := self.reference) is None:
            return Scored(self.layer.consensus.profiles.votes, self.probabilities, self.labels, slice(None))
        shares = self._given(np.arange(len(self.known), len(jury.item)))
        probabilities = np.r_[self.probabilities, shares]
        judged = probabilities.any(axis=1)[jury.case]
        votes = replace(jury.votes, item=jury.case.astype(np.int32)).select(judged)
        return Scored(votes, probabilities, np.r_[self.labels, self._drawn_from(shares)], jury.item)

    @property
    def probabilities(self) -> Floats:
        """(N, d) The mean over the draws. A known label has all of its item's."""
        return self._outcome[0]

    @property
    def labels(self) -> NDArray[np.uint8]:
        """(N, S) Each column is one way that all the true classes could be."""
        return self._outcome[1]

    def resampling(self) -> Floats:
        """(N, S) Weights of the Bayesian bootstrap (Rubin, 1981), since the items are a sample of others."""
        weights = self.random("items").standard_exponential((len(self.known), self.size), np.float32)
        return weights[self._place]

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.layer.consensus.posterior.settings.seed, *purpose.encode()])

    @property
    def size(self) -> int:
        return DRAWS if len(self.layer.consensus.profiles.votes) <= LARGE else DRAWS_WHEN_LARGE

    def predict(self, patterns: Patterns) -> Floats:
        """(items, d) For other votes from the same sources."""
        means = [chances.mean(axis=2) for _, chances in self._chances(self.layer.features(patterns))]
        return np.concatenate(means)[:, patterns.order.label][patterns.of_item]

    def cross_validated(self) -> Floats:
        """(N, d) The same as `probabilities`, but for each known item as if its label were not known."""
        patterns, taught = self._patterns, self._taught
        chances = self.predict(patterns) if len(taught) == MOST_TAUGHT else self.probabilities.copy()
        for fold in range(min(FOLDS, len(taught))):
            held_out = taught[fold::FOLDS]
            draws = self._draws(self._regress(np.delete(taught, slice(fold, None, FOLDS))))
            found = self.layer.own_features.chances(patterns.of_item[held_out], draws)
            chances[held_out] = found.mean(axis=2)[:, patterns.order.label]
        return chances

    @cached_property
    def _outcome(self) -> tuple[Floats, NDArray[np.uint8]]:
        patterns, rng, known = self._patterns, self.random("labels"), self.told
        in_order, ends = np.argsort(self._place), np.r_[0, patterns.count.cumsum()]
        by_class = np.argsort(patterns.order.label).astype(np.uint8)
        means, labels = [], np.empty((len(known), self.size), np.uint8)
        for part, chances in self._chances(self.layer.own_features):
            items = in_order[ends[part.start] : ends[part.stop]]
            local = patterns.of_item[items] - part.start
            levels = rng.random((len(items), self.size), np.float32)
            drawn = _classes_at(levels, (chances[local, label] for label in range(patterns.classes - 1)))
            labels[items] = by_class.take(drawn)
            means.append(chances.mean(axis=2))
        probabilities = np.concatenate(means)[:, patterns.order.label][patterns.of_item]
        probabilities[known] = given = self._given(np.flatnonzero(known))
        labels[known] = self._drawn_from(given)
        return probabilities, labels

    def _given(self, cases: Rows) -> Floats:
        """(cases, d) For items, or other cases of the reference: the known label, or else its consensus."""
        jury, classes = self.reference, self._patterns.classes
        known = self.known[jury.item[cases] if jury else cases, None]
        consensus = jury.shares[cases] if jury else 0.0
        return np.where(known == UNKNOWN, consensus, known == np.arange(classes))

    def _drawn_from(self, shares: Floats) -> NDArray[np.uint8]:
        """Where the reference is tied, each class has its share of the draws."""
        labels = np.repeat(shares.argmax(axis=1).astype(np.uint8)[:, None], self.size, axis=1)
        tied = shares.any(axis=1) & (shares.max(axis=1) < 1)
        levels = self.random("ties").random((tied.sum(), self.size), np.float32)
        labels[tied] = _classes_at(levels, shares[tied].T[:-1, :, None])
        return labels

    def _chances(self, features: Features) -> Iterator[tuple[slice, Floats]]:
        """(some patterns, d, S) at a time."""
        total, classes = features.shares.shape
        step = max(1, _CELLS_AT_ONCE // (classes * self.size))
        for start in range(0, total, step):
            part = slice(start, min(start + step, total))
            yield part, features.chances(part, self._weight_draws)

    @cached_property
    def _weight_draws(self) -> Floats:
        return self._draws(self._regress(self._taught))

    def _draws(self, weights: Weights) -> Floats:
        noise = self.random("weights").standard_normal((len(weights.mode), self.size // 2), np.float32)
        # Each weight's draws have exactly its spread, and come in mirrored pairs.
        noise /= np.sqrt((noise**2).mean(axis=1, keepdims=True))
        return self.layer.shaped(weights.draws(np.hstack([noise, -noise])), len(self._taught))

    def _regress(self, items: Rows) -> Weights:
        mean, spread = self.layer.prior(len(items))
        if not len(items):
            return Weights(mean, spread, items, np.eye(0))
        design = self.layer.own_features.design(self._patterns.of_item[items])
        return regress(design, self._given(items)[:, np.argsort(self._patterns.order.label)], mean, spread)

    @cached_property
    def _taught(self) -> Rows:
        known = np.flatnonzero(self.told)
        return self.random("taught").permutation(known[np.argsort(self._place[known])])[:MOST_TAUGHT]

    @cached_property
    def _place(self) -> Rows:
        """(N,) Each item's place in an order that owes nothing to the file."""
        label = np.full(len(self.known), UNKNOWN)
        label[self.told] = (self._given(np.flatnonzero(self.told)) > 0) @ self._patterns.order.label
        return np.argsort(np.lexsort((label, self._patterns.of_item)))

    @property
    def _patterns(self) -> Patterns:
        return self.layer.consensus.profiles.patterns


def _classes_at(levels: Floats, chances: Iterable[Floats]) -> NDArray[np.uint8]:
    """A class for each uniform level, from each class's chances but the last's. It uses up the levels."""
    drawn = np.zeros(levels.shape, np.uint8)
    for chance in chances:
        levels -= chance
        drawn += levels > 0
    return drawn
