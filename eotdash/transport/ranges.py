"""The stretch over which each of T, ψ and λ changes a fit, for K vote columns."""

import math
from typing import Any

from eotdash.settings import INDEPENDENT_LAM, TEMPERATURE_RANGE, auto_temperature


def temperature_range(columns: int) -> tuple[float, float]:
    """From a ceiling of 99.9% to one not far above guessing. Best shown on a log scale."""
    auto = auto_temperature(columns)
    return max(auto / 10, TEMPERATURE_RANGE[0]), max(100 * auto, 0.5 / columns)


def psi_range(columns: int) -> tuple[float, float]:
    """Up to just past 1 / (K·log K), where the hinge flattens a whole row of near-equal costs."""
    return 0.0, 1.2 / (columns * math.log(columns))


def lam_range(columns: int) -> tuple[float, float]:
    """From a tight coupling to an independent coupling. Best shown on a log scale."""
    return auto_temperature(columns), INDEPENDENT_LAM


def is_tight(temperature: float, lam: float) -> bool:
    """Whether λ is so small beside the gaps between costs that each class's share of y moves by itself."""
    return lam <= 1.001 * temperature


def is_linear(columns: int, temperature: Any, psi: Any, lam: Any) -> Any:
    """Whether the energy is as good as linear in ν: an idle hinge and an independent coupling.

    To first order, coupling lowers the energy by gap² / (4·λ·T) at most. The gap between a right and
    a wrong vote cannot pass 1 / (K − 1), and is 100·T·(K − 1) for a source that is right 99% of the time.
    """
    wrong, room = max(columns - 1, 1), 0.3 * 4 * lam * temperature
    return (psi == 0) & ((1 / wrong**2 < room) | ((100 * temperature * wrong) ** 2 < room))
