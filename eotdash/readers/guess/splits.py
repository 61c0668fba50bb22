"""Why a source has several votes on one item: other questions, parts of the item, or the same asked again."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from eotdash.readers import names
from eotdash.readers.cells import are_wordy
from eotdash.readers.column import count_distinct, determines, joint
from eotdash.readers.guess.evidence import Sample, points_against
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import (
    A_FEW,
    A_HANDFUL,
    FEW_CLASSES,
    FIRST_COLUMNS,
    MOST_UNNAMED_QUESTIONS,
    NEARLY_ALL,
    PLENTY,
    SAMPLE,
    SOME,
    Against,
)

_PARTS = (*names.TEXT, *names.ITEM, *names.PART_WORDS)
_RUN = Role.ABOUT
"""The role of a column that only numbers a source's repeat votes."""


def explained(sheet: Sheet, found: Candidate) -> Iterator[tuple[float, Candidate]]:
    """The reading with its repeat votes accounted for, and its points. One for each likely account."""
    found, either_order = _with_pair(sheet, found)
    cells, layout, sample = sheet.cells, found.layout, Sample.of(sheet, found.layout)
    spare = layout.having(Role.ABOUT, Role.TEXT) + ([FILE] if layout.columns[FILE] == Role.IGNORED else [])
    taken = {*names.asides(cells), *names.find_all(spare, names.SURE_SOURCE + names.TIME), *sheet.flags.given}
    spare = [c for c in spare if c not in taken and cells[c].distinct > 1][:FIRST_COLUMNS]
    if not len(sample.row) or layout.shape not in ("long", "wide"):
        spare = []
    may_ask = Role.QUESTION not in sheet.flags.settled and not layout.having(Role.QUESTION)
    if may_ask and (named := next((c for c in spare if _is_named_question(sheet, layout, sample, c)), None)):
        found = found.becoming(layout.giving(Role.QUESTION, named))
        sample, may_ask = Sample.of(sheet, found.layout), False
        spare.remove(named)

    accounts, runs = [found], []
    for name in _telling_apart(sheet, sample, spare):
        roles = [
            role for role in _roles(sheet, sample, name) if role not in sheet.flags.settled or role == _RUN
        ]
        roles = [role for role in roles if may_ask or role != Role.QUESTION] or [_RUN]
        # A prompt or a setting that is not just counted may make another source of the same model.
        is_variant = roles == [_RUN] and name != FILE and _against_run(sheet, name) == Against.UNKNOWN
        if is_variant and layout.shape == "long" and Role.SOURCE not in sheet.flags.settled:
            roles = [Role.SOURCE, _RUN]
        may_ask = may_ask and Role.QUESTION not in roles
        runs += [name] if roles in ([_RUN], [Role.SOURCE, _RUN]) else []
        accounts = [_with_role(sheet, account, name, role) for account in accounts for role in roles]
    least = np.inf
    for account in accounts:
        own = sample if account is found else Sample.of(sheet, account.layout)
        own = replace(own, run=joint(own.run, *(cells[name].codes[own.row] for name in runs)))
        least = min(least, points_against(sheet, account, own))
    least += sum(_against_run(sheet, name) for name in runs)
    for account in accounts:
        if either_order:
            yield least, account.becoming(account.layout.giving(Role.PAIR, *either_order))
        yield least, account


def _with_pair(sheet: Sheet, found: Candidate) -> tuple[Candidate, list[str]]:
    """Two things that are compared are part of the item. Also returns them if they come in both orders."""
    layout, cells = found.layout, sheet.cells
    if Role.ITEM in sheet.flags.settled or not (item := layout.having(Role.ITEM)):
        return found, []
    for pair in combinations(layout.having(Role.ITEM, Role.ABOUT, Role.TEXT)[:FIRST_COLUMNS], 2):
        if pair[1] != names.other_sides(pair).get(pair[0]):
            continue
        left, right = (np.array(cells[name].at(slice(SAMPLE)), object) for name in pair)
        ids = joint(
            np.zeros(len(left), int), *(cells[name].codes[:SAMPLE] for name in item if name not in pair)
        )
        shown = set(zip(ids, left, right, strict=True))
        if (left == right).mean() < A_FEW and set(left) & set(right) and len(shown) > count_distinct(ids):
            is_turned = any((unit, other, one) in shown for unit, one, other in shown if one != other)
            return found.becoming(layout.giving(Role.ITEM, *pair)), list(pair) if is_turned else []
    return found, []


