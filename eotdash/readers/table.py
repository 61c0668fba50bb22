"""One table of a file, with every cell as text and nothing yet said about what the columns mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.cells import column_from_codes, text_column, tidy
from eotdash.readers.names import made_distinct
from eotdash.wording import listed

Record = dict[str, Any]
_NESTED = list | dict | np.ndarray


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, pd.Series] = field(default_factory=dict)
    records: Sequence[Record] = ()
    """In place of the columns, where the rows are nested."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The declared order of a column's values."""
    notes: tuple[str, ...] = ()
    file: str = ""
    sheet: str = ""
    stem: str = "votes"
    """What to call the source or batch that this table is."""

    @cached_property
    def cells(self) -> pd.DataFrame:
        return cells_from_records(self.records) if self.records else pd.DataFrame(self.columns)

    @property
    def title(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def has_key(self, *keys: str) -> bool:
        """Whether some record has all these keys."""
        return any(all(key in record for key in keys) for record in self.records)

    @classmethod
    def from_columns(
        cls, header: Sequence[Any], columns: Sequence[pd.Series], notes: Sequence[str] = ()
    ) -> Self:
        given = [tidy(name) or f"Unnamed: {position}" for position, name in enumerate(header)]
        names = made_distinct(given)
        renamed = [name for name, old in zip(names, given, strict=True) if name != old]
        if renamed:
            notes = [
                *notes,
                f"Some columns share a header. All are kept, the later ones as {listed(renamed)}.",
            ]
        return cls(dict(zip(names, columns, strict=True)), notes=tuple(notes))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        limits.check_table(*frame.shape)
        index = frame.index
        # An unnamed index that repeats is left over from a concat, and names nothing.
        if any(index.names) or (index.is_unique and not index.equals(pd.RangeIndex(len(frame)))):
            levels = [name or f"Unnamed: {level}" for level, name in enumerate(index.names)]
            spare = [name for name in levels if name in frame.columns]
            frame = (
                frame.rename_axis(levels).reset_index(spare, drop=True)
                if spare
                else frame.rename_axis(levels)
            )
            frame = frame if len(spare) == len(levels) else frame.reset_index()
        header = [_header(name) for name in frame.columns]
        series = [column for _, column in frame.items()]
        table = cls.from_columns(header, [text_column(column) for column in series])
        orders = {
            name: tuple(map(tidy, column.cat.categories))
            for name, column in zip(table.columns, series, strict=True)
            if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
        }
        if any(isinstance(cell, _NESTED) for column in series if column.dtype == object for cell in column):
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
        return cls.from_frame(
            pd.DataFrame(array.astype(array.dtype.newbyteorder("="), copy=False), copy=False)
        )


def _header(name: Any) -> str:
    """`pivot` names its columns ("label", "Ann")."""
    return (
        next((tidy(part) for part in reversed(name) if tidy(part)), "") if isinstance(name, tuple) else name
    )


def _as_json(value: Any, depth: int = 1) -> Any:
    """In a DataFrame, a list may be an array and a missing value NaN."""
    limits.check_nesting(depth)
    if isinstance(value, dict):
        return {str(name): _as_json(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, _NESTED):
        return [_as_json(inner, depth + 1) for inner in value]
    return None if pd.isna(value) is True else value


def flatten(record: Record, prefix: str = "", depth: int = 1) -> Record:
    """{"meta": {"id": 1}} as {"meta.id": 1}."""
    limits.check_nesting(depth)
    flat: Record = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{name}.", depth + 1)
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def cells_from_records(records: Sequence[Record]) -> pd.DataFrame:
    """A column for each key that any record has."""
    found: dict[str, tuple[list[int], list[str]]] = {}
    for row, record in enumerate(records):
        for name, value in flatten(record).items():
            rows, texts = found.setdefault(name, ([], []))
            rows.append(row)
            texts.append(tidy(value))
        limits.check_table(len(records), len(found))
    columns = []
    for rows, texts in found.values():
        codes = np.zeros(len(records), np.int32)
        codes[rows] = np.arange(1, len(rows) + 1)
        columns.append(column_from_codes(codes, ["", *texts]))
    return Table.from_columns(list(found), columns).cells


def as_list(value: Any) -> list[Any]:
    """For a field that should hold a list, and may be missing."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def as_records(value: Any) -> list[Record]:
    return [entry for entry in as_list(value) if isinstance(entry, dict)]
