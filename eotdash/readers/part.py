"""Tables that are read alike, with their layout: who answered what in each row, and what is left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Mask
from eotdash.message import Message
from eotdash.readers.column import Column
from eotdash.readers.layout import STATUS, Layout, row_numbers
from eotdash.readers.names import FILE, without_round
from eotdash.readers.table import Table

ITEM_NAME = "(item)"
"""The column that holds each item's name, once the items of all the files are lined up."""


@dataclass(frozen=True, eq=False)
class Part:
    layout: Layout
    tables: Sequence[Table]
    name: str
    """What to call it as a source or a batch, if it is one table."""
    keep: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.tables[0].title if len(self.tables) == 1 else ""

    @cached_property
    def files(self) -> Column:
        return self.layout.cells.get(FILE) or Column.constant(self.name, self.layout.rows)

    @cached_property
    def ids(self) -> Column:
        cells, item = self.layout.cells, self.layout.item
        if ITEM_NAME in cells or item:
            return cells.get(ITEM_NAME) or cells[str(item)].as_ids
        rows = row_numbers(self.layout)
        return Column(rows, list(map(str, range(rows.max(initial=-1) + 1))))

    @cached_property
    def voters(self) -> Column:
        """The source of each row, unless the table is wide."""
        return self.layout.cells[self.layout.source].as_ids if self.layout.source else self.people

    @cached_property
    def people(self) -> Column:
        """The files as sources. coder_b_r2.csv beside coder_b.csv is the same person's second round."""
        people = self.files.recode(lambda name: without_round(name)[0])
        return people if 1 < people.distinct < self.files.distinct else self.files

    @cached_property
    def screened(self) -> tuple[Mask, Counter[str]]:
        """The rows that may hold votes, and how many answers were left out for each reason."""
        layout, left_out = self.layout, Counter[str]()
        rows = np.ones(layout.rows, bool)
        if status := layout.cells.get(STATUS):
            rows = status.look_up(lambda why: not why or why in self.keep, bool)
            left_out += status.count(~rows)
        for why, column in (("no item", self.ids), ("no source", self.voters)):
            if (lacking := rows & ~column.filled).any():
                left_out[why] = sum(int(layout.cells[c].filled[lacking].sum()) for c in layout.vote_columns)
                rows = rows & ~lacking
        if layout.label and layout.source:
            left_out["empty"] = int(np.count_nonzero(rows & ~layout.cells[layout.label].filled))
        return rows, +left_out

    @cached_property
    def values(self) -> Counter[str]:
        counts, rows = Counter[str](), self.screened[0]
        for column in self.layout.vote_columns:
            counts.update(self.layout.cells[column].count(slice(None) if rows.all() else rows))
        return counts

    @cached_property
    def sources(self) -> Counter[str]:
        """How often each source is named, in the order of the table."""
        columns = (self.layout.called.get(column, column) for column in self.layout.sources)
        return Counter(columns) or self.voters.count(self.screened[0])

    def preview(self) -> tuple[Message, list[tuple[str, str, str]]]:
        """What comes of it, before spellings are merged or abstentions taken out, and the first answers."""
        layout, first = self.layout, list[tuple[str, str, str]]()
        for row in np.flatnonzero(self.screened[0][:200]).reshape(-1, 1):
            for column in layout.vote_columns[:200]:
                who = layout.called.get(column, column) if layout.sources else self.voters.at(row)[0]
                first += [
                    (self.ids.at(row)[0], who, label) for label in layout.cells[column].at(row) if label
                ]
            if len(first) >= 5:
                break
        outcome = Message(
            "That is {votes:answer} by {sources:source} on {items:item}, with the values {values:4}.",
            votes=self.values.total(),
            sources=len(self.sources),
            items=self.ids.distinct,
            values=[value for value, _ in self.values.most_common()] or [""],
        )
        return outcome, first[:5]
