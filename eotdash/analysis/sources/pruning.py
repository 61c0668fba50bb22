"""How many of the worst sources to drop: as many as majority vote clearly does better without."""

from dataclasses import dataclass

import numpy as np

from eotdash.analysis.sources.what_if import Pruner
from eotdash.posterior import INTERVAL

SOURCES_KEPT = 3
"""With fewer, a refit can't tell their quality apart."""
WORTH_SUGGESTING = 0.002
"""The least gain in accuracy for which anyone should lose their votes."""


@dataclass(frozen=True)
class Suggestion:
    sources: tuple[str, ...] = ()
    """Worst first. There may be none."""
    gain: tuple[float, float, float] = (0, 0, 0)
    """In accuracy, and the ends of its interval."""


def suggest(pruner: Pruner) -> Suggestion:
    """The fewest that the surest gain does not clearly beat. The draws allow for the model's being wrong."""
    most = len(pruner.order) - SOURCES_KEPT
    if most < 1:
        return Suggestion()
    gains = pruner.gains(most)
    low, high = np.quantile(gains, INTERVAL, axis=1)
    if low.max() < WORTH_SUGGESTING:
        return Suggestion()
    # Nobody is dropped for a further gain that is not itself clear.
    further = np.quantile(gains[low.argmax()] - gains, INTERVAL[0], axis=1)
    best = int(np.argmax((low >= WORTH_SUGGESTING) & (further < WORTH_SUGGESTING)))
    number, accuracy = best + 1, pruner.curve["accuracy"]
    gain = float(accuracy[number] - accuracy[0])
    return Suggestion(pruner.order[:number], (gain, min(low[best], gain), max(high[best], gain)))
