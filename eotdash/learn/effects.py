"""What T, ψ and λ each do to a made-up source, for K vote columns, over a range of the one knob."""

from functools import partial

import jax
import jax.numpy as jnp
from jax import Array

from eotdash.transport.density import Knobs, cost_entropy
from eotdash.transport.response import ceiling, sampled_response

GOOD_ERROR, WEAK_ERROR = 0.1, 0.3


@partial(jax.jit, static_argnums=0)
def ceilings(columns: int, temperatures: Array) -> Array:
    return jax.vmap(partial(ceiling, columns))(temperatures)


@partial(jax.jit, static_argnums=0)
def accuracy_by_psi(columns: int, psis: Array, knobs: Knobs) -> Array:
    """How often a good source is right on a clear item."""
    row = _even_row(columns, 0, GOOD_ERROR, knobs)[None]

    def accuracy(psi: Array) -> Array:
        return sampled_response(jnp.ones(1), row, cost_entropy(row), knobs._replace(psi=psi))[0]

    return jax.vmap(accuracy)(psis)


@partial(jax.jit, static_argnums=0)
def lean_by_lam(columns: int, lams: Array, knobs: Knobs) -> Array:
    """On an item that is half A and half B, A's share of the votes for either, from a source surer of A."""
    rows = jnp.stack([_even_row(columns, 0, GOOD_ERROR, knobs), _even_row(columns, 1, WEAK_ERROR, knobs)])

    def lean(lam: Array) -> Array:
        votes = sampled_response(jnp.full(2, 0.5), rows, cost_entropy(rows), knobs._replace(lam=lam))
        return votes[0] / votes[:2].sum()

    return jax.vmap(lean)(lams)


def _even_row(columns: int, truth: int, error: float, knobs: Knobs) -> Array:
    """Costs with even errors that go wrong about this often at ψ = 0, as far as the ceiling allows."""
    widest = 1 / (columns - 1)
    gap = jnp.minimum(jnp.asarray(knobs.temperature) * (columns - 1) / error, widest * (1 - error))
    return (1 + gap) / columns - gap * (jnp.arange(columns) == truth)
