"""What majority vote suggests before a fit. Sources and classes are in the order of the `Patterns`."""

import numpy as np
from scipy import sparse

from eotdash.arrays import Codes, Floats
from eotdash.model.size import padded_sources
from eotdash.tally.patterns import Patterns


def rough_counts(patterns: Patterns, worth: Floats) -> Floats:
    """(L, d, d) Each source's votes by true class."""
    truth = patterns.tally() ** 2 + 1e-9
    truth *= (worth[: len(truth)] / truth.sum(axis=1))[:, None]
    shape = padded_sources(len(patterns.order.source)) * patterns.classes, len(truth)
    counts = sparse.coo_array((patterns.weight, (patterns.cell, patterns.pattern)), shape) @ truth
    return counts.reshape(-1, patterns.classes, patterns.classes).swapaxes(1, 2).astype(np.float32)


def confused_pairs(patterns: Patterns, wanted: int) -> Codes:
    """The pairs of classes that are most often voted on the same item."""
    tally = patterns.tally()
    together = tally.T @ (tally * patterns.count[:, None])
    pairs = np.column_stack(np.triu_indices(len(together), 1))
    return pairs[np.argsort(-together[*pairs.T], kind="stable")[:wanted]].astype(np.int32)


def majority_balance(patterns: Patterns, choosiness: Floats) -> Floats:
    """A tie is split by how choosy its voters are, so that a blanket rule does not draw with a narrow one."""
    tally = patterns.tally()
    winners = (tally >= tally.max(axis=1, keepdims=True) - 1e-4) * patterns.tally(choosiness[patterns.source])
    return patterns.count / np.maximum(winners.sum(axis=1), 1e-9) @ winners + 1
