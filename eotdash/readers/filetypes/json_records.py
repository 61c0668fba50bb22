"""JSON and JSON Lines."""

import json
import re
from typing import Any

import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.cells import tidy
from eotdash.readers.grid import table_from_rows
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table
from eotdash.readers.text import open_text

_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*((```|//).*\s*)?(\{\s*["}\'/]|\[\s*[\[{"\]\d-])')
_BETWEEN_VALUES = re.compile(r"(\s|\ufeff|```\w*|//.*)*")


def accepts(data: bytes) -> bool:
    return _START.match(data[:2000].replace(b"\0", b"")) is not None


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    limits.check_table(data.count(b","), 1)
    values = _parse(open_text(data, options.encoding).read())
    return [_table(values[0] if len(values) == 1 else values, options)]


def _parse(text: str) -> list[Any]:
    """The values that follow each other in the text: one for JSON, many for JSON Lines."""
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The JSON is broken or cut off at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        except RecursionError:
            limits.check_nesting(limits.MAX_NESTING + 1)
        values.append(value)
    return values


def _table(value: Any, options: ReadOptions) -> Table:
    if not value:
        raise InputError("There is nothing in it.")
    if isinstance(value, dict):
        return _table_from_object(value, options)
    if all(isinstance(entry, dict) for entry in value):
        return Table(records=value)
    if all(isinstance(entry, list) for entry in value):
        rows = [[tidy(cell) for cell in row] for row in value]
        has_header = all(isinstance(cell, str) for cell in value[0])
        return table_from_rows(rows, options.header_row if has_header else 0, ragged=False)
    if any(isinstance(entry, list | dict) for entry in value):
        raise InputError("The JSON mixes records with other values. It should be a list of records.")
    return Table.from_frame(pd.DataFrame({"label": pd.Series(value, dtype=object)}))


def _table_from_object(value: Record, options: ReadOptions) -> Table:
    entries = list(value.values())
    if all(isinstance(entry, dict) for entry in entries):
        # DataFrame.to_json writes {column: {row number: cell}}.
        if not any(map(str.isdecimal, value)) and all(key.isdecimal() for entry in entries for key in entry):
            limits.check_table(len({key for entry in entries for key in entry}), len(entries))
            return Table.from_frame(pd.DataFrame(value, dtype=object))
        keys = sorted(value, key=lambda key: (len(key), key)) if all(map(str.isdecimal, value)) else value
        return Table(records=[{"item": key} | value[key] for key in keys])
    if not any(isinstance(entry, list | dict) for entry in entries):
        return Table(records=[{"item": key, "label": entry} for key, entry in value.items()])
    if (
        all(isinstance(entry, list) and len(entry) == len(entries[0]) for entry in entries)
        and len(entries) > 1
    ):
        return Table.from_frame(pd.DataFrame(value, dtype=object))
    # An API wraps its records: {"total": 12, "tasks": [...]}.
    wrapped = next(
        (value[key] for key in ("tasks", "records", "items", "data", "votes") if key in value), None
    )
    if isinstance(wrapped, list) and all(isinstance(entry, dict) for entry in wrapped):
        return _table(wrapped, options)
    return Table(records=[value])
