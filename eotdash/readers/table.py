"""One table of a file, with every cell as text and nothing yet said about what the columns mean."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers.cells import tidy
from eotdash.readers.column import Cells, Column, height
from eotdash.readers.names import FILE, made_distinct

Record = dict[str, Any]
_NESTED = list | dict | np.ndarray | tuple | set | frozenset


@dataclass(frozen=True, eq=False)
class Table:
    columns: Cells = field(default_factory=dict)
    records: Sequence[Record] = ()
    """In place of the columns, where the rows are nested."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The declared order of a column's values."""
    number_names: Mapping[str, str] = field(default_factory=dict)
    """The class of "0", "1", ..., where another file names them."""
    captions: Mapping[str, str] = field(default_factory=dict)
    """What a second row of the header says of a column."""
    notes: tuple[Message, ...] = ()
    doubts: tuple[Message, ...] = ()
    path: str = ""
    file: str = ""
    sheet: str = ""
    stem: str = "votes"
    """What to call the source or batch that this table is."""

    @cached_property
    def cells(self) -> Cells:
        return cells_from_records(self.records) if self.records else self.columns

    @cached_property
    def keys(self) -> list[str]:
        """The names of its columns, or of its records' own fields."""
        return list(self.columns or dict.fromkeys(name for record in self.records for name in record))

    @property
    def size(self) -> int:
        return len(self.keys) * (len(self.records) or height(self.columns))

    @property
    def title(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def with_cells(self, cells: Cells) -> Self:
        return replace(self, columns=cells, records=())

    def with_rows(self, rows: Sequence[Record]) -> Self:
        return self.with_cells(cells_from_records(rows))

    def has_key(self, *keys: str) -> bool:
        """Whether its records have all these keys."""
        return bool(self.records) and set(keys) <= set(self.keys)

    @classmethod
    def from_columns(
        cls, header: Iterable[object], columns: Sequence[Column], notes: Sequence[Message] = ()
    ) -> Self:
        given = [tidy(name) or f"Unnamed: {position}" for position, name in enumerate(header)]
        names = made_distinct(given)
        if renamed := [name for name, old in zip(names, given, strict=True) if name != old]:
            kind = "Some columns share a header. All are kept, the later ones as {names}."
            notes = [*notes, Message(kind, names=renamed)]
        return cls(dict(zip(names, columns, strict=True)), notes=tuple(notes))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        limits.check_table(*frame.shape)
        header, series, index = _header(frame.columns), [column for _, column in frame.items()], frame.index
        # An unnamed index that repeats is left over from a concat, and names nothing.
        if any(index.names) or (not index.equals(pd.RangeIndex(len(frame))) and index.is_unique):
            for level, name in reversed(list(enumerate(index.names))):
                if not name or name not in header:
                    header.insert(0, name or f"Unnamed: {level}")
                    series.insert(0, pd.Series(index.get_level_values(level)))
        is_nested = any(
            pd.api.types.infer_dtype(column) != "string" and any(isinstance(c, _NESTED) for c in column)
            for column in series
            if column.dtype == object
        )
        table = cls.from_columns(header, [Column.of([] if is_nested else column) for column in series])
        orders = {
            name: tuple(map(tidy, column.cat.categories))
            for name, column in zip(table.columns, series, strict=True)
            if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
        }
        if is_nested:
            rows = zip(*series, strict=True)
            records = [_as_json(dict(zip(table.columns, row, strict=True))) for row in rows]
            return cls(records=records, orders=orders, notes=table.notes)
        return cls(table.columns, orders=orders, notes=table.notes)

    @classmethod
    def from_array(cls, array: np.ndarray) -> Self:
        if array.ndim not in (1, 2):
            raise InputError(
                f"A matrix has a row per item and a column per source, not the shape {array.shape}."
            )
        limits.check_table(len(array), array.shape[1] if array.ndim == 2 else 1)
        array = np.asarray(array, array.dtype.newbyteorder("="))
        if array.dtype.kind not in "iubf" or array.ndim == 1:
            return cls.from_frame(pd.DataFrame(array, copy=False))
        return cls({str(number): Column.of(column) for number, column in enumerate(array.T)})


def _header(columns: pd.Index) -> list[Any]:
    """`pivot` names its columns ("label", "Ann"). The upper levels matter only where the last one repeats."""
    if not any(isinstance(name, tuple) for name in columns):
        return list(columns)
    levels = [list(filter(None, map(tidy, name if isinstance(name, tuple) else [name]))) for name in columns]
    last = ["".join(parts[-1:]) for parts in levels]
    return last if len(set(last)) == len(last) else [" / ".join(parts) for parts in levels]


def _as_json(value: object, depth: int = 1) -> Any:
    """In a DataFrame, a list may be an array, a map a list of pairs, and a missing value NaN."""
    limits.check_nesting(depth)
    if isinstance(value, list) and value and all(isinstance(e, tuple) and len(e) == 2 for e in value):
        value = {str(name): inner for name, inner in value}
    if isinstance(value, dict):
        return {str(name): _as_json(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, _NESTED):
        return [_as_json(inner, depth + 1) for inner in value]
    return None if pd.isna(value) is True else value


def flatten(record: Record, whole: Collection[str] = (), prefix: str = "", depth: int = 1) -> Record:
    """{"meta": {"id": 1}} as {"meta.id": 1}. The objects at the paths in `whole` stay as they are."""
    limits.check_nesting(depth)
    flat: Record = {}
    for name, value in record.items():
        if isinstance(value, dict) and f"{prefix}{name}" not in whole:
            flat |= flatten(value, whole, f"{prefix}{name}.", depth + 1)
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def cells_from_records(records: Sequence[Record], whole: Collection[str] = ()) -> Cells:
    """A column for each key that any record has."""
    found: dict[str, tuple[list[int], list[str]]] = {}
    for row, record in enumerate(records):
        for name, value in flatten(record, whole).items():
            rows, texts = found.setdefault(name, ([], []))
            rows.append(row)
            texts.append(tidy(value))
        limits.check_table(len(records), len(found))
    columns = []
    for rows, texts in found.values():
        codes = np.zeros(len(records), np.int32)
        codes[rows] = np.arange(1, len(rows) + 1)
        columns.append(Column.picked(codes, ["", *texts]))
    return Table.from_columns(found, columns).cells


def origin(record: Record) -> Record:
    """For a row that is made from this record to carry along."""
    return {FILE: record[FILE]} if FILE in record else {}


def as_list(value: object) -> list[Any]:
    """For a field that should hold a list, and may be missing."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_records(value: object) -> list[Record]:
    return [entry for entry in as_list(value) if isinstance(entry, dict)]
