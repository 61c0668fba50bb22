"""A fitted team as the arrays that learning needs.

The corrections' weights are drawn once, at size 1. The logits are then a sum over the blocks, each times a
size, whatever the prior is.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import jax
import numpy as np
from scipy import sparse

from benchmarks.prior.teams import Team
from eotdash.calibration.design import Design
from eotdash.calibration.facts import Facts
from eotdash.calibration.slicing import Slicing
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.fitting import fit_votes

ITEMS, DRAWS, FIGURES = 384, 64, 16
ITEMS_FOR_TOTALS = 1536
"""Among fewer, the luck of each slice's items would hide its error."""
FEWEST_COUNTED = 8


class Arrays(NamedTuple):
    guides: dict[str, np.ndarray]
    """(ITEMS, d) by block."""
    corrections: dict[str, np.ndarray]
    """(ITEMS, d, DRAWS) by block."""
    gold: np.ndarray
    """(ITEMS, d)"""
    real: np.ndarray
    """(ITEMS,) 0 for the padding of a small set."""
    figures: np.ndarray
    """(FIGURES, ITEMS × d) Each row times the true classes is a source's accuracy, or else a class's
    share."""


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
    if team.slices is not None:
        layer = replace(layer, slicing=Slicing.by_code(team.slices, votes.question.curves[0]))
    patterns, classes = layer.sight.patterns, len(votes.classes)
    scored = _some_gold(votes, rng, as_they_come=team.slices is not None)
    size = ITEMS if team.slices is None else ITEMS_FOR_TOTALS
    items = np.resize(scored, size)
    design = layer.design.rows(patterns.of_item[items])

    guides = {str(name): design.guides[..., place] for place, name in enumerate(design.guide_names)}
    z = rng.standard_normal((len(design.block), DRAWS // 2), np.float32)
    unit = np.sinh(np.hstack([z, -z]))
    corrections = {
        str(name): design.logits(unit * (design.block == name)[:, None])
        for name in dict.fromkeys(design.block)
        if name not in guides
    }

    figures = (
        _accuracies(votes, scored, patterns.order.label)
        if team.slices is None
        else _shares(team.slices[scored], classes)
    )
    figures = figures[np.resize(rng.permutation(figures.shape[0]), FIGURES)].toarray()
    gold = np.eye(classes)[patterns.order.label[votes.known.labels[items]]]
    arrays = Arrays(guides, corrections, gold, 1.0 * (np.arange(size) < len(scored)), figures)
    return Example(
        team, layer.facts, jax.device_put(arrays), design.rows(np.arange(len(scored))), gold[: len(scored)]
    )


def _some_gold(votes: Votes, rng: np.random.Generator, as_they_come: bool) -> np.ndarray:
    """Some items with gold. Unless they are taken as they come, most have a vote."""
    items = rng.permutation(np.flatnonzero(votes.known.has_label))
    if as_they_come:
        return items[:ITEMS_FOR_TOTALS]
    unvoted = ~votes.voted[items]
    return items[~unvoted | (unvoted.cumsum() <= ITEMS // 4)][:ITEMS]


def _accuracies(votes: Votes, scored: np.ndarray, class_place: np.ndarray) -> sparse.csr_array:
    """A row for each source with enough votes on these items."""
    place, classes = np.full(len(votes.items), -1), len(class_place)
    place[scored] = np.arange(len(scored))
    cast = votes.select(place[votes.item] >= 0)
    cell = place[cast.item] * classes + class_place[cast.label]
    return _as_means(
        sparse.csr_array((cast.weight, (cast.source, cell)), (len(votes.sources), ITEMS * classes))
    )


def _shares(slices: np.ndarray, classes: int) -> sparse.csr_array:
    """A row for each class in each slice with enough items."""
    member = sparse.csr_array(
        (np.ones(len(slices)), (slices, np.arange(len(slices)))), (slices.max() + 1, ITEMS_FOR_TOTALS)
    )
    return _as_means(sparse.kron(member, np.eye(classes), "csr"))


def _as_means(table: sparse.csr_array) -> sparse.csr_array:
    totals = table.sum(axis=1)
    enough = np.flatnonzero(totals >= min(FEWEST_COUNTED, totals.max()))
    return sparse.csr_array(table[enough] / totals[enough, None])
