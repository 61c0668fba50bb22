"""A row per vote. Each column that could be the item, the source or the vote is tried in that role."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from eotdash.readers import names
from eotdash.readers.cells import fold
from eotdash.readers.column import Cells, count_distinct, determines, first_rows, joint
from eotdash.readers.guess.derived import without_derived_rows
from eotdash.readers.guess.numbers import counts_per_class, sum_to_one, tick_one
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, find_sources, is_distinct, named_ids, share_values
from eotdash.readers.names import FILE, KEY, PLACE
from eotdash.readers.recipe import Role
from eotdash.readers.thresholds import (
    A_HANDFUL,
    ALL_BUT_SLIPS,
    CANDIDATES,
    ENOUGH,
    HARDLY_ANY,
    MOST,
    NEARLY_ALL,
    SAMPLE,
    Against,
)

Name = TypeVar("Name")
_NO_SOURCE = (*names.SURE_LABEL, "item", *names.TIME, *names.RUN_WORDS, *names.QUESTION)
_PERSON_WORDS = (*names.VOTER, "by", "who", "name", "email", "person", "initials", "login")
_NO_ITEM = (*names.SURE_SOURCE, *names.SURE_LABEL, *names.TIME)
_NO_LABEL = (*names.SURE_SOURCE, *names.SURE_ITEM, *names.TIME, *names.CONTENT, "id", "source", KEY)
_FIRST_ACCOUNTS = ("0", "1", "admin", "user", "default", "annotator", "owner", "argilla", "root")


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    sources = _likeliest(_sources(sheet))
    by_class = _column_per_class(sheet) if min(sources.values()) < Against.UNKNOWN else {}
    chosen = sheet.flags.votes or list(by_class)
    labels = dict.fromkeys(chosen[:1], Against.SURE) or _likeliest(label_columns(sheet), 2 * CANDIDATES)
    free = [name for name in sheet.free if name not in by_class]
    may_be_wide = sheet.flags.allows("wide") and not names.find(free, names.SURE_SOURCE)
    team = set(find_sources(sheet.voting, free) if may_be_wide else ())
    for source, source_points in sources.items():
        items = _likeliest(_items(sheet, free, source))
        for (item, item_points), (label, label_points) in product(items.items(), labels.items()):
            is_hardly_named, is_column = label_points >= Against.HINTED, source != FILE
            # A lone column of votes is a wide table's one source.
            is_lone = may_be_wide and is_hardly_named and not is_column and not sheet.has_files
            if len({item, source, label}) < 3 or is_lone:
                continue
            if item and is_column and not _has_room(sheet, item, source, label, item_points, source_points):
                continue
            against = item_points + source_points + label_points + 2 * sheet.points_for_scores([label])
            # Columns that draw on the same values are more likely sources than questions.
            others = [name for name in labels if name not in (item, source, label)]
            rivals = sum(_is_rival(sheet, label, name, item) for name in others)
            if may_be_wide and label_points and rivals:
                against += Against.UNLIKELY + (min(rivals, 2) if is_column else 0)
            if len(team) > 3 and not team.isdisjoint((item, source)):
                against += Against.ODD
            if is_column and is_hardly_named and sheet.cells[source].is_unique:
                against += Against.NAMELESS
            if is_column and source_points >= Against.UNKNOWN and _is_rival(sheet, label, source):
                against += Against.FLAW
            layout = sheet.layout(list(by_class) or [label], item, source)
            if by_class:
                layout = replace(layout, columns={**layout.columns, **by_class}, headers=("class",))
            yield without_derived_rows(sheet, Candidate(layout, against))


def against_files(cells: Cells, source: str) -> float | None:
    """Everyone is user 1 in an install of their own. None where the files can't be such installs."""
    voters, files = cells[source].take(cells[source].filled), cells[FILE].codes[cells[source].filled]
    shared = [name for name, n in Counter(voters.at(first_rows(joint(files)))).items() if n > 1]
    if not shared or not determines(files, voters.codes):
        return None
    if all(fold(name).partition("@")[0] in _FIRST_ACCOUNTS for name in shared):
        return Against.UNKNOWN
    return Against.SENSELESS if voters.distinct == 1 else None


