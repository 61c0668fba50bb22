"""What comes of applying a layout: a row for each answer, whatever the shape of the table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Mask, Rows
from eotdash.readers import names
from eotdash.readers.column import Cells, Column, taken
from eotdash.readers.names import FILE, KEY, ROW
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.tools.tool import Tool


@dataclass(frozen=True, eq=False)
class Part:
    """One of the user's tables, reshaped to a row for each answer.

    Each item has at least one row, even if its answer is empty. So does each source that has a column.
    """

    layout: Layout
    table: Table
    tool: Tool | None
    row: Rows
    """The table's row that each came from."""
    cells: Cells
    """The columns by their role, and FILE for each row's file.

    The item, the source and the vote are always there.
    """
    about: Cells
    """What may describe the items."""
    content: tuple[str, ...]
    """Those of them that say what an item is, whatever its id."""
    classes: tuple[str, ...] = ()
    """The order that the file declares."""
    from_menu: bool = False
    """Whether answers were picked from a menu, so that "N/A" or "-1" is a class like any other."""

    @property
    def ids(self) -> Column:
        return self.cells[Role.ITEM]

    @property
    def voters(self) -> Column:
        return self.cells[Role.SOURCE]

    @property
    def answers(self) -> Column:
        return self.cells[Role.VOTE]

    @property
    def files(self) -> Column:
        return self.cells[FILE]

    @property
    def is_matrix(self) -> bool:
        """Whether it has a cell for each source and item, so that a gap says nothing."""
        return self.layout.shape != "long" or not self.layout.votes

    @property
    def revises(self) -> bool:
        return bool(self.tool and self.tool.revises)

    @property
    def minted(self) -> bool:
        """Whether a tool made up the items' ids, which are then new in each project and batch."""
        item = self.layout.having(Role.ITEM)
        return bool(self.tool and len(item) == 1 and names.key(item[0]) in self.tool.minted)

    @property
    def numbered(self) -> bool:
        """Whether the items' ids are just row numbers, which mean other items in another file."""
        item = self.layout.having(Role.ITEM, Role.PAIR)
        if len(item) != 1:
            return not item and "item" not in self.layout.named and "block" not in self.layout.named
        some = self.table.cells[item[0]].some
        if item[0] == KEY:
            return some[:3] in (["0", "1", "2"], ["1", "2", "3"])
        return item[0] == ROW or (names.is_unnamed(item[0]) and all(map(str.isdecimal, some)))

    @cached_property
    def screened(self) -> tuple[Mask, Counter[str]]:
        """The rows that may hold votes, and how many answers were left out for each reason."""
        rows, left_out = np.ones(len(self.row), bool), Counter[str]()
        if why := self.cells.get(Role.STATUS):
            rows = ~why.filled
            left_out += why.count(self.answers.filled if self.is_matrix else slice(None))
        for reason, column in (("no item", self.ids), ("no source", self.voters)):
            if "" in column.texts:
                left_out[reason] = int(np.count_nonzero(rows & ~column.filled & self.answers.filled))
                rows = rows & column.filled
        if not self.is_matrix and not self.layout.by_file:
            left_out["empty"] = int(np.count_nonzero(rows & ~self.answers.filled))
        return rows, +left_out  # The plus drops the reasons with a count of 0.

    @cached_property
    def values(self) -> Counter[str]:
        """How often each answer stands in the rows that may hold votes."""
        rows = self.screened[0]
        return self.answers.count(slice(None) if rows.all() else rows)

    @cached_property
    def sources(self) -> Counter[str]:
        """How often each source is named, in the order of the table."""
        if self.layout.shape == "wide":
            return Counter(filter(None, self.voters.texts))
        return self.voters.count(self.screened[0])

    def only(self, rows: Rows) -> Self:
        return replace(self, row=self.row[rows], cells=taken(self.cells, rows), about=taken(self.about, rows))

    def with_cells(self, cells: Mapping[Role, Column]) -> Self:
        return replace(self, cells=self.cells | {str(role): column for role, column in cells.items()})
