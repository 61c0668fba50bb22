"""The way in: files or a DataFrame to Votes, with an account of how they were read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names, side_tables
from eotdash.readers.build.assemble import assemble, describe_left_out
from eotdash.readers.build.classes import Vocabulary, find_vocabulary, in_natural_order
from eotdash.readers.build.identity import lined_up
from eotdash.readers.build.questions import Question, find_questions, pick
from eotdash.readers.judge.sorting import Sorted, sort_tables
from eotdash.readers.layout import Layout
from eotdash.readers.open.files import File, about, open_files
from eotdash.readers.options import GUESS, ReadOptions
from eotdash.readers.part import SEVERAL_CHOICES, Part
from eotdash.readers.side_tables import as_side_table, open_side_file, with_side_tables
from eotdash.readers.table import Table
from eotdash.votes import Votes

Sides = Mapping[str, Table | None]
_LOSSES = ("no item", "no source", "several classes chosen")


@dataclass(frozen=True, eq=False)
class Reading:
    votes: Votes
    layouts: tuple[tuple[str, Layout], ...]
    """What was taken as what, in each file or sheet."""
    values: pd.DataFrame
    """Each `value` among the answers, its `count`, and its `class`, which is "" for no vote."""
    left_out: Mapping[str, int]
    notes: tuple[Message, ...]
    """On all that was guessed, merged or left out, the doubts first."""
    doubts: tuple[Message, ...]
    """The notes that the user should check."""
    question: str | None = None
    """The one that was read, where the files hold several."""
    questions: tuple[str, ...] = ()
    """All of them, or none where there is only one."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """For each question that asks whether one option was ticked, the answer that it is an option of."""


def read_files(
    files: Sequence[File],
    options: ReadOptions = GUESS,
    items: File | None = None,
    gold: File | None = None,
    anchor: File | None = None,
) -> Reading:
    """Votes from files of any format, with optional files of all the items, of gold and of anchors."""
    return read_tables(
        open_files(files, options), options, *(open_side_file(f) for f in (items, gold, anchor))
    )


def read_table(
    data: Any, options: ReadOptions = GUESS, items: Any = None, gold: Any = None, anchor: Any = None
) -> Reading:
    """Votes from a long or wide DataFrame or a Snorkel matrix.

    The others may each be a DataFrame, a Series or mapping by item, or a sequence in the items' order.
    """
    return read_tables(*as_tables(data, options, items, gold, anchor))


def as_tables(
    data: Any, options: ReadOptions = GUESS, items: Any = None, gold: Any = None, anchor: Any = None
) -> tuple[list[Table], ReadOptions, Table | None, Table | None, Table | None]:
    """The arguments of `read_table` as those of `read_tables` and `read_questions`."""
    if not isinstance(data, pd.DataFrame | np.ndarray | list | tuple | dict):
        raise InputError(f"The votes must be a DataFrame or a matrix, not a {type(data).__name__}.")
    if not isinstance(data, pd.DataFrame | np.ndarray):
        try:
            data = pd.DataFrame(data, dtype=object)
        except (ValueError, TypeError) as error:
            raise InputError(Message("The votes don't form a table: {why:s}", why=str(error))) from None
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.size and options.layout is None:
        options = replace(options, item="", sources=options.sources or tuple(map(str, range(data.shape[1]))))
    table = Table.from_array(data) if isinstance(data, np.ndarray) else Table.from_frame(data)
    rows = data.index if isinstance(data, pd.DataFrame) else pd.RangeIndex(len(data))
    known = as_side_table(gold, "label", rows), as_side_table(anchor, "label", rows)
    return [table], options, as_side_table(items, "item", rows), *known


def read_tables(
    tables: Sequence[Table],
    options: ReadOptions = GUESS,
    items: Table | None = None,
    gold: Table | None = None,
    anchor: Table | None = None,
) -> Reading:
    """Where the tables hold several questions, one is read and the others are named."""
    found, questions, default = _survey(tables, options, any_question=False)
    sides = {"items": items, "gold": gold, "anchor": anchor}
    reading = _read(found, default, questions, default, options, sides)
    if len(questions) < 2 or options.question or options.label:
        return reading
    kind = "Read the question {name}. To read {others} instead, choose it{--question}."
    doubt = Message(kind, name=default.name, others=[name for name in questions if name != default.name])
    return replace(reading, notes=(doubt, *reading.notes), doubts=(doubt, *reading.doubts))


def read_questions(
    tables: Sequence[Table],
    options: ReadOptions = GUESS,
    items: Table | None = None,
    gold: Table | None = None,
    anchor: Table | None = None,
) -> dict[str, Reading]:
    """Every question, each with its own classes. Where there is only one, its key is "".

    The options about classes hold for each question that they fit. Gold and anchors go to the question
    that a row or a column names, and otherwise to the one that `read_tables` reads.
    """
    found, questions, default = _survey(tables, options, any_question=True)
    sides = {"items": items, "gold": gold, "anchor": anchor}
    if len(questions) == 1:
        return {"": _read(found, default, questions, default, options, sides)}
    readings, problems = {}, []
    plain = replace(options, classes=None, default_class=None, merge={})
    for name, question in questions.items():
        for attempt in (options,) if options == plain or question is default else (options, plain):
            try:
                readings[name] = _read(found, question, questions, default, attempt, sides)
                break
            except InputError as problem:
                if question is default:
                    raise
                why = problem.message
        else:
            problems.append(Message("Left out the question {name}. {why:s}", name=name, why=why))
    return {
        name: replace(
            each, notes=(*problems, *each.notes), doubts=(*problems, *each.doubts), questions=tuple(readings)
        )
        for name, each in readings.items()
    }


def _survey(
    tables: Sequence[Table], options: ReadOptions, any_question: bool
) -> tuple[Sorted, dict[str, Question], Question]:
    found = sort_tables(tables, options, any_question)
    found.parts, notes = lined_up(found.parts)
    found.notes += [*(note for part in found.parts for table in part.tables for note in table.notes), *notes]
    found.doubts += [doubt for table in tables for doubt in table.doubts]
    if not (questions := find_questions(found.parts, options)):
        raise InputError("There are no votes in it.")
    return found, questions, pick(questions, found.parts, options)


def _read(
    found: Sorted,
    question: Question,
    every: dict[str, Question],
    default: Question,
    options: ReadOptions,
    sides: Sides,
) -> Reading:
    parts, values = question.narrowed(), Counter[str]()
    for part in parts:
        values.update(part.values)
    del values[SEVERAL_CHOICES]
    with about(parts[0].title if len(parts) == 1 else ""):
        vocabulary = _vocabulary(parts, values, options)
        joined = assemble(parts, vocabulary, options)
    votes, gold_doubts = side_tables.with_columns_about_items(joined.votes, parts, vocabulary)
    doubts = [*found.doubts, *question.notes, *vocabulary.doubts, *gold_doubts, *joined.doubts]
    doubts += [doubt for part in parts for doubt in part.layout.doubts]
    notes = [*found.notes, *(note for part in parts for note in _on_other_columns(part.layout))]
    for table in found.sides["info"]:
        votes, note = side_tables.with_table_about_items(votes, table)
        (notes if table.sheet else doubts).append(note)
    is_default = (question.field or question.name) == (default.field or default.name)
    for role, given in sides.items():
        for table in filter(None, [*found.sides[role], given and _matched_to_rows(given, found.parts)]):
            with about(table.title):
                own = (
                    table
                    if role == "items"
                    else side_tables.for_question(table, question, [*every.values()], is_default)
                )
            votes, more = with_side_tables(
                votes, **{**dict.fromkeys(sides), role: own}, vocabulary=vocabulary
            )
            notes += more
    doubts = _too_few_classes(votes) + doubts
    lost = describe_left_out(joined.left_out)
    is_heavy = (
        sum(joined.left_out.get(why, 0) for why in _LOSSES)
        or joined.left_out["revised later"] > len(votes) / 4
    )
    doubts += lost if is_heavy else []
    notes += [*vocabulary.notes, *lost, *joined.notes]

    order = in_natural_order(values)
    listing = {
        "value": order,
        "count": [values[v] for v in order],
        "class": [vocabulary.class_of.get(v, "") for v in order],
    }
    return Reading(
        votes=votes,
        layouts=tuple((table.title, part.layout) for part in parts for table in part.tables),
        values=pd.DataFrame(listing),
        left_out=dict(joined.left_out),
        notes=tuple(dict.fromkeys(doubts + notes)),
        doubts=tuple(dict.fromkeys(doubts)),
        question=question.name if len(every) > 1 else None,
        questions=tuple(every) if len(every) > 1 else (),
        fields={name: each.field for name, each in every.items() if each.field},
    )


def _on_other_columns(layout: Layout) -> list[Message]:
    others = [column for column in layout.info if layout.sources and layout.cells[column].votes]
    kind = "Took {names} to describe the items. If that is wrong, choose the sources{--sources}."
    return [Message(kind, names=others)] if others else []


def _matched_to_rows(side: Table, parts: Sequence[Part]) -> Table:
    """A lone column as long as the table of votes belongs to its rows."""
    if (
        len(parts) > 1
        or names.find(side.cells, names.ITEM)
        or (len(side.cells), side.size) != (1, len(parts[0].ids))
    ):
        return side
    return replace(side, columns={"item": parts[0].ids, **side.cells}, records=())


def _vocabulary(parts: Sequence[Part], values: Counter[str], options: ReadOptions) -> Vocabulary:
    is_matrix = all(part.layout.sources for part in parts)
    return find_vocabulary(
        values,
        options,
        file_order=list(dict.fromkeys(name for part in parts for name in part.layout.classes)),
        number_names=parts[0].tables[0].number_names,
        items=sum(part.ids.distinct for part in parts),
        from_menu=all(part.layout.from_menu for part in parts),
        cells=sum(int(p.screened[0].sum()) * len(p.layout.sources) for p in parts) if is_matrix else None,
    )


def _too_few_classes(votes: Votes) -> list[Message]:
    if (votes.label != votes.label[0]).any():
        return []
    advice = " Declare all the classes{--classes}, and the class of items with no vote{--default-class}."
    kind = "Only one class has votes: {name}." + (
        "" if votes.default_class or len(votes.classes) > 1 else advice
    )
    return [Message(kind, name=votes.classes[votes.label[0]])]
