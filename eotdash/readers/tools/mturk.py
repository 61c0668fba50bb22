"""Mechanical Turk's batch results: Input. and Answer. columns."""

import json
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

import pandas as pd

from eotdash.readers import names
from eotdash.readers.cells import count_values, recode, text_column
from eotdash.readers.layout import SEVERAL_CHOICES, Layout, field_named, own_id, pick_question, single_choice
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_list, as_record, cells_from_records, flatten

_OFFSETS = {"PST": "-0800", "PDT": "-0700", "UTC": "+0000", "GMT": "+0000"}
_TRUE_OR_FALSE = {"true", "false"}


def layout(table: Table, options: ReadOptions) -> Layout | None:
    if table.records:
        return None
    cells = table.cells
    hit, worker = names.find(cells.columns, ("hitid",)), names.find(cells.columns, ("workerid",))
    answers = names.with_prefix(cells.columns, "answer.")
    if not hit or not worker or not answers:
        return None
    form = _form({name: cells[column] for column, name in answers.items()})
    cells = pd.DataFrame(
        {c: cells[c] for c in cells if c not in answers} | {f"Answer.{q}": form[q] for q in form}
    )
    questions = {f"Answer.{q}": q.removesuffix(".label").removesuffix(".labels") for q in form}
    label, usable = pick_question(cells, questions, options)
    inputs = names.with_prefix(cells.columns, "input.")
    status, time = (
        names.find(cells.columns, ("assignmentstatus",)),
        names.find(cells.columns, ("submittime",)),
    )
    if time:
        cells[time] = recode(cells[time], _with_offset)
    return Layout(
        "a Mechanical Turk batch",
        cells,
        item=own_id(cells, inputs, hit),
        source=worker,
        label=label,
        gold=field_named(inputs, names.GOLD),
        time=time,
        record=names.find(cells.columns, ("assignmentid",)),
        info=inputs,
        status=recode(cells[status], names.reason_not_counted) if status else None,
        from_menu=True,
        questions=usable,
    )


def _form(answers: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """A column per question, however the form was built."""
    packed = names.find(answers, ("taskanswers",))
    form = {name: recode(column, _answer) for name, column in answers.items() if name != packed}
    if packed:
        form |= dict(cells_from_records([_unpack(text) for text in answers[packed]]).items())
    for question, classes in _button_groups(form).items():
        rows = zip(*(form.pop(name) for name in classes), strict=True)
        ticked = (
            [c for c, on in zip(classes.values(), row, strict=True) if on.lower() == "true"] for row in rows
        )
        form[question] = text_column(map(single_choice, ticked))
    return form


def _answer(text: str) -> str:
    """An empty field is written {}, and the ticks of a plain form are joined by bars."""
    return "" if text == "{}" else SEVERAL_CHOICES if "|" in text else text


def _button_groups(form: dict[str, pd.Series]) -> dict[str, dict[str, str]]:
    """Each question that was asked with radio buttons or tick boxes, and the class of each of its columns.

    A button is a true-or-false column, "<name>.<value>", whose value is "on" unless the form gave one.
    The buttons of a question either share their name, or have a name each.
    """
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for column, answers in form.items():
        name, _, value = column.partition(".")
        if value not in ("", "label") and {text.lower() for text in count_values(answers)} <= _TRUE_OR_FALSE:
            groups[name][column] = value.removesuffix(".on")
    lone = {name: groups.pop(name) for name in list(groups) if len(groups[name]) == 1}
    # Buttons with a name each may all have one value, "on" or "yes", which then tells nothing.
    by_value = len({value for button in lone.values() for value in button.values()}) == len(lone)
    choice = {
        column: value if by_value and value != "on" else name
        for name, button in lone.items()
        for column, value in button.items()
    }
    return groups | ({names.made_distinct([*form, *groups, "choice"])[-1]: choice} if len(choice) > 1 else {})


def _unpack(text: str) -> Record:
    with suppress(ValueError, RecursionError):
        answers = flatten(as_record(next(iter(as_list(json.loads(text))), None)))
        return {name: single_choice(answer) for name, answer in answers.items()}
    return {}


def _with_offset(time: str) -> str:
    """Mon Mar 04 09:00:28 PST 2024 in ISO form. Date libraries don't take a zone by its initials."""
    with suppress(ValueError, KeyError):
        _, month, day, clock, zone, year = time.split()
        stamp = f"{year} {month} {day} {clock} {_OFFSETS[zone]}"
        return datetime.strptime(stamp, "%Y %b %d %H:%M:%S %z").isoformat()
    return time
