"""The best of a table's readings, or a question where two are close or none makes sense."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import layouts, names
from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct, joint
from eotdash.readers.judge.evidence import Sample, points_against
from eotdash.readers.judge.splits import explained
from eotdash.readers.layout import Answers, Layout
from eotdash.readers.layouts import tools
from eotdash.readers.layouts.nested import unnested
from eotdash.readers.names import FILE
from eotdash.readers.open.files import modules_in
from eotdash.readers.options import AmbiguousError, Choice, ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.table import Table

CLOSE = 1.25
"""A rival within so many points is asked about."""
SENSELESS = 8.0
_FINALISTS = 6
_QUESTIONS = {
    "layout": "Which way round is this table?",
    "source": "Which column says who voted?",
    "question_column": "A source has several votes on one item. What tells them apart?",
    "item": "Which column names the items?",
    "label": "Which column holds the votes?",
    "question": "Do the columns hold several questions?",
    "sources": "Which columns are sources?",
}
_SINGLED_OUT = "Is {names} a source? It may be a majority, a mean or an expert's final word."


def best_layout(table: Table, options: ReadOptions, any_question: bool = False) -> Layout:
    """With `any_question`, two columns that could hold the votes are two questions, and nothing to ask about."""
    proposed = _proposals(table, options)
    if len(proposed) == 1 and FILE not in proposed[0].cells and not (proposed[0].shape and proposed[0].info):
        if proposed[0].against < 2 or not proposed[0].by_file:
            return proposed[0]
    finalists = (
        sorted(proposed, key=lambda layout: points_against(layout, Sample.of(layout)))
        if len(proposed) > _FINALISTS
        else proposed
    )
    ranked = sorted(
        (pair for each in finalists[:_FINALISTS] for pair in explained(each, options)), key=lambda p: p[0]
    )
    if options.item is None:
        ranked = [(points, _with_own_ids(each) if each.shape else each) for points, each in ranked]
    least, best = ranked[0]
    sample = Sample.of(best)
    is_senseless = least >= SENSELESS and sample.repeats + sample.lost * len(sample.row) > len(sample.row) / 4
    is_senseless = is_senseless and any(getattr(options, name) is None for name in best.changes)
    rivals: list[Layout] = []
    for points, layout in ranked:
        is_other_question = _differences([best, layout]) == ["label"] and (any_question or options.question)
        if points < least + (3 if is_senseless else CLOSE) and not is_other_question:
            rivals += [] if any(_is_same(layout, rival) for rival in rivals) else [layout]
    if len(rivals) > 1 or is_senseless:
        raise _question(table, rivals[:3], is_senseless)
    if best.label and best.shape:
        others = (
            proposed
            if options.label is None
            else _proposals(table, replace(options, label=None), quietly=True)
        )
        best = _with_other_questions(best, others)
    if best.source and best.against >= 3 and best.shape:
        best = replace(
            best, doubts=(*best.doubts, Message("Went by the values. {account}", account=best.account))
        )
    return best


def _proposals(table: Table, options: ReadOptions, quietly: bool = False) -> list[Layout]:
    for tool in modules_in(tools, "propose"):
        if claimed := list(tool.propose(table, options)):
            return claimed
    flat = unnested(table)
    try:
        found = [
            layout for shape in modules_in(layouts, "propose") for layout in shape.propose(flat, options)
        ]
    except InputError:
        if not quietly:
            raise
        found = []
    if not found and not quietly:
        kind = (
            "No column holds votes: each of {names:12} holds ids, free text, measurements or nothing. "
            "If one does, choose it{--label}, or choose the sources{--sources}."
        )
        raise InputError(Message(kind, names=[name for name in flat.cells if name != FILE]))
    return found


def _differences(rivals: Sequence[Layout]) -> list[str]:
    return [name for name in _QUESTIONS if len({rival.changes.get(name) for rival in rivals}) > 1]


def _is_same(one: Layout, other: Layout) -> bool:
    """Whether they are the same votes under other names, as with a user's id and the same user's name."""
    if one.changes == other.changes:
        return True
    if (one.shape, one.sources, one.rows) != (other.shape, other.sources, other.rows) or bool(
        one.question
    ) != bool(other.question):
        return False
    rows = slice(None, None, max(1, one.rows // 5000))

    def codes(layout: Layout, role: str) -> np.ndarray:
        column = getattr(layout, role) or (FILE if role == "source" and layout.by_file else None)
        if column not in layout.cells:
            return np.arange(layout.rows)[rows] * (role == "item")
        content = layout.content if role == "item" else ()
        return joint(*(layout.cells[name].codes[rows] for name in (column, *content)))

    for role in ("item", "source", "label"):
        ours, theirs = codes(one, role), codes(other, role)
        # A text may stand twice in a data set under two ids.
        if count_distinct(ours, theirs) > min(map(count_distinct, (ours, theirs))) * (
            1.25 if role == "item" else 1
        ):
            return False
    return True


def _with_own_ids(best: Layout) -> Layout:
    """Gold and other files go by the user's ids, so those name the items better than a text or a row's number."""
    cells, item = best.cells, best.item or ""
    if not item or not (
        cells[item].reads_as_text or (item in (names.KEY, "index") and cells[item].some[:2] == ["0", "1"])
    ):
        return best
    for name in best.info:
        is_short = not any(" " in text or (is_number(text) and "." in text) for text in cells[name].some)
        if is_short and cells[name].distinct == cells[item].distinct >= 5 and cells[name].filled.all():
            if count_distinct(cells[name].codes, cells[item].codes) == cells[item].distinct:
                info = {
                    c: c for c in (*best.info, item) if c != name and (c != item or cells[item].reads_as_text)
                }
                return replace(
                    best,
                    item=name,
                    info=info,
                    content=tuple(c for c in best.content if c != name),
                    numbered=False,
                ).costing(0, item=name)
    return best


def _with_other_questions(best: Layout, proposed: Sequence[Layout]) -> Layout:
    """Other columns that vary as votes do are named. Beside a "label", only those that the sources agree on."""
    columns, label = {}, str(best.label)
    for other in proposed:
        if (
            not other.label
            or other.source != best.source
            or other.label in (*columns, best.item, best.question)
        ):
            continue
        if other.label != label:
            rival = replace(best, label=other.label).costing(0, label=other.label)
            if (
                other.label not in best.info
                or _is_same(best, rival)
                or not len((sample := Sample.of(rival)).row)
            ):
                continue
            kappa, error = sample.agreement
            varies = all(
                count_distinct(by, sample.label) > count_distinct(by) for by in (sample.unit, sample.source)
            )
            if not varies or (
                kappa < 2.5 * error
                and names.key(label) in names.LABEL
                and not names.mentions(other.label, names.ASPECT_WORDS)
            ):
                continue
        columns[other.label] = Answers((other.label,))
    columns = {label: Answers((label,))} | columns
    info = {column: name for column, name in best.info.items() if column not in columns}
    return replace(best, questions=columns, info=info) if len(columns) > 1 else best


def _question(table: Table, rivals: Sequence[Layout], is_senseless: bool) -> AmbiguousError:
    differences = _differences(rivals)
    if "layout" in differences and all(rival.shape != "transposed" for rival in rivals):
        question = Message("Is each row one vote, or one item?")
    elif (
        differences == ["sources"]
        and (odd := sorted(set(rivals[0].sources) ^ set(rivals[1].sources)))
        and len(odd) < 3
    ):
        question = Message(_SINGLED_OUT, names=odd)
    else:
        question = Message(_QUESTIONS[differences[0]] if differences else "Is this right?")
    if is_senseless:
        question = Message("However it is read, many votes repeat or are lost. {question}", question=question)
    choices = []
    for rival in rivals:
        part = Part(rival, (table,), table.stem)
        choices.append(Choice(rival.changes, rival.account, *part.preview()))
    return AmbiguousError(question, choices)
