"""The NUTS method, run in short stretches so that it can report progress and be cancelled."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array
from numpyro.infer.hmc import HMCState, hmc

from eotdash.arrays import Floats
from eotdash.model.compiling import jit
from eotdash.model.latents import potential, starting_point
from eotdash.model.problem import Problem
from eotdash.model.size import NUTS_CHAINS, NUTS_DRAWS
from eotdash.progress import Progress

WARM_UP = 300
_STRETCH = 10


class Chains(NamedTuple):
    draws: Floats
    """(chains, draws, dimension)"""
    divergences: int


def sample(problem: Problem, rng: np.random.Generator, progress: Progress) -> Chains:
    start = starting_point(problem)
    jitter = 0.1 if problem.preset != "paper" else min(0.1, float(problem.knobs.temperature))
    states = [
        _begin(start + jitter * rng.standard_normal(start.shape, np.float32), rng.integers(2**31), problem)
        for _ in range(NUTS_CHAINS)
    ]
    advance = _advance.lower(states[0], problem).compile()
    kept = []

    @jax.enable_x64(False)  # The setting is per thread.
    def advanced(state: HMCState) -> Any:
        return jax.block_until_ready(advance(state, problem))

    # JAX releases the interpreter while it computes, so threads run the chains side by side.
    with ThreadPoolExecutor(NUTS_CHAINS) as pool:
        for done in range(0, WARM_UP + NUTS_DRAWS, _STRETCH):
            progress(done / (WARM_UP + NUTS_DRAWS), "Sampling")
            moved = pool.map(advanced, states)
            states, stretches = map(list, zip(*moved, strict=True))
            if done >= WARM_UP:
                kept.append(jax.tree.map(lambda *chains: np.stack(chains), *stretches))
    draws, diverged = (np.concatenate(part, axis=1) for part in zip(*kept, strict=True))
    return Chains(draws, int(diverged.sum()))


def _kernels(problem: Problem) -> tuple[Callable[..., HMCState], Callable[..., HMCState]]:
    init, step = hmc(partial(potential, problem=problem), algo="NUTS")
    return partial(
        init,
        num_warmup=WARM_UP,
        step_size=0.1,
        target_accept_prob=0.85,
        max_tree_depth=8,
        trajectory_length=None,
    ), step


@jit
def _begin(position: Array, seed: Array, problem: Problem) -> HMCState:
    return _kernels(problem)[0](position, rng_key=jax.random.key(seed))


@jit
def _advance(state: HMCState, problem: Problem) -> tuple[HMCState, Any]:
    init, step = _kernels(problem)
    # NumPyro's step reads its warm-up schedule from `init`. The result is unused, so it is never computed.
    init(state.z, rng_key=state.rng_key)

    def one(state: HMCState, _: None) -> tuple[HMCState, tuple[Array, Array]]:
        state = step(state)
        return state, (state.z, state.diverging)

    return jax.lax.scan(one, state, length=_STRETCH)
