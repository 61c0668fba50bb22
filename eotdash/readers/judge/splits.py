"""Why a source has several votes on one item: other questions, parts of the item, or the same asked again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eotdash.readers import names
from eotdash.readers.cells import are_wordy
from eotdash.readers.column import count_distinct, joint
from eotdash.readers.judge.evidence import Sample, points_against
from eotdash.readers.layout import Layout, with_item
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions

_MOST_QUESTIONS = 60
_PARTS = (*names.TEXT, *names.ITEM, *names.PART_WORDS)


def explained(layout: Layout, options: ReadOptions) -> Iterator[tuple[float, Layout]]:
    """The layout with its repeat votes accounted for, and its points. One for each likely account."""
    sample = Sample.of(layout)
    cells = layout.cells
    spare = [*layout.info, *[FILE] * (FILE in cells and not layout.by_file)] if layout.shape else []
    taken = names.asides(cells) | set(names.find_all(spare, names.SURE_SOURCE + names.TIME))
    spare = [c for c in spare if c not in taken and cells[c].distinct > 1 and len(sample.row)][:50]
    may_split = options.question_column is None and layout.question is None
    if may_split and (named := next((c for c in spare if _is_named_question(layout, sample, c)), None)):
        layout = _asking(layout, named)
        sample, may_split = Sample.of(layout), False
        spare.remove(named)

    accounts, runs = [layout], []
    for column in _telling_apart(layout, sample, spare):
        allowed = {"question": may_split, "item": options.item is None, "run": True}
        roles = [role for role in _roles(layout, sample, column) if allowed[role]] or ["run"]
        may_split = may_split and "question" not in roles
        runs += [column] if roles == ["run"] else []
        accounts = [
            _with_role(account, column, role, len(roles) > 1) for account in accounts for role in roles
        ]
    least = np.inf
    for account in accounts:
        found = sample if account is layout else Sample.of(account)
        found = replace(
            found, run=joint(found.run, *(layout.cells[column].codes[found.row] for column in runs))
        )
        least = min(least, points_against(account, found) + sum(_cost_of_run(layout, c) for c in runs))
    yield from ((least, account) for account in accounts)


def _is_named_question(layout: Layout, sample: Sample, name: str) -> bool:
    column, words = layout.cells[name], names.words(name)
    if not words or words[0] not in names.QUESTION or set(words[1:]) - {"id", "name", "text", "type", "key"}:
        return False
    codes = column.codes[sample.row]
    asked, units = count_distinct(codes), count_distinct(sample.item, codes)
    if units > count_distinct(sample.item):
        ids = layout.cells[layout.item].codes if layout.item else np.arange(layout.rows)
        return count_distinct(ids, column.codes) >= 1.5 * column.distinct or (
            count_distinct(ids) == 1 and column.distinct <= _MOST_QUESTIONS
        )
    # Each item has one. Then it may as well be the item's own text, which its answers are graded on.
    is_short = (
        words in (("question",), ("criterion",))
        and not are_wordy(column.some)
        and asked <= min(12, units / 5)
    )
    return is_short or (asked <= 12 and sample.split_by(codes).has_own_classes())


def _telling_apart(layout: Layout, sample: Sample, spare: list[str]) -> list[str]:
    """Columns that several sources share, unlike a time or a comment, and that leave hardly a repeat."""
    votes, key = len(sample.row), joint(sample.unit, sample.source, sample.run)
    codes = {name: layout.cells[name].codes[sample.row] for name in spare}
    voices = count_distinct(sample.unit, sample.source) / max(count_distinct(sample.unit), 1)
    shared = [
        name
        for name in spare
        if layout.cells[name].filled[sample.row].mean() > 0.9
        and count_distinct(sample.unit) < (groups := count_distinct(sample.unit, codes[name]))
        and (groups < 0.8 * votes or (voices < 1.2 and layout.cells[name].distinct <= 20))
    ]
    found: list[str] = []
    while sample.repeats > 0.1 * votes and shared and len(found) < 4:
        # Of two that do as well, a column of ids names the items better than their text.
        best = max(shared, key=lambda name: (count_distinct(key, codes[name]), names.is_id(name)))
        key = joint(key, codes[best])
        found.append(best)
        shared.remove(best)
        if votes - count_distinct(key) <= 0.1 * sample.repeats:
            return found
    # In a large crowd a source seldom meets two parts of one item, and only the votes show them.
    return [c for c in shared if names.is_id(c) and sample.split_by(codes[c]).is_apart()][:1]


def _roles(layout: Layout, sample: Sample, name: str) -> list[str]:
    column = layout.cells[name]
    split = sample.split_by(column.codes[sample.row])
    is_few = column.distinct <= _MOST_QUESTIONS and count_distinct(split.unit) >= 2 * count_distinct(
        split.question
    )
    if is_few and split.has_own_classes():
        return ["question"]
    if is_few and names.mostly_mention(column.some, names.QUALITY_WORDS):
        return ["question"]
    if names.mentions(name, names.RUN_WORDS) and name != FILE:
        return ["run"]
    is_apart = split.is_apart()
    if name == FILE:
        return ["run"] if not is_apart else ["item", "question", "run"]
    if is_apart is False or (not is_apart and names.mostly_mention(column.some, names.RUN_WORDS)):
        return ["run"]
    if not is_few or (names.key(name) != "task" and (names.is_id(name) or names.mentions(name, _PARTS))):
        return ["item"] if is_apart or names.key(name) not in ("sample", "prompt") else ["run"]
    if all(text[:1].isdigit() for text in column.some):
        return ["item", "question"] if is_apart else ["run"]
    return ["question"] if is_apart else ["question", "run"]


def _with_role(layout: Layout, column: str, role: str, has_rivals: bool) -> Layout:
    if layout.item and layout.cells[column].distinct > layout.cells[layout.item].distinct and column != FILE:
        layout = layout.costing(3)  # It is then the better item column of the two.
    if role == "question":
        return _asking(layout, column)
    if has_rivals:
        layout = layout.costing(0, question_column="")
    if role == "run" or layout.item is None:
        return layout
    order = [FILE, *layout.cells]
    parts = sorted((layout.item, column), key=order.index)
    cells, item = with_item(layout.cells, "+".join(parts))
    info = {**layout.info, layout.item: layout.item}
    return replace(layout, cells=cells, item=item, info=info, numbered=False).costing(0.25, item=str(item))


def _asking(layout: Layout, column: str) -> Layout:
    info = {other: name for other, name in layout.info.items() if other != column}
    content = tuple(other for other in layout.content if other != column)
    return replace(layout, question=column, info=info, content=content).costing(0, question_column=column)


def _cost_of_run(layout: Layout, name: str) -> float:
    column = layout.cells[name]
    if names.mentions(name, names.RUN_WORDS) or names.mostly_mention(column.some, names.RUN_WORDS):
        return 0.0
    if names.key(name) in names.SOURCE or names.mostly_mention(column.some, names.VOTER + names.MODEL_WORDS):
        return 3.0
    return 0.5 if column.distinct <= 10 and all(map(str.isdecimal, column.some)) else 1.5
