"""The things that are labelled."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

from eotdash.arrays import Mask


@dataclass(frozen=True, eq=False)
class Items:
    names: tuple[str, ...]
    """The user's own. A name may come round again, once the round that had it is removed."""
    ids: tuple[str, ...]
    """Never used twice in a project, so whatever is saved about an item goes by its id."""
    columns: pd.DataFrame
    """Text about each item, a row each. `text`, `image` and `link` are shown as such."""
    removals: int = 0
    """How many times items have been removed."""

    @classmethod
    def named(cls, names: Sequence[str]) -> Self:
        """Items that have only their names, which serve as their ids too."""
        names = tuple(names)
        return cls(names, names, pd.DataFrame(index=range(len(names))))

    def __len__(self) -> int:
        return len(self.names)

    def with_names(self, names: Sequence[str]) -> Self:
        """These items in this order. Those that are new get an id, and empty cells."""
        old_row = pd.Index(self.names, dtype="str").get_indexer(pd.Index(names, dtype="str"))
        ids = [
            self.ids[row] if row >= 0 else self._new_id(name)
            for row, name in zip(old_row, names, strict=True)
        ]
        columns = self.columns.reindex(old_row, fill_value="").reset_index(drop=True)
        return replace(self, names=tuple(names), ids=tuple(ids), columns=columns)

    def with_columns(self, columns: pd.DataFrame) -> Self:
        return replace(self, columns=columns)

    def only(self, kept: Mask) -> Self:
        """Without the other items, for good."""
        return replace(
            self,
            names=tuple(compress(self.names, kept)),
            ids=tuple(compress(self.ids, kept)),
            columns=self.columns[kept].reset_index(drop=True),
            removals=self.removals + 1,
        )

    def codes_of(self, ids: Collection[str]) -> dict[str, int]:
        """The code of each of these ids. One whose item has gone is left out."""
        return {self.ids[code]: int(code) for code in np.flatnonzero(self.with_ids_among(ids))}

    def with_ids_among(self, ids: Collection[str]) -> Mask:
        """(N,) Whether each item's id is one of these."""
        if not ids:
            return np.zeros(len(self), bool)
        return self._ids.isin(list(ids))

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.ids, dtype="str")

    def _new_id(self, name: str) -> str:
        """After a removal the name alone might be the id of an item that has gone."""
        return f"{self.removals}\x1f{name}" if self.removals else name