def _is_named_question(sheet: Sheet, layout: Layout, sample: Sample, name: str) -> bool:
    column, words = sheet.cells[name], names.words(name)
    if not words or words[0] not in names.QUESTION or set(words[1:]) - {"id", "name", "text", "type", "key"}:
        return False
    codes = column.codes[sample.row]
    if not determines(sample.item, codes):
        # A question is asked of several items. One that is asked once is a part of its item.
        ids = joint(column.codes * 0, *(sheet.cells[each].codes for each in layout.having(Role.ITEM)))
        is_one_item = count_distinct(ids) == 1 and column.distinct <= MOST_UNNAMED_QUESTIONS
        return is_one_item or count_distinct(ids, column.codes) >= 3 / 2 * column.distinct
    # Each item has one. Then it may as well be the item's own text, which its answers are graded on.
    asked = count_distinct(codes)
    is_short = words in (("question",), ("criterion",)) and not are_wordy(column.some)
    is_short &= asked <= count_distinct(sample.item) / A_HANDFUL
    return asked <= FEW_CLASSES and (is_short or sample.split_by(codes).has_own_classes())


def _telling_apart(sheet: Sheet, sample: Sample, spare: list[str]) -> list[str]:
    """Columns that several sources share, unlike a time or a comment, and that leave hardly a repeat."""
    votes, key = len(sample.row), joint(sample.unit, sample.source, sample.run)
    codes = {name: sheet.cells[name].codes[sample.row] for name in spare}
    units = count_distinct(sample.unit)
    is_thin = count_distinct(sample.unit, sample.source) < (1 + SOME) * units
    shared = [
        name
        for name in spare
        if sheet.cells[name].filled[sample.row].mean() > NEARLY_ALL
        and units < (groups := count_distinct(sample.unit, codes[name]))
        and (groups < (1 - 2 * A_FEW) * votes or (is_thin and sheet.cells[name].distinct <= PLENTY))
    ]
    found, left = list[str](), list(shared)
    while sample.repeats > A_FEW * votes and left and len(found) < A_HANDFUL - 1:
        # Of two that do as well, a column of ids names the items better than their text.
        best = max(left, key=lambda name: (count_distinct(key, codes[name]), names.is_id(name)))
        key = joint(key, codes[best])
        found.append(left.pop(left.index(best)))
        if votes - count_distinct(key) <= A_FEW * sample.repeats:
            return found
    # In a large crowd a source seldom meets two parts of one item, and only the votes show them.
    parts = [name for name in shared if names.is_id(name) or names.mentions(name, names.PART_WORDS)]
    return [name for name in parts if sample.split_by(codes[name]).is_apart()][:1]


def _roles(sheet: Sheet, sample: Sample, name: str) -> list[Role]:
    column = sheet.cells[name]
    split = sample.split_by(column.codes[sample.row])
    is_asked_of_many = count_distinct(split.unit) >= 2 * count_distinct(split.question)
    is_few = column.distinct <= MOST_UNNAMED_QUESTIONS and is_asked_of_many
    if is_asked_of_many and split.has_own_classes():
        return [Role.QUESTION] if is_few else [Role.QUESTION, Role.ITEM]
    if is_few and names.mostly_mention(column.some, names.QUALITY_WORDS):
        return [Role.QUESTION]
    if names.mentions(name, names.RUN_WORDS) and name != FILE:
        return [_RUN]
    is_apart = split.is_apart()
    if name == FILE:
        return [Role.ITEM, Role.QUESTION, _RUN] if is_apart else [_RUN]
    if is_apart is False or (not is_apart and names.mostly_mention(column.some, names.RUN_WORDS)):
        return [_RUN]
    if not is_few or (names.key(name) != "task" and (names.is_id(name) or names.mentions(name, _PARTS))):
        return [Role.ITEM] if is_apart or names.key(name) not in ("sample", "prompt") else [_RUN]
    if all(text[:1].isdigit() for text in column.some):
        return [Role.ITEM, Role.QUESTION] if is_apart else [_RUN]
    return [Role.QUESTION] if is_apart else [Role.QUESTION, _RUN]


def _with_role(sheet: Sheet, found: Candidate, name: str, role: Role) -> Candidate:
    layout, item = found.layout, found.layout.having(Role.ITEM)
    if (
        item
        and name != FILE
        and sheet.cells[name].distinct > count_distinct(*(sheet.cells[c].codes for c in item))
    ):
        found = found.costing(Against.NAMELESS)  # It is then the better item column of the two.
    if role in (Role.QUESTION, Role.SOURCE):
        return found.becoming(layout.giving(role, name))
    if role == _RUN or not item:
        return found
    parts = dict.fromkeys(sorted((*item, name), key=[FILE, *sheet.cells].index), Role.ITEM)
    return found.costing(Against.LIKELY / 2).becoming(
        replace(layout, columns={**parts, **layout.columns, **parts})
    )


def _against_run(sheet: Sheet, name: str) -> float:
    column = sheet.cells[name]
    if names.mentions(name, names.RUN_WORDS) or names.mostly_mention(column.some, names.RUN_WORDS):
        return Against.SURE
    if names.key(name) in names.SOURCE or names.mostly_mention(column.some, names.VOTER + names.MODEL_WORDS):
        return Against.NAMELESS
    is_counted = column.distinct <= FEW_CLASSES and all(map(str.isdecimal, column.some))
    return Against.LIKELY if is_counted else Against.UNKNOWN
