"""Rows as a person laid them out, with a title above and totals below, made into a Table."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers.cells import is_number, tidy
from eotdash.readers.column import Column
from eotdash.readers.open.header import find_start, joined_header, two_row_header
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table
from eotdash.readers.thresholds import FIRST_VALUES

Row = Sequence[str]
Merged = Sequence[tuple[tuple[int, int], tuple[int, int]]]
"""The first and last row and column of each merged cell."""
_ESCAPED_FORMULA = re.compile("'+[-=+@＝＋－＠]")
_FOOTER = re.compile(
    r"(grand )?(totals?|sum|count|average|mean|summe|gesamt|kappa|accuracy|(% ?)?agreement):?|```",
    re.IGNORECASE,
)


def table_from_rows(rows: Iterable[Row], options: ReadOptions, *, ragged: bool, merged: Merged = ()) -> Table:
    """`ragged` allows cells to the right of the header. In a CSV they mean that a row has slipped."""
    rows, header_row = iter(rows), options.header_row
    raw = list(islice(rows, FIRST_VALUES))
    head = [[_text(cell) for cell in row] for row in raw]
    if not any(map(any, head)):
        raise InputError("There is nothing in it.")
    if header_row is not None and header_row > len(head):
        raise InputError(f"There is no row {header_row} to take as the header.")
    start, has_header = find_start(head) if header_row is None else (max(header_row - 1, 0), header_row > 0)
    header = head[start] if has_header else []
    first = start + has_header
    captions = list[str]()
    if header and options.header_rows:
        first = start + options.header_rows
        header, captions = joined_header(head[start:first])
    elif not header and max(map(len, head)) == 1:  # A list of labels, in which an empty line keeps its place.
        start = first = 0
    elif header and header_row is None and (both := two_row_header(head, start)):
        start, header, first = both[0], both[1], both[0] + 2
    width = len(header) if header and not ragged else max(map(len, head[start:]))

    codes, texts = _encode(chain(raw[first:], rows), width, first + 1, ragged)
    for (top, left), (bottom, right) in merged:
        if 0 <= top - first < len(codes) and 0 <= left < width and (bottom > top or left):  # Not a banner.
            codes[top - first : bottom - first + 1, left : right + 1] = codes[top - first, left]
    filled = np.array([bool(text) for text in texts])[codes]
    notes = [Message("Skipped {n:row} above the table.", n=n)] if (n := sum(map(any, head[:start]))) else []
    if header_row is None and not has_header:
        notes.append(
            Message("Found no header, and numbered the columns. If there is one, say where{--header-row}.")
        )
    end = _end_of_data(codes, texts, np.flatnonzero(filled.any(axis=1)))
    if filled[end:].any():
        notes.append(Message("Skipped the totals below the table."))
    codes, filled = codes[:end], filled[:end]
    if any(name and not is_number(name) for name in header):
        # Files that were joined end to end repeat their header.
        place = {name: position for position, name in enumerate(header)}
        places = np.array([place.get(text, -1) for text in texts], np.int32)
        rest = np.flatnonzero(places[codes[:, 0]] == place[header[0]])
        repeated = rest[(places[codes[rest, : len(header)]] == [place[name] for name in header]).all(axis=1)]
        codes = np.delete(codes, repeated, axis=0) if len(repeated) else codes

    header = [*header, *[""] * (width - len(header))]
    used = [position for position in range(width) if header[position] or filled[:, position].any()]
    columns = [Column.picked(codes[:, position], texts) for position in used]
    table = Table.from_columns([header[p] for p in used] if has_header else range(len(used)), columns, notes)
    return replace(
        table,
        captions={name: captions[p] for name, p in zip(table.columns, used, strict=True) if captions[p:]},
    )


def _text(cell: str) -> str:
    """Our downloads put an apostrophe before what a spreadsheet would run, and must read back unchanged."""
    return tidy(cell[1:] if cell[:1] == "'" and _ESCAPED_FORMULA.match(cell) else cell)


def _encode(rows: Iterable[Row], width: int, first_number: int, ragged: bool) -> tuple[np.ndarray, list[str]]:
    """Four bytes a cell, and each distinct text once."""
    limits.check_table(1, width)
    code_of: defaultdict[str, int] = defaultdict(lambda: len(code_of))
    codes = array("i")
    rows, number = iter(rows), first_number
    while batch := list(islice(rows, FIRST_VALUES)):
        is_even = set(map(len, batch)) == {width}
        even = batch if is_even else _evened(batch, width, number, ragged)
        codes.extend(map(code_of.__getitem__, chain.from_iterable(even)))
        number += len(batch)
        limits.check_table(len(codes) // width, width)
    if not codes:
        raise InputError("There are no rows below the header.")
    return np.frombuffer(codes, np.intc).reshape(-1, width), [_text(text) for text in code_of]


def _evened(rows: Iterable[Row], width: int, first_number: int, ragged: bool) -> Iterator[Row]:
    for number, row in enumerate(rows, first_number):
        if not ragged and any(map(tidy, row[width:])):
            kind = (
                "Row {row:d} has {cells} cells, but the table has {width:column}. Put quotes around text "
                "that holds the separator, or set the separator{--separator} or the header{--header-row}."
            )
            raise InputError(Message(kind, row=number, cells=len(row), width=width))
        if len(row) > 1 or width == 1 or any(map(tidy, row)):
            yield [*row[:width], *[""] * (width - len(row))]


def _end_of_data(codes: np.ndarray, texts: list[str], filled_rows: np.ndarray) -> int:
    """One past the last row that is neither empty nor a total."""
    for row in filled_rows[::-1]:
        label, *rest = [texts[code] for code in codes[row].tolist() if texts[code]]
        if not _FOOTER.fullmatch(label) or not all(is_number(cell.rstrip("%")) for cell in rest):
            return int(row) + 1
    raise InputError("There are no rows below the header.")
