"""Hamiltonian Monte Carlo (Neal, 2011) for the regression, with many short chains side by side in NumPy.

Each chain starts at a draw from the prior. So whatever the labels say little about is right from the start,
and only the rest has to be found. It is not NumPyro's, since an answer on Check can't wait for a compiler.
"""

import math

import numpy as np

from eotdash.arrays import Floats
from eotdash.calibration.regression import Regression

EASING, WARM_UP, LEAPS = 6, 18, 5
"""The labels are eased in over the first rounds of the warm-up. A round is so many leapfrog steps."""
FIRST_STEP, AIMED_ACCEPTANCE = 0.3, 0.75


def sample(
    regression: Regression, start: Floats, rounds: int, rng: np.random.Generator, groups: int = 1
) -> Floats:
    """(rounds, variables, chains) The chains fall into so many equal `groups`, each with its own labels."""
    z, step = start, np.full(start.shape[1], FIRST_STEP, np.float32)
    for number in range(WARM_UP):
        heed = min(1.0, 4.0 ** ((number + 1 - EASING) * 4 / EASING))
        if number % 3 == 0:
            mass = 1 + min(1.0, 8 * heed) * regression.information(z).mean(axis=1, keepdims=True)
        z, acceptance = _round(regression, z, heed, step / np.sqrt(mass), rng)
        step *= np.exp(acceptance - AIMED_ACCEPTANCE)
    draws = []
    for _ in range(rounds):
        z, _ = _round(regression, z, 1.0, step / np.sqrt(mass), rng)
        draws.append(z)
    return _recentred(regression, np.array(draws), mass, groups)


def _recentred(regression: Regression, draws: Floats, mass: Floats, groups: int) -> Floats:
    """The draws, moved together to cancel the luck in their mean (Mira, Solgi and Imparato, 2013).

    The slope of the log density averages 0 over the posterior, so what is left of it over the draws is their
    error. That is exact for a variable that the labels hardly touch, and the others are moved far less.
    """
    slope = np.mean([regression.gradient(z) - z for z in draws], axis=0)
    by_group = slope.reshape(len(slope), groups, -1).mean(axis=2)
    # No luck is larger than three standard errors. More comes from a chain on a steep wall.
    most = 3 / math.sqrt(slope.shape[1] / groups)
    return draws + np.repeat(np.clip(by_group / mass**2, -most, most), slope.shape[1] // groups, axis=1)


@np.errstate(over="ignore", invalid="ignore")  # A leap that flies off is refused.
def _round(
    regression: Regression, z: Floats, heed: float, step: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each chain's next place, and its chance of having moved. The likelihood has the power `heed`."""

    def energy(place: Floats, momentum: Floats) -> Floats:
        return (place**2 + momentum**2).sum(axis=0, dtype=float) / 2 - heed * regression.log_likelihood(place)

    def force(place: Floats) -> Floats:
        return heed * regression.gradient(place) - place

    # A step of varying length can't fall in with the period of an orbit.
    step = step * (0.6 + 0.6 * rng.random(z.shape[1:], np.float32))
    momentum = rng.standard_normal(z.shape, np.float32)
    before, moved = energy(z, momentum), z.copy()
    momentum += step / 2 * force(moved)
    for leap in range(1, LEAPS + 1):
        moved += step * momentum
        momentum += (step / 2 if leap == LEAPS else step) * force(moved)
    acceptance = np.nan_to_num(np.exp(np.minimum(before - energy(moved, momentum), 0)))
    return np.where(rng.random(len(acceptance)) < acceptance, moved, z), acceptance.astype(np.float32)
