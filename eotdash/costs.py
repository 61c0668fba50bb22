"""What follows from cost matrices by plain arithmetic. Runs on NumPy and JAX arrays alike."""

from typing import Any, TypeVar

import numpy as np

from eotdash.settings import auto_temperature

Cells = TypeVar("Cells", bound=Any)
"""(..., d, K)"""


def row_sums(cells: Cells) -> Cells:
    """(..., d, 1) NumPy sums along a short last axis several times faster this way."""
    return cells.__array_namespace__().einsum("...k->...", cells)[..., None]


def _row_minima(cells: Cells) -> Cells:
    """(..., d, 1) Likewise."""
    xp = cells.__array_namespace__()
    return xp.moveaxis(cells, -1, 0).copy().min(axis=0)[..., None]


def health_score(cost: Cells) -> Cells:
    """Eq. 3: the mean cost of a wrong vote less the mean cost of the right one. Abstaining is left out."""
    classes = cost.shape[-2]
    right = cost[..., :classes].trace(axis1=-2, axis2=-1)
    wrong = cost[..., :classes].sum(axis=(-2, -1)) - right
    return wrong / (classes * (classes - 1)) - right / classes


def costs_for(odds: Cells, temperature: Any) -> Cells:
    """Rows that sum to 1 and whose response is close to `odds`, as far as T allows."""
    xp = odds.__array_namespace__()
    # The floor stops one very rare vote from using up the whole row.
    gaps = temperature / (odds + xp.minimum(temperature, np.float32(auto_temperature(odds.shape[-1]))) / 4)
    gaps -= _row_minima(gaps)
    # What the gaps leave of the row is shared out evenly. Gaps that do not fit are scaled down smoothly.
    used = row_sums(gaps)
    total = xp.sqrt(1 + used**2)
    return (gaps + 1 / ((total + used) * odds.shape[-1])) / total


def odds_for(cost: Cells, temperature: float) -> Cells:
    """The other way round: a scale for costs that means the same at every T and number of classes."""
    gaps, offset = (cost - cost.min(axis=-1, keepdims=True)) / temperature, 1.0
    for _ in range(30):
        offset = offset * (1 / (gaps + offset)).sum(axis=-1, keepdims=True)
    return 1 / (gaps + offset)
