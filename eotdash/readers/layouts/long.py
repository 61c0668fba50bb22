"""A row per vote. Each column that could be the item, the source or the vote is tried in that role."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeVar

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import Cells, count_distinct, determines
from eotdash.readers.layout import Layout, with_item
from eotdash.readers.layouts import form
from eotdash.readers.layouts.derived import without_derived_rows
from eotdash.readers.layouts.plain import CONTENT, completed, find_id, free_columns, is_distinct, named_ids
from eotdash.readers.layouts.wide import find_sources
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

ONE_SOURCE = "a table of one source"
# The points against a column in a role, by what its name says.
SURE, LIKELY, HINTED, UNKNOWN = 0.0, 0.5, 1.0, 1.5
Name = TypeVar("Name")
_NO_SOURCE = (*names.SURE_LABEL, "item", *names.TIME, *names.RUN_WORDS, *names.QUESTION)
_PERSON_WORDS = (*names.VOTER, "by", "who", "name", "email", "person", "initials", "login")
_NO_ITEM = (*names.SURE_SOURCE, *names.SURE_LABEL, *names.TIME)
_NO_LABEL = (*names.SURE_SOURCE, *names.SURE_ITEM, *names.TIME, *CONTENT, "id", "source", names.KEY)


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if options.layout not in (None, "long") or (options.sources and options.layout is None):
        return
    cells, chosen_item = with_item(table.cells, options.item)
    chosen_source, chosen_label = names.chosen(cells, options.source), names.chosen(cells, options.label)
    chosen = {chosen_item, chosen_source, chosen_label}
    free = [column for column in free_columns(cells, options) if column not in chosen]
    sources = _likeliest(_sources(cells, free)) if options.source is None else {chosen_source: SURE}
    if not chosen_label and min(sources.values()) < UNKNOWN:
        cells, free = _with_ticks_joined(cells, free)
    labels = {chosen_label: SURE} if chosen_label else _likeliest(_labels(cells, free), 10)
    may_be_wide = (
        options.layout is None and options.source is None and not names.find(free, names.SURE_SOURCE)
    )
    team = set(find_sources(cells, free) if may_be_wide and len(free) > 3 else ())
    for source, source_points in sources.items():
        items = _likeliest(_items(cells, free, source)) if options.item is None else {chosen_item: SURE}
        for (item, item_points), (label, label_points) in product(items.items(), labels.items()):
            roles = list(filter(None, (item, source, label)))
            if len(set(roles)) < len(roles) and not chosen.issuperset(roles):
                continue
            if may_be_wide and source is None and FILE not in cells and label_points >= HINTED:
                continue  # A lone column of votes is a wide table's one source.
            if item and source and not _has_room(cells, item, source, label, item_points, source_points):
                continue
            against = item_points + source_points + label_points
            # Columns that draw on the same values are more likely sources than questions.
            rivals = [c for c in labels if c not in roles and _is_rival(cells, label, c, item)]
            if may_be_wide and label_points and rivals:
                against += 2.5 + bool(source) * min(len(rivals), 2)
            against += 4 * (len(team) > 3 and not team.isdisjoint((item, source)))
            if source:
                against += 3 * (label_points >= HINTED and cells[source].is_unique)
                against += 2 * (source_points >= UNKNOWN and _is_rival(cells, label, source))
            kind = "a table with a row per vote" if source else ONE_SOURCE
            layout = completed(Layout(kind, cells, item, source, label, shape="long"), table, options)
            yield without_derived_rows(layout).costing(
                against, item=item or "", source=source or "", label=label
            )


def label_columns(cells: Cells, options: ReadOptions) -> list[str]:
    """All that could hold votes."""
    return list(_labels(cells, free_columns(cells, options)))[:100]


def _likeliest(points: dict[Name, float], most: int = 5) -> dict[Name, float]:
    return dict(sorted(points.items(), key=lambda pair: pair[1])[:most])


def _sources(cells: Cells, free: Sequence[str]) -> dict[str | None, float]:
    """None stands for the file."""
    named = names.find_all(free, names.SOURCE)
    found: dict[str | None, float] = {c: SURE if names.key(c) in names.SURE_SOURCE else LIKELY for c in named}
    sure = next(
        (c for c in named if names.key(c) in (*names.SURE_SOURCE, "source") and cells[c].distinct), None
    )
    # "source" may also say where an item came from.
    if not sure or not cells[sure].filled.all() or (len(free) > 3 and names.key(sure) == "source"):
        for column in (c for c in free if c not in named and names.key(c) not in _NO_SOURCE):
            if cells[column].distinct > 1 and not cells[column].is_unique and not cells[column].reads_as_text:
                is_hinted = names.mentions(column, _PERSON_WORDS)
                is_hinted |= names.mostly_mention(cells[column].some, names.VOTER + names.MODEL_WORDS)
                found[column] = HINTED if is_hinted else UNKNOWN + names.is_id(column) / 2
    if sure:
        return found | ({None: points} if (points := form.against_files(cells, sure)) else {})
    if FILE not in cells:
        return found | {None: UNKNOWN}
    if names.mostly_mention(cells[FILE].some, names.VOTER):
        return found | {None: SURE}
    return found | {None: 2.0 if names.mostly_mention(cells[FILE].some, names.RUN_WORDS) else HINTED}


def _items(cells: Cells, free: Sequence[str], source: str | None) -> dict[str | None, float]:
    """None stands for the row's number."""
    free = [c for c in free if c != source and names.key(c) not in _NO_ITEM and cells[c].distinct]
    named = named_ids(cells, free) + [names.KEY] * (names.KEY in free)
    found: dict[str | None, float] = {c: SURE if names.key(c) in names.SURE_ITEM else LIKELY for c in named}
    if source is None:
        if ids := [c for c in named if found[c] == SURE or is_distinct(cells, c)]:
            return {column: found[column] for column in ids}
        short = [c for c in free if names.key(c) not in names.TEXT + names.LABEL]
        own = find_id(cells, short) if len(cells) > 1 else None
        return {own: 2.5 if named and not own else LIKELY} | found
    if any(names.key(c) in ("item", "itemid") and not cells[c].is_unique for c in named):
        return found
    shown = [c for c in free if cells[c].reads_as_text or cells[c].names_media or names.key(c) in CONTENT]
    # What has far fewer values than an id or a text that repeats is a property of the items.
    most = max((cells[c].distinct for c in (*named, *shown) if not cells[c].is_unique), default=0)
    for column in sorted(free, key=lambda column: -cells[column].distinct):
        may_name = column in shown or not cells[column].is_unique or len(free) <= 2
        if may_name and cells[column].distinct >= most / 1.5:
            found.setdefault(column, HINTED if column in shown and cells[column].distinct > 5 else UNKNOWN)
    return found


