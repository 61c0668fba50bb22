"""Draws of ν from the normalised Eq. 2. All randomness is NumPy's, so a seed means the same on every JAX."""

import jax
import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from eotdash.arrays import Floats
from eotdash.transport.density import Knobs, energy

METROPOLIS_STEPS = 150
"""Enough for the chains' mean to match the reference responses."""


def draw_nu(y: Floats, cost: Floats, knobs: Knobs, rng: np.random.Generator) -> Floats:
    """One ν (N, K) for each row of y (N, d): exact for a hard y, and by Metropolis steps for a soft one."""
    temperature, psi = np.asarray(knobs.temperature), np.asarray(knobs.psi)
    free = psi * entr(cost).sum(axis=1).mean() / temperature
    nu = _draw_linear(y @ cost / temperature, free, rng)
    soft = y.max(axis=1) < 1
    if soft.any():
        y = y[soft]
        # Where λ is small, each class's share of y moves by itself, and the chain must start there.
        of_each_class = [_draw_linear(np.tile(row / temperature, (len(y), 1)), free, rng) for row in cost]
        apart = np.einsum("nc,cnk->nk", y, of_each_class)
        nu[soft] = _metropolis(y, nu[soft], apart, cost, knobs, rng)
    return nu


def _draw_linear(rows: Floats, free: Floats, rng: np.random.Generator) -> Floats:
    """Rejection sampling of the density exp(−max(0, row·ν − free)), for each row.

    The proposal, exponentials divided by `rates` and normalised, has the density (rates·ν)^−K.
    Both densities depend on ν only through x = gaps·ν, so the peak of their ratio is known.
    """
    columns = rows.shape[1]
    gaps = rows - rows.min(axis=1, keepdims=True)
    free = np.maximum(free - rows.min(axis=1), 0)
    tilt = 1 / (1 + free / columns)
    # Any offset gives exact draws. This one, at which 1 / rates sums to about 1, rejects the fewest.
    offset = np.ones(len(rows))
    for _ in range(20):
        offset *= (1 / (tilt[:, None] * gaps + offset[:, None])).sum(axis=1)
    rates = tilt[:, None] * gaps + offset[:, None]

    def log_ratio(x: Floats, at: NDArray[np.intp]) -> Floats:
        return columns * np.log(tilt[at] * x + offset[at]) - np.maximum(0, x - free[at])

    nu, waiting = np.empty_like(gaps), np.arange(len(rows))
    turning_point = np.maximum(free, columns - offset / tilt)
    peak = log_ratio(np.minimum(turning_point, gaps.max(axis=1)), waiting)
    while len(waiting):
        spread = rng.standard_exponential((len(waiting), columns)) / rates[waiting]
        nu[waiting] = spread / spread.sum(axis=1, keepdims=True)
        shortfall = peak[waiting] - log_ratio((gaps[waiting] * nu[waiting]).sum(axis=1), waiting)
        waiting = waiting[rng.standard_exponential(len(waiting)) < shortfall]
    return nu


@jax.jit
def _energies(y: jax.Array, nu: jax.Array, cost: jax.Array, knobs: Knobs) -> jax.Array:
    return jax.vmap(lambda y, nu: energy(y, nu[:, None], cost, knobs)[0])(y, nu)


def _metropolis(
    y: Floats, start: Floats, other_start: Floats, cost: Floats, knobs: Knobs, rng: np.random.Generator
) -> Floats:
    """A random walk on log ν for each y, with steps of mixed sizes, since the density's width is unknown."""

    def log_density(nu: Floats) -> Floats:
        return np.log(nu).sum(axis=1) - np.asarray(_energies(y, nu, cost, knobs))

    columns = cost.shape[1]
    clearly_better = log_density(other_start) > log_density(start) + columns
    nu = np.where(clearly_better[:, None], other_start, start)
    level = log_density(nu)
    for _ in range(METROPOLIS_STEPS):
        size = 10 ** rng.uniform(-1, 0.6, (len(y), 1)) / np.sqrt(columns)
        proposal = nu * np.exp(size * rng.standard_normal(nu.shape))
        proposal /= proposal.sum(axis=1, keepdims=True)
        proposed = log_density(proposal)
        moves = rng.standard_exponential(len(y)) > level - proposed
        nu[moves], level[moves] = proposal[moves], proposed[moves]
    return nu
