"""What is known about the items beside the votes: their order, text and other columns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.assembly.identity import plain_content
from eotdash.readers.cells import NOTHING_TICKED
from eotdash.readers.column import Column, first_rows, height, joint
from eotdash.readers.kin import find_id
from eotdash.readers.table import Table
from eotdash.readers.thresholds import SOME
from eotdash.votes import Votes


def describe_items(ids: Column, columns: Mapping[str, Column], text: Column | None = None) -> pd.DataFrame:
    """Of the `columns`, those that hold one value for each item, indexed by item."""
    found = {}
    if text is not None and (values := _per_item(ids, text, strict=False)) is not None:
        found["text"] = values
    for name, column in columns.items():
        if name not in found and (values := _per_item(ids, column, strict=name != "link")) is not None:
            found[name] = values
    renames = {}
    for role, likely in (("text", names.TEXT), ("image", names.IMAGE), ("link", names.LINK)):
        if role not in found and (match := names.find(found, likely)):
            renames[match] = role
    if "text" not in found and "text" not in renames.values():
        others = [name for name in found if name not in renames and name not in ("image", "link")]
        asides = names.asides(others)
        prose = [name for name in others if name not in asides and columns[name].reads_as_text]
        renames |= dict.fromkeys(prose[:1], "text")
    return pd.DataFrame(found).rename(columns=renames)


def _per_item(ids: Column, column: Column, *, strict: bool) -> pd.Series | None:
    rows = np.flatnonzero(column.filled & ids.filled)
    if not len(rows) or column.some == [NOTHING_TICKED]:
        return None
    first = rows[first_rows(joint(ids.codes[rows]))]
    # A text that was touched up in a few rows is still the item's text. A picture may have two addresses.
    codes = (column.recode(plain_content) if column.names_media else column).codes
    own = np.zeros(len(ids.texts), codes.dtype)
    own[ids.codes[first]] = codes[first]
    if strict and len(pd.unique(ids.codes[rows][own[ids.codes[rows]] != codes[rows]])) > SOME * len(first):
        return None
    return pd.Series(column.at(first), ids.at(first), dtype="str")


def with_info(votes: Votes, info: pd.DataFrame) -> Votes:
    """`info` is indexed by item. Where it is empty, what the votes know already stays."""
    columns = dict(votes.items.columns.items())
    for name, values in info.reindex(pd.Index(votes.items.names, dtype="str")).reset_index(drop=True).items():
        columns[name] = values.mask(values == "").fillna(columns.get(name, "")).astype("str")
    return votes.with_columns(pd.DataFrame(columns, index=range(len(votes.items))))


def item_ids(votes: Votes, table: Table) -> tuple[str | None, Column]:
    """The column that names the votes' items, by id or text. With none, the rows are the items in order."""
    cells = table.cells
    if not height(cells):
        raise InputError("There are no rows in it.")
    items, columns = set(votes.items.names), list(cells)
    named = names.find_all(columns, (*names.ITEM, names.KEY))
    likely = [c for c in named if not items.isdisjoint(cells[c].as_ids.texts)]
    likely += [
        c for c in columns[:1] if len(columns) > 1 and cells[c].some and items.issuperset(cells[c].some)
    ]
    if not likely and (text := names.find(columns, names.TEXT)) and "text" in votes.items.columns:
        item_of = dict(
            zip(map(plain_content, votes.items.columns["text"].fillna("")), votes.items.names, strict=True)
        )
        by_text = cells[text].recode(lambda cell: cell and item_of.get(plain_content(cell), cell))
        if len(items.intersection(by_text.some)) > len(by_text.some) / 2:
            return text, by_text
    short = [c for c in columns if names.key(c) not in names.TEXT and len(columns) > 1]
    if item := next(iter(likely + named), None) or find_id(cells, short):
        return item, cells[item].as_ids
    if height(cells) != len(votes.items):
        kind = (
            "It has {rows:row} and no item column, and the votes have {items:item}. Add a column called item."
        )
        raise InputError(Message(kind, rows=height(cells), items=len(votes.items)))
    return None, Column(np.arange(len(votes.items)), list(votes.items.names))


def new_among(votes: Votes, given: list[str]) -> list[str]:
    items = set(votes.items.names)
    new = [name for name in given if name not in items]
    if new and len(new) == len(given):
        kind = (
            "None of its items ({given:3}) is among the votes' items ({items:3}). "
            "Use the same ids in both, or choose another item column for the votes{--item}."
        )
        raise InputError(Message(kind, given=given, items=votes.items.names))
    return new
