"""What a table's columns mean. Every format ends in a Layout, so the user's corrections work on them all."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Cells, Column, height
from eotdash.readers.names import FILE
from eotdash.readers.options import Changes, ReadOptions, Shape

STATUS = "(status)"
"""The column that says why a row is not a vote, or is empty."""
_SET_ASIDE = ("gold", "text", "time", "batch", "question", "confidence")


class Answers(NamedTuple):
    """The columns that answer one question: one, or in a wide table one for each source."""

    columns: tuple[str, ...]
    gold: str | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    format: str
    cells: Cells
    item: str | None
    """None numbers the rows from 0."""
    source: str | None = None
    """None, with a `label`, says that each file is one source."""
    label: str | None = None
    sources: tuple[str, ...] = ()
    """A wide table has these in place of `source` and `label`."""
    gold: str | None = None
    time: str | None = None
    batch: str | None = None
    confidence: str | None = None
    price: str | None = None
    record: str | None = None
    """An id that tells a record exported twice from a second vote."""
    text: str | None = None
    question: str | None = None
    """The column that says which question a row answers."""
    questions: Mapping[str, Answers] = field(default_factory=dict)
    """Where each question has columns of its own."""
    called: Mapping[str, str] = field(default_factory=dict)
    """The source of each column, where that is not its header."""
    info: Mapping[str, str] = field(default_factory=dict)
    """Columns that may describe the item, and what to call them."""
    content: tuple[str, ...] = ()
    """Those of them that say what the item is, whatever its id."""

    shape: Shape | None = None
    """None for a tool's export, which has a layout of its own."""
    revises: bool = False
    """Whether a source's later answer on an item replaces the earlier one."""
    from_menu: bool = False
    """Whether answers were picked from a menu, so that "N/A" or "-1" is a class like any other."""
    numbered: bool = False
    """Whether the item ids are just row numbers, which mean other items in another file."""
    minted: bool = False
    """Whether a tool made up the item ids, which are then new in each project and batch."""
    day_first: bool | None = None
    """How the tool writes its dates."""
    classes: tuple[str, ...] = ()
    """The order that the file declares."""
    doubts: tuple[Message, ...] = ()

    against: float = 0.0
    """How much the names speak against this reading, on the judge's scale."""
    changes: Changes = field(default_factory=dict)
    """The options that pick this reading among its rivals."""

    @property
    def vote_columns(self) -> tuple[str, ...]:
        return (self.label,) if self.label else self.sources

    @property
    def by_file(self) -> bool:
        return self.source is None and not self.sources

    @property
    def rows(self) -> int:
        return height(self.cells)

    def costing(self, points: float, **changes: str | tuple[str, ...]) -> Self:
        return replace(self, against=self.against + points, changes={**self.changes, **changes})

    def corrected(self, options: ReadOptions) -> Self:
        cells, item = with_item(self.cells, options.item, self.item)
        source = None if self.sources else names.chosen(cells, options.source, self.source)
        if source and item is None:
            raise InputError(Message("No column names the items. Choose one{--item}."))
        roles = [column for column in (item, source, *self.vote_columns) if column]
        if len(set(roles)) < len(roles):
            twice = next(column for column in roles if roles.count(column) > 1)
            raise InputError(
                Message("The column {name} can be only one of item, source and vote.", name=twice)
            )
        gold, text, time, batch, question, confidence = (
            None if column in roles and role != "text" else column
            for role in _SET_ASIDE
            for column in [names.chosen(cells, getattr(options, f"{role}_column"), getattr(self, role))]
        )
        taken = {*roles, gold, time, batch, question, confidence, self.price, self.record, STATUS, FILE}
        is_other_item = item != self.item
        info = {column: name for column, name in self.info.items() if column not in taken}
        return replace(
            self,
            cells=cells,
            item=item,
            source=source,
            gold=gold,
            text=text,
            time=time,
            batch=batch,
            question=question,
            confidence=confidence,
            questions=(
                self.questions
                if options.gold_column is None
                else {name: answers._replace(gold=gold) for name, answers in self.questions.items()}
            ),
            info=info,
            content=() if is_other_item else tuple(column for column in self.content if column in info),
            numbered=item is None or (self.numbered and not is_other_item),
            minted=self.minted and not is_other_item,
        )


def set_aside(cells: Cells, options: ReadOptions) -> set[str | None]:
    """The columns that the user gave a role beside item, source and vote."""
    return {names.chosen(cells, getattr(options, f"{role}_column")) for role in _SET_ASIDE}


def with_item(cells: Cells, choice: str | None, guess: str | None = None) -> tuple[Cells, str | None]:
    """The item column. The choice "query+document" makes one of two."""
    if choice and "+" in choice and choice not in cells:
        parts = [cells[str(names.chosen(cells, part))].as_ids for part in choice.split("+") if part]
        return (cells | {choice: Column.joined(parts, "/")}, choice) if parts else (cells, guess)
    return cells, names.chosen(cells, choice, guess)


def row_numbers(layout: Layout) -> Rows:
    """From 0 in each file."""
    rows = np.arange(layout.rows)
    if FILE not in layout.cells:
        return rows
    starts = np.diff(layout.cells[FILE].codes, prepend=-1) != 0
    return rows - np.maximum.accumulate(np.where(starts, rows, 0))
