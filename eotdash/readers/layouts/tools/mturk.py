"""Mechanical Turk's batch results: Input. and Answer. columns."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from eotdash.readers import names
from eotdash.readers.cells import parsed
from eotdash.readers.column import Cells, taken
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_list, as_record, cells_from_records, flatten


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    cells = table.columns
    hit, worker = names.find(cells, ("hitid",)), names.find(cells, ("workerid",))
    given = names.with_prefix(cells, "answer.")
    if not hit or not worker or not given:
        return
    answers = _questions({name: cells[column] for column, name in given.items()})
    cells = {c: cells[c] for c in cells if c not in given} | {f"Answer.{q}": answers[q] for q in answers}
    if status := names.find(cells, ("assignmentstatus",)):
        cells[STATUS] = cells[status].recode(names.reason_not_counted)
    layout = Layout(
        "a Mechanical Turk batch",
        cells,
        item=hit,
        source=worker,
        time=names.find(cells, ("submittime",)),
        record=names.find(cells, ("assignmentid",)),
        info=names.with_prefix(cells, "input."),
        minted=True,
    )
    questions = {f"Answer.{q}": q.removesuffix(".label").removesuffix(".labels") for q in answers}
    yield from form.readings(layout, questions, options)


def _questions(answers: Cells) -> Cells:
    """A column per question, however the form was built."""
    packed = names.find(answers, ("taskanswers",))
    found = {name: column.recode(_answer) for name, column in answers.items() if name != packed}
    if packed:
        found |= taken(cells_from_records(list(map(_unpack, answers[packed].texts))), answers[packed].codes)
    for question, classes in _button_groups(found).items():
        found[question] = form.ticks_as_answer(
            {value: found.pop(column) for column, value in classes.items()}
        )
    return found


def _answer(text: str) -> str:
    """An empty field is written {}, and the ticks of a plain form are joined by bars."""
    return "" if text == "{}" else form.answer(text.split("|"))


def _unpack(text: str) -> Record:
    answers = flatten(as_record(next(iter(as_list(parsed(text))), None)))
    return {name: form.answer(answer) for name, answer in answers.items()}


def _button_groups(answers: Cells) -> dict[str, dict[str, str]]:
    """Each question that was asked with radio buttons or tick boxes, and the class of each of its columns.

    A button is a true-or-false column, "<name>.<value>", whose value is "on" unless the form gave one.
    The buttons of a question either share their name, or have a name each.
    """
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for column, cells in answers.items():
        name, _, value = column.partition(".")
        if value not in ("", "label") and {text.lower() for text in cells.some} <= {"true", "false"}:
            groups[name][column] = value.removesuffix(".on")
    lone = {name: groups.pop(name) for name in list(groups) if len(groups[name]) == 1}
    # Buttons with a name each may all have one value, "on" or "yes", which then tells nothing.
    by_value = len({value for button in lone.values() for value in button.values()}) == len(lone)
    classes = {
        column: value if by_value and value != "on" else name
        for name, button in lone.items()
        for column, value in button.items()
    }
    sets = [group for group in _radio_groups({c: answers[c] for c in classes}) if len(group) > 1]
    for group in sets:
        name = "/".join(classes[column] for column in group) if len(sets) > 1 else "choice"
        groups[names.made_distinct([*answers, *groups, name])[-1]] = {
            column: classes[column] for column in group
        }
    return groups


def _radio_groups(buttons: Cells) -> list[list[str]]:
    """The file doesn't say which buttons form a group, but those of a group are never on together.

    Tick boxes may not be either, by chance. They come last, as one answer.
    """
    on = {name: form.ticked(column) for name, column in buttons.items()}
    if not on or (np.sum(list(on.values()), axis=0) > 1).mean() <= 0.05:
        return [list(on)]
    groups: list[list[str]] = []
    for name in sorted(on, key=lambda name: -on[name].sum()):
        free = [group for group in groups if not any((on[name] & on[other]).any() for other in group)]
        if free:
            max(free, key=lambda group: sum(on[other].sum() for other in group)).append(name)
        else:
            groups.append([name])

    def expected_clashes(group: list[str]) -> float:
        times = np.array([on[name].sum() for name in group])
        return (times.sum() ** 2 - (times**2).sum()) / 2 / len(on[group[0]])

    radio = [[name for name in on if name in group] for group in groups if expected_clashes(group) >= 3]
    return [*sorted(radio), [name for name in on if not any(name in group for group in radio)]]
