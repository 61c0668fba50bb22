"""The regression of known labels on the blocks of evidence, as a density for the sampler."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Floats, Mask
from eotdash.calibration.design import Design, chances_from
from eotdash.calibration.prior import SHARED, WeightPrior


@dataclass(frozen=True, eq=False)
class Regression:
    """Its variables are standard normal before the labels. Every array has a last axis for the chains."""

    design: Design
    prior: WeightPrior
    labels: Floats
    """(rows, d, chains) How many known labels of each class each row has.

    Chains may be taught different ones.
    """
    ruled_out: Mask
    """(rows, d) The classes that a row's label could not have been."""

    def log_likelihood(self, z: Floats) -> Floats:
        """(chains,)"""
        chances = self._chances(self.prior.weights(z)[0])
        return (self.labels * np.log(chances + 1e-30)).sum(axis=(0, 1), dtype=float)

    def gradient(self, z: Floats) -> Floats:
        """(variables, chains) That of the log likelihood."""
        weights, slopes = self.prior.weights(z)
        surprise = self._chances(weights)
        surprise *= -self._totals
        surprise += self.labels
        by_weight = self.design.pull(surprise)
        return np.concatenate([self.prior.shared.T @ (by_weight * weights), by_weight * slopes])

    def information(self, z: Floats) -> Floats:
        """(variables, chains) About how sharply the labels pin down each variable, near z."""
        weights, slopes = self.prior.weights(z)
        chances = self._chances(weights)
        own = self._squared.pull(self._totals * chances * (1 - chances)) * slopes**2
        shared = []
        for loading in self.prior.shared.T:
            moves = self.design.logits(loading[:, None] * weights)
            moves -= (chances * moves).sum(axis=1, keepdims=True)
            shared.append((self._totals * chances * moves**2).sum(axis=(0, 1)))
        return np.concatenate([np.reshape(shared, (SHARED, -1)), own])

    def _chances(self, weights: Floats) -> Floats:
        logits = self.design.logits(weights)
        logits[self.ruled_out] = -np.inf
        return chances_from(logits)

    @cached_property
    def _totals(self) -> Floats:
        return self.labels.sum(axis=1, keepdims=True)

    @cached_property
    def _squared(self) -> Design:
        return self.design.squared()
