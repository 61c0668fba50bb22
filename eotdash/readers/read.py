"""The way in: files or a DataFrame to Votes, with an account of how they were read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import scores
from eotdash.readers.assembly.identity import lined_up
from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.assembly.questions import find_questions, pick
from eotdash.readers.assembly.reading import Reading, Survey
from eotdash.readers.cells import is_number
from eotdash.readers.judge.sorting import sort_tables
from eotdash.readers.judge.verdict import NAMELESS
from eotdash.readers.limits import LimitError
from eotdash.readers.options import GUESS, AmbiguousError, ReadOptions
from eotdash.readers.side_tables import Sides, as_side_table, each_of
from eotdash.readers.table import Table


def read_table(
    data: Any, options: ReadOptions = GUESS, items: Any = None, gold: Any = None, anchor: Any = None
) -> Reading:
    """Votes from a long or wide DataFrame or a Snorkel matrix.

    The others may each be a DataFrame, a Series or mapping by item, or a sequence in the items' order.
    """
    return read_tables(*as_tables(data, options, items, gold, anchor))


def as_tables(
    data: Any, options: ReadOptions = GUESS, items: Any = None, gold: Any = None, anchor: Any = None
) -> tuple[list[Table], ReadOptions, Sides, Sides, Sides]:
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
    items: Sides = None,
    gold: Sides = None,
    anchor: Sides = None,
) -> Reading:
    """Where the tables hold several questions, one is read and the others are named."""
    survey = _survey(tables, options, False, items=items, gold=gold, anchor=anchor)
    reading = survey.read(survey.default, options)
    if reading.question is None or options.question or options.label:
        return reading
    kind = "Read the question {name}"
    if reading.question in reading.fields:
        kind = "An answer may tick several options, so each is a yes-or-no question. Read {name}"
    kind += ". To read another, choose it{--question}: {others:12}."
    others = [name for name in reading.questions if name != reading.question]
    return reading.doubting(Message(kind, name=reading.question, others=others))


def read_questions(
    tables: Sequence[Table],
    options: ReadOptions = GUESS,
    items: Sides = None,
    gold: Sides = None,
    anchor: Sides = None,
    own: Mapping[str, Mapping[str, Any]] | None = None,
) -> dict[str, Reading]:
    """Every question, each with its own classes. Where there is only one, its key is "".

    The options about classes hold for each question that they fit. Gold and anchors go to the question
    that a row or a column names, and otherwise to the one that `read_tables` reads.
    `own` has changes to the options for single questions, by name.
    """
    survey = _survey(tables, options, True, items=items, gold=gold, anchor=anchor)
    chosen = {name: replace(options, **(own or {}).get(name, {})) for name in survey.questions}
    if len(survey.questions) == 1:
        return {"": survey.read(survey.default, chosen[survey.default.name])}
    readings, problems = {}, []
    plain = replace(options, classes=None, default_class=None, merge={})
    for name, question in survey.questions.items():
        try:
            readings[name] = survey.read(question, chosen[name])
        except InputError as problem:
            if question is survey.default or isinstance(problem, AmbiguousError | UnknownLabelsError):
                raise
            try:
                readings[name] = survey.read(question, plain)
            except InputError as cause:
                problems.append(
                    Message("Left out the question {name}. {why:s}", name=name, why=cause.message)
                )
    return {
        name: replace(
            each, votes=survey.questions[name].named(each.votes), questions=tuple(readings)
        ).doubting(*problems)
        for name, each in readings.items()
    }


def _survey(tables: Sequence[Table], options: ReadOptions, any_question: bool, **sides: Sides) -> Survey:
    """Tables that make no sense as they are, or have dozens of numbers for classes, are tried as scores.

    Several questions may share a column and not a range, so each of those is rounded as it is read.
    """
    try:
        plain = _plain_survey(tables, options, any_question, sides)
    except LimitError:
        raise
    except InputError as error:
        found = _as_scores(tables, options, any_question, sides)
        # Rounded ids agree as scores do, so it takes a name to overrule a question.
        if found and not (isinstance(error, AmbiguousError) and _went_by_values(found)):
            return found
        raise
    if len(plain.questions) > 1:
        return plain
    values = {value for part in plain.default.narrowed() for value in part.values}
    if sum(map(is_number, values)) <= (options.grades or scores.MOST_GRADES):
        return plain
    return _as_scores(tables, options, any_question, sides) or plain


def _went_by_values(survey: Survey) -> bool:
    return any(part.layout.label and part.layout.against >= NAMELESS for part in survey.found.parts)


def _as_scores(
    tables: Sequence[Table], options: ReadOptions, any_question: bool, sides: Mapping[str, Sides]
) -> Survey | None:
    if options.ordered is False:
        return None
    columns = scores.score_columns(tables, options)
    if not (grade_of := scores.rounding({value for values in columns.values() for value in values}, options)):
        return None
    graded = [scores.graded(table, columns, grade_of) for table in tables]
    try:
        survey = replace(_plain_survey(graded, options, any_question, sides), rounded=True)
        votes = survey.read(survey.default, options).votes
    except InputError:
        return None
    voted = {column for part in survey.found.parts for column in part.layout.vote_columns}
    if not voted <= columns.keys() or not scores.is_sound(votes, options):
        return None
    if _went_by_values(survey):
        survey.found.doubts.append(scores.note_on(grade_of, options))
        return survey
    changes: Mapping[str, Any] = survey.found.parts[0].layout.changes
    with suppress(InputError):  # The same reading of the scores themselves, so that they are kept.
        raw = _plain_survey(tables, replace(options, **changes), any_question, sides)
        if len(again := raw.read(raw.default, options).votes) == len(votes) and again.question.rounded:
            return raw
    survey.found.doubts.append(scores.note_on(grade_of, options))
    return survey


def _plain_survey(
    tables: Sequence[Table], options: ReadOptions, any_question: bool, sides: Mapping[str, Sides]
) -> Survey:
    found = sort_tables(tables, options, any_question)
    found.parts, notes = lined_up(found.parts)
    found.notes += [*(note for part in found.parts for table in part.tables for note in table.notes), *notes]
    found.doubts += [doubt for table in tables for doubt in table.doubts]
    for role, table in sides.items():
        found.sides[role] += each_of(table)
    if not (questions := find_questions(found.parts, options)):
        raise InputError("There are no votes in it.")
    return Survey(found, questions, pick(questions, found.parts, options))
