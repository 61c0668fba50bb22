"""The way in: files or a DataFrame to Votes, with an account of how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.assembly.identity import lined_up
from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.assembly.questions import find_questions, pick
from eotdash.readers.assembly.reading import Reading, Survey
from eotdash.readers.guess.sorting import Sorted, sort_tables
from eotdash.readers.options import GUESS, AmbiguousError, ReadOptions
from eotdash.readers.recipe import Recipe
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
    if (
        isinstance(data, np.ndarray)
        and data.ndim == 2
        and data.size
        and not (options.layout or options.recipe)
    ):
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
    own = options.recipe.questions.get(survey.default.name, {}) if options.recipe else {}
    reading = survey.read(survey.default, replace(options, **own))
    if reading.question is None or options.question or options.label:
        return reading
    kind = "Read the question {name}"
    if reading.question in reading.fields:
        kind = "An answer may tick several options, so each is a yes-or-no question. Read {name}"
    kind += ". To read another, choose it{--question}: {others:12}."
    others = [name for name in reading.questions if name != reading.question]
    return reading.doubting(Message(kind, name=reading.question, others=others))


def read_questions(
    tables: Sequence[Table] | Sorted,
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
    saved = options.recipe.questions if options.recipe else {}
    chosen = {
        name: replace(options, **{**saved.get(name, {}), **(own or {}).get(name, {})})
        for name in survey.questions
    }
    if len(survey.questions) == 1:
        return {"": survey.read(survey.default, chosen[survey.default.name])}
    readings, problems = {}, []
    plain = replace(options, recipe=None, classes=None, default_class=None, merge={})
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


def _survey(
    tables: Sequence[Table] | Sorted, options: ReadOptions, any_question: bool, **sides: Sides
) -> Survey:
    found = tables if isinstance(tables, Sorted) else sort_tables(tables, options, any_question)
    if found.problem:
        raise found.problem
    parts, on_items = lined_up(found.parts)
    if not (questions := find_questions(parts, options)):
        raise InputError("There are no votes in it.")
    layouts = tuple(replace(each.layout, grows=True) for each in found.drafts if each.part or each.is_told)
    recipe = replace(options.recipe or Recipe(), tables=layouts, settings=options.settings)
    beside = {role: found.sides[role] + each_of(sides.get(role)) for role in (*sides, "info")}
    return Survey(
        parts, beside, found.notes + on_items, found.doubts, questions, pick(questions, options), recipe
    )
