"""Eq. 2 on grids, for teaching: over the triangle of ν, and with and without its normaliser."""

from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import logsumexp

from eotdash.arrays import Floats, Mask
from eotdash.errors import InputError
from eotdash.learn.solvers import Problem, Solution, entropic
from eotdash.transport.density import Knobs, cost_entropy, energy
from eotdash.transport.response import response

FIGURE_2_COST = np.array([[0.1, 0.45, 0.45], [0.45, 0.1, 0.45]])
FIGURE_2_ROWS = ((1.0, 0.0), (0.1, 0.0), (0.1, 0.3))
"""(T, ψ)"""
FIGURE_2_SHARES = (1.0, 0.5, 0.2)
"""The first class's share of y. The paper gives no values, so these are ours."""

_PIXELS = 121


@dataclass(frozen=True, eq=False)
class Section:
    """A y on two classes, and the two or three vote columns that a picture of ν has room for."""

    cost: Floats
    """(d, K), the whole matrix."""
    share: float
    """Of y, on the first of `rows`."""
    knobs: Knobs
    rows: tuple[int, ...] = (0, 1)
    columns: tuple[int, ...] = (0, 1, 2)

    @property
    def y(self) -> Floats:
        return np.array([self.share, 1 - self.share])

    @property
    def block(self) -> Floats:
        return self.cost[np.ix_(self.rows, self.columns)]

    @property
    def entropy(self) -> float:
        """H(C)"""
        return float(cost_entropy(jnp.asarray(self.cost)))

    def energy(self, nu: Floats) -> Floats:
        """Eq. 2's energy, for ν of shape (..., columns)."""
        flat = nu.reshape(-1, len(self.columns)).T
        found = _energy(self.y, flat, self.block, self.knobs, self.entropy)
        return np.asarray(found, float).reshape(nu.shape[:-1])

    def coupling(self, nu: Floats) -> Solution:
        return entropic(
            Problem.from_weights(self.y, nu.astype(float), self.block.astype(float)),
            float(np.asarray(self.knobs.lam)),
        )

    def vote_probabilities(self) -> Floats:
        """(K,) The chance of each vote, as a fit works it out.

        The engine's fixed points favour some columns by a point or so. Where there are few columns,
        averaging over their orders keeps equal costs from showing unequal bars.
        """
        y = np.zeros(len(self.cost))
        y[list(self.rows)] = self.y
        columns = range(self.cost.shape[1])
        orders = np.array(list(permutations(columns)) if len(columns) <= 3 else [columns])
        found = [
            np.asarray(response(y, self.cost[:, order], self.knobs))[order.argsort()] for order in orders
        ]
        return np.mean(found, axis=0)


_energy = jax.jit(energy)


def rows_summing_to_one(weights: Floats) -> Floats:
    if not (weights.sum(axis=1) > 0).all():
        raise InputError("Each row of costs is rescaled to sum to 1, so it needs a value above 0.")
    return weights / weights.sum(axis=1, keepdims=True)


class Surface(NamedTuple):
    """The energy on a grid of ν: a line of points for two vote columns, and a raster for three."""

    nu: Floats
    inside: Mask
    """A raster's points outside the triangle are moved to its edge."""
    energy: Floats
    cost: Floats
    """⟨P^λ(y, ν), C⟩"""

    @property
    def height(self) -> Floats:
        """The density as a share of its peak."""
        return np.exp(self.energy.min() - self.energy)

    @property
    def flat_share(self) -> float:
        """The share of all ν on which the hinge leaves no energy."""
        return float((self.energy[self.inside] == 0).mean())


def surface(part: Section) -> Surface:
    if len(part.columns) == 2:
        first = np.linspace(0, 1, 1001)
        nu = np.column_stack([first, 1 - first])
    else:
        across, up = np.meshgrid(*[np.linspace(0, 1, _PIXELS)] * 2)
        nu = np.stack([1 - across - up / 2, across - up / 2, up], axis=-1)
    inside = nu.min(axis=-1) > -1e-9
    nu = np.maximum(nu, 0) / np.maximum(nu, 0).sum(axis=-1, keepdims=True)
    cost = replace(part, knobs=Knobs(1.0, 0.0, part.knobs.lam)).energy(nu)
    return Surface(nu, inside, part.energy(nu), cost)


def figure_2(lam: float) -> dict[tuple[float, float], dict[float, Surface]]:
    """Its surfaces by (T, ψ), and then by the first class's share of y."""
    return {
        row: {share: surface(Section(FIGURE_2_COST, share, Knobs(*row, lam))) for share in FIGURE_2_SHARES}
        for row in FIGURE_2_ROWS
    }


class GapCurves(NamedTuple):
    gaps: Floats
    """A wrong vote's cost less a right vote's, which with two classes is Eq. 3."""
    normalised: Floats
    """The expected log-likelihood of one vote, at each gap."""
    bare: Floats
    accuracy: float

    def best(self, curve: Floats) -> float:
        return float(self.gaps[curve.argmax()])


def with_and_without_normaliser(true_gap: float, temperature: float) -> GapCurves:
    """How well each gap explains a two-class source's votes on items whose class is known."""
    gaps = np.linspace(0, 1, 101)
    right = (np.arange(2000) + 0.5) / 2000
    # A row of costs sums to 1, so it is ((1 − gap) / 2, (1 + gap) / 2).
    energies = (0.5 + np.append(gaps, true_gap)[:, None] * (0.5 - right)) / temperature
    bare = np.log(np.exp(-energies) @ np.column_stack([right, 1 - right]) / len(right))
    normalised = bare - logsumexp(bare, axis=1, keepdims=True)
    votes = np.exp(normalised[-1])
    return GapCurves(gaps, normalised[:-1] @ votes, bare[:-1] @ votes, float(votes[0]))
