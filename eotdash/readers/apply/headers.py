"""What the headers of the columns of votes say, and which other columns go with each."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from eotdash.arrays import Floats
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import as_number, parsed, tidy
from eotdash.readers.column import Cells, Column, ticks_as_answer
from eotdash.readers.recipe import Layout, Role


@dataclass(frozen=True)
class Slot:
    """One answer in each row."""

    header: str
    says: Mapping[str, str]
    """The source, question, item or block that its header names."""
    vote: Column
    confidence: Column | None = None


def slots_of(layout: Layout, cells: Cells, called: Callable[[str], str]) -> list[Slot]:
    """A slot for each column of votes, or for each set of them that has a column per class."""
    together = defaultdict[object, list[tuple[str, dict[str, str]]]](list)
    for name, says in zip(layout.votes, _said(layout, called), strict=True):
        rest = tuple(value for kind, value in says.items() if kind != "class")
        together[rest if "class" in says else name].append((name, says))
    slots = []
    for members in together.values():
        name, says = members[0]
        by_class = {each.get("class", ""): cells[column] for column, each in members}
        if layout.columns[name] == Role.PROBABILITY:
            slots.append(Slot(name, says, *_likeliest(by_class)))
        else:
            slots.append(Slot(name, says, ticks_as_answer(by_class) if "class" in says else cells[name]))
    return slots


def _said(layout: Layout, called: Callable[[str], str]) -> list[dict[str, str]]:
    kinds, headers = layout.named, [called(name) for name in layout.votes]
    if "block" in kinds:
        return _said_by_blocks(layout, called)
    headers = own_parts(headers, "class" in kinds) if kinds != ("question",) else headers
    if len(kinds) < 2:
        return [dict.fromkeys(kinds, header) for header in names.made_distinct(headers)]
    cuts = [each for each in names.halves(headers) if len(each) == len(headers)]
    if len(kinds) > 2 or not cuts:
        said = "Headers such as {names:3} can't be cut into {kinds:s}."
        raise InputError(Message(said, names=headers, kinds=" and ".join(kinds)))
    best = min(cuts, key=lambda cut: sum(len(set(side)) for side in zip(*cut.values(), strict=True)))
    return [dict(zip(kinds, best[header], strict=True)) for header in headers]


def _said_by_blocks(layout: Layout, called: Callable[[str], str]) -> list[dict[str, str]]:
    """tone1, topic1, tone2 and topic2 are two questions in two blocks. A block may be a source."""
    groups = names.blocks(layout.votes)
    if len(groups) == len(layout.votes) or len(set(map(len, groups.values()))) > 1:
        groups = {"": layout.votes}
    found = {}
    for stem, members in groups.items():
        for number, (name, own) in enumerate(zip(members, own_parts(members), strict=True), 1):
            found[name] = {"question": called(stem) if len(groups) > 1 else "", "block": str(number)}
            if not layout.having(Role.SOURCE):
                found[name]["source"] = own if len(groups) == 1 else str(number)
    return [found[name] for name in layout.votes]


def own_parts(headers: Sequence[str], are_classes: bool = False) -> list[str]:
    """Without the path that all share: ann in votes.ann.label, and cat in p_cat. A number is no name."""
    marks = "._ " if are_classes else "."
    headers = (
        [name.replace(" / ", ".") for name in headers]
        if len({name.rpartition(" / ")[2] for name in headers}) == 1
        else headers
    )
    start = os.path.commonprefix(list(headers))  # noqa: RUF071
    start = start[: max(map(start.rfind, marks)) + 1]
    end = os.path.commonprefix([name[::-1] for name in headers])[::-1]  # noqa: RUF071
    end = end[min((end.find(mark) for mark in marks if mark in end), default=len(end)) :]
    start, end = (part if names.is_filler(part) else "" for part in (start, end))
    own = [name.removeprefix(start).removesuffix(end) for name in headers]
    is_named = all(own) and (are_classes or not any(map(str.isdecimal, own)))
    return own if is_named and len(headers) > 1 else list(headers)


def dealt(columns: Sequence[str], slots: Sequence[Slot]) -> list[list[str]]:
    """The columns of one role that go with each slot: those of its block, and those that are in none."""
    if "block" not in slots[0].says:
        return [list(columns)] * len(slots)
    size = len({slot.says["block"] for slot in slots})
    groups = [each for each in names.blocks(columns).values() if len(each) == size]
    groups = groups or ([list(columns)] if len(columns) == size else [])
    shared = [name for name in columns if not any(name in each for each in groups)]
    return [shared + [each[int(slot.says["block"]) - 1] for each in groups] for slot in slots]


def namesakes(columns: Sequence[str], slots: Sequence[Slot]) -> list[str | None]:
    """The column for each slot that is named like it, as gpt_conf is like gpt. Else they go in order."""
    if "block" in slots[0].says:
        return [next(reversed(each), None) for each in dealt(columns, slots)]
    by_subject = {names.subject(name): name for name in columns if names.subject(name)}
    found = [
        by_subject.get(names.subject(slot.header))
        or by_subject.get(names.subject(slot.says.get("question", "")))
        for slot in slots
    ]
    rest = [name for name in columns if name not in found]
    if len(rest) == len(slots):
        return list(rest)
    return [name or next(iter(rest), None) for name in found]


def _likeliest(by_class: Mapping[str, Column]) -> tuple[Column, Column]:
    """The class with the highest probability, and that probability."""
    if len(by_class) > 1:
        shares = np.stack([column.look_up(as_number, float) for column in by_class.values()], axis=1)
        return _highest(shares, list(by_class))
    (column,) = by_class.values()
    values = list(map(parsed, column.texts))
    if any(isinstance(value, list | dict) for value in values):
        records = [
            dict(enumerate(v)) if isinstance(v, list) else v if isinstance(v, dict) else {} for v in values
        ]
        classes = list(dict.fromkeys(name for record in records for name in record))
        limits.check_classes(len(classes))
        shares = np.array([[as_number(tidy(record.get(name))) for name in classes] for record in records])
        return _highest(shares[column.codes], list(map(str, classes)))
    yes = column.look_up(lambda text: as_number(text.removesuffix("%")), float)
    yes = yes / 100 if (yes > 1).any() else yes
    if (yes < 0).any() or (yes > 1).any():
        raise InputError(Message("Values such as {values:3} are no probabilities.", values=column.some))
    return _highest(np.stack([1 - yes, yes], axis=1), ["no", "yes"])


def _highest(shares: Floats, classes: Sequence[str]) -> tuple[Column, Column]:
    """Each row's likeliest class and its probability. Negative numbers are logarithms. A tie is no vote."""
    shares = np.where(np.isfinite(shares), shares, -np.inf).reshape(len(shares), -1)
    top = shares.max(axis=1, keepdims=True, initial=-np.inf)
    is_vote = np.isfinite(top[:, 0]) & ((shares == top).sum(axis=1) == 1)
    confidence, label = np.full(len(shares), np.nan), np.full(len(shares), len(classes))
    if len(voted := shares[is_vote]):
        are_logarithms = (voted[np.isfinite(voted)] < 0).any()
        confidence[is_vote] = (softmax(voted, axis=1) if are_logarithms else voted).max(axis=1).round(6)
        label[is_vote] = voted.argmax(axis=1)
    return Column.picked(label, [*classes, ""]), Column.of(confidence)
