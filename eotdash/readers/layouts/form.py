"""What the exports of labelling tools have in common: a form's answers beside the fields of its task."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from eotdash.arrays import Mask
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import fold, is_prose, tidy
from eotdash.readers.column import Cells, Column, count_distinct, determines, first_rows, joint
from eotdash.readers.layout import Answers, Layout
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions

_ON, _OFF = ("true", "1", "x", "on"), ("false", "0")
_FIRST_ACCOUNTS = ("0", "1", "admin", "user", "default", "annotator", "owner", "argilla", "root")
_NOT_CONTENT = names.OWN_ID + names.GOLD + names.BATCH + names.SURE_SOURCE + names.TIME + names.ASIDE
_SHOWN = names.TEXT + names.IMAGE
_NOT_CONTENT += ("index", "link")


def readings(
    layout: Layout, answers: Mapping[str, str], options: ReadOptions, gold_of: Mapping[str, str] | None = None
) -> Iterator[Layout]:
    """A tool's layout, given the `answers` (column: question). Its `item` is the tool's id."""
    cells, fields, gold_of = layout.cells, layout.info, gold_of or {}
    usable = {column: name for column, name in answers.items() if cells[column].votes}
    asides = names.asides(list(answers.values()))
    usable = {column: name for column, name in usable.items() if name not in asides} or usable
    label = next(iter(usable), None)
    if options.label:
        named = (column for column, name in answers.items() if names.key(name) == names.key(options.label))
        label = next(named, None) or str(names.chosen(cells, options.label))
        usable = {**usable, label: answers.get(label, label)}
    if label is None:
        kind = "No answer in it picks a class. Free text, spans and boxes can't be read as votes."
        raise InputError(
            Message(kind + (" The questions are {names}." if answers else ""), names=list(answers.values()))
        )
    gold = field_named(fields, names.GOLD)
    questions = {name: Answers((column,), gold_of.get(column)) for column, name in usable.items()}
    content = _content(cells, fields)
    item = _own_id(layout, content)
    layout = replace(
        layout,
        item=item,
        label=label,
        gold=gold,
        confidence=field_named(answers, names.CONFIDENCE) if len(answers) > 1 else None,
        questions=questions,
        content=content,
        minted=layout.minted and item == layout.item,
        from_menu=True,
    ).corrected(options)
    yield layout.costing(0, source=layout.source or "")
    is_open = options.source is None and not _is_exported_twice(layout)
    if is_open and layout.source and (points := against_files(cells, layout.source)):
        kind = "Several files have the one source {name}, so took each file as a source{--source}."
        doubt = Message(kind, name=cells[layout.source].some[0])
        yield replace(layout, source=None, doubts=(*layout.doubts, doubt)).costing(points, source="")


def against_files(cells: Cells, source: str) -> float | None:
    """Everyone is user 1 in an install of their own. None where the files can't be such installs."""
    if FILE not in cells:
        return None
    voters = cells[source].take(cells[source].filled)
    files = cells[FILE].codes[cells[source].filled]
    shared = [name for name, n in Counter(voters.at(first_rows(joint(files)))).items() if n > 1]
    if not shared or not determines(files, voters.codes):
        return None
    is_default = all(fold(name).partition("@")[0] in _FIRST_ACCOUNTS for name in shared)
    return 1.5 if is_default else 8.0 if voters.distinct == 1 else None


def _is_exported_twice(layout: Layout) -> bool:
    """Whether files have the same answers on the same items at the same times."""
    if FILE not in layout.cells or not layout.time or not layout.item:
        return False
    rows = layout.cells[layout.time].filled
    item, time, label, file = (
        layout.cells[c].codes[rows] for c in (layout.item, layout.time, str(layout.label), FILE)
    )
    return determines(joint(item, time), label) and count_distinct(item, time, file) > count_distinct(
        item, time
    )


def _own_id(layout: Layout, content: Sequence[str]) -> str | None:
    """The user's own id among an item's fields, which their gold and other files use; else the tool's."""
    cells, column_of = layout.cells, {name.rpartition(".")[2]: c for c, name in layout.info.items()}
    task = cells[str(layout.item)]
    for name in names.find_all(column_of, names.OWN_ID):
        own = cells[column_of[name]]
        key = joint(own.codes, *([cells[FILE].codes] if FILE in cells else []))
        # A task may have been copied for each source.
        is_copied = content and layout.source and all(determines(key, cells[c].codes) for c in content)
        key = joint(key, cells[str(layout.source)].codes) if is_copied else key
        voted = cells[str(layout.source)].filled if is_copied else slice(None)
        if own.filled[task.filled].all() and determines(key[voted], task.codes[voted]):
            return column_of[name]
    return layout.item


def _content(cells: Cells, fields: Mapping[str, str]) -> tuple[str, ...]:
    """Not the fields that only say which project this is, and none if they can't tell items apart."""
    own = {
        c: cells[c] for c, name in fields.items() if names.key(name.rpartition(".")[2]) not in _NOT_CONTENT
    }
    shown = [c for c in own if own[c].reads_as_text or own[c].names_media or names.mentions(c, _SHOWN)]
    kept = [
        c for c in own if c in shown or FILE not in cells or not determines(cells[FILE].codes, own[c].codes)
    ]
    return tuple(kept) if shown or any(own[column].distinct >= 8 for column in kept) else ()


def field_named(fields: Mapping[str, str], wanted: Sequence[str]) -> str | None:
    column_of = {name.rpartition(".")[2]: column for column, name in fields.items()}
    return column_of.get(names.find(column_of, wanted) or "")


def answers_among(cells: Cells, task: str, columns: Sequence[str]) -> list[str]:
    """A flat export mixes a task's data with its answers. Only answers differ within a task."""
    texts = [
        c for c in columns if cells[c].reads_as_text and is_prose(cells[c].count(), cells[task].distinct)
    ]
    rest = [c for c in columns if c not in texts and names.key(c) not in _SHOWN]
    # An id may stand for another text in another import, and a text for the same task in another file.
    shown = [cells[c].codes for c in columns if c not in rest and cells[c].filled.all()]
    for key in (joint(cells[task].codes, *shown), *shown[:1]):
        tasks = int(key.max()) + 1
        if varying := [c for c in rest if count_distinct(key, cells[c].codes) > tasks and cells[c].votes]:
            return varying
    unanimous = [c for c in rest if names.key(c) not in names.GOLD + names.ITEM]
    return [c for c in unanimous if cells[c].distinct < max(cells[task].distinct, 2)]


def answer(picked: Any) -> str:
    """One class as itself, and several or none as a list."""
    return tidy(picked[0] if isinstance(picked, list) and len(picked) == 1 else picked)


def is_box(column: Column) -> bool:
    return 0 < column.distinct <= 4 and all(fold(text) in _ON + _OFF for text in column.some)


def ticked(column: Column) -> Mask:
    return column.look_up(lambda text: fold(text) in _ON, bool)


def ticks_as_answer(boxes: Mapping[str, Column]) -> Column:
    """From a true-or-false column for each class."""
    ticks = np.array([ticked(column) for column in boxes.values()])
    codes, classes = joint(*ticks), np.array(list(boxes), object)
    return Column.merged(codes, [answer(classes[ticks[:, row]].tolist()) for row in first_rows(codes)])
