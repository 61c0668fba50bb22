"""Each source's accuracy: its votes counted against the posterior labels."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, expit

from eotdash.arrays import Floats

_RULE_REACH = 0.3


def slips(shared: Floats, unchecked: float, sources: int, rng: np.random.Generator) -> Floats:
    """(S, L) How far each draw moves each accuracy. A rule is wrong in its own way, so it moves alone."""
    reach = _RULE_REACH * unchecked * np.linspace(-1, 1, len(shared))
    return shared[:, None] + rng.permuted(np.tile(reach[:, None], sources), axis=0)


def accuracy_draws(
    right: Floats, variance: Floats, slip: Floats, cast: Floats, rng: np.random.Generator
) -> Floats:
    """(S, L) The rate at which each source is right, so that a few lucky votes do not pass for skill."""
    hits, misses = _team_prior(right.mean(axis=0), cast)
    counted = np.clip(right + np.sqrt(np.maximum(variance, 0)) * rng.standard_normal(right.shape), 0, cast)
    rate = rng.beta(hits + counted, misses + cast - counted)
    return np.clip(rate + slip, 0, 1).astype(np.float32)


def _team_prior(right: Floats, cast: Floats) -> tuple[float, float]:
    """The Beta distribution of accuracy across the team, as pseudo-counts."""
    right = np.minimum(right, cast).astype(float)

    def counts(free: Floats) -> tuple[float, float]:
        return np.exp(free[1]) * expit(free[0]), np.exp(free[1]) * expit(-free[0])

    def misfit(free: Floats) -> float:
        hits, misses = counts(free)
        fit = (betaln(hits + right, misses + cast - right) - betaln(hits, misses)).sum()
        return float(((free - 1) ** 2).sum() / 2 - fit)

    # No more than ten votes' worth, so that one odd source in an even team still stands out.
    return counts(minimize(misfit, np.ones(2), bounds=[(-4, 4), (0, np.log(10))]).x)
