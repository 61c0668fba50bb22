"""What a fit found, as plain arrays, so that nothing after the fit needs JAX.

A fit sees the votes alone. Known labels come in afterwards, in `calibration`.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from eotdash.arrays import Codes, Floats
from eotdash.settings import Settings

INTERVAL = (0.05, 0.95)
"""The quantiles of every interval in eotdash."""


@dataclass(frozen=True)
class Diagnostics:
    converged: bool
    draws: int
    steps: int
    """Optimiser steps of a quick fit, or warm-up steps of each NUTS chain."""
    chains: int | None = None
    r_hat: float | None = None
    """The worst rank-normalised R-hat."""
    ess: float | None = None
    """The smallest bulk effective sample size."""
    divergences: int | None = None
    drift: float | None = None
    """The share of the labels that still moved late in a variational fit."""


@dataclass(frozen=True, eq=False)
class Posterior:
    settings: Settings
    temperature: float
    """T as resolved."""
    ceiling: float
    """The accuracy that no source can pass at this T."""
    sources: tuple[str, ...]
    classes: tuple[str, ...]
    diagnostics: Diagnostics
    seconds: float

    cost: Floats
    """(3, L, d, K) The estimate, then the ends of its interval.

    K is d + 1 with the paper's abstain column.
    """
    health_paper_draws: Floats
    """(S, L) Eq. 3."""

    nodes: Floats
    """(G, d) The classes of the items on each node of y."""
    log_weights: Floats
    """(G,)"""
    silence: Floats
    """(L, G) What a source adds to the log probability of each node by not voting."""
    evidence: Floats
    """(L, d, G) What its vote for a class adds on top of that."""
    family: Codes
    """(L,) Sources that copy each other share a number here, and count once on each item."""
    text_scores: Floats | None = None
    """(N, d) What the items' words add to each class's log odds. None where they have no say."""

    def to_parts(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """A record for JSON, and arrays for an npz file."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        record = {name: value for name, value in values.items() if name not in arrays}
        return record | {"settings": self.settings.to_json(), "diagnostics": asdict(self.diagnostics)}, arrays

    @classmethod
    def from_parts(cls, record: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """Format 1 also stored figures and warnings, which are now worked out from these fields."""
        values: dict[str, Any] = (
            record | arrays | {name: tuple(record[name]) for name in ("sources", "classes")}
        )
        values["settings"] = Settings.from_json(record["settings"])
        values["diagnostics"] = Diagnostics(**record["diagnostics"])
        return cls(**{field.name: values[field.name] for field in fields(cls) if field.name in values})
