"""Eq. 1 for teaching: the engine's Sinkhorn in double precision, step by step, and beside other solvers."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.optimize import linprog
from scipy.special import entr

from eotdash.arrays import Floats
from eotdash.errors import InputError
from eotdash.transport.sinkhorn import fit_columns, fit_rows, plan_of, sinkhorn

TOLERANCE = 1e-5
MAX_ITERATIONS = 100_000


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
    with jax.enable_x64(True):
        found = sinkhorn(*problem, lam, TOLERANCE, MAX_ITERATIONS)
    return describe(problem, found.plan, int(found.iterations))


def exact(problem: Problem) -> Solution:
    """The limit λ → 0: Kantorovich's linear program."""
    rows, columns = problem.cost.shape
    sums = np.vstack([np.kron(np.eye(rows), np.ones(columns)), np.kron(np.ones(rows), np.eye(columns))])
    # The last sum follows from the others, and rounding could make it contradict them.
    totals = np.concatenate([problem.y, problem.nu])
    found = linprog(problem.cost.ravel(), A_eq=sums[:-1], b_eq=totals[:-1], options={"presolve": False})
    return describe(problem, np.maximum(found.x, 0).reshape(rows, columns))


def independent(problem: Problem) -> Solution:
    """The limit λ → ∞."""
    return describe(problem, np.outer(problem.y, problem.nu))


def kernel(problem: Problem, lam: float) -> Floats:
    return np.exp(-problem.cost / lam)


def plain(problem: Problem, lam: float) -> Solution:
    """Sinkhorn as textbooks write it, on the kernel exp(−C / λ), which underflows when λ is small."""
    with jax.enable_x64(True):
        plan, iterations = _scale_kernel(problem.y, problem.nu, kernel(problem, lam))
    return describe(problem, plan, int(iterations))


@jax.jit
def _scale_kernel(y: Array, nu: Array, kernel: Array) -> tuple[Array, Array]:
    def step(state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        _, v, iterations = state
        u = y / (kernel @ v)
        return u, nu / (u @ kernel), iterations + 1

    def unfinished(state: tuple[Array, Array, Array]) -> Array:
        u, v, iterations = state
        return (jnp.abs(u * (kernel @ v) - y).sum() >= TOLERANCE) & (iterations < MAX_ITERATIONS)

    u, v, iterations = jax.lax.while_loop(unfinished, step, step((y, jnp.ones_like(nu), jnp.array(0))))
    return u[:, None] * kernel * v, iterations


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


def smooth_problem(centre: float, width: float, bins: int = 50) -> Problem:
    """Two bumps on a line, moved to one bump at the cost of the squared distance."""
    place = np.linspace(0, 1, bins)

    def bump(centre: float, width: float) -> Floats:
        return np.exp(-(((place - centre) / width) ** 2) / 2)

    two_bumps = bump(0.2, 0.07) + 0.6 * bump(0.55, 0.07)
    return Problem.from_weights(two_bumps, bump(centre, width), (place[:, None] - place) ** 2)
