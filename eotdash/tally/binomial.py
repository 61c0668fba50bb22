"""What a count of successes says about their rate, and what many such tests say together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, ndtri

from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL

Z = float(ndtri(INTERVAL[1]))
"""How many standard errors an interval reaches either way."""


def p_value(count: float, trials: float, rate: float) -> float:
    """The chance of `count` or more successes in so many trials."""
    return float(p_values(count, trials, rate))


def p_values(count: ArrayLike, trials: ArrayLike, rate: ArrayLike) -> Floats:
    """The same for arrays. A count may be a fraction, as where a vote is half right."""
    count = np.asarray(count, float)
    misses = np.maximum(trials - count, 0)
    return np.where(count > 0, betainc(np.maximum(count, 1e-9), misses + 1, np.clip(rate, 0, 1)), 1.0)


def wilson(rate: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's interval."""
    rate, trials = np.asarray(rate), np.asarray(trials)
    centre = (rate * trials + Z**2 / 2) / (trials + Z**2)
    half = Z * np.sqrt(np.maximum(trials * rate * (1 - rate), 0) + Z**2 / 4) / (trials + Z**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def holm(chances: Floats) -> Floats:
    """P-values with Holm's correction, which bounds the chance of even one false alarm."""
    order = np.argsort(chances)
    adjusted = np.empty_like(chances)
    adjusted[order] = np.maximum.accumulate(chances[order] * np.arange(len(order), 0, -1))
    return adjusted


def benjamini_hochberg(chances: Floats) -> Floats:
    """P-values with the correction that bounds the share of false alarms among all alarms."""
    order = np.argsort(-chances)
    adjusted = np.empty_like(chances)
    adjusted[order] = np.minimum.accumulate(chances[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted
