"""What a count of successes says about their rate."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtrc, ndtri

from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL

Z = float(ndtri(INTERVAL[1]))


def p_value(count: float, trials: float, rate: float) -> float:
    """The chance of `count` or more in so many trials."""
    return float(bdtrc(count - 1, int(trials), min(rate, 1)))


def wilson(rate: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's interval."""
    rate, trials = np.asarray(rate), np.asarray(trials)
    centre = (rate * trials + Z**2 / 2) / (trials + Z**2)
    half = Z * np.sqrt(np.maximum(trials * rate * (1 - rate), 0) + Z**2 / 4) / (trials + Z**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)
