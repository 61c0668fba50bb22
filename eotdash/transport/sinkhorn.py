"""Eq. 1: the coupling P that minimises ⟨P, C⟩ − λ·H(P) with row sums y and column sums ν.

The solution is P = exp((f ⊕ g − C) / λ). Working on the potentials f and g, and never on
exp(−C / λ), keeps a small λ from underflowing. Sinkhorn's algorithm alternates the two steps below.
"""

import jax.numpy as jnp
from jax import Array
from jax.scipy.special import logsumexp
from jax.typing import ArrayLike

# Stands for log 0, and keeps the potentials of an empty row or column finite.
_LOG_ZERO = -60.0


def plan_of(f: Array, g: Array, cost: Array, lam: ArrayLike) -> Array:
    return jnp.exp((f[:, None] + g[None, :] - cost) / lam)


def fit_rows(g: Array, y: Array, cost: Array, lam: ArrayLike) -> Array:
    """The f that rescales the rows to sum to y."""
    return (_log(y) - logsumexp((g[None, :] - cost) / lam, axis=1)) * lam


def fit_columns(f: Array, nu: Array, cost: Array, lam: ArrayLike) -> Array:
    """The g that rescales the columns to sum to ν."""
    return (_log(nu) - logsumexp((f[:, None] - cost) / lam, axis=0)) * lam


def _log(mass: Array) -> Array:
    return jnp.maximum(jnp.log(mass), _LOG_ZERO)
