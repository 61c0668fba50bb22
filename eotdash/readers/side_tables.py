"""The tables that come beside the votes: a list of the items, gold and anchors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.items import describe_items, item_ids, new_among, with_info
from eotdash.readers.assembly.known import KnownKind, Spelling, known_pairs, with_known, with_known_table
from eotdash.readers.column import Column
from eotdash.readers.open.files import about
from eotdash.readers.open.files import open_side_file as open_side_file
from eotdash.readers.recipe import Role
from eotdash.readers.table import Table
from eotdash.votes import Votes

Sides = Table | Sequence[Table] | None
"""Known labels may come in several tables, which add up."""


def each_of(given: Sides) -> list[Table]:
    return [given] if isinstance(given, Table) else list(given or ())


def as_side_table(given: Any, column: str, rows: pd.Index) -> Sides:
    if isinstance(given, list | tuple) and given and all(isinstance(e, pd.DataFrame) for e in given):
        return [Table.from_frame(frame) for frame in given]
    if given is None or isinstance(given, pd.DataFrame):
        return None if given is None else Table.from_frame(given)
    if isinstance(given, pd.Series | Mapping):
        series = pd.Series(given)
        values = "text" if column == "item" else column
        if isinstance(given, pd.Series) and given.index.equals(rows):
            column = values  # A column of the same frame goes with its rows, whatever their ids.
        else:
            return Table.from_frame(pd.DataFrame({"item": series.index, values: series.to_numpy()}))
    if np.ndim(given) != 1:
        raise InputError(
            "Items, gold and anchors must be a DataFrame, a mapping by item, or a flat sequence."
        )
    return Table.from_frame(pd.DataFrame({column: pd.Series(list(given), dtype=object)}))


def with_side_tables(
    votes: Votes,
    items: Table | None,
    gold: Table | None,
    anchor: Table | None,
    spelling: Spelling,
) -> tuple[Votes, list[Message]]:
    """The votes with a list of items, gold and anchors, and notes on what those added."""
    notes: list[Message] = []
    if items:
        with about(items.title):
            votes, notes = _with_item_table(votes, items, spelling)
    known: dict[KnownKind, Table | None] = {"gold": gold, "anchor": anchor}
    for kind, table in known.items():
        if table:
            with about(table.title):
                votes, more = with_known_table(votes, table, kind, spelling)
            notes += more
    return votes, notes


def with_columns_about_items(
    votes: Votes, parts: Sequence[Part], spelling: Spelling
) -> tuple[Votes, list[Message]]:
    """The text, gold and other columns that stand in the tables of votes."""
    infos, gold = list[pd.DataFrame](), []
    for part in parts:
        if (text := _text_of(part)) or part.about:
            infos.append(
                describe_items(part.ids, {n: c for n, c in part.about.items() if c is not text}, text)
            )
        if (known := part.cells.get(Role.KNOWN)) and known.distinct:
            gold.append(known_pairs(part.ids, known))
    if infos := [info for info in infos if not info.empty]:
        votes = with_info(votes, pd.concat(infos).groupby(level=0).first() if len(infos) > 1 else infos[0])
    if not gold:
        return votes, []
    pairs = pd.concat(gold, ignore_index=True)
    try:
        return with_known(votes, pairs, "gold", spelling)
    except InputError:  # Such as a column "gold" that only says which tasks were tests.
        kind = "Left out the column of known labels: its values, such as {values:3}, are no classes."
        return votes, [Message(kind, values=pairs["label"].unique().tolist())]


def _text_of(part: Part) -> Column | None:
    """The column that the layout singles out as the items' text, if it does."""
    if len(part.content) == 1 and names.key(part.content[0]) not in names.IMAGE + names.LINK:
        column = part.about[part.content[0]]
        if not column.names_media and part.about.get("text", column) is column:
            return column
    is_own_name = len(part.layout.having(Role.ITEM, Role.PAIR)) < 2 or "block" in part.layout.named
    return part.ids if is_own_name and part.ids.reads_as_text else None


def with_table_about_items(votes: Votes, table: Table) -> tuple[Votes, Message]:
    """A table among the votes that holds none, such as splits.csv, describes the items or is skipped."""
    cells, items = table.cells, set(votes.items.names)
    ids = [c for c in cells if (names.is_id(c) or c == next(iter(cells))) and cells[c].is_unique]
    item = next((c for c in ids if len(items.intersection(cells[c].as_ids.texts)) > len(items) / 2), None)
    if table.sheet:
        return votes, Message(
            "Skipped the sheet {name}. To read it, choose the sheets{--sheets}.", name=table.sheet
        )
    if item is None or len(cells) < 2:
        return votes, Message("Skipped {file}: found no votes like the others in it.", file=table.file)
    columns = {c: cells[c] for c in cells if c != item and not names.is_unnamed(c)}
    note = Message("Took {file} to describe the items, and not as votes.", file=table.file)
    return with_info(votes, describe_items(cells[item].as_ids, columns)), note


def _with_item_table(votes: Votes, table: Table, spelling: Spelling) -> tuple[Votes, list[Message]]:
    """A list of all the items, which sets their order, with any columns about them."""
    cells = table.cells
    item, ids = item_ids(votes, table)
    given = list(filter(None, ids.texts))
    new_among(votes, given)
    listed_items = set(given)
    missing = [name for name in votes.items.names if name not in listed_items]
    notes = [Message("The list of items lacks {items}. They come last.", items=missing)] if missing else []
    gold = names.find(cells, names.GOLD)
    columns = {c: cells[c] for c in cells if c not in (item, gold, names.KEY) and not names.is_unnamed(c)}
    votes = with_info(votes.with_items(given + missing), describe_items(ids, columns))
    if gold:
        votes, more = with_known(votes, known_pairs(ids, cells[gold]), "gold", spelling)
        notes += more
    return votes, notes
