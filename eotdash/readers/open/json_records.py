"""JSON and JSON Lines."""

import json
import re
from types import UnionType
from typing import Any

import pandas as pd

from eotdash.errors import InputError
from eotdash.readers import limits, names
from eotdash.readers.cells import tidy
from eotdash.readers.names import KEY
from eotdash.readers.open.grid import table_from_rows
from eotdash.readers.open.text import open_text
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table

_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*((```|//).*\s*)?(\{\s*["}\'/]|\[\s*[\[{"\]\dn-])')
_BETWEEN_VALUES = re.compile(r"(\s|\ufeff|```\w*|//.*)*")


def accepts(data: bytes) -> bool:
    return _START.match(data[:2000].replace(b"\0", b"")) is not None


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    limits.check_table(data.count(b","), 1)
    values = _parse(open_text(data, options.encoding).read())
    return [table_of(values[0] if len(values) == 1 else values, options)]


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


def table_of(value: Any, options: ReadOptions) -> Table:
    if not value:
        raise InputError("There is nothing in it.")
    if isinstance(value, dict):
        return _table_from_object(value, options)
    if all(isinstance(entry, dict) for entry in value):
        return Table(records=value)
    if all(isinstance(entry, list) for entry in value):
        rows = [[tidy(cell) for cell in row] for row in value]
        has_header = all(isinstance(cell, str) for cell in value[0])
        return table_from_rows(rows, options if has_header else ReadOptions(header_row=0), ragged=False)
    if any(isinstance(entry, list | dict) for entry in value):
        raise InputError("The JSON mixes records with other values. It should be a list of records.")
    return Table.from_frame(pd.DataFrame({"label": pd.Series(value, dtype=object)}))


def _table_from_object(value: Record, options: ReadOptions) -> Table:
    rows = value.get("data")
    if (
        isinstance(rows, list)
        and value.keys() <= {"name", "columns", "index", "data"}
        and value.keys() & {"columns", "index"}
    ):
        return _from_split(value)
    if (inner := _wrapped(value)) is not None:
        return table_of(inner, options)
    entries = list(value.values())
    if not any(isinstance(entry, list | dict) for entry in entries):
        is_vote = names.find(value, names.SOURCE) and names.find(value, names.LABEL)
        return Table(records=[value] if is_vote else [{KEY: key, "label": e} for key, e in value.items()])
    if _holds(value, dict):
        return _from_objects(value)
    if not _holds(value, list):
        return Table(records=[value])
    lengths, has_roles = set(map(len, entries)), names.find(value, names.ITEM + names.TEXT + names.LABEL)
    if not has_roles and all(isinstance(inner, dict) for entry in entries for inner in entry):
        return Table(records=[{KEY: key} | inner for key, entry in value.items() for inner in entry])
    if len(lengths) == 1 and (has_roles or len(value) <= max(lengths)):
        return Table.from_frame(pd.DataFrame(value, dtype=object))
    return Table(records=[{KEY: key, "labels": entry} for key, entry in value.items()])


def _wrapped(value: Record) -> Any:
    """An API wraps its records, {"total": 12, "tasks": [...]}, and so does pandas beside a "schema"."""
    large = {key: entry for key, entry in value.items() if _holds(entry, dict | list) and key != "schema"}
    # A task of Label Studio and a log of Inspect say what their list is about.
    is_whole = any(keys <= value.keys() for keys in ({"data", "annotations"}, {"eval", "samples"}))
    if len(large) != 1 or names.find(value, ("id", *names.TEXT)) or is_whole:
        return None
    ((key, inner),) = large.items()
    is_named = key in ("tasks", "records", "items", "data", "votes", "annotations", "labels", "results")
    return inner if is_named or (isinstance(inner, list) and _holds(inner, dict)) else None


def _holds(value: object, kind: type | UnionType) -> bool:
    entries = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return bool(entries) and all(isinstance(entry, kind) for entry in entries)


def _from_split(value: Record) -> Table:
    """`to_json(orient="split")`, of a DataFrame or a Series."""
    index, columns = (
        [tuple(name) if isinstance(name, list) else name for name in value[axis]] if axis in value else None
        for axis in ("index", "columns")
    )
    index = pd.Index(index) if index else None
    return Table.from_frame(pd.DataFrame(value["data"], index, columns or ["label"], dtype=object))


def _from_objects(value: dict[str, Record]) -> Table:
    """Keys within keys. Which of the two are the items is guessed later, so the more numerous are rows."""
    inner = list(dict.fromkeys(key for entry in value.values() for key in entry))
    roles = (*names.SURE_ITEM, "id", *names.SOURCE, *names.LABEL, *names.TEXT)
    by_column, by_row = names.find(value, roles), names.find(inner, roles)
    if not by_column and not by_row and all(_holds(entry, dict) for entry in value.values()):
        nested = ((key, name, vote) for key, entry in value.items() for name, vote in entry.items())
        return Table(records=[{KEY: key, "(inner key)": name} | vote for key, name, vote in nested])
    if by_column or (not by_row and len(inner) > len(value)):
        limits.check_table(len(inner), len(value))
        value = {key: {name: entry[key] for name, entry in value.items() if key in entry} for key in inner}
    keys = sorted(value, key=lambda key: (len(key), key)) if all(map(str.isdecimal, value)) else value
    return Table(records=[{KEY: key} | value[key] for key in keys])
