"""What keeps labels that were not drawn blind from misleading the regression.

Such labels may have been chosen for their answer: corrections, a list of one class, the votes that a meeting
upheld. So each batch of them gets *guards*: weights of its own, which soak up how it was chosen and play no
part in any prediction. The labels still teach who is right when sources disagree. They don't teach how often
the votes are right, nor how common a class is.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.design import Design
from eotdash.calibration.lessons import Lessons
from eotdash.calibration.sight import FLOOR, Sight
from eotdash.votes import UNKNOWN

GUARD, GUARD_SIZE = "guard", 4.0
"""Its prior is wider than any effect that it has to soak up."""
PICKED_WORTH = 0.25
"""No guard foresees every way of choosing, so such a label teaches only so much of what a blind one does."""
CLEAR_MOVE = 1.0
"""In the prior's standard deviations. Such labels are heeded only if they move some weight by so much. A
smaller move is as likely to come from how they were chosen, and would still flip the labels near a tie."""
BANDS = 4
"""Disputed items may be chosen by one rule and the others by another, so each band of doubt has a guard."""
ONE_SIDED = 0.9
"""A batch with this share of its labels on one side was chosen for that, but for a few slips."""


@dataclass(frozen=True, eq=False)
class Guards:
    lessons: Lessons
    criteria: Floats
    """(lessons, d, criteria) What a label may have been chosen by, beside its class."""
    shown: Mask
    """(lessons, d) The label that the user saw."""
    ruled_out: Mask
    """(lessons, d) The classes that a label could not have been, if its batch was chosen as it seems to
    be."""

    @classmethod
    def of(cls, sight: Sight, lessons: Lessons) -> Self:
        before = lessons.before
        question, place, by_class = sight.votes.question, sight.patterns.order.label, sight.by_class
        label = question.picks(before[:, place])[:, by_class]
        majority = question.majority(sight.counts[lessons.pattern][:, place])[:, by_class] > 0
        nearness = label @ question.closeness[np.ix_(by_class, by_class)]
        sureness = np.log(before + FLOOR) - np.log(before.max(axis=1, keepdims=True))

        ruled_out, band = np.zeros(lessons.labels.shape, bool), np.zeros(len(lessons), int)
        for rows in _batches(lessons):
            votes = _votes_on(sight, lessons.pattern[rows])
            ruled_out[rows] = _ruled_out(lessons.labels[rows] > 0, [label[rows], majority[rows]], votes)
            top = before[rows].max(axis=1).round(4)
            band[rows] = np.searchsorted(np.quantile(top, np.arange(1, BANDS) / BANDS), top)
        by_band = [label & (band == number)[:, None] for number in range(BANDS)]
        return cls(lessons, np.stack([*by_band, majority, nearness, sureness], axis=2), label, ruled_out)

    def only(self, rows: Mask) -> Self:
        return type(self)(
            self.lessons.only(rows), self.criteria[rows], self.shown[rows], self.ruled_out[rows]
        )

    def added_to(self, design: Design) -> Design:
        """`design` has a row for each lesson. Each batch gains a weight for each class and each criterion."""
        if not (batches := _batches(self.lessons)):
            return design
        rows, batch = np.concatenate(batches), np.repeat(np.arange(len(batches)), list(map(len, batches)))
        in_batch = sparse.csr_array((np.ones(len(rows)), (rows, batch)), (len(self.lessons), len(batches)))
        by_cell = in_batch[np.repeat(np.arange(len(self.lessons)), design.classes)]
        criteria = [by_cell * each.reshape(-1, 1) for each in np.moveaxis(self.criteria, 2, 0)]
        by_label = [in_batch * each[:, None] for each in self.shown.T]
        return design.plus(
            {GUARD: sparse.hstack([in_batch, *by_label], "csr")}, {GUARD: sparse.hstack(criteria, "csr")}
        )


def _batches(lessons: Lessons) -> list[Rows]:
    numbers = np.unique(lessons.batch[lessons.batch != UNKNOWN])
    return [np.flatnonzero(lessons.batch == number) for number in numbers]


def _ruled_out(given: Mask, consensus: list[Mask], votes: list[Mask]) -> Mask:
    """Where a batch is all on one side, a guard would have to be infinite. This is that limit.

    A batch that lacks a class says nothing of that class. One that always sides with the consensus, or never
    does, says nothing of how often that is right. A list of one source's mistakes says nothing of that
    source. All the arrays are (labels, d).
    """
    chosen_by = [side for side in votes if _share_against(side, given) >= ONE_SIDED]
    chosen_by += [side for side in consensus if not 1 - ONE_SIDED < _share_against(side, given) < ONE_SIDED]
    out = np.tile(~given.any(axis=0), (len(given), 1))
    for side in chosen_by:
        sided = (side & given).any(axis=1, keepdims=True)
        out |= side != sided
    return out & ~given


def _share_against(side: Mask, given: Mask) -> float:
    """The share of the labels that contradict a side. Any one of several classes on that side is enough."""
    return float((side & ~given).any(axis=1).mean())


def _votes_on(sight: Sight, pattern: Rows) -> list[Mask]:
    """(patterns, d) The votes of each source that voted on nearly all of these."""
    patterns, classes = sight.patterns, sight.classes
    shape = sight.size, len(sight.by_source) * classes
    cast = sparse.csr_array((patterns.weight, (patterns.pattern, patterns.cell)), shape)[pattern].tocsc()
    items = np.diff(cast.indptr).reshape(-1, classes).sum(axis=1)
    busy = np.flatnonzero(items >= ONE_SIDED * len(pattern))
    return [cast[:, source * classes : (source + 1) * classes].toarray() > 0 for source in busy]
