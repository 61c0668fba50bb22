"""The paper's prior: each row of costs is Dirichlet, with 1 on the diagonal and 2 elsewhere.

y ~ Dirichlet(1) is put on fixed, equally likely points. With a class balance it is Dirichlet(d × balance).
"""

from dataclasses import dataclass
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.special import log_softmax

from eotdash.arrays import Floats
from eotdash.costs import Cells
from eotdash.model.prior import Tables
from eotdash.model.responses import Transport
from eotdash.model.size import node_count, padded_sources
from eotdash.settings import Settings
from eotdash.tally.sources.profiles import Profiles


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Paper:
    transport: Transport
    nodes: Floats
    log_weights: Floats
    present: Floats
    """(L,) 0 for padding."""

    @classmethod
    def of(cls, profiles: Profiles, settings: Settings, transport: Transport) -> Self:
        classes, sources = len(profiles.votes.classes), len(profiles.side)
        soft = _dirichlet_points(classes, node_count(classes, settings) - classes)
        balance = np.array(settings.class_balance or [1 / classes] * classes)
        tilt = classes * balance[np.argsort(profiles.patterns.order.label)] - 1
        # No item is on a hard label, but the response is worked out for those first.
        log_weights = np.r_[np.full(classes, -70), log_softmax(np.log(soft) @ tilt)]
        present = np.arange(padded_sources(sources)) < sources
        parts = np.r_[np.eye(classes), soft], log_weights, present
        return cls(transport, *(each.astype(np.float32) for each in parts))

    def __call__(self, latent: Array) -> tuple[Array, Tables]:
        cost, classes, nodes = self.costs(latent), self.nodes.shape[1], jnp.asarray(self.nodes)
        log_response = jnp.log(self.transport.response(cost, nodes, jnp.zeros((0, 2), int)))
        log_silent = log_response[..., classes:].sum(axis=-1)
        evidence = (log_response[..., :classes] - log_silent[..., None]).swapaxes(1, 2)
        # The Dirichlet density times the Jacobian of the softmax.
        log_prior = ((2 - np.eye(*cost.shape[1:], dtype=np.float32)) * jnp.log(cost)).sum()
        silence = log_silent * self.present[:, None]
        return log_prior, Tables(jnp.asarray(self.log_weights), nodes, silence, evidence)

    def costs(self, latent: Cells) -> Cells:
        xp = latent.__array_namespace__()
        free = xp.exp(latent.reshape(*latent.shape[:-1], len(self.present), self.nodes.shape[1], -1))
        weights = xp.concat([free, xp.ones_like(free[..., :1])], axis=-1)
        return weights / weights.sum(axis=-1, keepdims=True)

    def start(self) -> Floats:
        columns = self.transport.columns
        gap = min(2 * columns * float(self.transport.knobs.temperature), 0.5 / columns)
        rows = np.log((1 + gap) / columns - gap * np.eye(self.nodes.shape[1], columns))
        return np.tile((rows[:, :-1] - rows[:, -1:]).ravel(), len(self.present))

    def curvature(self, counts: Floats) -> None:
        return None


def _dirichlet_points(classes: int, wanted: int) -> Floats:
    """With every rotation of each, so that no class is favoured."""
    from scipy.stats import qmc  # Slow to import.

    if classes == 2:
        share = (np.arange(wanted) + 0.5) / wanted
        return np.column_stack([share, 1 - share])
    spread = -np.log(qmc.Halton(classes, rng=0).random(wanted // classes))
    points = spread / spread.sum(axis=1, keepdims=True)
    return np.concatenate([np.roll(points, shift, axis=1) for shift in range(classes)])
