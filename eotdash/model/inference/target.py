"""What inference is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from eotdash.arrays import Floats
from eotdash.model.compiling import jit
from eotdash.posterior import Diagnostics

LogDensity = Callable[..., tuple[Array, Any]]
"""Takes a flat vector and the data. Gives the log density, and anything else that it has worked out."""


@dataclass(frozen=True)
class Target:
    log_density: LogDensity
    data: tuple[object, ...]
    start: Floats

    def __call__(self, point: Floats) -> tuple[float, Floats, Any]:
        """The log density, its gradient, and what else it worked out."""
        (value, extra), gradient = _compiled(self.log_density)(point.astype(np.float32), *self.data)
        return float(value), np.asarray(gradient), extra


@cache
def _compiled(log_density: LogDensity) -> Callable[..., Any]:
    return jit(jax.value_and_grad(log_density, has_aux=True))


class Curvature(NamedTuple):
    diagonal: Floats
    """About the second derivatives of the negative log density."""
    moves: Callable[[Floats, Floats], Floats]
    """Turns the mode and rows of standard normal noise into draws of Laplace's approximation, less the
    mode."""


class Approximation(NamedTuple):
    draw: Callable[[int], Floats]
    """So many further draws, as rows."""
    centres: Floats
    """The points to take a posterior mean over."""
    diagnostics: Diagnostics


def mirrored_noise(
    rng: np.random.Generator, count: int, dimension: int, shaped: Callable[[Floats], Floats] = np.asarray
) -> Floats:
    """Each row comes with its negative, which cancels most of the noise in a mean.

    `shaped` must be linear.
    """
    noise = shaped(rng.standard_normal((-(-count // 2), dimension), np.float32))
    return np.stack([noise, -noise], axis=1).reshape(-1, dimension)[:count]
