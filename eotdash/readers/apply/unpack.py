"""Lists, objects and pairs inside cells, laid out as rows or as columns."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers.cells import parsed
from eotdash.readers.column import Cells, Column, height, taken
from eotdash.readers.names import FILE, KEY, PLACE, ROW
from eotdash.readers.recipe import Unpack
from eotdash.readers.table import Table, cells_from_records

_PAIR = re.compile(r"\s*([^:=,;|]{1,40}?)\s*[:=]\s*([^:=,;|]{1,40}?)\s*(?:[,;|\n]|$)")
_RUBY_PAIR = re.compile(r'"([^"]{1,200})"\s*=>\s*"([^"]*)"')
_LONGEST_PAIRS = 5000


def unpacked(table: Table, steps: Mapping[str, Unpack]) -> Table:
    """Columns that become rows at one level pair up, entry by entry. Paths within them come next."""
    cells = cells_from_records(table.records, steps) if table.records and steps else table.cells
    cells = {FILE: Column.constant(table.stem, height(cells))} | cells
    left = dict(steps)
    while ready := {name: left.pop(name) for name in list(left) if name in cells and name != FILE}:
        for name, how in ready.items():
            if how == "down":
                cells = cells | {name: filled_down(cells[name])}
            elif how == "headings":
                cells = _under_headings(cells, name)
            elif how == "columns":
                cells = _spread(cells, name, left)
        if lists := [name for name, how in ready.items() if how == "rows"]:
            cells = _exploded(cells, lists, left)
    if left:
        raise InputError(Message("There is nothing called {names} to unpack.", names=list(left)))
    return table.with_cells({name: cells[name] for name in sorted(cells, key=FILE.__eq__)})


def row_numbers(cells: Cells) -> Column:
    """From 0 in each file."""
    rows = np.arange(height(cells))
    starts = np.diff(cells[FILE].codes, prepend=-1) != 0
    rows -= np.maximum.accumulate(np.where(starts, rows, 0))
    return Column(rows, list(map(str, range(rows.max(initial=-1) + 1))))


def filled_down(column: Column) -> Column:
    return column.take(np.maximum.accumulate(np.where(column.filled, np.arange(len(column)), 0)))


def separator(columns: Sequence[Column]) -> str:
    """What parts a list in some of the cells, or else two names in each of them."""
    texts = [text for column in columns for text in column.some]
    in_some = (mark for mark in "|;,\n" if mark in "".join(texts))
    in_each = (
        mark for mark in ("--", " - ", "::", "/", " ", "_", "-") if all(mark in text for text in texts)
    )
    return next(chain(in_some, in_each), " ")


def pairs_in(text: str) -> list[tuple[str, Any]]:
    """From [["ann", "yes"]], from "ann: yes; bob: no", or from {"ann"=>"yes"} anywhere in the text."""
    if isinstance(value := parsed(text), list):
        are_pairs = all(isinstance(entry, list) and len(entry) == 2 for entry in value)
        return [(key, inner) for key, inner in value] if are_pairs else []
    if len(text) < _LONGEST_PAIRS and text[:1] != "{" and not _PAIR.sub("", text):
        return _PAIR.findall(text)
    return _RUBY_PAIR.findall(text)


def entries_of(column: Column, between: str) -> tuple[list[list[tuple[str, Any]]], bool]:
    """The keys and entries of each distinct cell, and whether those keys are names and not places."""
    values = list(map(parsed, column.texts))
    if any(isinstance(value, dict) for value in values):
        return [list(value.items()) if isinstance(value, dict) else [] for value in values], True
    if any(map(pairs_in, column.some)) or any("=>" in text for text in column.texts):
        return list(map(pairs_in, column.texts)), True
    lists = (value if isinstance(value, list) else value.split(between) if value else [] for value in values)
    return [[(str(place), entry) for place, entry in enumerate(each)] for each in lists], False


def _under_headings(cells: Cells, name: str) -> Cells:
    others = [column.filled for other, column in cells.items() if other not in (name, FILE)]
    is_heading = cells[name].filled & ~np.any(others, axis=0)
    return taken({"(heading)": filled_down(cells[name].only(is_heading))} | cells, ~is_heading)


def _spread(cells: Cells, name: str, whole: Collection[str]) -> Cells:
    entries, _ = entries_of(cells[name], separator([cells[name]]))
    inner = cells_from_records([{f"{name}.{key}": entry for key, entry in each} for each in entries], whole)
    limits.check_table(height(cells), len(cells) + len(inner))
    return _in_place(cells, [name], taken(inner, cells[name].codes))


def _exploded(cells: Cells, names: list[str], whole: Collection[str]) -> Cells:
    """A row with no entry stays, since it may hold an item with no vote."""
    between, sizes, inner = separator([cells[name] for name in names]), None, Cells()
    for name in names:
        entries, has_keys = entries_of(cells[name], between)
        own_sizes = np.array(list(map(len, entries)))[cells[name].codes]
        if sizes is not None and (sizes != own_sizes).any():
            said = (
                "The lists in {names} differ in length in row {row:d} of the data, so they can't be paired."
            )
            raise InputError(Message(said, names=names, row=int((sizes != own_sizes).argmax()) + 1))
        sizes = own_sizes
        limits.check_table(int(sizes.sum()), len(cells))
        path = f"{name}[]"
        key_path = f"{path}.{KEY if has_keys else PLACE}"
        records = [[{key_path: key, path: entry} for key, entry in each] or [{}] for each in entries]
        inner |= cells_from_records(
            [row for code in cells[name].codes.tolist() for row in records[code]], whole
        )
        if name != names[0] and not has_keys:
            inner.pop(key_path, None)
    rows = np.repeat(np.arange(height(cells)), np.maximum(own_sizes, 1))
    outer = {ROW: row_numbers(cells)} | {name: column for name, column in cells.items() if name != ROW}
    return _in_place(taken(outer, rows), names, inner)


def _in_place(cells: Cells, old: list[str], new: Cells) -> Cells:
    found = Cells()
    for name, column in cells.items():
        found |= new if name == old[0] else {} if name in old else {name: column}
    return found
