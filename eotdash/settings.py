"""What a user may choose about a fit."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, get_args

from eotdash.errors import InputError

Preset = Literal["default", "paper"]
Method = Literal["quick", "nuts"]

# Outside these, single precision can no longer hold the costs apart.
TEMPERATURE_RANGE = (1e-7, 100.0)
LAM_RANGE = (1e-7, 1e6)
PSI_RANGE = (0.0, 100.0)

INDEPENDENT_LAM = 100.0
"""So far above any gap between costs that the coupling is independent, and needs no Sinkhorn."""


def auto_temperature(columns: int) -> float:
    """The T at which the best possible source is right 99% of the time."""
    return 0.01 / max(columns - 1, 1) ** 2


@dataclass(frozen=True)
class Assumptions:
    """All that a preset decides beside its prior."""

    abstain_column: bool
    profiles: bool
    """Whether copies count once, and a one-sided source is read by when it votes."""
    calibrated: bool
    """Whether the labels allow for shared mistakes before any known label has shown them."""
    rank_by: Literal["health", "health_paper"]
    lam: float | None


PRESETS: dict[Preset, Assumptions] = {
    "default": Assumptions(abstain_column=False, profiles=True, calibrated=True, rank_by="health", lam=None),
    "paper": Assumptions(
        abstain_column=True, profiles=False, calibrated=False, rank_by="health_paper", lam=INDEPENDENT_LAM
    ),
}


@dataclass(frozen=True)
class Settings:
    preset: Preset = "default"
    method: Method = "quick"
    seed: int = 0
    temperature: float | None = None
    """T of Eq. 2. None is `auto_temperature`."""
    psi: float = 0.0
    lam: float | None = None
    """λ of Eq. 1. None is the preset's, and else as small as T, where the coupling is tight."""
    class_balance: tuple[float, ...] | None = None
    """The share of each class, in the order of the votes' classes. None learns it."""
    exclude: tuple[str, ...] = ()
    """Sources to fit without."""
    text: bool = True
    """Whether the items' text may be a witness."""

    def __post_init__(self) -> None:
        for name, value, choices in (("preset", self.preset, Preset), ("method", self.method, Method)):
            if value not in get_args(choices):
                raise InputError(f"The {name} must be {' or '.join(get_args(choices))}, not {value!r}.")
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed}.")
        if self.temperature is not None:
            _check_range("The temperature T", self.temperature, TEMPERATURE_RANGE)
        _check_range("ψ (psi)", self.psi, PSI_RANGE)
        if self.lam is not None:
            _check_range("λ (lam)", self.lam, LAM_RANGE)
        if self.class_balance is not None:
            shares = tuple(map(float, self.class_balance))
            if not all(share > 0 for share in shares) or not math.isclose(sum(shares), 1, abs_tol=0.02):
                raise InputError(f"The class balance must be shares above 0 that sum to 1, not {shares}.")
            object.__setattr__(self, "class_balance", shares)
        object.__setattr__(self, "exclude", tuple(sorted(set(self.exclude))))

    @property
    def assumes(self) -> Assumptions:
        return PRESETS[self.preset]

    def lam_for(self, columns: int) -> float:
        return self.lam or self.assumes.lam or self.temperature_for(columns)

    def temperature_for(self, columns: int) -> float:
        return auto_temperature(columns) if self.temperature is None else self.temperature

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(**record)


def _check_range(name: str, value: float, bounds: tuple[float, float]) -> None:
    if not bounds[0] <= value <= bounds[1]:
        raise InputError(f"{name} must be between {bounds[0]:g} and {bounds[1]:g}, not {value:g}.")