def _labels(cells: Cells, free: Sequence[str]) -> dict[str, float]:
    usable = [c for c in free if names.key(c) not in _NO_LABEL and not names.is_unnamed(c)]
    usable = [c for c in usable if names.key(c) in names.SURE_LABEL or cells[c].votes]
    usable = [c for c in usable if not names.mentions(c, names.SURE_GOLD_WORDS)] or usable
    found = {c: HINTED if names.mentions(c, names.LABEL + names.ASPECT_WORDS) else UNKNOWN for c in usable}
    found |= {
        c: SURE if names.key(c) in names.SURE_LABEL else LIKELY for c in names.find_all(usable, names.LABEL)
    }
    if (least := min(found.values(), default=UNKNOWN)) < HINTED:  # It takes much to pass over such a name.
        found = {column: points + UNKNOWN * (points > least) for column, points in found.items()}
    return found or dict.fromkeys(names.find_all(free, names.LABEL)[:1], LIKELY)


def _has_room(cells: Cells, item: str, source: str, label: str, *points: float) -> bool:
    """A quick no to most mixes of a wide table's columns, which have too few values to tell rows apart."""
    items, sources, is_named = cells[item], cells[source], names.key(source) in names.SOURCE
    if max(points) < UNKNOWN:
        return True
    if points[0] >= UNKNOWN and items.distinct <= max(2, min(cells[label].distinct, 10)):
        return is_named
    if items.distinct * sources.distinct * 20 < len(items):
        return False
    return is_named or not determines(items.codes, sources.codes)


def _is_rival(cells: Cells, label: str, other: str, item: str | None = None) -> bool:
    """Whether another column has the same values, and is not just each item's true answer."""
    ours, theirs = cells[label].votes, cells[other].votes
    if len(ours.keys() & theirs.keys()) <= max(len(ours), len(theirs)) / 2:
        return False
    ids = cells[item].codes[:5000] if item else np.arange(1)
    return count_distinct(ids) > len(ids) / 1.2 or not determines(ids, cells[other].codes[:5000])


def _with_ticks_joined(cells: Cells, free: list[str]) -> tuple[Cells, list[str]]:
    """A true-or-false column for each class, of which a row ticks one, is one column of votes."""
    boxes = [c for c in free if form.is_box(cells[c]) and not names.is_id(c)]
    if len(boxes) < 2 or names.find(free, names.LABEL):
        return cells, free
    if (np.sum([form.ticked(cells[column]) for column in boxes], axis=0) == 1).mean() < 0.95:
        return cells, free
    answer = form.ticks_as_answer({column: cells[column] for column in boxes})
    return cells | {"choice": answer}, [*(column for column in free if column not in boxes), "choice"]
