"""A row per source and a column per item, as in textbooks on reliability and the results of a survey."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import is_number
from eotdash.readers.column import Cells, Column, height
from eotdash.readers.layout import Layout
from eotdash.readers.layouts import wide
from eotdash.readers.layouts.plain import CONTENT, free_columns
from eotdash.readers.names import FILE, KEY
from eotdash.readers.options import Changes, ReadOptions
from eotdash.readers.table import Table

_ITEM_WORDS = (*names.ITEM, *names.TEXT, *names.IMAGE, "q", "u", "case", "doc", "clip", "jpg", "png")
_SOURCE_WORDS = (*names.VOTER, *names.MODEL_WORDS, "obs")
_NO_ITEMS = (*CONTENT, *names.SURE_ITEM, *names.LABEL, "id")


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    cells, is_asked_for = table.cells, options.layout == "transposed"
    given = (options.layout, options.item, options.source, options.label, options.sources)
    if not is_asked_for and any(option is not None for option in given):
        return
    free = [c for c in free_columns(cells, ReadOptions()) if names.key(c) not in names.TIME]
    likely = [
        *names.find_all(free, (*names.SOURCE, "name", "email", "emailaddress", "responseid")),
        *free[:1],
    ]
    guess = next((column for column in likely if _names_rows(column, cells)), None)
    heading = names.chosen(cells, options.source, guess)
    body = [c for c in cells if c not in (heading, FILE)] if is_asked_for and len(free) < 4 else free
    body = [column for column in body if column != heading]
    rows, points = height(cells), 0.0
    if not is_asked_for:
        is_named = names.key(heading or "") in (*names.SURE_SOURCE, "source")
        is_named |= names.key(heading or "") in names.SOURCE and names.mostly_mention(body, _ITEM_WORDS)
        if len(body) < 2 or rows > (limits.MAX_SOURCES if is_named or heading == KEY else 3 * len(body)):
            return
        if rows < 2 or (heading and not cells[heading].is_unique) or names.find(body, _NO_ITEMS):
            return
        if heading and (
            names.key(heading) in CONTENT or cells[heading].names_media or cells[heading].reads_as_text
        ):
            return  # The rows show what was voted on.
        if not heading and (FILE in cells or any("-1" in cells[column].votes for column in body)):
            return  # Snorkel's matrix.
        points = _against(heading, cells[heading].some if heading else [], body)
    limits.check_sources(rows)
    body = _about_items(cells, body)
    others = sorted(cells.keys() - {*body, heading, FILE})
    doubts = (
        (Message("Took {names} to describe the sources, and not as items.", names=others),) if others else ()
    )
    if not body or (rows * len(body) > 5_000_000 and not is_asked_for):
        return
    whole = Column.stacked([cells[column] for column in body])
    columns = [Column.picked(row, whole.texts) for row in whole.codes.reshape(len(body), rows).T]
    header = ["item", *(cells[heading] if heading else range(rows))]
    turned = Table.from_columns(header, [Column(np.arange(len(body)), body), *columns])
    chosen = replace(options, layout="wide", item="item", source=None, label=None)
    for layout in wide.propose(turned, chosen):
        changes: Changes = {"layout": "transposed", "source": heading or ""}
        changes = {
            **changes,
            **{name: v for name, v in layout.changes.items() if name in ("sources", "question")},
        }
        kind = "a table with a row per source"
        yield replace(
            layout, format=kind, shape="transposed", changes=changes, doubts=layout.doubts + doubts
        ).costing(points)


def _names_rows(name: str, cells: Cells) -> bool:
    if all(text[:1].isdigit() for text in cells[name].some):
        return names.key(name) in names.SOURCE or names.is_unnamed(name) or names.is_id(name) or name == KEY
    return all(
        set(cells[name].some).isdisjoint(cells[other].some) for other in list(cells)[:50] if other != name
    )


def _about_items(cells: Cells, body: list[str]) -> list[str]:
    """Not the columns about the sources, such as their age, whose values the others lack."""
    spread = Counter(value for column in body for value in cells[column].some)
    is_coded = is_number(spread.most_common(1)[0][0]) if spread else False
    own = {c: [value for value in cells[c].some if spread[value] == 1] for c in body}
    odd = {c for c in body if len(own[c]) > max(2 * (height(cells) < 5), 0.7 * cells[c].distinct)}
    odd = {column for column in odd if cells[column].filled.mean() > 0.8}
    odd |= {c for c in body if is_coded and own[c] and not any(map(is_number, cells[c].some))}
    return [column for column in body if column not in odd] if len(odd) < len(body) / 3 else body


def _against(heading: str | None, row_names: list[str], body: list[str]) -> float:
    """The names of the rows count when the turned table is read."""
    points = 2.5 if heading else 4.0
    if heading and names.key(heading) in names.SOURCE:
        points = -2.0 if names.key(heading) in names.SURE_SOURCE else -0.5
    elif heading and names.is_id(heading) and names.key(heading) != "responseid":
        points = 7.0 if names.key(heading) in names.SURE_ITEM else 6.0
    elif heading == KEY:
        points = 1.5
    points += 2 * names.mostly_mention(row_names, _ITEM_WORDS) - 2 * names.mostly_mention(body, _ITEM_WORDS)
    if row_names:  # Items are more often numbered than sources are.
        points += all(map(str.isdecimal, row_names)) - all(map(str.isdecimal, body))
    return points - names.mostly_mention(row_names, _SOURCE_WORDS)
