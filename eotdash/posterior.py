"""What a fit found, as plain arrays, so that nothing after the fit needs JAX.

Shapes use N items, L sources, d classes, K vote columns, G nodes for y and S posterior draws.
K is d, or d + 1 when the last column is the paper's abstention.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Floats
from eotdash.settings import Settings
from eotdash.votes import Votes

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
    """The share of the labels that still moved late in a quick fit."""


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
    warnings: tuple[str, ...]
    seconds: float

    soft_labels: Floats
    """(N, d)"""
    lead_error: Floats
    """(N,) The Monte Carlo error of the best class's lead over the second. A smaller lead is a tie."""

    # Each is (3, L, d, K): the posterior mean, then the two ends of its interval.
    cost: Floats
    response: Floats
    """P(vote | true class). Given that it votes, unless it is one-sided or abstaining has a column."""

    # Each is (S, L).
    health_draws: Floats
    """What sources are ranked by: evened health, or plain Eq. 3 under the paper preset."""
    health_paper_draws: Floats
    accuracy_draws: Floats
    """The share of a source's votes that are right."""

    # Enough to label new votes.
    nodes: Floats
    """(G, d) The classes of the items on each node of y. The first d are the hard labels, in no set order."""
    log_weights: Floats
    """(G,)"""
    silence: Floats
    """(L, G) What a source adds to the log probability of each node by not voting."""
    evidence: Floats
    """(L, d, G) What its vote for a class adds on top of that."""
    family: NDArray[np.int32]
    """(L,) Sources that copy each other share a number here, and one voice on each item."""
    side: NDArray[np.int32]
    """(L,) The only class of a one-sided source, whose silence is informative. UNKNOWN for the rest."""
    hedge: float
    """The share of each soft label that is spread evenly over the classes. Above 0 only for rules."""

    def to_parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """A record for JSON, and arrays for an npz file."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        record = {name: value for name, value in values.items() if name not in arrays}
        return record | {"settings": self.settings.to_json(), "diagnostics": asdict(self.diagnostics)}, arrays

    @classmethod
    def from_parts(cls, record: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        typed: dict[str, Any] = {name: tuple(record[name]) for name in ("sources", "classes", "warnings")}
        typed["settings"] = Settings.from_json(record["settings"])
        typed["diagnostics"] = Diagnostics(**record["diagnostics"])
        typed |= arrays
        return cls(**(record | typed))


@dataclass(frozen=True, eq=False)
class Fit:
    """A posterior with the votes that it was fitted on, which leave out the excluded sources."""

    votes: Votes
    posterior: Posterior
    withdrawn: tuple[str, ...] = ()
    """Items that the fit was told the class of, by a decision that no longer stands."""
