"""The prior of the calibration's weights, which `make prior` learns from public sets with known labels.

Each weight is a function of standard normal variables: its own z, and two that all weights share.

    a guide's weight       size · exp(spread · z) · exp(trust · z₀)
    a correction's weight  size · sinh(z)         · exp(oddity · z₁)

So a guide is always believed a little, and one source or confusion can outweigh all the rest. Labels that
agree with the votes raise z₀ and lower z₁, which narrows every interval. The log of each size and spread, of
trust and of oddity is linear in the `Facts`.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from types import ModuleType
from typing import Self

import numpy as np
from scipy.special import ndtri

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.evidence import blocks
from eotdash.calibration.facts import Facts

SHARED = 2
"""z₀ and z₁ come first among the variables."""

Numbers = Mapping[str, float]
"""`trust`, `oddity`, each block's size under its name, and each guide's spread under `<name> spread`."""


@dataclass(frozen=True, eq=False)
class LearnedPrior:
    """What prior.json holds."""

    facts: Floats
    """(4, facts) The mean, the standard deviation, the least and the most of each, in the sets learned
    from."""
    plain: Floats
    """(2,) The misfit below which people are taken to only slip, and the log of how sharply."""
    slopes: Mapping[str, Floats]
    """For each number: its log at the mean facts, its slope for each fact, and one for only slipping."""

    @classmethod
    def from_json(cls, text: str) -> Self:
        record = json.loads(text)
        facts = np.array([record["facts"][name] for name in Facts._fields]).T
        return cls(
            facts, np.array(record["plain"]), {name: np.array(row) for name, row in record["slopes"].items()}
        )

    def numbers(self, facts: Facts, xp: ModuleType = np) -> Numbers:
        """`xp` is the array library, which is JAX's while the prior is being learned."""
        mean, deviation, least, most = self.facts
        standard = (xp.clip(xp.asarray(facts), least, most) - mean) / deviation
        people = 1 - facts.rules - facts.models
        only_slip = people / (1 + xp.exp(xp.exp(self.plain[1]) * (facts.misfit - self.plain[0])))
        # Times 3, it varies about as much as the standardised facts do.
        terms = xp.concatenate([xp.ones(1), standard, 3 * only_slip[None]])
        return {name: xp.exp(slopes @ terms) for name, slopes in self.slopes.items()}


@cache
def shipped_prior() -> LearnedPrior:
    return LearnedPrior.from_json(files("eotdash.calibration").joinpath("prior.json").read_text())


@dataclass(frozen=True, eq=False)
class WeightPrior:
    """The prior for one design, as a map from (SHARED + weights, S) standard normal variables to weights."""

    size: Floats
    """(weights, 1)"""
    spread: Floats
    """(guides, 1) The guides come first among the weights."""
    shared: Floats
    """(weights, SHARED) What z₀ and z₁ add to the log of each weight."""

    @classmethod
    def of(cls, numbers: Numbers, block: np.ndarray) -> Self:
        """`block` names each weight's block. One that is not among the evidence shares nothing."""
        names, of_weight = np.unique(block, return_inverse=True)
        size = np.array([numbers[name] for name in names], np.float32)
        shared = np.array([shared_by(name, numbers) for name in names], np.float32)
        guides = block[np.isin(block, [each.name for each in blocks() if isinstance(each, Guide)])]
        spread = np.array([numbers[f"{name} spread"] for name in guides], np.float32)
        return cls(size[of_weight, None], spread[:, None], shared[of_weight])

    @cached_property
    def variables(self) -> int:
        return SHARED + len(self.size)

    def weights(self, z: Floats) -> tuple[Floats, Floats]:
        """(weights, S) The weights, and the derivative of each with respect to its own variable."""
        guides, own = len(self.spread), z[SHARED:]
        scale = self.size * np.exp(self.shared @ z[:SHARED])
        weights, slopes = np.sinh(own), np.cosh(own)
        weights[:guides] = np.exp(self.spread * own[:guides])
        slopes[:guides] = self.spread * weights[:guides]
        return scale * weights, scale * slopes

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(variables, count) An even number of draws, which cover each variable's range evenly.

        They come in pairs whose corrections are opposite, so that chance favours no class and no source.
        """
        levels = ndtri((np.arange(count // 2) + 0.5) / (count // 2)).astype(np.float32)
        z = rng.permuted(np.tile(levels, (self.variables, 1)), axis=1)
        mirrored = z.copy()
        mirrored[SHARED + len(self.spread) :] *= -1
        return np.hstack([z, mirrored])


def shared_by(name: str, numbers: Numbers) -> tuple[float, float]:
    """What z₀ and z₁ add to the log of a block's weights."""
    block = next((each for each in blocks() if each.name == name), None)
    if block is None:
        return 0.0, 0.0
    if isinstance(block, Guide):
        return (numbers["trust"] if block.from_votes else 0.0), 0.0
    return 0.0, numbers["oddity"]
