"""The interval of every cell of a big array, from draws that are never all in memory."""

import numpy as np

from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL


class Tails:
    """The few lowest and highest of `count` draws, which is all that an even-tailed interval needs."""

    def __init__(self, count: int, shape: tuple[int, ...]) -> None:
        # Weibull's quantiles, which hold 90% of the posterior even when there are few draws.
        below, self._beyond = divmod(max(0, INTERVAL[0] * (count + 1) - 1), 1)
        # In rising order, after a first row that is below everything. The highest are kept negated.
        self._lowest = np.full((2, int(below) + 3, *shape), np.inf, np.float32)
        self._lowest[:, 0] = -np.inf

    def add(self, draw: Floats) -> None:
        for tail, value in zip(self._lowest, (draw, -draw), strict=True):
            tail[1:] = np.minimum(tail[1:], np.maximum(tail[:-1], value))

    def interval(self) -> Floats:
        low, high = (tail[-2] + self._beyond * (tail[-1] - tail[-2]) for tail in self._lowest)
        return np.stack([low, -high])