def label_columns(sheet: Sheet) -> dict[str, float]:
    """The points against each column that could hold votes. Where lists were unpacked, it is from those."""
    usable = [c for c in sheet.free if names.key(c) not in _NO_LABEL and not names.is_unnamed(c)]
    usable = [c for c in usable if names.key(c) in names.SURE_LABEL or sheet.voting[c].votes]
    usable = [c for c in usable if not names.mentions(c, names.SURE_GOLD_WORDS)] or usable
    if sheet.base.unpack:
        depth = max((name.count("[]") for name in usable), default=0)
        usable = [name for name in usable if name.count("[]") == depth]
    hints = (*names.LABEL, *names.ASPECT_WORDS, *names.PROBABILITY_WORDS)
    found = {c: Against.HINTED if names.mentions(c, hints) else Against.UNKNOWN for c in usable}
    for name in names.find_all(usable, names.LABEL):
        found[name] = Against.SURE if names.key(name) in names.SURE_LABEL else Against.LIKELY
    known = names.find(sheet.cells, names.GOLD)
    if answers := [c for c in usable if known and share_values(sheet.voting[c], sheet.cells[known])]:
        # A model's raw output, or whether it was right, has other values than the known labels do.
        found |= {name: found[name] + Against.UNKNOWN for name in usable if name not in answers}
    least = min(found.values(), default=Against.UNKNOWN)
    if least < Against.HINTED:  # It takes much to pass over such a name.
        found |= {name: points + Against.UNKNOWN for name, points in found.items() if points > least}
    return found or dict.fromkeys(names.find_all(sheet.free, names.LABEL)[:1], Against.LIKELY)


def _likeliest(points: dict[Name, float], most: int = CANDIDATES) -> dict[Name, float]:
    return dict(sorted(points.items(), key=lambda pair: pair[1])[:most])


def _sources(sheet: Sheet) -> dict[str, float]:
    if chosen := sheet.flags.first(Role.SOURCE):
        return {chosen: Against.SURE}
    cells, named = sheet.cells, names.find_all(sheet.free, names.SOURCE)
    found = {c: Against.SURE if names.key(c) in names.SURE_SOURCE else Against.LIKELY for c in named}
    sure = names.find([name for name in named if cells[name].distinct], (*names.SURE_SOURCE, "source"))
    # "source" may also say where an item came from.
    if not sure or not cells[sure].filled.all() or (len(sheet.free) > 3 and names.key(sure) == "source"):
        for name in (c for c in sheet.free if c not in named and names.key(c) not in _NO_SOURCE):
            if cells[name].distinct > 1 and not cells[name].is_unique and not cells[name].reads_as_text:
                is_hinted = names.mentions(name, _PERSON_WORDS) or name.endswith(f"[].{KEY}")
                is_hinted |= names.mostly_mention(cells[name].some, names.VOTER + names.MODEL_WORDS)
                unnamed = Against.UNKNOWN + (Against.LIKELY if names.is_id(name) else 0)
                found[name] = Against.HINTED if is_hinted else unnamed
    if not named and not sheet.has_files:  # Melting a wide table puts its sources' names under "variable".
        found |= dict.fromkeys(names.find_all(sheet.free, ("variable",)), Against.HINTED)
    if sure:
        return found | ({FILE: points} if sheet.has_files and (points := against_files(cells, sure)) else {})
    inner = [[cells[each].codes for each in (names.ROW, FILE, name)] for name in found if "[]" in name]
    if all(count_distinct(*codes) < ALL_BUT_SLIPS * sheet.rows for codes in inner):
        # Nothing tells a list's entries apart but their place.
        found |= dict.fromkeys(names.find_all(cells, (PLACE,)), Against.HINTED)
    files = [names.without_round(name)[0] for name in cells[FILE].some]
    if not sheet.has_files:
        return found | {FILE: Against.UNKNOWN}
    if names.mostly_mention(files, names.VOTER):
        return found | {FILE: Against.SURE}
    return found | {FILE: Against.FLAW if names.mostly_mention(files, names.RUN_WORDS) else Against.HINTED}


