"""A row per vote. Each column that could be the item, the source or the vote is tried in that role."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import Cells, count_distinct, height
from eotdash.readers.layout import Layout, with_item
from eotdash.readers.layouts import form
from eotdash.readers.layouts.derived import without_derived_rows
from eotdash.readers.layouts.plain import CONTENT, completed, find_id, free_columns, is_distinct
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

ONE_SOURCE = "a table of one source"
_UNKNOWN = 1.5
"""The points against a column in a role that its name says nothing about."""
_MOST = 5
_NO_SOURCE = (*names.SURE_LABEL, "item", *names.TIME, *names.RUN_WORDS, *names.QUESTION)


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if options.layout not in (None, "long") or (options.sources and options.layout is None):
        return
    cells, chosen_item = with_item(table.cells, options.item)
    chosen = {chosen_item, names.chosen(cells, options.source), names.chosen(cells, options.label)}
    free = [column for column in free_columns(cells, options) if column not in chosen]
    sources = _sources(cells, free, options)
    if options.label is None and any(points < _UNKNOWN for points in sources.values()):
        cells, free = _with_ticks_joined(cells, free)
    labels = {str(names.chosen(cells, options.label)): 0.0} if options.label else _labels(cells, free)
    is_asked_for = options.layout or options.source is not None
    has_sure_source = names.find(free, names.SURE_SOURCE) is not None
    for source, source_points in sources.items():
        items = {chosen_item: 0.0} if options.item is not None else _items(cells, free, source)
        for (item, item_points), (label, label_points) in product(items.items(), labels.items()):
            is_guess = item is not None and source is not None and max(item_points, source_points) >= _UNKNOWN
            clash = label in (item, source) or (item and item == source)
            if source is None and FILE not in cells and label_points >= 1 and not is_asked_for:
                continue  # A lone column of votes is a wide table's one source.
            if (clash and not {item, source, label} <= chosen) or (
                is_guess and not _has_room(cells, str(item), str(source), label, item_points)
            ):
                continue
            kind = "a table with a row per vote" if source else ONE_SOURCE
            layout = Layout(kind, cells, item, source, label, shape="long")
            layout = completed(layout, replace(table, columns=cells), options)
            # Columns that draw on the same values are more likely sources than questions.
            alike = label_points and sum(
                _is_rival(cells, item, label, c) for c in labels if c not in (label, source, item)
            )
            points = (
                item_points
                + source_points
                + label_points
                + (2.5 + bool(source) * min(alike, 2) if alike and not has_sure_source else 0)
            )
            points += 3 * bool(source and label_points >= 1 and cells[source].is_unique)
            points += 2 * bool(source and source_points >= _UNKNOWN and _is_rival(cells, None, label, source))
            changes = {"item": item or "", "source": source or "", "label": label}
            yield without_derived_rows(layout).costing(points, **changes)


def _sources(cells: Cells, free: Sequence[str], options: ReadOptions) -> dict[str | None, float]:
    """None stands for the file."""
    if options.source is not None:
        return {names.chosen(cells, options.source): 0.0}
    found: dict[str | None, float] = {}
    for rank, column in enumerate(names.find_all(free, names.SOURCE)):
        found[column] = (0.0 if names.key(column) in names.SURE_SOURCE else 0.5) + rank / 100
    sure = [c for c in found if c and names.key(c) in (*names.SURE_SOURCE, "source") and cells[c].distinct]
    if not sure or not cells[sure[0]].filled.all() or (len(free) > 3 and names.key(sure[0]) == "source"):
        for column in free:
            if column not in found and names.key(column) not in _NO_SOURCE:
                is_voter = names.mentions(column, (*names.VOTER, "by", "who", "name", "email", "person"))
                has_voters = names.mostly_mention(cells[column].some, names.VOTER + names.MODEL_WORDS)
                if 1 < cells[column].distinct < 0.9 * height(cells) and not cells[column].reads_as_text:
                    found[column] = (
                        0.75 if has_voters else 1.0 if is_voter else _UNKNOWN + names.is_id(column) / 2
                    )
    found = dict(sorted(found.items(), key=lambda pair: pair[1])[:_MOST])
    if FILE not in cells:
        return found if sure else found | {None: _UNKNOWN}
    if sure:
        return found | ({None: points} if (points := form.against_files(cells, sure[0])) else {})
    files = cells[FILE].some
    is_person, is_round = (
        names.mostly_mention(files, names.VOTER),
        names.mostly_mention(files, names.RUN_WORDS),
    )
    return found | {None: 0.0 if is_person else 2.0 if is_round else 1.0}


def _items(cells: Cells, free: Sequence[str], source: str | None) -> dict[str | None, float]:
    """None stands for the row's number."""
    taken = (*names.SURE_SOURCE, *names.SURE_LABEL, *names.TIME)
    free = [c for c in free if c != source and names.key(c) not in taken and cells[c].distinct]
    found: dict[str | None, float] = {}
    for rank, column in enumerate(
        dict.fromkeys([*names.find_all(free, names.ITEM), *filter(names.is_id, free)])
    ):
        if not names.mentions(column, names.VOTER):
            found[column] = (0.0 if names.key(column) in names.SURE_ITEM else 0.5) + rank / 100
    found |= {names.KEY: 0.75} if names.KEY in free else {}
    if source is None:
        ids = {c: points for c, points in found.items() if not points or is_distinct(cells, str(c))}
        short = [c for c in free if names.key(c) not in names.TEXT + names.LABEL]
        return ids or {find_id(cells, short) if len(cells) > 1 else None: 0.5} | found
    if any(names.key(str(c)) in ("item", "itemid") and not cells[str(c)].is_unique for c in found):
        return found
    shown = [c for c in free if cells[c].reads_as_text or cells[c].names_media or names.key(c) in CONTENT]
    # What has far fewer values than an id or a text that repeats is a property of the items.
    most = max((cells[c].distinct for c in (*found, *shown) if c and not cells[c].is_unique), default=0)
    for column in sorted(free, key=lambda column: -cells[column].distinct):
        if cells[column].distinct >= most / 1.5 and (
            column in shown or not cells[column].is_unique or len(free) <= 2
        ):
            found.setdefault(column, 1.0 if column in shown and cells[column].distinct > 5 else _UNKNOWN)
    return dict(sorted(found.items(), key=lambda pair: pair[1])[:_MOST])


