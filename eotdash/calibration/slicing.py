"""The parts into which items are split for their totals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Rows


@dataclass(frozen=True, eq=False)
class Slicing:
    member: sparse.csr_array
    """(N, slices) 1 for an item's slice. An item that compares two systems has 1 and −1 for them."""
    line: Floats
    """(d,) From −1 to 1: the way in which sources may flatter a slice. Zeros where the classes have none."""

    @classmethod
    def by_code(cls, code: Rows, line: Floats) -> Self:
        return cls(sparse.csr_array((np.ones(len(code)), (np.arange(len(code)), code))), line)

    @property
    def splits(self) -> bool:
        """Whether there is more than one slice."""
        return self.member.shape[1] > 1
