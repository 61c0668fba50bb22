"""NumPyro's NUTS (Hoffman and Gelman, 2014), in short stretches so that it can report and be cancelled."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import jax
import numpy as np
from arviz_stats.base import array_stats
from jax import Array
from numpyro.infer.hmc import HMCState, hmc

from eotdash.arrays import Floats
from eotdash.model.compiling import jit
from eotdash.model.inference.target import Approximation, LogDensity, Target
from eotdash.model.size import NUTS_CHAINS, NUTS_DRAWS
from eotdash.posterior import Diagnostics
from eotdash.progress import Progress

WARM_UP = 300
"""Steps in which each chain tunes its step size and scales. They are not kept."""
MAX_R_HAT, MIN_ESS, MAX_DIVERGENT = 1.05, 100, 0.01
_STRETCH, _CENTRES = 10, 100
_OPTIONS = {"step_size": 0.1, "target_accept_prob": 0.85, "max_tree_depth": 8, "trajectory_length": None}


def nuts(
    target: Target,
    watched: Callable[[Floats], Floats],
    jitter: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Approximation:
    """The diagnostics are the worst over the columns that `watched` makes of a chain's draws."""
    begin, advance = _programs(target.log_density)
    starts = target.start + jitter * rng.standard_normal((NUTS_CHAINS, len(target.start)))
    states = [begin(start.astype(np.float32), rng.integers(2**31), target.data) for start in starts]
    compiled = advance.lower(states[0], target.data).compile()

    @jax.enable_x64(False)  # The setting is per thread.
    def advanced(state: HMCState) -> tuple[HMCState, tuple[Array, Array]]:
        return jax.block_until_ready(compiled(state, target.data))

    kept = []
    # JAX releases the interpreter while it computes, so threads run the chains side by side.
    with ThreadPoolExecutor(NUTS_CHAINS) as pool:
        for done in range(0, WARM_UP + NUTS_DRAWS, _STRETCH):
            progress(done / (WARM_UP + NUTS_DRAWS), "Sampling")
            states, stretches = map(list, zip(*pool.map(advanced, states), strict=True))
            if done >= WARM_UP:
                kept.append(jax.tree.map(lambda *chains: np.stack(chains), *stretches))
    chains, diverged = (np.concatenate(part, axis=1) for part in zip(*kept, strict=True))
    draws = rng.permutation(chains.reshape(diverged.size, -1))
    rows = iter(draws)
    return Approximation(
        lambda count: np.array([next(rows) for _ in range(count)]),
        draws[:_CENTRES],
        _diagnostics(np.array([watched(chain) for chain in chains]), int(diverged.sum())),
    )


def _diagnostics(watched: Floats, divergences: int) -> Diagnostics:
    chains, length, _ = watched.shape
    # What the data presses against a bound has nothing to diagnose.
    watched = watched[..., np.ptp(watched, axis=(0, 1)) > 1e-6 * np.abs(watched).max(axis=(0, 1))]
    r_hat = float(np.nanmax(array_stats.rhat(watched, chain_axis=0, draw_axis=1), initial=1))
    ess = float(np.nanmin(array_stats.ess(watched, chain_axis=0, draw_axis=1), initial=chains * length))
    converged = r_hat <= MAX_R_HAT and ess >= MIN_ESS and divergences <= MAX_DIVERGENT * chains * length
    return Diagnostics(converged, chains * length, WARM_UP, chains, r_hat, ess, divergences)


@cache
def _programs(log_density: LogDensity) -> tuple[jit, jit]:
    def begin(
        position: Array, key: Array, data: tuple[object, ...]
    ) -> tuple[HMCState, Callable[..., HMCState]]:
        init, step = hmc(lambda point: -log_density(point, *data)[0], algo="NUTS")
        return init(position, num_warmup=WARM_UP, rng_key=key, **_OPTIONS), step

    def advance(state: HMCState, data: tuple[object, ...]) -> tuple[HMCState, tuple[Array, Array]]:
        # NumPyro's step reads its warm-up schedule from `init`, whose state is unused and never computed.
        step = begin(state.z, state.rng_key, data)[1]

        def one(state: HMCState, _: None) -> tuple[HMCState, tuple[Array, Array]]:
            state = step(state)
            return state, (state.z, state.diverging)

        return jax.lax.scan(one, state, length=_STRETCH)

    return jit(lambda position, seed, data: begin(position, jax.random.key(seed), data)[0]), jit(advance)
