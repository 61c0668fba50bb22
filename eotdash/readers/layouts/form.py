"""What the exports of labelling tools have in common: a form's answers beside the fields of its task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from eotdash.arrays import Mask
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import fold, is_prose, tidy
from eotdash.readers.column import Cells, Column, count_distinct, first_rows, joint
from eotdash.readers.layout import Answers, Layout
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions

_ON, _OFF = ("true", "1", "x", "on"), ("false", "0")
_FIRST_ACCOUNTS = ("0", "1", "admin", "user", "default", "annotator", "owner", "argilla", "root")
_NOT_CONTENT = (
    *names.OWN_ID,
    *names.GOLD,
    *names.BATCH,
    *names.SURE_SOURCE,
    *names.TIME,
    *names.ASIDE,
    "index",
    "link",
)


def readings(
    layout: Layout, answers: Mapping[str, str], options: ReadOptions, gold_of: Mapping[str, str] | None = None
) -> Iterator[Layout]:
    """A tool's layout, given the `answers` (column: question). Its `item` is the tool's id, if it has one."""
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
    item = _own_id(cells, fields, layout.item)
    content = [c for c, name in fields.items() if names.key(name.rpartition(".")[2]) not in _NOT_CONTENT]
    layout = replace(
        layout,
        item=item,
        label=label,
        gold=gold,
        questions=questions,
        content=_telling(cells, content),
        minted=layout.minted and item == layout.item,
        from_menu=True,
    ).corrected(options)
    yield layout.costing(0, source=layout.source or "")
    if (
        options.source is None
        and layout.source
        and (points := against_files(cells, layout.source, layout.time))
    ):
        kind = "Several files have the one source {name}, so took each file as a source{--source}."
        doubt = Message(kind, name=cells[layout.source].some[0])
        yield replace(layout, source=None, doubts=(*layout.doubts, doubt)).costing(points, source="")


def against_files(cells: Cells, source: str, time: str | None = None) -> float | None:
    """Everyone is user 1 in an install of their own. None where the files can't be such installs."""
    if FILE not in cells:
        return None
    voters, files = cells[source], cells[FILE].codes[cells[source].filled]
    pairs = first_rows(joint(files, voters.codes[voters.filled]))
    per_file = np.array(voters.at(voters.filled), object)[pairs].tolist()
    shared = {name for name in set(per_file) if per_file.count(name) > 1}
    if len(pairs) > count_distinct(files) or not shared:
        return None
    if time and any(":" in text for text in cells[time].some) and len(cells[time].some) > 3:
        stamps = cells[time].codes[cells[time].filled], cells[FILE].codes[cells[time].filled]
        is_same_work = count_distinct(*stamps) > 1.3 * cells[time].distinct
        if is_same_work and names.mostly_mention(cells[FILE].some, (*names.RUN_WORDS, "project")):
            return None
    is_default = all(fold(name).partition("@")[0] in _FIRST_ACCOUNTS for name in shared)
    return 1.5 if is_default else 8.0 if voters.distinct == 1 else None


def _own_id(cells: Cells, fields: Mapping[str, str], tool_id: str | None) -> str | None:
    """The user's own id among an item's `fields`, which their gold and other files use; else the tool's."""
    column_of = {name.rpartition(".")[2]: column for column, name in fields.items()}
    for name in names.find_all(column_of, names.OWN_ID):
        column = cells[column_of[name]]
        if tool_id is None:
            return column_of[name]
        within = [column.codes, *([cells[FILE].codes] if FILE in cells else [])]
        is_one_task = count_distinct(*within) == count_distinct(*within, cells[tool_id].codes)
        if is_one_task and column.filled[cells[tool_id].filled].all():
            return column_of[name]
    return tool_id


def _telling(cells: Cells, fields: Sequence[str]) -> tuple[str, ...]:
    """Not the fields that only say which project this is. And none, if none is a text, a picture or a name."""
    files = cells[FILE].codes if FILE in cells else None
    shows = [
        column
        for column in fields
        if cells[column].reads_as_text
        or cells[column].names_media
        or names.mentions(column, names.TEXT + names.IMAGE)
    ]
    varying = [
        column
        for column in fields
        if files is None
        or count_distinct(files, cells[column].codes) > cells[FILE].distinct
        or column in shows
    ]
    is_telling = shows or any(cells[column].distinct >= 8 for column in varying)
    return tuple(varying) if is_telling else ()


def field_named(fields: Mapping[str, str], wanted: Sequence[str]) -> str | None:
    column_of = {name.rpartition(".")[2]: column for column, name in fields.items()}
    return column_of.get(names.find(column_of, wanted) or "")


def answers_among(cells: Cells, task: str, columns: Sequence[str]) -> list[str]:
    """A flat export mixes a task's data with its answers. Only answers differ within a task."""
    texts = [
        c for c in columns if cells[c].reads_as_text and is_prose(cells[c].count(), cells[task].distinct)
    ]
    rest = [c for c in columns if c not in texts and names.key(c) not in names.TEXT + names.IMAGE]
    # The same id may stand for another text in another import, and one text for the same task in another file.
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
