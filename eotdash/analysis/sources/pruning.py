"""How many of the worst sources to drop: as many as majority vote clearly does better without."""

from dataclasses import dataclass

import numpy as np

from eotdash.analysis.sources.what_if import Pruner
from eotdash.posterior import INTERVAL

SOURCES_KEPT = 3
WORTH_SUGGESTING = 0.002
"""The least gain in accuracy for which anyone should lose their votes."""


@dataclass(frozen=True)
class Suggestion:
    sources: tuple[str, ...] = ()
    """Worst first. There may be none."""
    gain: tuple[float, float, float] = (0, 0, 0)
    """In accuracy, and the ends of its interval."""


def suggest(pruner: Pruner) -> Suggestion:
    """The number whose gain has the highest lower end. The draws allow for the model's being wrong."""
    gains = pruner.gains(max(len(pruner.order) - SOURCES_KEPT, 0))
    low, high = np.quantile(gains, INTERVAL, axis=1) if len(gains) else np.zeros((2, 1))
    best = int(low.argmax())
    if low[best] < WORTH_SUGGESTING:
        return Suggestion()
    accuracy = pruner.curve["accuracy"]
    gain = float(accuracy[best + 1] - accuracy[0])
    return Suggestion(pruner.order[: best + 1], (gain, min(low[best], gain), max(high[best], gain)))
