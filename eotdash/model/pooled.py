"""The default prior, pooled over the team. Every latent variable is standard normal, times its spread.

Source l votes k on an item of class c with odds exp(η), and its costs are those that give these odds:

    η[l, c, k] = (1 + log(d − 1) + level + skill[l]) · near[c, k]
                 + mutual[c, k] + directed[c, k] + taste[l, k] + quirk[l, c, k]

`near` is 1 where c = k. Elsewhere it is 0, or on a scale falls with the distance. There a source's taste also
has a line and a parabola over the grades: its leniency and its spread.

An item's y is a hard label, the midpoint of two classes, or the centre, with learned weights.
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
from eotdash.costs import Cells, costs_for
from eotdash.model.inference.target import Curvature
from eotdash.model.prior import Tables
from eotdash.model.responses import Transport
from eotdash.model.size import node_count, pad, padded_sources
from eotdash.settings import Settings
from eotdash.tally.patterns import Patterns
from eotdash.tally.scales import curves
from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import UNKNOWN

SPREADS = {
    "level": 1.0,
    "mutual": 0.9,  # Two classes that the whole team confuses both ways.
    "directed": 0.3,  # One way only. Much wider, and the pattern starts to redefine the classes.
    "skill": 1.0,
    "taste": 0.6,
    "quirk": 0.3,
    "leniency": 0.6,  # On a scale: a taste for high grades,
    "spread": 0.6,  # and one for the ends.
    "eagerness": 1.0,  # The log odds that a one-sided source votes, around its coverage.
    "balance": 0.1,  # Around majority vote's. Where sources share mistakes, a looser one runs away.
    "ambiguity": 1.0,
    "pair": 1.0,
}
MOST_AMBIGUOUS = np.array([0.14, 0.22], np.float32)
"""What the midpoints and the centre may weigh against the hard labels' 1. More would hide real confusions."""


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
        pairs = _confused_pairs(patterns, node_count(classes, settings) - classes - 1)
        hard, sources = np.eye(classes, dtype=np.float32), padded_sources(len(coverage))
        if settings.class_balance:
            balance = np.array(settings.class_balance)[by_class]
        else:
            balance = _majority_balance(patterns, (1.01 - coverage) ** profiles.rule_share)
        side = np.where(profiles.one_sided, patterns.order.label[profiles.side], UNKNOWN)
        return cls(
            transport,
            nodes=np.r_[hard, hard[pairs].mean(axis=1), hard.mean(axis=0, keepdims=True)],
            pairs=pairs,
            balance=(balance / balance.sum()).astype(np.float32),
            given=np.array(bool(settings.class_balance), np.float32),
            near=_nearness(profiles.votes.distance[np.ix_(by_class, by_class)]),
            curves=curves(profiles.votes)[:, by_class],
            side=pad(side[by_source], sources, UNKNOWN),
            coverage=pad(coverage, sources, 0.5),
            presence=pad(1 / np.bincount(profiles.family)[profiles.family][by_source], sources, 0.0),
        )

    def __call__(self, latent: Array) -> tuple[Array, Tables]:
        named = self._named(latent)
        weights, shares = self._population(named)
        response = self.transport.response(
            self.costs(latent), jnp.asarray(self.nodes), jnp.asarray(self.pairs)
        )
        speaking = self._speaking(response, weights, weights @ shares, named["eagerness"])
        one_sided = (self.side != UNKNOWN)[:, None]
        silence = jnp.where(one_sided, -jax.nn.softplus(speaking), 0) * self.presence[:, None]
        evidence = jnp.where(one_sided[..., None], speaking[..., None], jnp.log(response)).swapaxes(1, 2)
        return -latent @ latent / 2, Tables(jnp.log(weights), shares, silence, evidence)

    def costs(self, latent: Cells) -> Cells:
        return costs_for(self._odds(latent), self.transport.knobs.temperature)

    def start(self) -> Floats:
        return np.zeros(sum(map(math.prod, self._shapes().values())))

    def curvature(self, counts: Floats) -> Curvature | None:
        """Unless the coupling is tight, a tiny change of costs swings the votes on an ambiguous item."""
        if not self.transport.tight:
            return None
        classes, seen = counts.shape[-1], counts.sum(axis=-1, keepdims=True)
        odds = (counts + np.eye(classes) + 1 / classes) / (seen + 2)
        cell, items = (
            seen * odds * (1 - odds),
            seen.sum() / max(self.presence.sum() * self.coverage.mean(), 1),
        )
        information = {
            "level": np.einsum("lcc->", cell),
            "mutual": cell.sum(axis=0),
            "directed": cell.sum(axis=0),
            "skill": np.einsum("lcc->l", cell),
            "taste": cell.sum(axis=1),
            "quirk": cell,
            "leniency": cell.sum(axis=1) @ self.curves[0] ** 2,
            "spread": cell.sum(axis=1) @ self.curves[1] ** 2,
            "eagerness": seen.sum(axis=(1, 2)) * (self.side != UNKNOWN),
            "balance": np.full(classes, items / classes),
            "ambiguity": np.full(2, items / 100),
            "pair": np.full(len(self.pairs), items / 500),
        }
        diagonal = np.concatenate(
            [(1 + SPREADS[name] ** 2 * each).ravel() for name, each in information.items()]
        )
        return Curvature(diagonal, lambda mode, noise: self._around(mode, noise, seen, diagonal))

    def _around(self, mode: Floats, noise: Floats, seen: Floats, diagonal: Floats) -> Floats:
        """The votes pin down only the sum of a cell's terms. So its quirk makes up for the others' moves."""
        odds, quirk = self._odds(mode), SPREADS["quirk"] ** 2
        pinned = seen * odds * quirk / (1 + seen * odds * quirk)
        room = pinned / quirk * (1 - odds)
        precision = diagonal.astype(np.float32)
        parts = self._named(precision, scaled=False)
        parts["skill"][:] = 1 + SPREADS["skill"] ** 2 * np.einsum("lcc->l", room)
        parts["taste"][:] = 1 + SPREADS["taste"] ** 2 * room.sum(axis=1)
        parts["quirk"][:] = 1 / (1 - pinned)
        move = noise / np.sqrt(precision)
        named = self._named(move)
        shift = (
            named["skill"][..., None, None] * np.eye(odds.shape[-1], dtype=np.float32)
            + named["taste"][..., None, :]
        )
        shift -= (odds * shift).sum(axis=-1, keepdims=True)
        self._named(move, scaled=False)["quirk"] -= pinned * shift / SPREADS["quirk"]
        return mode + move

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        sources, classes = len(self.side), len(self.balance)
        cells = (classes, classes)
        shapes = (
            (),
            cells,
            cells,
            (sources,),
            (sources, classes),
            (sources, *cells),
            (sources,),
            (sources,),
            (sources,),
            (classes,),
            (2,),
        )
        return dict(zip(SPREADS, (*shapes, (len(self.pairs),)), strict=True))

    def _named(self, latent: Cells, scaled: bool = True) -> dict[str, Cells]:
        named, start = {}, 0
        for name, shape in self._shapes().items():
            part = latent[..., start : start + math.prod(shape)].reshape((*latent.shape[:-1], *shape))
            named[name], start = SPREADS[name] * part if scaled else part, start + math.prod(shape)
        return named

    def _odds(self, latent: Cells) -> Cells:
        xp, named, classes = latent.__array_namespace__(), self._named(latent), len(self.balance)
        right = np.eye(classes, dtype=np.float32)
        mutual = (named["mutual"] + named["mutual"].mT) * (1 - right) / math.sqrt(2)
        # Centred, so that it says which mistakes are made and leaves how many to the level.
        mutual -= (1 - right) * mutual.sum(axis=(-2, -1), keepdims=True) / (classes * (classes - 1))
        skill = 1 + math.log(classes - 1) + named["level"][..., None] + named["skill"] / xp.ptp(self.near)
        team = (mutual + named["directed"])[..., None, :, :]
        odds = xp.exp(skill[..., None, None] * self.near + team + self._taste(named) + named["quirk"])
        return odds / odds.sum(axis=-1, keepdims=True)

    def _taste(self, named: dict[str, Cells]) -> Cells:
        """(..., L, 1, d)"""
        line, parabola = (
            named["leniency"][..., None] * self.curves[0],
            named["spread"][..., None] * self.curves[1],
        )
        return (named["taste"] + line + parabola)[..., None, :]

    def _population(self, named: dict[str, Array]) -> tuple[Array, Array]:
        """(G,) The weight of each node, and (G, d) the true classes of its items."""
        balance = jax.nn.softmax(jnp.log(self.balance) + (1 - self.given) * named["balance"])
        # Votes on the centre say nothing of the class, so its items are like any others.
        shares = jnp.concatenate([self.nodes[:-1], balance[None]])
        between, unclear = MOST_AMBIGUOUS * jax.nn.sigmoid(named["ambiguity"])
        # A midpoint is no commoner than its rarer class, so that it can't stand in for the other.
        rarer = 2 / (1 / balance[self.pairs]).sum(axis=1)
        soft = jnp.append(
            between * jnp.minimum(1, 2 * rarer.sum()) * jax.nn.softmax(named["pair"] + jnp.log(rarer)),
            unclear,
        )
        taken = self.given * jnp.minimum(soft @ shares[len(balance) :], balance / 2)
        weights = jnp.concatenate([balance - taken, soft])
        return weights / weights.sum(), shares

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


def _confused_pairs(patterns: Patterns, wanted: int) -> Codes:
    """The pairs of classes that are most often voted on the same item."""
    tally = patterns.tally()
    together = tally.T @ (tally * patterns.count[:, None])
    pairs = np.column_stack(np.triu_indices(len(together), 1))
    return pairs[np.argsort(-together[*pairs.T], kind="stable")[:wanted]].astype(np.int32)


def _majority_balance(patterns: Patterns, choosiness: Floats) -> Floats:
    """A tie is split by how choosy its voters are, so that a blanket rule does not draw with a narrow one."""
    tally = patterns.tally()
    winners = (tally >= tally.max(axis=1, keepdims=True) - 1e-4) * patterns.tally(choosiness[patterns.source])
    return patterns.count / np.maximum(winners.sum(axis=1), 1e-9) @ winners + 1
