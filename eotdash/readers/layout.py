"""What a table's columns mean. Every format ends in a Layout, so the user's corrections work on them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits, names
from eotdash.readers.cells import codes_of, count_values, is_filled, is_prose, tidy
from eotdash.readers.options import AmbiguousError, ReadOptions, Shape
from eotdash.readers.table import as_list
from eotdash.wording import listed

SEVERAL_CHOICES = "(several classes)"
"""Stands for an answer that ticks more than one class, which is no vote."""
_SET_ASIDE = ("gold", "text", "time", "batch")


@dataclass(frozen=True, eq=False)
class Layout:
    format: str
    cells: pd.DataFrame
    item: str | None
    """None numbers the rows from 0."""
    source: str | None = None
    """None, with a `label`, says that the whole table is one source."""
    label: str | None = None
    sources: tuple[str, ...] = ()
    """A wide table has these in place of `source` and `label`."""
    gold: str | None = None
    time: str | None = None
    batch: str | None = None
    record: str | None = None
    """An id that tells a record exported twice from a second vote."""
    text: str | None = None
    questions: Mapping[str, str] = field(default_factory=dict)
    """The columns of a form that could be read as the votes, and their names."""
    info: Mapping[str, str] = field(default_factory=dict)
    """Columns that may describe the item, and what to call them."""
    status: pd.Series | None = None
    """Why each row is not a vote, or ""."""

    shape: Shape | None = None
    """None for a tool's export, which has a layout of its own."""
    revises: bool = False
    """Whether a source's later answer on an item replaces the earlier one."""
    from_menu: bool = False
    """Whether answers were picked from a menu, so that "N/A" or "-1" is a class like any other."""
    numbered: bool = False
    """Whether the item ids are just row numbers, which mean other items in another file."""
    classes: tuple[str, ...] = ()
    """The order that the file declares."""
    doubts: tuple[str, ...] = ()

    @property
    def vote_columns(self) -> tuple[str, ...]:
        return (self.label,) if self.label else self.sources

    def corrected(self, options: ReadOptions) -> Self:
        columns = self.cells.columns
        aside = {names.chosen(columns, getattr(options, f"{role}_column")) for role in _SET_ASIDE}
        if aside.intersection(self.sources) and (rest := tuple(c for c in self.sources if c not in aside)):
            return replace(self, sources=rest).corrected(options)
        item = names.chosen(columns, options.item, self.item)
        source = None if self.sources else names.chosen(columns, options.source, self.source)
        if source and item is None:
            raise InputError("No column names the items. Choose one (--item).")
        roles = [column for column in (item, source, *self.vote_columns) if column]
        if len(set(roles)) < len(roles):
            twice = next(column for column in roles if roles.count(column) > 1)
            raise InputError(f"The column {twice!r} can be only one of item, source and vote.")
        gold = names.chosen(columns, options.gold_column, self.gold)
        time = names.chosen(columns, options.time_column, self.time)
        batch = names.chosen(columns, options.batch_column, self.batch)
        taken = {*roles, gold, time, batch, self.record}
        doubts = self.doubts
        if options.label is None and (others := [q for c, q in self.questions.items() if c != self.label]):
            asked = self.questions[str(self.label)]
            doubts += (
                f"Read the question {asked!r}. To read {listed(others)} instead, choose it (--label).",
            )
        return replace(
            self,
            doubts=doubts,
            item=item,
            source=source,
            gold=None if gold in roles else gold,
            time=None if time in roles else time,
            batch=None if batch in roles else batch,
            text=names.chosen(columns, options.text_column, self.text),
            info={column: name for column, name in self.info.items() if column not in taken},
            numbered=item is None or (self.numbered and item == self.item),
        )


def single_choice(answer: Any) -> str:
    picked = as_list(answer)
    return SEVERAL_CHOICES if len(picked) > 1 else tidy(picked[0]) if picked else ""


def could_be_votes(column: pd.Series) -> bool:
    if len(column.cat.categories) > 5 * limits.MAX_CLASSES:  # Room for spellings.
        return False
    counts = count_values(column)
    return bool(counts) and not is_prose(counts)


def pick_question(
    cells: pd.DataFrame, questions: Mapping[str, str], options: ReadOptions, with_gold: Sequence[str] = ()
) -> tuple[str, dict[str, str]]:
    """Which column to read of a form's `questions` (column: name), and all those that could be read."""
    usable = {column: name for column, name in questions.items() if could_be_votes(cells[column])}
    asides = names.never_votes(questions.values())
    usable = {column: name for column, name in usable.items() if name not in asides} or usable
    if options.label:
        named = [column for column, name in questions.items() if names.key(name) == names.key(options.label)]
        return named[0] if named else str(names.chosen(cells.columns, options.label)), usable
    if not usable:
        raise InputError(
            "No answer in it picks a class. Free text, spans and boxes can't be read as votes."
            + (f" The questions are {listed(list(questions.values()))}." if questions else "")
        )
    likely = [column for column in usable if column in with_gold] or list(usable)
    answered = {column: int(is_filled(cells[column]).sum()) for column in likely}
    likely = [column for column in likely if answered[column] > max(answered.values()) / 2]
    if len(likely) > 1:
        raise AmbiguousError("Which question holds the votes?", "label", [questions[c] for c in likely])
    return likely[0], usable


def own_id(cells: pd.DataFrame, fields: Mapping[str, str], tool_id: str | None) -> str | None:
    """The user's own id among an item's `fields`, which their gold and other files use; else the tool's."""
    column_of = {name.rsplit(".", 1)[-1]: column for column, name in fields.items()}
    rows = is_filled(cells[tool_id]) if tool_id else slice(None)
    for name in names.find_all(column_of, ("itemid", "id", "uid", "uuid", "exampleid", "sampleid")):
        column = cells[column_of[name]]
        complete = tool_id is None or is_filled(column)[rows].all()
        if complete and (tool_id is None or count_distinct(column) == count_distinct(column, cells[tool_id])):
            return column_of[name]
    return tool_id


def field_named(fields: Mapping[str, str], wanted: Sequence[str]) -> str | None:
    column_of = {name.rsplit(".", 1)[-1]: column for column, name in fields.items()}
    return column_of.get(names.find(column_of, wanted) or "")


def count_distinct(*columns: pd.Series) -> int:
    """How many different rows these columns have."""
    joint = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        joint = pd.factorize(joint * len(column.cat.categories) + codes_of(column))[0]
    return int(joint.max(initial=-1)) + 1