def _items(sheet: Sheet, free: Sequence[str], source: str) -> dict[str | None, float]:
    """None stands for the row's number."""
    if Role.ITEM in sheet.flags.settled:
        return {sheet.flags.first(Role.ITEM): Against.SURE}
    cells, found = sheet.cells, dict[str | None, float]()
    free = [c for c in free if c != source and names.key(c) not in _NO_ITEM and cells[c].distinct]
    named = named_ids(cells, free) + names.find_all(free, (KEY,))
    found |= {c: Against.SURE if names.key(c) in names.SURE_ITEM else Against.LIKELY for c in named}
    if source == FILE:
        if ids := [c for c in named if found[c] == Against.SURE or is_distinct(cells, c)]:
            return {column: found[column] for column in ids}
        short = [c for c in free if names.key(c) not in names.TEXT + names.LABEL and len(cells) > 2]
        # Each file has its own times, but they all have the same items.
        shared = [name for name in short if not (sheet.has_files and cells[name].is_unique)]
        own = find_id(cells, shared) or find_id(cells, short)
        return {own: Against.UNLIKELY if named and not own else Against.LIKELY} | found
    if any(names.key(c) in ("item", "itemid") and not cells[c].is_unique for c in named):
        return found
    shown = [c for c in free if cells[c].shows_an_item or names.key(c) in names.CONTENT]
    # What has far fewer values than an id or a text that repeats is a property of the items.
    most = max((cells[c].distinct for c in (*named, *shown) if not cells[c].is_unique), default=0)
    for name in sorted(free, key=lambda name: (-cells[name].distinct, name == names.ROW)):
        may_name = name in shown or not cells[name].is_unique or len(free) <= 2
        if may_name and cells[name].distinct >= MOST * most:
            is_hinted = name in shown and cells[name].distinct > A_HANDFUL
            found.setdefault(name, Against.HINTED if is_hinted else Against.UNKNOWN)
    return found


def _has_room(sheet: Sheet, item: str, source: str, label: str, *points: float) -> bool:
    """A quick no to most mixes of a wide table's columns, which have too few values to tell rows apart."""
    cells = sheet.cells
    items, sources, is_named = cells[item], cells[source], names.key(source) in names.SOURCE
    if max(points) < Against.UNKNOWN:
        return True
    if points[0] >= Against.UNKNOWN and items.distinct <= max(2, min(cells[label].distinct, ENOUGH + 2)):
        return is_named
    if items.distinct * sources.distinct < HARDLY_ANY * len(items):
        return False
    return is_named or not (items.is_unique or determines(items.codes, sources.codes))


def _is_rival(sheet: Sheet, label: str, other: str, item: str | None = None) -> bool:
    """Whether another column has the same values, and is not just each item's true answer."""
    if not share_values(sheet.voting[label], sheet.voting[other]):
        return False
    ids = sheet.cells[item].codes[:SAMPLE] if item else np.arange(1)
    is_per_item = bool(item) and determines(ids, sheet.cells[other].codes[:SAMPLE])
    return count_distinct(ids) > NEARLY_ALL * len(ids) or not is_per_item


def _column_per_class(sheet: Sheet) -> dict[str, Role]:
    """Boxes of which a row ticks one, or probabilities that sum to one."""
    cells = sheet.cells
    if sheet.flags.votes or names.find(sheet.free, names.LABEL):
        return {}
    rest = [name for name in sheet.free if not names.is_id(name)]
    boxes = [name for name in rest if cells[name].is_box]
    if tick_one(cells, boxes):
        return dict.fromkeys(boxes, Role.VOTE)
    shares = counts_per_class(cells, rest)
    return dict.fromkeys(shares, Role.PROBABILITY) if sum_to_one(cells, shares) else {}
