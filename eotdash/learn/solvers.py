"""Eq. 1 for teaching: the engine's Sinkhorn in double precision, step by step, and beside other solvers."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.optimize import OptimizeResult, linprog
from scipy.special import entr

from eotdash.arrays import Floats
from eotdash.errors import InputError
from eotdash.transport.sinkhorn import fit_columns, fit_rows, plan_of

TOLERANCE = 1e-5
MAX_ITERATIONS = 100_000
_PROHIBITIVE = 1000.0
"""A cost at which no mass takes a route, where λ is 1."""


class Problem(NamedTuple):
    y: Floats
    nu: Floats
    cost: Floats

    @classmethod
    def from_weights(cls, y: Floats, nu: Floats, cost: Floats) -> "Problem":
        if not (y.sum() > 0 and nu.sum() > 0):
            raise InputError("Both y and ν need some mass: set at least one value of each above 0.")
        return cls(y / y.sum(), nu / nu.sum(), cost)


class Solution(NamedTuple):
    plan: Floats
    cost: float
    """⟨P, C⟩"""
    entropy: float
    """Eq. 1's H(P), which is Shannon's plus 1."""
    error: float
    """How far the row and column sums are from y and ν, in total. NaN when the solver broke down."""
    iterations: int = 0

    @property
    def converged(self) -> bool:
        return self.error < 2 * TOLERANCE


def describe(problem: Problem, plan: Floats | Array, iterations: int = 0) -> Solution:
    plan = np.asarray(plan)
    with np.errstate(invalid="ignore"):
        error = np.abs(plan.sum(axis=1) - problem.y).sum() + np.abs(plan.sum(axis=0) - problem.nu).sum()
        cost, entropy = (plan * problem.cost).sum(), (entr(plan) + plan).sum()
    return Solution(plan, float(cost), float(entropy), float(error), iterations)


def entropic(problem: Problem, lam: float) -> Solution:
    """Sinkhorn in the log domain."""
    with jax.enable_x64(True):
        plan, iterations = _sinkhorn(*problem, lam)
    return describe(problem, plan, int(iterations))


@jax.jit
def _sinkhorn(y: Array, nu: Array, cost: Array, lam: Array) -> tuple[Array, Array]:
    def iterate(state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        _, g, iterations = state
        f = fit_rows(g, y, cost, lam)
        g = fit_columns(f, nu, cost, lam)
        return plan_of(f, g, cost, lam), g, iterations + 1

    def unfinished(state: tuple[Array, Array, Array]) -> Array:
        plan, _, iterations = state
        return (jnp.abs(plan.sum(axis=1) - y).sum() >= TOLERANCE) & (iterations < MAX_ITERATIONS)

    start = jnp.zeros_like(cost), jnp.zeros_like(nu), jnp.array(0)
    plan, _, iterations = jax.lax.while_loop(unfinished, iterate, start)
    return plan, iterations


def cheapest(problem: Problem) -> Solution:
    """Kantorovich's linear program. Where costs tie, this is one cheapest plan of many."""
    return describe(problem, np.maximum(_linear_program(problem).x, 0).reshape(problem.cost.shape))


def limit(problem: Problem) -> Solution:
    """The limit λ → 0: of all the cheapest plans, the one with the most entropy.

    A plan is cheapest exactly when it keeps to the routes whose reduced cost is 0. So close the others,
    make those free, and Eq. 1 has only the entropy left to maximise.
    """
    closed = _linear_program(problem).lower.marginals.reshape(problem.cost.shape) > 1e-9
    return describe(problem, entropic(problem._replace(cost=np.where(closed, _PROHIBITIVE, 0.0)), 1.0).plan)


def _linear_program(problem: Problem) -> OptimizeResult:
    rows, columns = problem.cost.shape
    sums = np.vstack([np.kron(np.eye(rows), np.ones(columns)), np.kron(np.ones(rows), np.eye(columns))])
    # The last sum follows from the others, and rounding could make it contradict them.
    totals = np.concatenate([problem.y, problem.nu])
    return linprog(problem.cost.ravel(), A_eq=sums[:-1], b_eq=totals[:-1], options={"presolve": False})


def independent(problem: Problem) -> Solution:
    """The limit λ → ∞."""
    return describe(problem, np.outer(problem.y, problem.nu))


def kernel(problem: Problem, lam: float) -> Floats:
    return np.exp(-problem.cost / lam)


def plain(problem: Problem, lam: float) -> Solution:
    """Sinkhorn as textbooks write it, on the kernel exp(−C / λ), which underflows when λ is small."""
    cells, v = kernel(problem, lam), np.ones_like(problem.nu)
    iterations, error = 0, np.inf
    with np.errstate(all="ignore"):
        while error >= TOLERANCE and iterations < MAX_ITERATIONS:
            u = problem.y / (cells @ v)
            v = problem.nu / (u @ cells)
            error = np.abs(u * (cells @ v) - problem.y).sum()
            iterations += 1
        return describe(problem, u[:, None] * cells * v, iterations)


def steps(problem: Problem, lam: float, iterations: int) -> list[Solution]:
    """The kernel, then the plan after each rescaling: rows, columns, rows, and so on."""
    with jax.enable_x64(True):
        plans = np.asarray(_plans(*problem, lam, iterations)).reshape(-1, *problem.cost.shape)
    return [describe(problem, plan) for plan in (kernel(problem, lam), *plans)]


@jax.jit(static_argnames="iterations")
def _plans(y: Array, nu: Array, cost: Array, lam: Array, iterations: int) -> Array:
    def iterate(g: Array, _: None) -> tuple[Array, Array]:
        f = fit_rows(g, y, cost, lam)
        next_g = fit_columns(f, nu, cost, lam)
        return next_g, jnp.stack([plan_of(f, g, cost, lam), plan_of(f, next_g, cost, lam)])

    return jax.lax.scan(iterate, jnp.zeros_like(nu), length=iterations)[1]


def smooth_problem() -> Problem:
    """Two bumps on a line, moved to one bump at the cost of the squared distance."""
    place = np.linspace(0, 1, 50)

    def bump(centre: float, width: float) -> Floats:
        return np.exp(-(((place - centre) / width) ** 2) / 2)

    two_bumps = bump(0.2, 0.07) + 0.6 * bump(0.55, 0.07)
    return Problem.from_weights(two_bumps, bump(0.65, 0.1), (place[:, None] - place) ** 2)
