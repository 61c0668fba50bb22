"""Eq. 3, plain and after evening out a source's errors."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.model.patterns import Patterns
from eotdash.transport.density import Scalar
from eotdash.transport.response import linear_response

_VOTES_THE_MODEL_IS_WORTH = 2


def health_score(cost: Array) -> Array:
    """Eq. 3: the mean cost of a wrong vote less the mean cost of the right one. Abstaining is left out."""
    classes = cost.shape[-2]
    right = jnp.trace(cost[..., :classes], axis1=-2, axis2=-1)
    wrong = cost[..., :classes].sum(axis=(-2, -1)) - right
    return (wrong / (classes - 1) - right) / classes


class EvenSources(NamedTuple):
    """Sources that spread their errors evenly, from the worst that T allows to the best."""

    accuracy: Array
    health: Array


def even_sources(classes: int, temperature: Scalar) -> EvenSources:
    lowest, highest = jnp.arcsinh(-1 / temperature), jnp.arcsinh(1 / ((classes - 1) * temperature))
    gaps = temperature * jnp.sinh(lowest + (highest - lowest) * np.linspace(0, 1, 256, dtype=np.float32))
    rows = gaps[:, None] * (1 - np.eye(1, classes, dtype=np.float32))
    return EvenSources(linear_response(rows, temperature)[:, 0], gaps)


def evened_health(balanced_accuracy: Floats, even: EvenSources) -> Floats:
    """Eq. 3 of the source that is this accurate and spreads its errors evenly.

    Rows sum to 1, so plain Eq. 3 sees only the diagonal and misses a confusion between two classes.
    """
    return np.interp(balanced_accuracy, even.accuracy, even.health).astype(np.float32)


def recounted(
    accuracy: Floats, response: Floats, soft_labels: Floats, patterns: Patterns, ceiling: float
) -> Floats:
    """(S, L) draws of balanced accuracy, moved to where each source's own votes put it.

    The pooled prior smooths over a source that is odd in one class. Counting its votes against the
    labels, class by class, does not.
    """
    sources, classes, _ = response.shape
    cells = (patterns.source * classes + patterns.label, patterns.pattern)
    cast = sparse.csr_array(
        (patterns.weight * patterns.count[patterns.pattern], cells),
        shape=(sources * classes, len(soft_labels)),
    )
    confusion = (cast.astype(np.float32) @ soft_labels).reshape(sources, classes, classes)
    seen = confusion.sum(axis=1)
    surplus = np.einsum("lcc->lc", confusion) - seen * np.einsum("lcc->lc", response)
    shift = (surplus / (seen + _VOTES_THE_MODEL_IS_WORTH)).mean(axis=1)
    # Easing towards the ceiling, and not stopping at it, keeps the best sources in order.
    room = np.maximum(ceiling - accuracy, 1e-6)
    return accuracy + shift * room / np.hypot(room, np.maximum(shift, 0))
