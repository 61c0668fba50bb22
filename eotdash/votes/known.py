"""The labels that are known to be true, each with where it came from.

Where a label came from decides what it may do. Labels that were drawn blind stand for all the items. Any
others may have been chosen for their answer, as a list of corrections is. They are true of their own items,
but say nothing of how often the sources are right, or how common a class is.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from eotdash.arrays import Codes, Floats, Mask
from eotdash.votes.codes import UNKNOWN


class Origin(IntEnum):
    """The numbers are stored."""

    FILE = 0
    """It came in a file, and nobody has said how its item was chosen."""
    DRAWN = 1
    """Its item was drawn by lot, and it was given without sight of the votes."""
    PICKED = 2
    """Its item was chosen for looking wrong or doubtful, on Check or in a meeting."""
    CHOSEN = 3
    """It came in a file, which the user says is no random sample."""


COLUMNS = {
    "item": np.int32,
    "label": np.int32,
    "origin": np.int8,
    "teaches": bool,
    "chance": float,
    "via": "str",
}


@cache
def _no_entries() -> pd.DataFrame:
    """One table for all, since entries are never changed in place."""
    return pd.DataFrame({name: pd.Series([], dtype=kind) for name, kind in COLUMNS.items()})


@dataclass(frozen=True, eq=False)
class Known:
    size: int
    """How many items there are, with a known label or without."""
    entries: pd.DataFrame = field(default_factory=_no_entries)
    """A row for each label that was given, oldest first.

    | Column | Meaning |
    |---|---|
    | `item`, `label` | Their codes |
    | `origin` | An `Origin` |
    | `teaches` | An *anchor* teaches the other items' labels. *Gold* only scores them and the sources |
    | `chance` | For a drawn item, its chance of being drawn over that of an even draw |
    | `via` | The file or the page that it came by |
    """

    def __len__(self) -> int:
        """The number of items whose label is known."""
        return int(self.has_label.sum())

    @cached_property
    def labels(self) -> Codes:
        """(N,) Each item's class, or UNKNOWN. An anchor outranks gold, and a later label an earlier one."""
        return self._by_item("label", UNKNOWN).astype(np.int32)

    @cached_property
    def has_label(self) -> Mask:
        """(N,)"""
        return self.labels != UNKNOWN

    @cached_property
    def anchors(self) -> Self:
        """Only those that teach the other items' labels."""
        return self.where(self.entries["teaches"])

    @cached_property
    def gold(self) -> Self:
        """Only those that don't."""
        return self.where(~self.entries["teaches"])

    @cached_property
    def untaught(self) -> int:
        """How many items have gold and no anchor."""
        return int((self.has_label & ~self.anchors.has_label).sum())

    @cached_property
    def unsaid(self) -> int:
        """How many items have a label from a file that might yet be said to be a random sample."""
        return int((self.where(self.entries["origin"] == Origin.FILE).has_label & ~self.drawn).sum())

    @cached_property
    def unpicked(self) -> Self:
        """Without those that were picked for looking wrong. No score is counted on those."""
        return self.where(self.entries["origin"] != Origin.PICKED)

    @cached_property
    def weight(self) -> Floats:
        """(N,) What each item counts for in a fair count of all the items. It is 0 unless it was drawn.

        Labels for every item need no drawing.
        """
        if self.size and self.unpicked.has_label.all():
            return np.ones(self.size)
        drawn = self.where(self.entries["origin"] == Origin.DRAWN)
        return 1 / drawn._by_item("chance", np.inf)

    @cached_property
    def drawn(self) -> Mask:
        """(N,) The items that stand for all the others."""
        return self.weight > 0

    @cached_property
    def batch(self) -> Codes:
        """(N,) Labels that were not drawn share a number if they came by the same way.

        Others have UNKNOWN.
        """
        if self.entries.empty:
            return np.full(self.size, UNKNOWN, np.int32)
        way = self.entries.groupby(["origin", "via"]).ngroup()
        batch = replace(self, entries=self.entries.assign(way=way))._by_item("way", UNKNOWN)
        return np.where(self.drawn, UNKNOWN, batch).astype(np.int32)

    def where(self, kept: ArrayLike) -> Self:
        """Only these entries."""
        kept = np.asarray(kept)
        return self if kept.all() else replace(self, entries=self.entries[kept].reset_index(drop=True))

    def plus(
        self,
        item: ArrayLike,
        label: ArrayLike,
        *,
        teaches: ArrayLike,
        origin: ArrayLike = Origin.FILE,
        chance: ArrayLike = 1.0,
        via: ArrayLike = "",
    ) -> Self:
        """With more entries. Each keyword is one value for them all, or one for each."""
        given = {
            "item": item,
            "label": label,
            "origin": origin,
            "teaches": teaches,
            "chance": chance,
            "via": via,
        }
        return self.followed_by(replace(self, entries=pd.DataFrame(given).astype(COLUMNS)))

    def followed_by(self, later: "Known") -> Self:
        """The entries of both, which have the same items and classes. One given twice stands once."""
        if later.entries.empty:
            return self
        entries = pd.concat([self.entries, later.entries])
        return replace(self, entries=entries.drop_duplicates(keep="last", ignore_index=True))

    def as_random_sample(self) -> Self:
        """The user says that the items of every file were drawn at random."""
        return self._with_origin(self.entries["origin"] == Origin.FILE, Origin.DRAWN)

    def with_origin(self, via: str, origin: Origin) -> Self:
        """The user says how the items of one file were chosen."""
        return self._with_origin(
            (self.entries["via"] == via) & (self.entries["origin"] != Origin.PICKED), origin
        )

    def with_gold_teaching(self) -> Self:
        """Each item that has only gold gains an anchor of the same class and origin."""
        alone = ~self.anchors.has_label[self.gold.entries["item"]]
        return self.followed_by(replace(self, entries=self.gold.entries[alone].assign(teaches=True)))

    def without_gold_teaching(self) -> Self:
        """Undoes `with_gold_teaching`."""
        repeats_gold = self.entries.duplicated(["item", "label", "via"], keep=False)
        repeats_gold &= self.gold.labels[self.entries["item"]] == self.entries["label"]
        return self.where(~(repeats_gold & self.entries["teaches"]))

    def on_items(self, new_code: Codes, size: int) -> Self:
        """For items that have moved. The label of one whose new code is UNKNOWN goes."""
        return replace(self._recoded("item", new_code), size=size)

    def on_classes(self, new_code: Codes) -> Self:
        """Likewise for classes."""
        return self._recoded("label", new_code)

    def _with_origin(self, said: pd.Series, origin: Origin) -> Self:
        origins = self.entries["origin"].mask(said, origin)
        return replace(self, entries=self.entries.assign(origin=origins).astype(COLUMNS))

    def _recoded(self, column: str, new_code: Codes) -> Self:
        codes = np.asarray(new_code, np.int32)[self.entries[column]]
        return replace(self, entries=self.entries.assign(**{column: codes})).where(codes != UNKNOWN)

    def _by_item(self, column: str, missing: float) -> np.ndarray:
        """(N,) A column's value in the entry that holds for each item."""
        values = np.full(self.size, missing)
        last_holds = np.argsort(self.entries["teaches"].to_numpy(), kind="stable")
        values[self.entries["item"].to_numpy()[last_holds]] = self.entries[column].to_numpy()[last_holds]
        return values
