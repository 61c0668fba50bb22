"""The values that an item's soft label y can take. The hard labels always come first."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

from eotdash.arrays import Codes
from eotdash.model.patterns import Patterns
from eotdash.settings import Preset


def choose_nodes(patterns: Patterns, soft_nodes: int, preset: Preset) -> tuple[NDArray[np.float32], Codes]:
    """The nodes, and the two classes of each that is a midpoint.

    The default preset has midpoints, for items between two classes, and last the centre, for items
    so unclear that each source votes by its own leanings.
    """
    classes = len(patterns.class_position)
    hard = np.eye(classes, dtype=np.float32)
    if preset == "paper":
        return np.concatenate([hard, _dirichlet_points(classes, soft_nodes)]), np.zeros((0, 2), np.int32)
    pairs = _confused_pairs(patterns, soft_nodes - 1)
    return np.concatenate([hard, hard[pairs].mean(axis=1), hard.mean(axis=0, keepdims=True)]), pairs


def _confused_pairs(patterns: Patterns, wanted: int) -> Codes:
    """The pairs of classes that are most often voted on the same item."""
    tally = patterns.tally()
    together = tally.T @ (tally * patterns.count[:, None])
    pairs = np.column_stack(np.triu_indices(len(together), 1))
    return pairs[np.argsort(-together[*pairs.T], kind="stable")[:wanted]].astype(np.int32)


def _dirichlet_points(classes: int, wanted: int) -> NDArray[np.float32]:
    """Equally likely points of Dirichlet(1), with every rotation of each so that no class is favoured."""
    if classes == 2:
        share = (np.arange(wanted, dtype=np.float32) + 0.5) / wanted
        return np.column_stack([share, 1 - share])
    spread = -np.log(qmc.Halton(classes, rng=0).random(wanted // classes))
    points = (spread / spread.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.concatenate([np.roll(points, shift, axis=1) for shift in range(classes)])
