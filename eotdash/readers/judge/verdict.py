"""The best of a table's readings, or a question where two are close or none makes sense."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import layouts, names
from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct, determines, joint
from eotdash.readers.judge.asking import account_of, differences, question_about
from eotdash.readers.judge.evidence import Sample, points_against
from eotdash.readers.judge.splits import explained
from eotdash.readers.layout import Answers, Layout
from eotdash.readers.layouts import long, tools
from eotdash.readers.layouts.nested import unnested
from eotdash.readers.names import FILE
from eotdash.readers.open.files import modules_in
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

CLOSE = 1.25
"""A rival within so many points is asked about."""
NAMELESS = 3.0
"""From so many points, the columns' names say next to nothing."""
SENSELESS = 8.0
_FINALISTS = 6


def best_layout(table: Table, options: ReadOptions, any_question: bool = False) -> Layout:
    """With `any_question`, two columns that could hold the votes are two questions, not two readings."""
    claims = (list(tool.propose(table, options)) for tool in modules_in(tools, "propose"))
    if not (proposed := next(filter(None, claims), [])):
        table = unnested(table)
        proposed = [
            each for shape in modules_in(layouts, "propose") for each in shape.propose(table, options)
        ]
    if not proposed:
        kind = (
            "No column holds votes: each of {names:12} holds ids, free text, measurements or nothing. "
            "If one does, choose it{--label}, or choose the sources{--sources}."
        )
        raise InputError(Message(kind, names=[name for name in table.cells if name != FILE]))
    best = proposed[0]
    has_rest = best.shape is not None and bool(best.info or FILE in best.cells or best.by_file)
    if len(proposed) == 1 and not has_rest:
        return best
    best = _decide(table, _ranked(proposed, options), options, any_question or bool(options.question))
    if best.shape != "long":
        return best
    if best.source and best.against >= NAMELESS:
        doubt = Message("Went by the values. {account}", account=account_of(best))
        best = replace(best, doubts=(*best.doubts, doubt))
    return _with_other_questions(best, long.label_columns(best.cells, options), options)


def _ranked(proposed: list[Layout], options: ReadOptions) -> list[tuple[float, Layout]]:
    if len(proposed) > _FINALISTS:
        proposed = sorted(proposed, key=lambda layout: points_against(layout, Sample.of(layout)))
    scored = [pair for layout in proposed[:_FINALISTS] for pair in explained(layout, options)]
    if options.item is None:
        scored = [(points, _with_own_ids(layout)) for points, layout in scored]
    return sorted(scored, key=lambda pair: pair[0])


def _decide(
    table: Table, ranked: list[tuple[float, Layout]], options: ReadOptions, any_label: bool
) -> Layout:
    least, best = ranked[0]
    is_open = all(getattr(options, name) is None for name in best.changes)
    is_senseless = (
        is_open
        and least >= SENSELESS
        and ((best.against >= SENSELESS and best.rows >= 12) or Sample.of(best).wasted > 0.25)
    )
    rivals: list[Layout] = []
    for points, layout in ranked:
        is_close = points < least + (2 * CLOSE if is_senseless else CLOSE)
        is_close = is_close or _is_mirror(best, layout)
        is_other_question = any_label and differences([best, layout]) == ["label"]
        if is_close and not is_other_question and not any(_is_same(layout, rival) for rival in rivals):
            rivals.append(layout)
    if len(rivals) == 1 and not is_senseless:
        return best
    raise question_about(table, rivals[:3], is_senseless)


def _is_mirror(best: Layout, other: Layout) -> bool:
    """Whether no name tells the items from the sources, and the votes don't surely either."""
    if best.shape == "transposed" and other.shape == "wide":  # Tables seldom have more sources than items.
        return best.against > 3 and best.changes["source"] != names.KEY and len(best.sources) >= best.rows
    is_swapped = (best.item, best.source, best.label) == (other.source, other.item, other.label)
    if not best.source or not is_swapped or other.against >= best.against + CLOSE:
        return False
    ratio, sample = best.cells[str(best.item)].distinct / best.cells[best.source].distinct, Sample.of(best)
    kappa, error = sample.agreement
    is_chance = kappa < 3 * error
    return ratio < 1 or (ratio < 2.5 and is_chance) or (sample.habit > 0.5 and (ratio < 5 or is_chance))


def _is_same(one: Layout, other: Layout) -> bool:
    """Whether they are the same votes under other names, as with a user's id and the same user's name."""
    if one.changes == other.changes:
        return True
    if len({(each.shape, each.sources, each.rows, bool(each.question)) for each in (one, other)}) > 1:
        return False
    # A text may stand twice in a data set, under two ids.
    for role, slack in (("item", 1.25), ("source", 1), ("label", 1)):
        ours, theirs = _codes(one, role), _codes(other, role)
        if count_distinct(ours, theirs) > slack * min(count_distinct(ours), count_distinct(theirs)):
            return False
    return True


def _codes(layout: Layout, role: str) -> Rows:
    rows = slice(None, None, max(1, layout.rows // 5000))
    column = getattr(layout, role) or (FILE if role == "source" and layout.by_file else None)
    if column not in layout.cells:
        return np.arange(layout.rows)[rows] * (role == "item")
    content = layout.content if role == "item" else ()
    return joint(*(layout.cells[name].codes[rows] for name in (column, *content)))


def _with_own_ids(layout: Layout) -> Layout:
    """Gold goes by the user's ids, so those name the items better than a text or a row's number does."""
    if not layout.item or not layout.shape:
        return layout
    item = layout.cells[layout.item]
    if not item.reads_as_text and not (layout.item in (names.KEY, "index") and item.some[:2] == ["0", "1"]):
        return layout
    for name in layout.info:
        own = layout.cells[name]
        is_id = not any(" " in text or (is_number(text) and "." in text) for text in own.some)
        if (
            is_id
            and len(own.texts) == own.distinct == item.distinct >= 5
            and determines(own.codes, item.codes)
        ):
            info = {c: c for c in (*layout.info, *[layout.item] * item.reads_as_text) if c != name}
            content = tuple(column for column in layout.content if column != name)
            return replace(layout, item=name, info=info, content=content, numbered=False).costing(
                0, item=name
            )
    return layout


def _with_other_questions(best: Layout, columns: Sequence[str], options: ReadOptions) -> Layout:
    """Other columns that vary as votes do are named. Beside a "label", only where the sources agree."""
    questions = {str(best.label): Answers((str(best.label),))}
    for column in filter(best.info.__contains__, columns):
        if column in options.menus:
            questions[column] = Answers((column,))
            continue
        rival = replace(best, label=column).costing(0, label=column)
        if _is_same(best, rival) or not len((sample := Sample.of(rival)).row):
            continue
        kappa, error = sample.agreement
        varies = not determines(sample.unit, sample.label) and not determines(sample.source, sample.label)
        is_peer = names.key(str(best.label)) not in names.LABEL or names.mentions(column, names.ASPECT_WORDS)
        if varies and (is_peer or kappa > 2.5 * error):
            questions[column] = Answers((column,))
    info = {column: name for column, name in best.info.items() if column not in questions}
    return replace(best, questions=questions, info=info) if len(questions) > 1 else best