def _labels(cells: Cells, free: Sequence[str]) -> dict[str, float]:
    taken = (*names.SURE_SOURCE, *names.SURE_ITEM, *names.TIME, *CONTENT, "id", "source", names.KEY)
    usable = [c for c in free if names.key(c) not in taken and not names.is_unnamed(c)]
    usable = [c for c in usable if names.key(c) in names.SURE_LABEL or cells[c].votes]
    usable = [c for c in usable if not names.mentions(c, names.GOLD_WORDS[:5])] or usable
    found = {
        column: 1.0 if names.mentions(column, names.LABEL + names.ASPECT_WORDS) else _UNKNOWN
        for column in usable
    }
    found |= {
        c: 0.0 if names.key(c) in names.SURE_LABEL else 0.5 for c in names.find_all(usable, names.LABEL)
    }
    if (least := min(found.values(), default=1)) < 1:
        found = {column: points + 1.5 * (points > least) for column, points in found.items()}
    found = found or dict.fromkeys(names.find_all(free, names.LABEL)[:1], 0.5)
    return dict(sorted(found.items(), key=lambda pair: pair[1])[:_MOST])


def _has_room(cells: Cells, item: str, source: str, label: str, item_points: float) -> bool:
    """A quick no to most mixes of a wide table's columns, which have too few values to tell its rows apart."""
    items, sources = cells[item], cells[source]
    if item_points >= _UNKNOWN and items.distinct <= max(2, min(cells[label].distinct, 10)):
        return names.key(source) in names.SOURCE
    if items.distinct * sources.distinct * 20 < len(items):
        return False
    return names.key(source) in names.SOURCE or count_distinct(items.codes, sources.codes) > len(items.texts)


def _is_rival(cells: Cells, item: str | None, label: str, other: str) -> bool:
    """Whether another column has the same values, and is not just each item's true answer."""
    ours, theirs = cells[label].votes, cells[other].votes
    if len(ours.keys() & theirs.keys()) <= max(len(ours), len(theirs)) / 2:
        return False
    ids = cells[item].codes[:5000] if item else None
    return ids is None or not len(ids) / 1.2 > count_distinct(
        ids, cells[other].codes[:5000]
    ) == count_distinct(ids)


def _with_ticks_joined(cells: Cells, free: list[str]) -> tuple[Cells, list[str]]:
    """A true-or-false column for each class, of which a row ticks one, is one column of votes."""
    boxes = [c for c in free if form.is_box(cells[c]) and not names.is_id(c)]
    if len(boxes) < 2 or names.find(free, names.LABEL):
        return cells, free
    if (np.sum([form.ticked(cells[column]) for column in boxes], axis=0) == 1).mean() < 0.95:
        return cells, free
    answer = form.ticks_as_answer({column: cells[column] for column in boxes})
    return cells | {"choice": answer}, [*(column for column in free if column not in boxes), "choice"]
