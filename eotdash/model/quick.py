"""The quick method: a Gaussian fitted to the posterior by stochastic variational inference.

Noise comes from NumPy, which spares compiling a random number generator and makes a seed mean
the same on every version of JAX.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray

from eotdash.model.compiling import jit
from eotdash.model.latents import chunk_size, dimension, named, potential, starting_point
from eotdash.model.problem import Problem
from eotdash.progress import Progress

STEPS = 200
_RATE = 0.1
# Past this, few cells have votes enough to need the offsets, which would take most of the memory.
_MOST_CELLS_WITH_OFFSETS = 1_000_000
_ADAM = optax.scale_by_adam(b1=0.8, b2=0.95, eps=1e-6)


class Gaussian(NamedTuple):
    mean: Any
    log_scale: Any
    offsets: Any
    """(3, L, d, d) How a source's quirks move with its skill, its taste and each row's right answer.

    The votes pin down only the sum of these. Were they independent, intervals would be too wide.
    """


def first_guess(problem: Problem) -> Gaussian:
    mean = starting_point(problem)
    cells = (problem.sources, problem.classes, problem.classes)
    wanted = problem.preset != "paper" and math.prod(cells) <= _MOST_CELLS_WITH_OFFSETS
    offsets = np.zeros((3, *cells) if wanted else 0, np.float32)
    return Gaussian(mean, np.full_like(mean, np.log(0.3)), offsets)


def improve(
    gaussian: Gaussian, problem: Problem, rng: np.random.Generator, progress: Progress
) -> tuple[Gaussian, Gaussian]:
    """One round of steps, at a falling rate: the Gaussian halfway through, and at the end."""
    rates = (_RATE * (0.02 + 0.49 * (1 + np.cos(np.linspace(0, np.pi, STEPS))))).astype(np.float32)
    size, halfway, moments = chunk_size(problem), gaussian, _no_moments(gaussian)
    for done in range(0, STEPS, size):
        noise = _mirrored_noise(rng, problem)
        jax.block_until_ready(gaussian)
        progress(done / STEPS, "Fitting")
        if done == STEPS // 2:
            halfway = gaussian
        gaussian, moments = _advance(gaussian, moments, noise, rates[done : done + size], problem)
    return halfway, gaussian


def draws(gaussian: Gaussian, problem: Problem, rng: np.random.Generator, count: int) -> Iterator[Array]:
    for _ in range(count // chunk_size(problem)):
        yield _draw_many(gaussian, _mirrored_noise(rng, problem), problem)


def programs(problem: Problem) -> list[jax.stages.Lowered]:
    """What a quick fit of this problem runs, ready to compile."""
    gaussian = first_guess(problem)
    noise = np.zeros((chunk_size(problem), dimension(problem)), np.float32)
    return [
        _advance.lower(gaussian, _no_moments(gaussian), noise, noise[:, 0], problem),
        _draw_many.lower(gaussian, noise, problem),
    ]


def _no_moments(gaussian: Gaussian) -> Any:
    return jax.tree.map(lambda like: np.zeros(like.shape, like.dtype), jax.eval_shape(_ADAM.init, gaussian))


def _mirrored_noise(rng: np.random.Generator, problem: Problem) -> NDArray[np.float32]:
    """Each draw is followed by its negative, which cancels most of the noise in a mean."""
    noise = rng.standard_normal((chunk_size(problem) // 2, 1, dimension(problem)), np.float32)
    return np.concatenate([noise, -noise], axis=1).reshape(-1, dimension(problem))


def _draw(gaussian: Gaussian, noise: Array, problem: Problem) -> Array:
    flat = gaussian.mean + jnp.exp(gaussian.log_scale) * noise
    if not gaussian.offsets.size:
        return flat
    latents, own = named(flat, problem), named(noise, problem)
    with_skill, with_taste, with_right = gaussian.offsets
    wrong = 1 - np.eye(problem.classes, dtype=np.float32)
    latents["quirk"] += (
        with_skill * own["skill"][:, None, None]
        + with_taste * own["taste"][:, None, :]
        + with_right * wrong * (own["quirk"] * (1 - wrong)).sum(axis=-1, keepdims=True)
    )
    return jnp.concatenate([value.ravel() for value in latents.values()])


_draw_many = jit(jax.vmap(_draw, in_axes=(None, 0, None)))


def _negative_elbo(gaussian: Gaussian, noise: Array, problem: Problem) -> Array:
    # The offsets are triangular, so they leave the entropy as it is.
    return potential(_draw(gaussian, noise, problem), problem) - gaussian.log_scale.sum()


@jit
def _advance(
    gaussian: Gaussian, moments: Any, noise: Array, rates: Array, problem: Problem
) -> tuple[Gaussian, Any]:
    def step(state: tuple[Gaussian, Any], inputs: tuple[Array, Array]) -> tuple[tuple[Gaussian, Any], None]:
        (gaussian, moments), (noise, rate) = state, inputs
        direction, moments = _ADAM.update(jax.grad(_negative_elbo)(gaussian, noise, problem), moments)
        return (jax.tree.map(lambda value, move: value - rate * move, gaussian, direction), moments), None

    return jax.lax.scan(step, (gaussian, moments), (noise, rates))[0]
