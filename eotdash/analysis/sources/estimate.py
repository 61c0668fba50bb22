"""A figure for each source, with its draws."""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL


@dataclass(frozen=True, eq=False)
class Estimate:
    value: Floats
    """(L,)"""
    draws: Floats
    """(L, S) Each column goes with the same draw of the labels, so compare sources within a column."""
    extremes: Floats | None = None
    """(2, L) An end of the interval that is to be exactly 0 or 1, which no draw ever is. Else NaN."""
    luck: Floats | float = np.inf
    """(L,) The standard error from which votes happened to be right. Infinite where only the draws say."""

    def columns(self, name: str) -> dict[str, Floats]:
        """The value and the ends of its interval, as a table's columns."""
        low, high = interval(self.draws)
        if self.extremes is not None:
            low, high = np.where(np.isnan(self.extremes), (low, high), self.extremes)
        return {
            name: self.value,
            f"{name}_low": np.minimum(low, self.value),
            f"{name}_high": np.maximum(high, self.value),
        }


def interval(draws: Floats) -> tuple[Floats, Floats]:
    """The ends of each row's interval. Sorting is several times quicker than `np.quantile`."""
    in_order, last = np.sort(draws, axis=-1), draws.shape[-1] - 1

    def at(share: float) -> Floats:
        below, rest = divmod(share * last, 1)
        return (1 - rest) * in_order[..., int(below)] + rest * in_order[..., min(int(below) + 1, last)]

    return at(INTERVAL[0]), at(INTERVAL[1])


def median(draws: Floats) -> Floats:
    """The middle of each row, by sorting too."""
    in_order, size = np.sort(draws, axis=-1), draws.shape[-1]
    return (in_order[..., (size - 1) // 2] + in_order[..., size // 2]) / 2
