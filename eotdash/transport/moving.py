"""The cost of Eq. 1's coupling, ⟨P^λ(y, ν), C⟩, for many ν at once, differentiable in C and ν.

Here y is (R,), the cost is (R, K), and ν is (K, M): M points, on the last axis because that is
the one worth vectorising. Each solver finds the row potentials outside the gradient and then takes
one Newton step inside it, which gives the exact derivative without unrolling the solver.
"""

import jax
import jax.numpy as jnp
from jax import Array
from jax.lax import stop_gradient
from jax.typing import ArrayLike

from eotdash.transport.sinkhorn import fit_columns, fit_rows

_MAX_STEPS, _COOLING = 60, 0.9
# Keeps the Newton step finite where λ is so small that no column is split between rows.
_RIDGE = 1e-4


def transport_cost(y: Array, nu: Array, cost: Array, lam: ArrayLike) -> Array:
    """The cost of moving y to each ν, by the cheapest route that the number of rows allows."""
    if len(y) == 1:
        return cost[0] @ nu
    # A row's smallest cost is paid wherever its mass goes. Setting it aside saves precision.
    floor = cost.min(axis=1)
    solve = _between_two_rows if len(y) == 2 else _between_many_rows
    return y @ floor + solve(y, nu, cost - floor[:, None], lam)


def _between_two_rows(y: Array, nu: Array, cost: Array, lam: ArrayLike) -> Array:
    """Column k takes the share sigmoid(u + tilt_k) from the first row, so u is the only unknown."""
    tilt = ((cost[1] - cost[0]) / lam)[:, None]

    def newton(u: Array, tilt: Array, nu: Array) -> tuple[Array, Array]:
        share = jax.nn.sigmoid(u + tilt)
        excess = (nu * share).sum(axis=0) - y[0]
        return u - excess / ((nu * share * (1 - share)).sum(axis=0) + _RIDGE), excess

    def narrow(search: tuple[Array, ...]) -> tuple[Array, ...]:
        low, u, high, _, steps = search
        proposal, excess = newton(u, fixed_tilt, fixed_nu)
        low, high = jnp.where(excess < 0, u, low), jnp.where(excess < 0, high, u)
        u = jnp.where((low <= proposal) & (proposal <= high), proposal, (low + high) / 2)
        return low, u, high, jnp.abs(excess).max(), steps + 1

    fixed_tilt, fixed_nu = stop_gradient(tilt), stop_gradient(nu)
    odds = jnp.full(nu.shape[1], jax.scipy.special.logit(jnp.clip(y[0], 1e-6, 1 - 1e-6)))
    low, high = odds - fixed_tilt.max(), odds - fixed_tilt.min()
    guess = odds - (fixed_nu * fixed_tilt).sum(axis=0)
    start: tuple[Array, ...] = (low, guess, high, jnp.ones_like(odds[0]), jnp.array(0))
    _, u, *_ = jax.lax.while_loop(_unsettled, narrow, stop_gradient(start))
    u += jnp.clip(newton(u, tilt, nu)[0] - u, -1, 1)
    return cost[1] @ nu + (cost[0] - cost[1]) @ (nu * jax.nn.sigmoid(u + tilt))


def _between_many_rows(y: Array, nu: Array, cost: Array, lam: ArrayLike) -> Array:
    cost = cost[..., None]
    f = _row_potentials(*stop_gradient((y[:, None], nu, cost, jnp.asarray(lam, float))))
    logits = (f[:, None] - cost) / lam
    share = jax.nn.softmax(logits, axis=0)
    rows = (share * nu).sum(axis=1)
    crossed = jnp.einsum("rkm,skm->mrs", share * nu, share)
    slope = jnp.eye(len(y)) * (rows.T + _RIDGE * y + 1e-9)[:, None] - crossed
    # Adding a constant to every potential changes nothing; the outer product pins it.
    shift = jnp.linalg.solve(stop_gradient(slope + jnp.outer(y, y)), (y - rows.T)[..., None])[..., 0].T
    plan = jax.nn.softmax(logits + jnp.clip(shift, -1, 1)[:, None], axis=0) * nu
    # A potential is the price of a row's mass, so it accounts for what is still misplaced.
    return (plan * cost).sum(axis=(0, 1)) + (f * (y[:, None] - plan.sum(axis=1))).sum(axis=0)


def _row_potentials(y: Array, nu: Array, cost: Array, lam: Array) -> Array:
    """Sinkhorn with λ lowered step by step from the largest cost, which spares thousands of iterations."""

    def step(state: tuple[Array, ...]) -> tuple[Array, ...]:
        f, blur, _, steps = state
        blur = jnp.maximum(lam, _COOLING * blur)
        moved = fit_rows(fit_columns(f, nu, cost, blur), y, cost, blur)
        error = (y * jnp.abs(moved - f)).sum(axis=0).max() / blur
        return moved, blur, jnp.where(blur > lam, 1, error), steps + 1

    blur = jnp.maximum(lam, cost.max())
    f = blur * jnp.log(y + 1e-20) * jnp.ones_like(nu[0])
    start: tuple[Array, ...] = (f, blur, jnp.ones_like(blur), jnp.array(0))
    return jax.lax.while_loop(_unsettled, step, start)[0]


def _unsettled(state: tuple[Array, ...]) -> Array:
    *_, error, steps = state
    return (error > 1e-3) & (steps < _MAX_STEPS)
