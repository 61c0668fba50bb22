"""From posterior draws to the arrays that a Posterior holds, still in the model's own order."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import scipy.constants
from jax import Array

from eotdash.model.compiling import jit
from eotdash.model.health import EvenSources, even_sources, health_score
from eotdash.model.latents import chunk_size, dimension, tables
from eotdash.model.problem import Problem
from eotdash.model.tails import Tails
from eotdash.model.weights import Population
from eotdash.progress import Progress
from eotdash.soft_labels import class_chances
from eotdash.transport.response import ceiling
from eotdash.votes import UNKNOWN

_CELL_DRAWS = 30_000_000
"""Past this, the intervals of costs and responses come from fewer draws."""


class Totals(NamedTuple):
    """Sums over draws, for what is too big to keep draw by draw."""

    soft_labels: Any
    squares: Any
    cost: Any
    response: Any
    silence: Any
    evidence: Any
    shares: Any


class Draws(NamedTuple):
    balanced_accuracy: Any
    health_paper: Any
    right: Any
    """The expected number of a source's votes that are right."""
    right_variance: Any
    slip: Any
    weights: Any
    cost: Any
    response: Any


class Summary(NamedTuple):
    means: Totals
    draws: Draws
    """With `cost` and `response` reduced to the two ends of their intervals."""
    ceiling: float
    even: EvenSources


def summarise(chunks: Iterable[Array], count: int, problem: Problem, progress: Progress) -> Summary:
    totals = _no_totals(problem)
    thinning = max(1, count // max(20, _CELL_DRAWS // totals.cost.size))
    kept = range(0, count, thinning)
    costs, responses = (Tails(len(kept), totals.cost.shape) for _ in range(2))
    parts, done = [], 0
    for chunk in chunks:
        totals, part, (best, even) = _add(totals, chunk, np.int32(done), problem)
        *small, cost, response = jax.device_get(part)
        for place in range(len(chunk)):
            if done + place in kept:
                costs.add(cost[place])
                responses.add(response[place])
        parts.append(small)
        done += len(chunk)
        progress(done / count, "Summarising")
    draws = Draws._make(
        [*map(np.concatenate, zip(*parts, strict=True)), costs.interval(), responses.interval()]
    )
    return Summary(
        Totals(*(total / done for total in jax.device_get(totals))), draws, float(best), jax.device_get(even)
    )


def labels_moved(before: Array, after: Array, problem: Problem) -> float:
    """The share of all label probability that differs between two values of the latent variables."""
    both = np.tile(jax.device_get((before, after)), (chunk_size(problem) // 2, 1))
    totals = jax.device_get(_add(_no_totals(problem), both, np.int32(0), problem)[0])
    # Two values each lie one standard deviation from their mean, which is half their distance.
    variance = totals.squares / len(both) - (totals.soft_labels / len(both)) ** 2
    return float(np.average(np.sqrt(np.maximum(variance, 0)).sum(axis=1), weights=np.asarray(problem.count)))


def program(problem: Problem) -> jax.stages.Lowered:
    return _add.lower(
        _no_totals(problem),
        np.zeros((chunk_size(problem), dimension(problem)), np.float32),
        np.int32(0),
        problem,
    )


def _no_totals(problem: Problem) -> Totals:
    sources, classes, nodes = problem.sources, problem.classes, len(problem.nodes)
    labels, cells = (len(problem.count), classes), (sources, classes, problem.columns)
    shapes = (labels, labels, cells, cells, (sources, nodes), (sources, classes, nodes), (nodes, classes))
    return Totals(*(np.zeros(shape, np.float32) for shape in shapes))


@jit
def _add(totals: Totals, chunk: Array, done: Array, problem: Problem) -> tuple[Totals, Draws, Any]:
    def add_one(totals: Totals, numbered: tuple[Array, Array]) -> tuple[Totals, Draws]:
        number, flat = numbered
        drawn = tables(flat, problem)
        weights, shares = drawn.population
        hedge = problem.hedge * (problem.anchor == UNKNOWN)
        soft = class_chances(drawn.joint.T, jnp.log(weights), shares, hedge, problem.preset)
        response = _by_true_class(drawn.response, drawn.population)
        more = Totals(soft, soft**2, drawn.cost, response, drawn.silence, drawn.evidence, shares)
        one = Draws(
            _balanced_accuracy(response, drawn.population.balance, problem),
            health_score(drawn.cost),
            *_right_votes(soft, problem),
            _slip(number, weights, problem),
            weights,
            drawn.cost,
            response,
        )
        return jax.tree.map(jnp.add, totals, more), one

    totals, draws = jax.lax.scan(add_one, totals, (done + jnp.arange(len(chunk)), chunk))
    # These two ride along, since on their own each would cost a compilation.
    temperature = problem.knobs.temperature
    return totals, draws, (ceiling(problem.columns, temperature), even_sources(problem.classes, temperature))


def _slip(number: Array, weights: Array, problem: Problem) -> Array:
    """How far this draw moves every source's accuracy, for the items that the votes cannot settle.

    The model counts those as separate coin tosses, but in truth they may all fall one way. On midpoints
    that is mostly against the sources: a mistake that most of them share looks like a clear item. Steps
    of the golden ratio spread the draws evenly over the range.
    """
    if problem.preset == "paper":
        return jnp.zeros(())
    spot = number * scipy.constants.golden % 1
    between, unclear = weights[problem.classes : -1].sum(), weights[-1]
    return unclear * (spot - 0.5) + 1.5 * between * (spot - 0.8)


def _by_true_class(response: Array, population: Population) -> Array:
    """P(vote | true class), counting the ambiguous items, so that a midpoint hides no confusion."""
    share = population.shares.T * population.weights
    return share / share.sum(axis=1, keepdims=True) @ response


def _balanced_accuracy(response: Array, balance: Array, problem: Problem) -> Array:
    """For a one-sided source, how often it is right when it speaks, with its class's share as chance."""
    chance = 1 / problem.classes
    right = (response * np.eye(problem.classes, problem.columns, dtype=np.float32)).sum(axis=2)
    precision = right @ balance / (response.sum(axis=2) @ balance)
    share = balance[problem.side]
    lift = (precision - share) / jnp.where(precision > share, (1 - share) / (1 - chance), share / chance)
    return jnp.where(problem.side == UNKNOWN, right.mean(axis=1), chance + lift)


def _right_votes(soft: Array, problem: Problem) -> tuple[Array, Array]:
    source, label = jnp.divmod(problem.cell, problem.classes)
    chance = soft[problem.pattern, label]
    cast = problem.weight * problem.count[problem.pattern]
    sums = jax.ops.segment_sum(
        jnp.stack([cast * chance, cast * chance * (1 - chance)], 1), source, problem.sources
    )
    return sums[:, 0], sums[:, 1]
