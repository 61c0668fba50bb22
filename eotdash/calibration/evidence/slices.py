"""What only totals need. Errors that hardly change a label still add up, and differently in each slice."""

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.block import Correction, Guide
from eotdash.calibration.sight import FLOOR, Sight

USUAL_ITEMS = 5
"""A slice's classes are taken to be like everyone's for about as long as it has fewer items than this."""


def shares(sight: Sight) -> sparse.csr_array | None:
    """A class's share of all the items may be further off than the labels' probabilities allow."""
    return None if sight.slicing is None else sparse.csr_array(np.ones((sight.size, 1)))


def slice_balance(sight: Sight) -> Floats | None:
    """A class is likelier where the rest of the slice has more of it."""
    if (member := _member(sight)) is None:
        return None
    member, labelled = abs(member), sight.fitted * sight.patterns.count[:, None] * sight.has_votes
    usual = (labelled.sum(axis=0) + 1) / (labelled.sum() + sight.classes)
    others = member @ (member.T @ labelled) - member.sum(axis=1)[:, None] * sight.fitted * sight.has_votes
    others = others.clip(0) + USUAL_ITEMS * usual
    return np.log(others / others.sum(axis=1, keepdims=True) / usual + FLOOR)


def slice_classes(sight: Sight) -> sparse.csr_array | None:
    """A class may be commoner or rarer in a slice than its votes suggest."""
    return None if (member := _member(sight)) is None else abs(member)


def slice_leniency(sight: Sight) -> sparse.csr_array | None:
    """The sources may grade a slice too high, or favour a system."""
    if (member := _member(sight)) is None or sight.slicing is None or not sight.slicing.line.any():
        return None
    return sparse.kron(member, sight.slicing.line[sight.by_class, None], "csr")


def slice_trust(sight: Sight) -> sparse.csr_array | None:
    """The votes may be better or worse in a slice than elsewhere."""
    if (member := _member(sight)) is None:
        return None
    by_cell = abs(member)[np.repeat(np.arange(sight.size), sight.classes)]
    return sparse.csr_array(by_cell * sight.fitted.reshape(-1, 1))


def _member(sight: Sight) -> sparse.csr_array | None:
    """(patterns, slices)"""
    if sight.slicing is None or not sight.slicing.splits:
        return None
    return sight.slicing.member[sight.patterns.item]


BLOCKS = (
    Correction("shares", shares, per_class=True),
    Guide("slice balance", slice_balance, from_votes=False),
    Correction("slice classes", slice_classes, per_class=True),
    Correction("slice leniency", slice_leniency),
    Correction("slice trust", slice_trust),
)
