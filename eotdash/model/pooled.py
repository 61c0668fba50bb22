"""The default prior, pooled over the team. Every latent variable is standard normal, times its spread.

Source l votes k on an item of class c with odds exp(η), and its costs are those that give these odds:

    η[l, c, k] = (1 + log(d − 1) + level + skill[l]) · near[c, k]
                 + mutual[c, k] + directed[c, k] + taste[l, k] + quirk[l, c, k]

`near` is 1 where c = k. Elsewhere it is 0, or on a scale falls with the distance. There a source's taste also
has a line and a parabola over the grades: its leniency and its spread.

An item's y is a hard label or the midpoint of two classes, with learned weights.
"""

import math
from dataclasses import dataclass
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import logit

from eotdash.arrays import Codes, Floats
from eotdash.costs import Cells, costs_for, row_sums
from eotdash.model.inference.target import Curvature
from eotdash.model.prior import Tables
from eotdash.model.responses import Transport
from eotdash.model.rough import confused_pairs, majority_balance
from eotdash.model.size import node_count, pad, padded_sources
from eotdash.model.terms import Terms
from eotdash.settings import Settings
from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import UNKNOWN

MOST_AMBIGUOUS = 0.14
"""What the midpoints may weigh against the hard labels' 1. More would hide real confusions.

For the same reason no item lies at the centre of all the classes. Such items would take up every vote for a
rare class that the majority misses, which cost a point of accuracy on real crowds.
"""


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Pooled:
    transport: Transport
    nodes: Floats
    pairs: Codes
    """The two classes of each midpoint."""
    balance: Floats
    """(d,) Majority vote's, unless it is `given`."""
    given: Floats
    near: Floats
    """(d, d) 1 for the right vote, and 0 for the average wrong one."""
    curves: Floats
    side: Codes
    coverage: Floats
    presence: Floats
    """(L,) 1, shared out among copies, and 0 for padding."""

    @classmethod
    def of(cls, profiles: Profiles, settings: Settings, transport: Transport) -> Self:
        patterns, classes = profiles.patterns, len(profiles.votes.classes)
        by_source, by_class = (np.argsort(position) for position in patterns.order)
        coverage = ((profiles.items + 0.5) / (len(profiles.votes.items) + 1))[by_source]
        pairs = confused_pairs(patterns, node_count(classes, settings) - classes)
        hard, sources = np.eye(classes, dtype=np.float32), padded_sources(len(coverage))
        if settings.class_balance:
            balance = np.array(settings.class_balance)[by_class]
        else:
            balance = majority_balance(patterns, (1.01 - coverage) ** profiles.rule_share)
        side = np.where(profiles.one_sided, patterns.order.label[profiles.side], UNKNOWN)
        return cls(
            transport,
            nodes=np.r_[hard, hard[pairs].mean(axis=1)],
            pairs=pairs,
            balance=(balance / balance.sum()).astype(np.float32),
            given=np.array(bool(settings.class_balance), np.float32),
            near=_nearness(profiles.votes.question.distance[np.ix_(by_class, by_class)]),
            curves=profiles.votes.question.curves[:, by_class],
            side=pad(side[by_source], sources, UNKNOWN),
            coverage=pad(coverage, sources, 0.5),
            presence=pad(1 / np.bincount(profiles.family)[profiles.family][by_source], sources, 0.0),
        )

    def __call__(self, latent: Array) -> tuple[Array, Tables]:
        named = self._terms.values(latent)
        weights, nodes = self._population(named), jnp.asarray(self.nodes)
        response = self.transport.response(self.costs(latent), nodes, jnp.asarray(self.pairs))
        speaking = self._speaking(response, weights, weights @ nodes, named["eagerness"])
        one_sided = (self.side != UNKNOWN)[:, None]
        silence = jnp.where(one_sided, -jax.nn.softplus(speaking), 0) * self.presence[:, None]
        evidence = jnp.where(one_sided[..., None], speaking[..., None], jnp.log(response)).swapaxes(1, 2)
        return -latent @ latent / 2, Tables(jnp.log(weights), nodes, silence, evidence)

    def costs(self, latent: Cells) -> Cells:
        return costs_for(self._odds(latent), self.transport.knobs.temperature)

    def start(self) -> Floats:
        return np.zeros(self._terms.size)

    def curvature(self, counts: Floats) -> Curvature | None:
        """Unless the coupling is tight, a tiny change of costs swings the votes on an ambiguous item."""
        if not self.transport.tight:
            return None
        seen, terms = counts.sum(axis=-1, keepdims=True), self._terms
        items = seen.sum() / max(self.presence.sum() * self.coverage.mean(), 1)
        diagonal = terms.precision(counts, items, self.side != UNKNOWN, self.curves)
        return Curvature(diagonal, lambda mode, noise: terms.moves(noise, self._odds(mode), seen, diagonal))

    @property
    def _terms(self) -> Terms:
        return Terms(len(self.side), len(self.balance), len(self.pairs))

    def _odds(self, latent: Cells) -> Cells:
        xp, named, classes = latent.__array_namespace__(), self._terms.values(latent), len(self.balance)
        right = np.eye(classes, dtype=np.float32)
        mutual = (named["mutual"] + named["mutual"].mT) * (1 - right) / math.sqrt(2)
        # Centred, so that it says which mistakes are made and leaves how many to the level.
        mutual -= (1 - right) * mutual.sum(axis=(-2, -1), keepdims=True) / (classes * (classes - 1))
        skill = 1 + math.log(classes - 1) + named["level"][..., None] + named["skill"] / xp.ptp(self.near)
        team = (mutual + named["directed"])[..., None, :, :]
        odds = xp.exp(skill[..., None, None] * self.near + team + self._taste(named) + named["quirk"])
        return odds / row_sums(odds)

    def _taste(self, named: dict[str, Cells]) -> Cells:
        """(..., L, 1, d)"""
        line = named["leniency"][..., None] * self.curves[0]
        parabola = named["spread"][..., None] * self.curves[1]
        return (named["taste"] + line + parabola)[..., None, :]

    def _population(self, named: dict[str, Array]) -> Array:
        """(G,) The share of the items that is on each node."""
        balance = jax.nn.softmax(jnp.log(self.balance) + (1 - self.given) * named["balance"])
        # A midpoint is no commoner than its rarer class, so that it can't stand in for the other.
        rarer = 2 / (1 / balance[self.pairs]).sum(axis=1)
        ambiguous = MOST_AMBIGUOUS * jax.nn.sigmoid(named["ambiguity"]) * jnp.minimum(1, 2 * rarer.sum())
        midpoints = ambiguous * jax.nn.softmax(named["pair"] + jnp.log(rarer))
        # A balance that the user gave is that of all the items, so the midpoints take theirs out of it.
        taken = self.given * jnp.minimum(midpoints @ self.nodes[len(balance) :], balance / 2)
        weights = jnp.concatenate([balance - taken, midpoints])
        return weights / weights.sum()

    def _speaking(self, response: Array, weights: Array, balance: Array, eagerness: Array) -> Array:
        """(L, G) A one-sided source tells us something only by when it votes. These are its log odds.

        They follow its response for its class, over how common the item's class is. So a rule for a rare
        class is expected to be right as often as any other: someone wrote it to find that class.
        """
        own_class = jax.nn.one_hot(self.side, len(balance))
        # Where one class has most of the items, a rule for it must beat that share to be any use.
        boost = 1 + (own_class * jnp.maximum(0, balance / (1.001 - balance) - 1)) @ self.nodes.T
        pull = (response * own_class[:, None]).sum(axis=-1) * boost / (self.nodes @ balance)
        pull = jnp.where((self.side != UNKNOWN)[:, None], pull, 1)
        return (logit(self.coverage) + eagerness - jnp.log(pull @ weights))[:, None] + jnp.log(pull)


def _nearness(distance: Floats) -> Floats:
    """The cost grows with the distance, and the first step counts most."""
    steps = np.sqrt(distance, dtype=np.float32)
    return 1 - steps / steps[steps > 0].mean()
