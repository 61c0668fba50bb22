"""Amazon's crowd forms, which write each radio button and tick box as a true-or-false field of its own."""

from collections import defaultdict

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import Cells, ticks_as_answer
from eotdash.readers.thresholds import HARDLY_ANY

_CLASHES = 3
"""Boxes that chance would tick together so often, and that never are, are radio buttons."""


def joined(answers: Cells) -> Cells:
    """A column for each question, in place of its buttons."""
    found = dict(answers)
    for question, classes in _questions(answers).items():
        found[question] = ticks_as_answer({value: found.pop(column) for column, value in classes.items()})
    return found


def _questions(answers: Cells) -> dict[str, dict[str, str]]:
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
    on = {name: column.ticked for name, column in buttons.items()}
    if not on or (np.sum(list(on.values()), axis=0) > 1).mean() <= HARDLY_ANY:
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

    radio = [
        [name for name in on if name in group] for group in groups if expected_clashes(group) >= _CLASHES
    ]
    return [*sorted(radio), [name for name in on if not any(name in group for group in radio)]]
