"""The columns of every block, side by side: weights in, logits out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.block import Guide
from eotdash.calibration.evidence import blocks
from eotdash.calibration.sight import Sight

Columns = Mapping[str, sparse.csr_array]
"""By the name of their block."""


@dataclass(frozen=True, eq=False)
class Design:
    """The weights are in the order of its three parts: the guides', those per class, and the others."""

    guides: Floats
    """(rows, d, guides)"""
    per_class: sparse.csr_array
    """(rows, features) Each feature has d weights, side by side."""
    per_cell: sparse.csr_array
    """(rows × d, weights)"""
    block: np.ndarray
    """The name of each weight's block."""

    @classmethod
    def of(cls, sight: Sight) -> Self:
        guides: dict[str, Floats] = {}
        per_class: dict[str, sparse.csr_array] = {}
        per_cell: dict[str, sparse.csr_array] = {}
        for block in blocks():
            if isinstance(block, Guide):
                if (scores := block.scores(sight)) is not None:
                    guides[block.name] = scores
            elif (columns := block.columns(sight)) is not None:
                (per_class if block.per_class else per_cell)[block.name] = columns
        scores = np.stack(list(guides.values()), axis=2, dtype=np.float32)
        no_features, no_cells = (
            sparse.csr_array((rows, 0)) for rows in (sight.size, sight.size * sight.classes)
        )
        return cls(scores, no_features, no_cells, np.array(list(guides))).plus(per_class, per_cell)

    @property
    def classes(self) -> int:
        return self.guides.shape[1]

    @property
    def guide_names(self) -> np.ndarray:
        return self.block[: self.guides.shape[2]]

    def plus(self, per_class: Columns, per_cell: Columns) -> Self:
        """With more columns, at the end of each part."""
        first, second, third = self._split(self.block)
        more_second = [np.full(each.shape[1] * self.classes, name) for name, each in per_class.items()]
        more_third = [np.full(each.shape[1], name) for name, each in per_cell.items()]
        return type(self)(
            self.guides,
            sparse.hstack([self.per_class, *per_class.values()], "csr", np.float32),
            sparse.hstack([self.per_cell, *per_cell.values()], "csr", np.float32),
            np.concatenate([first, second, *more_second, third, *more_third]),
        )

    def rows(self, rows: Rows) -> Self:
        cells = (rows[:, None] * self.classes + np.arange(self.classes)).ravel()
        return type(self)(self.guides[rows], self.per_class[rows], self.per_cell[cells], self.block)

    def touched(self) -> tuple[Self, Mask]:
        """The design without its columns of zeros, and which of the weights it keeps."""
        features, others = (abs(part).sum(axis=0) > 0 for part in (self.per_class, self.per_cell))
        kept = np.r_[np.ones(self.guides.shape[2], bool), np.repeat(features, self.classes), others]
        return type(self)(
            self.guides, self.per_class[:, features], self.per_cell[:, others], self.block[kept]
        ), kept

    def squared(self) -> Self:
        """Each cell squared. A guide's scores are first measured from their highest."""
        centred = self.guides - self.guides.max(axis=1, keepdims=True)
        return type(self)(centred**2, self.per_class.power(2), self.per_cell.power(2), self.block)

    def logits(self, weights: Floats) -> Floats:
        """(rows, d, S) from (weights, S)."""
        (rows, classes, guides), draws = self.guides.shape, weights.shape[1]
        first, second, third = self._split(weights)
        logits = self.guides.reshape(-1, guides) @ first
        logits += (self.per_class @ second.reshape(-1, classes * draws)).reshape(-1, draws)
        logits += self.per_cell @ third
        return logits.reshape(rows, classes, draws)

    def pull(self, by_logit: Floats) -> Floats:
        """(weights, S) The gradient of something, from its (rows, d, S) gradient with respect to the
        logits."""
        (rows, _, draws), (guides, per_class, per_cell) = by_logit.shape, self._transposed
        flat = by_logit.reshape(-1, draws)
        second = (per_class @ by_logit.reshape(rows, -1)).reshape(-1, draws)
        return np.concatenate([guides @ flat, second, per_cell @ flat])

    @cached_property
    def _transposed(self) -> tuple[Floats, sparse.csr_array, sparse.csr_array]:
        guides = np.ascontiguousarray(self.guides.reshape(-1, self.guides.shape[2]).T)
        return guides, self.per_class.T.tocsr(), self.per_cell.T.tocsr()

    def _split(self, by_weight: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        one = self.guides.shape[2]
        two = one + self.per_class.shape[1] * self.classes
        return by_weight[:one], by_weight[one:two], by_weight[two:]


def chances_from(logits: Floats) -> Floats:
    """The softmax of (rows, d, S) logits over the classes, in place."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    return logits
