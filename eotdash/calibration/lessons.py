"""Known labels, as the calibration's regression takes them."""

from dataclasses import dataclass
from typing import Self

from eotdash.arrays import Codes, Floats, Mask, Rows


@dataclass(frozen=True, eq=False)
class Lessons:
    """A row for each known label. Classes are in the order of the `Patterns`."""

    item: Rows
    pattern: Rows
    labels: Floats
    """(rows, d) 1 for the class, or split among those that a reference ties on."""
    batch: Codes
    """As `Known.batch`: UNKNOWN for a label that was drawn blind."""
    before: Floats
    """(rows, d) The probabilities that the user saw before any label was known, and may have picked by."""

    def __len__(self) -> int:
        return len(self.pattern)

    def only(self, rows: Rows | Mask) -> Self:
        return type(self)(
            self.item[rows], self.pattern[rows], self.labels[rows], self.batch[rows], self.before[rows]
        )
