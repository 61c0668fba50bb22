"""What the layouts of a table that no tool claims have in common: its ids, and the columns that are left."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eotdash.readers import names
from eotdash.readers.cells import is_number
from eotdash.readers.column import Cells, Column, count_distinct
from eotdash.readers.layout import STATUS, Layout, set_aside
from eotdash.readers.names import FILE, KEY
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

CONTENT = names.TEXT + names.IMAGE + names.LINK
_RESERVED = frozenset((*names.GOLD, *names.BATCH, *names.RECORD, *names.STATUS, FILE))


def free_columns(cells: Cells, options: ReadOptions) -> list[str]:
    """Those that may be the item, a source or the votes."""
    taken = set_aside(cells, options) | names.asides(cells)
    taken |= {_price(cells), *names.find_all(cells, names.CONFIDENCE)}
    return [c for c in cells if c not in taken and names.key(c) not in _RESERVED]


def _price(cells: Cells) -> str | None:
    """A question may be called "price" too, and has words for answers."""
    named = names.find_all(cells, names.PRICE)
    return next((c for c in named if any(char.isdecimal() for char in "".join(cells[c].some))), None)


def is_distinct(cells: Cells, name: str) -> bool:
    """Whether it has another value in nearly each row. An item may come again in each file and round."""
    column, again = cells[name], [cells[c].codes for c in names.find_all(cells, (*names.BATCH, FILE))]
    if not again or column.is_unique:
        return column.is_unique
    return count_distinct(column.codes, *again) >= 0.9 * int(column.filled.sum())


def named_ids(cells: Cells, free: Sequence[str]) -> list[str]:
    named = dict.fromkeys([*names.find_all(free, names.ITEM), *filter(names.is_id, free)])
    return [column for column in named if cells[column].distinct and not names.mentions(column, names.VOTER)]


def find_id(cells: Cells, candidates: Sequence[str]) -> str | None:
    """The first column that has another value in each row, and is not just a source in a short table."""
    for name in sorted(candidates[:5], key=lambda name: cells[name].reads_as_text):
        column, is_index = cells[name], names.is_unnamed(name) or name == KEY
        if not is_distinct(cells, name) or np.count_nonzero(column.filled) < len(column) / 2:
            continue
        if is_index:
            return name
        if all(map(is_number, column.some)) and (len(column) < 8 or "." in "".join(column.as_ids.some)):
            continue
        others = {value for other in candidates[:50] if other != name for value in cells[other].some}
        if len(others.intersection(column.some)) < len(column.some) / 2 or column.distinct > 30:
            return name
    return None


def completed(layout: Layout, table: Table, options: ReadOptions) -> Layout:
    """With roles for the columns that are not item, source or vote."""
    cells = layout.cells
    used = {layout.item, layout.source, *layout.vote_columns}
    used |= {column for answers in layout.questions.values() for column in (*answers.columns, answers.gold)}
    rest = [column for column in cells if column not in used and column != STATUS]
    status = None if layout.sources else names.find(rest, names.STATUS)
    if status:
        cells = cells | {STATUS: cells[status].recode(names.reason_not_counted)}
    return replace(
        layout,
        cells=cells,
        gold=names.find(rest, names.GOLD) or layout.gold,
        time=names.find(rest, names.TIME),
        batch=names.find(rest, names.BATCH),
        confidence=None if layout.sources else names.find(rest, names.CONFIDENCE),
        price=None if layout.sources else _price(cells),
        record=names.find(rest, names.RECORD),
        info={c: c for c in rest if not names.is_unnamed(c) and c not in (status, KEY)},
        content=tuple(column for column in rest if _is_content(layout, column)),
        numbered=layout.item is None or _numbers_rows(layout.item, cells[layout.item]),
        classes=next((table.orders[c] for c in layout.vote_columns if c in table.orders), ()),
    ).corrected(options)


def _numbers_rows(name: str, column: Column) -> bool:
    if name == KEY:
        return column.some[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return names.is_unnamed(name) and all(map(str.isdecimal, column.some))


def _is_content(layout: Layout, name: str) -> bool:
    """Unlike a reason for a vote, an item's text or picture is the same for all who vote on it."""
    column, is_named = layout.cells[name], names.key(name) in CONTENT
    if names.key(name) in names.ASIDE or not (is_named or column.reads_as_text or column.names_media):
        return False
    times = np.bincount(column.codes)[column.codes[column.filled]]
    is_shared = len(times) > 0 and (times > 1).mean() >= 0.7
    is_sure = names.key(name) in ("text", "sentence", *names.IMAGE) and not layout.source
    if not (is_shared or is_sure) or len(times) < layout.rows / 2:
        return False
    if layout.item is None:
        return True
    # A question or a prompt that comes with every item is not what the item is.
    files = [layout.cells[FILE].codes[:20_000]] if FILE in layout.cells else []
    ids, texts = (each.codes[:20_000] for each in (layout.cells[layout.item], column))
    return count_distinct(*files, ids, texts) <= 1.2 * max(
        count_distinct(*files, each) for each in (ids, texts)
    )
