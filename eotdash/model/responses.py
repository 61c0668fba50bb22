"""The response of every source at every node of y, by the quickest route that T, ψ and λ allow."""

from dataclasses import dataclass, field
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from eotdash.settings import Settings
from eotdash.transport.density import Knobs, cost_entropy
from eotdash.transport.ranges import is_linear, is_tight
from eotdash.transport.response import POINTS, linear_response, sampled_response

_SAMPLED_CELLS_AT_ONCE = 500_000


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Transport:
    knobs: Knobs
    columns: int = field(metadata={"static": True})
    tight: bool = field(metadata={"static": True})
    """An ambiguous item then draws each class's response, in the shares of y."""
    sampled: bool = field(metadata={"static": True})
    """Whether Eq. 2 has to be integrated on points, for want of a closed form."""

    @classmethod
    def of(cls, settings: Settings, columns: int) -> Self:
        temperature, psi, lam = settings.temperature_for(columns), settings.psi, settings.lam_for(columns)
        tight = is_tight(temperature, lam)
        sampled = psi > 0 or not (tight or is_linear(columns, temperature, psi, lam))
        return cls(Knobs(*np.array([temperature, psi, lam], np.float32)), columns, tight, sampled)

    def response(self, cost: Array, nodes: Array, pairs: Array) -> Array:
        """(L, G, K) The nodes are the hard labels, then the midpoints of the `pairs`, then any others."""
        classes = cost.shape[1]
        if not self.sampled:
            hard = linear_response(cost if self.tight else nodes @ cost, self.knobs.temperature)
        else:
            hard = (
                self._sampled(cost, nodes[:classes], pairs[:0])
                if self.tight
                else self._sampled(cost, nodes, pairs)
            )
        return nodes @ hard if self.tight else hard

    def _sampled(self, cost: Array, nodes: Array, pairs: Array) -> Array:
        sources, classes, _ = cost.shape
        # A midpoint needs only its two rows. With two classes, that is every node's whole matrix.
        pairs = pairs if classes > 2 else pairs[:0]
        rest = nodes[classes + len(pairs) :]

        # Recomputing for the gradient keeps memory to one batch of sources.
        @jax.checkpoint
        def of_source(cost: Array) -> Array:
            entropy = cost_entropy(cost)
            at_nodes = jax.vmap(lambda y, rows: sampled_response(y, rows, entropy, self.knobs))
            groups = (
                (jnp.ones((classes, 1)), cost[:, None]),
                (jnp.full(pairs.shape, 0.5), cost[pairs]),
                (rest, jnp.tile(cost, (len(rest), 1, 1))),
            )
            return jnp.concatenate([at_nodes(y, rows) for y, rows in groups if len(y)])

        room = _SAMPLED_CELLS_AT_ONCE // (len(nodes) * self.columns * POINTS)
        # A batch that divides the sources evenly is compiled once.
        batch = max(size for size in range(1, max(room, 1) + 1) if sources % size == 0)
        return jax.lax.map(of_source, cost, batch_size=batch)
