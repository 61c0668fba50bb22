"""The response π(k | y, C) = E[ν_k] under the normalised Eq. 2: all that the likelihood needs of ν."""

from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike
from numpy.typing import NDArray

from eotdash.transport.density import Knobs, cost_entropy, energy
from eotdash.transport.ranges import is_linear

POINTS = 128


@jax.jit
def response(y: Array, cost: Array, knobs: Knobs) -> Array:
    """The probability of each vote from a source with this cost matrix."""
    return jax.lax.cond(
        is_linear(cost.shape[1], *knobs),
        lambda: linear_response(y @ cost, knobs.temperature),
        lambda: sampled_response(y, cost, cost_entropy(cost), knobs),
    )


def linear_response(row: Array, temperature: ArrayLike) -> Array:
    """The response to the energy row·ν / T, along the last axis, by the saddle-point formula."""
    # The helpers below take the columns first: sums along a short last axis do not vectorise.
    columns_first = jnp.moveaxis(row, -1, 0)
    return jnp.moveaxis(_saddle_point(_scale(_gaps(columns_first) / temperature)), 0, -1)


def sampled_response(y: Array, cost: Array, entropy: Array, knobs: Knobs) -> Array:
    """The response for any y, ψ and λ, by importance sampling on fixed quasi-random points.

    The points follow a linear energy that is close to the real one. That energy's response is
    known, so dividing by its estimate on the same points cancels most of their error.
    """
    columns = cost.shape[1]
    scale = _proposal_scale(y, cost, entropy, knobs)
    spread = scale[:, None] * _exponential_points(columns)
    nu = spread / spread.sum(axis=0)
    linear_energy = (1 / scale) @ nu
    log_volume = columns * jnp.log(linear_energy)
    wanted = nu @ jax.nn.softmax(log_volume - energy(y, nu, cost, knobs, entropy))
    known = nu @ jax.nn.softmax(log_volume - linear_energy)
    corrected = _saddle_point(scale) * wanted / known
    return corrected / corrected.sum()


def _gaps(row: Array) -> Array:
    return row - jax.lax.stop_gradient(row.min(axis=0))


@jax.custom_jvp
def _scale(slopes: Array) -> Array:
    """m = 1 / (slopes + μ), with μ such that m sums to 1. Newton's method on 1 / Σm finds it."""

    def newton(_: int, mu: Array) -> Array:
        m = 1 / (slopes + mu)
        total = m.sum(axis=0)
        return mu + total * (total - 1) / (m * m).sum(axis=0)

    return 1 / (slopes + jax.lax.fori_loop(0, 4, newton, jnp.ones_like(slopes[0])))


@_scale.defjvp
def _scale_change(point: tuple[Array], change: tuple[Array]) -> tuple[Array, Array]:
    """Differentiating Σm = 1 is cheaper to run and to compile than differentiating the solver."""
    m = _scale(*point)
    square = m * m
    shift = (square * change[0]).sum(axis=0) / square.sum(axis=0)
    return m, square * (shift - change[0])


def _saddle_point(m: Array) -> Array:
    s2, s3 = (m**2).sum(axis=0), (m**3).sum(axis=0)
    return m - m**3 / s2 + m**2 * s3 / s2**2


def _proposal_scale(y: Array, cost: Array, entropy: Array, knobs: Knobs) -> Array:
    """Where the points go: around each row's own scale when λ is small, and that of y·C when it is large."""
    columns = cost.shape[1]
    # The hinge flattens the energy up to this height, which spreads ν as a higher T would.
    flat = jnp.maximum(0, knobs.psi * entropy - y @ cost.min(axis=1)) / knobs.temperature
    temperature = knobs.temperature * jnp.sqrt(1 + (flat / columns) ** 2)
    apart = _scale(_gaps(cost.T) / temperature) @ y
    if len(y) == 1:
        return apart
    together = _scale(_gaps(y @ cost) / temperature)
    gap = y @ (cost.max(axis=1) - cost.min(axis=1))
    coupled = gap**2 / (gap**2 + 4 * knobs.lam * (knobs.lam + temperature))
    return coupled * apart + (1 - coupled) * together


@cache
def _exponential_points(columns: int) -> NDArray[np.float32]:
    from scipy.stats import qmc  # Slow to import, and the pages that only draw Eq. 1 never need it.

    uniform = qmc.Sobol(columns, rng=0).random(POINTS)
    return -np.log(uniform.T).astype(np.float32)


def ceiling(columns: int, temperature: ArrayLike) -> Array:
    """The accuracy of the best possible source, since each row of costs must sum to 1."""
    return linear_response((1 - np.eye(1, columns, dtype=np.float32)[0]) / (columns - 1), temperature)[0]
