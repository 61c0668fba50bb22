"""Run either method until it has a summary, and say how far to trust it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np

from eotdash.model import nuts, quick, summary
from eotdash.model.latents import chunk_size
from eotdash.model.problem import Problem
from eotdash.model.summary import Summary, summarise
from eotdash.posterior import Diagnostics
from eotdash.progress import Progress, stretch

QUICK_DRAWS = 200
_MAX_DRIFT, _MAX_ROUNDS = 0.02, 4
_MAX_R_HAT, _MIN_ESS, _MAX_DIVERGENT = 1.05, 100, 0.01

_compiler = ThreadPoolExecutor(3, "eotdash-compile")


def compile_quick(problem: Problem) -> list[Callable[[], object]]:
    """Start compiling a quick fit's programs side by side. Call each result to wait for it."""
    programs: list[jax.stages.Lowered] = [*quick.programs(problem), summary.program(problem)]
    return [_compiler.submit(jax.enable_x64(False)(program.compile)).result for program in programs]


def run_quick(problem: Problem, rng: np.random.Generator, progress: Progress) -> tuple[Summary, Diagnostics]:
    """Optimise in rounds, until the labels at the end of a round are those from halfway through it."""
    progress(0.02, "Compiling, once for each size of data")
    for wait in compile_quick(problem):
        wait()
    gaussian, steps, start, drift = quick.first_guess(problem), 0, 0.05, 1.0
    while drift > _MAX_DRIFT and steps < _MAX_ROUNDS * quick.STEPS:
        end = start + 0.8 * (0.85 - start)
        halfway, gaussian = quick.improve(gaussian, problem, rng, stretch(progress, start, end))
        steps, start = steps + quick.STEPS, end
        drift = summary.labels_moved(halfway.mean, gaussian.mean, problem)
    draws = quick.draws(gaussian, problem, rng, QUICK_DRAWS)
    found = summarise(draws, QUICK_DRAWS, problem, stretch(progress, start, 1))
    return found, Diagnostics(drift <= _MAX_DRIFT, QUICK_DRAWS, steps, drift=drift)


def run_nuts(problem: Problem, rng: np.random.Generator, progress: Progress) -> tuple[Summary, Diagnostics]:
    """The diagnostics are the worst over every source's Eq. 3 and the weight of every node that can vary."""
    from arviz_stats.base import array_stats  # Slow to import, and a quick fit never needs it.

    chains = nuts.sample(problem, rng, stretch(progress, 0.05, 0.95))
    count, length, dimension = chains.draws.shape
    chunks = chains.draws.reshape(-1, chunk_size(problem), dimension)
    found = summarise(chunks, count * length, problem, stretch(progress, 0.95, 1))

    watched = np.column_stack(
        [found.draws.health_paper[:, np.asarray(problem.presence) > 0], found.draws.weights]
    )
    # What the data presses against the ceiling or a given balance fixes has nothing to diagnose.
    watched = watched[:, np.ptp(watched, axis=0) > 1e-6 * np.abs(watched).max(axis=0)].reshape(
        count, length, -1
    )
    r_hat = float(np.nanmax(array_stats.rhat(watched, chain_axis=0, draw_axis=1), initial=1))
    ess = float(np.nanmin(array_stats.ess(watched, chain_axis=0, draw_axis=1), initial=count * length))
    converged = (
        r_hat <= _MAX_R_HAT and ess >= _MIN_ESS and chains.divergences <= _MAX_DIVERGENT * count * length
    )
    return found, Diagnostics(converged, count * length, nuts.WARM_UP, count, r_hat, ess, chains.divergences)
