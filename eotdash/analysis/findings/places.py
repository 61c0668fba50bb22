"""The kinds of item that are searched for failures: by a word, by a column's value, or by length."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from eotdash.analysis.groups.slices import amounts_in, cells_of
from eotdash.arrays import Floats, Mask, Rows
from eotdash.message import Message
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.votes import Items

LONGEST_VALUE = 80
"""A longer cell is a text, and no name of a slice."""
_SAMPLE = 200
"""So many of a column's cells show what it holds."""

_Found = tuple[sparse.csr_array, list[Message]]
_kept: WeakKeyDictionary[Items, "Places"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Places:
    table: sparse.csr_array
    """Items by places, with 1 where the item is there."""
    names: list[Message]
    """Each follows the word "items", and has the `column` among its values."""

    def __len__(self) -> int:
        return len(self.names)

    def holds(self, place: int) -> Mask:
        """(N,)"""
        chosen = np.zeros(len(self), np.float32)
        chosen[place] = 1
        return self.table @ chosen > 0


def places_of(items: Items) -> Places:
    """They last as long as the items, so a new known label doesn't read the texts again."""
    if items not in _kept:
        found = [each for name in items.columns if name not in ("image", "link") for each in _in(items, name)]
        tables = [table for table, _ in found] or [sparse.csr_array((len(items), 0))]
        names = [name for _, names in found for name in names]
        _kept[items] = Places(sparse.hstack(tables, "csr", np.float32), names)
    return _kept[items]


def _in(items: Items, column: str) -> Iterator[_Found]:
    cells = cells_of(items.columns[column])
    filled = cells.dropna()
    if len(filled) < ENOUGH_ITEMS:
        return
    sample = filled.iloc[:: max(len(filled) // _SAMPLE, 1)]
    amounts = amounts_in(filled) if amounts_in(sample) is not None else None
    is_prose = column == "text" or (
        sample.nunique() > len(sample) / 2 and sample.str.contains(" ").mean() > 0.5
    )
    if amounts is not None:
        yield _ranges(len(items), amounts, filled, "where {column} is from {low} to {high}", column)
    elif is_prose:
        yield _words(cells, column)
        lengths = filled.str.len()
        yield _ranges(len(items), lengths, lengths, "whose {column} has {low} to {high} characters", column)
    if column != "text":
        yield _values(cells, column)


def _words(cells: pd.Series, column: str) -> _Found:
    from eotdash.analysis.findings.words import words_in  # Its patterns take a while to compile.

    table, words = words_in(cells)
    said = "that contain {word}" if column == "text" else "whose {column} contains {word}"
    return table, [Message(said, word=word, column=column) for word in words]


def _values(cells: pd.Series, column: str) -> _Found:
    counts = cells.value_counts()
    common = counts.index[(counts >= ENOUGH_ITEMS) & (counts.index.str.len() <= LONGEST_VALUE)].sort_values()
    codes = common.get_indexer(cells)
    rows = np.flatnonzero(codes >= 0)
    table = sparse.csr_array((np.ones(len(rows)), (rows, codes[rows])), (len(cells), len(common)))
    return table, [Message("where {column} is {value}", column=column, value=value) for value in common]


def _ranges(items: int, amounts: pd.Series, shown: pd.Series, said: str, column: str) -> _Found:
    """`shown` has each amount as it is to be written."""
    in_order = amounts.sort_values(kind="stable")
    rank, rows = in_order.rank(method="dense").to_numpy(), in_order.index.to_numpy()
    members: list[Rows] = [rows[start:end] for start, end in _stretches(rank)]
    names = [Message(said, column=column, low=shown[each[0]], high=shown[each[-1]]) for each in members]
    starts = np.cumsum([0, *map(len, members)])
    indices = np.concatenate([np.zeros(0, int), *members])
    return sparse.csc_array((np.ones(len(indices)), indices, starts), (items, len(members))).tocsr(), names


def _stretches(rank: Floats) -> list[tuple[int, int]]:
    """The quarters of some sorted values, and ever shorter stretches at each end. Ties stay together."""
    size = len(rank)
    lengths = [
        size >> halvings for halvings in range(1, size.bit_length()) if size >> halvings >= ENOUGH_ITEMS
    ]
    wanted = [(size // 4, size // 2), (size // 2, 3 * size // 4)]
    wanted += [stretch for length in lengths for stretch in ((0, length), (size - length, size))]
    whole = {
        (int(np.searchsorted(rank, rank[start])), int(np.searchsorted(rank, rank[end - 1], "right")))
        for start, end in wanted
    }
    return sorted((start, end) for start, end in whole if ENOUGH_ITEMS <= end - start <= size - ENOUGH_ITEMS)
