"""A fitted team as the arrays that learning needs.

The corrections' weights are drawn once, at size 1. The logits are then a sum over the blocks, each times a
size, whatever the prior is.
"""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import numpy as np
from scipy import sparse

from benchmarks.prior.teams import Team
from eotdash.calibration.design import Design
from eotdash.calibration.facts import Facts
from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes

ITEMS, DRAWS, SOURCES = 384, 64, 16
FEWEST_VOTES = 8


class Arrays(NamedTuple):
    guides: dict[str, np.ndarray]
    """(ITEMS, d) by block."""
    corrections: dict[str, np.ndarray]
    """(ITEMS, d, DRAWS) by block."""
    gold: np.ndarray
    """(ITEMS, d)"""
    real: np.ndarray
    """(ITEMS,) 0 for the padding of a small set."""
    votes: np.ndarray
    """(SOURCES, ITEMS × d) Each source's votes, as shares of all that it cast."""


@dataclass(frozen=True, eq=False)
class Example:
    team: Team
    facts: Facts
    arrays: Arrays
    design: Design
    """A row for each of the ITEMS that is no padding."""
    gold: np.ndarray


def example_of(team: Team, rng: np.random.Generator) -> Example:
    votes = team.votes
    layer = fit_votes(votes.without_known(), Settings()).labelling.calibrated.layer
    patterns, classes = layer.sight.patterns, len(votes.classes)
    scored = rng.permutation(np.flatnonzero(votes.known.has_label & votes.voted))[:ITEMS]
    items = np.resize(scored, ITEMS)
    design = layer.design.rows(patterns.of_item[items])

    guides = {str(name): design.guides[..., place] for place, name in enumerate(design.guide_names)}
    z = rng.standard_normal((len(design.block), DRAWS // 2), np.float32)
    unit = np.sinh(np.hstack([z, -z]))
    corrections = {
        str(name): design.logits(unit * (design.block == name)[:, None])
        for name in dict.fromkeys(design.block)
        if name not in guides
    }

    place = np.full(len(votes.items), -1)
    place[scored] = np.arange(len(scored))
    cast = votes.select(place[votes.item] >= 0)
    cell = place[cast.item] * classes + patterns.order.label[cast.label]
    by_source = sparse.csr_array((cast.weight, (cast.source, cell)), (len(votes.sources), ITEMS * classes))
    totals = by_source.sum(axis=1)
    busy = np.resize(rng.permutation(np.flatnonzero(totals >= min(FEWEST_VOTES, totals.max()))), SOURCES)

    gold = np.eye(classes)[patterns.order.label[votes.known.labels[items]]]
    shares = by_source[busy].toarray() / totals[busy, None]
    arrays = Arrays(guides, corrections, gold, 1.0 * (np.arange(ITEMS) < len(scored)), shares)
    return Example(
        team, layer.facts, jax.device_put(arrays), design.rows(np.arange(len(scored))), gold[: len(scored)]
    )
