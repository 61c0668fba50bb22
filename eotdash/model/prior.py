"""What the likelihood and the engine ask of a prior. `pooled` and `paper` are the two that there are."""

from typing import NamedTuple, Protocol, Self

from jax import Array

from eotdash.arrays import Floats
from eotdash.model.inference.target import Curvature
from eotdash.model.responses import Transport
from eotdash.settings import Settings
from eotdash.tally.sources.profiles import Profiles


class Tables(NamedTuple):
    """What one value of the latent variables implies. `Posterior` says what each is."""

    log_weights: Array
    nodes: Array
    silence: Array
    evidence: Array


class Prior(Protocol):
    """A pytree, of which only the shapes affect compilation. Sources and classes are in `Patterns`' order."""

    @classmethod
    def of(cls, profiles: Profiles, settings: Settings, transport: Transport) -> Self: ...

    def __call__(self, latent: Array) -> tuple[Array, Tables]:
        """The log prior density of a flat, unconstrained vector, and what the vector implies."""

    def costs(self, latent: Floats) -> Floats:
        """(..., L, d, K) for any number of vectors."""

    def start(self) -> Floats:
        """Where sources are better than chance, since the mirror image fits the votes just as well."""

    def curvature(self, counts: Floats) -> Curvature | None:
        """From rough (L, d, d) counts of votes by true class. None where the mode misleads."""
