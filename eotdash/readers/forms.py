"""New votes and known labels for a form whose questions are held already, each as `Votes` by its name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import batches, roster
from eotdash.readers.assembly.known import Spelling, check_filled, is_sheet
from eotdash.readers.assembly.questions import Asked, known_about
from eotdash.readers.cells import fold
from eotdash.readers.open.files import about
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import Reading, read_questions, read_tables
from eotdash.readers.side_tables import Sides, each_of, with_side_tables
from eotdash.readers.table import Table
from eotdash.votes import Known, Votes

Form = Mapping[str, Votes]


def menus(form: Form) -> dict[str, list[str]]:
    """For `ReadOptions`: each answer's options, which only a multi-label one has."""
    found = defaultdict[str, list[str]](list)
    for name, votes in form.items():
        answer, *option = votes.question.option or (name,)
        found[answer] += option
    return {answer: options for answer, options in found.items() if answer}


def matched(form: Form, readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """Under the names that the form has for them, and else under their own."""

    def identity(name: str, votes: Votes) -> tuple[str, ...]:
        return tuple(map(fold, votes.question.option or (name,)))

    names = {(fold(name),): name for name in form} | {identity(name, form[name]): name for name in form}
    return {
        names.get(identity(each.asked, each.votes)) or names.get((fold(each.asked),), each.asked): each
        for each in readings.values()
    }


def grades_of(votes: Votes) -> int | None:
    """For `ReadOptions`, beside their classes: a small batch may not show that it holds scores."""
    return max(len(votes.classes), 3) if votes.question.rounded else None


def read_for(votes: Votes, tables: Sequence[Table], options: ReadOptions, *sides: Sides) -> Reading:
    """New votes on the question that these answer, even where the tables hold others too."""
    if votes.question.name and not (options.question or options.label):
        form = {votes.question.name: votes}
        options = replace(options, menus=menus(form))
        found = matched(form, read_questions(tables, replace(options, classes=None, default_class=None)))
        if votes.question.name not in found and len(found) > 1:
            said = (
                "These votes answer {others:12}, and the fit is of {name}. Choose the question{--question}."
            )
            raise InputError(Message(said, others=list(found), name=votes.question.name))
        options = replace(options, question=found[votes.question.name].question if len(found) > 1 else None)
    options = replace(options, grades=options.grades or grades_of(votes))
    return read_tables(tables, options, *sides)


def add_round(form: Form, more: Form, name: str, **how: Any) -> dict[str, Votes]:
    """`add_batch` for each question that has something new. One that the form lacks is added."""
    rounds = dict.fromkeys(each for votes in form.values() for each in batches.round_names(votes.batches))
    name, joined = batches.unused_round(list(rounds), name), {}
    for question, votes in more.items():
        old = form.get(question) or _unanswered(votes, next(iter(form.values())))
        with about(question), suppress(batches.NothingNewError):
            new = batches.add_batch(old, votes, name, **how)
            silent = set(new.sources) - {new.sources[code] for code in np.unique(new.source)}
            joined[question] = new if question in form else new.without_sources(silent)
    if not joined:
        raise InputError("The project has all of these votes already.")
    return {**form, **joined}


def _unanswered(votes: Votes, other: Votes) -> Votes:
    """A new question with another's items and sources, so that its own are matched to those."""
    empty = votes.select(np.zeros(len(votes), bool))
    return replace(
        empty, items=other.items, roster=other.roster, batches=other.batches, known=Known(len(other.items))
    )


def without_round(votes: Votes, name: str) -> Votes:
    """A question may lack the round, or have no other."""
    inside = batches.in_round(votes.batches, name)
    if all(inside):
        return votes.select(np.zeros(len(votes), bool))
    return batches.without_round(votes, name) if any(inside) else votes


def with_sides(
    form: Form,
    default: str,
    items: Sides,
    gold: Sides,
    anchor: Sides,
    *,
    merge: Mapping[str, str] | None = None,
) -> tuple[dict[str, Votes], list[Message]]:
    """Known labels go to the question that a row or a column names, and otherwise to the `default`.

    `merge` answers an `UnknownLabelsError`. It maps each value to a class, to "" for no label, or to itself
    for a new class.
    """
    given = {"items": each_of(items), "gold": each_of(gold), "anchor": each_of(anchor)}
    offered = menus(form)
    asked = {name: Asked(name, ()) for name in form}
    for name, votes in form.items():
        if votes.question.option:
            answer, option = votes.question.option
            asked[name] = Asked(name, (), answer, option, menu=offered[answer])
    every = list(asked.values())
    for table in given["gold"] + given["anchor"]:
        with about(table.title):
            check_filled(table)
        if is_sheet(table) and "question" in table.cells:  # It may be about one that the form lacks.
            every += [Asked(name, ()) for name in table.cells["question"].some]

    changed, notes, told = dict(form), list[Message](), list[str]()
    for name, role in product(form, given):
        for table in given[role]:
            with about(name):
                is_for_all = role == "items" or not name
                if own := table if is_for_all else known_about(asked[name], table, every, asked[default]):
                    sides = dict.fromkeys(given) | {role: own}
                    changed[name], more = with_side_tables(
                        changed[name], spelling=Spelling(merge=merge or {}), **sides
                    )
                    notes += more
                    told += [] if role == "items" else [name]
    if default and (gold or anchor):
        notes.insert(0, where_known(list(dict.fromkeys(told))))
    return changed, list(dict.fromkeys(notes))


def with_groups_table(form: Form, table: Table) -> tuple[dict[str, Votes], list[Message]]:
    """A file of `source` and any of `group`, `kind` and `name`, for every question."""
    everyone = [name for votes in form.values() for name in votes.sources]
    changed, notes = {}, list[Message]()
    for name, votes in form.items():
        with about(table.title):
            grouped, notes = roster.with_roster(roster.with_absent(votes, everyone), table)
        changed[name] = roster.first_sources(grouped, len(votes.sources))
    return changed, notes


def where_known(questions: list[str]) -> Message:
    if not questions:
        return Message("None of the known labels is about these questions.")
    return Message("Took the known labels to be about {questions:12}.", questions=questions)
