"""The best of a table's readings, or a question where two are close or the best is suspect."""

from dataclasses import replace

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.answers import prepared
from eotdash.readers.column import count_distinct, determines, joint
from eotdash.readers.guess import blocks, finishing, lists, long, transposed, wide
from eotdash.readers.guess.asking import differences, question_about
from eotdash.readers.guess.evidence import Sample, points_against
from eotdash.readers.guess.nesting import unnested
from eotdash.readers.guess.objections import objections, other_rows
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.guess.splits import explained
from eotdash.readers.limits import LimitError
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import A_HANDFUL, FINALISTS, FIRST_COLUMNS, SAMPLE, SOME, Against
from eotdash.readers.tools.tool import every_tool

_SHAPES = {"long": long, "wide": wide, "transposed": transposed}
_OFFERED = 3


def best_layout(table: Table, options: ReadOptions, any_question: bool = False) -> tuple[Candidate, Table]:
    """With the table prepared for it. With `any_question`, two columns of votes are two questions."""
    if found := _by_its_tool(table, options):
        return found
    base, flat = unnested(table)
    sheet = Sheet(flat, options, base)
    best, *others = _proposed(sheet)
    if best.layout.listed:
        return best, flat
    if (
        others
        or sheet.has_files
        or best.against >= Against.UNKNOWN
        or best.layout.having(Role.ABOUT, Role.TEXT)
    ):
        best = _decide(sheet, _ranked(sheet, [best, *others]), any_question or bool(options.question))
    return finishing.finished(sheet, best), flat


def _by_its_tool(table: Table, options: ReadOptions) -> tuple[Candidate, Table] | None:
    try:
        name = next((name for name, tool in every_tool().items() if tool.recognises(table)), None)
    except InputError as refusal:
        if isinstance(refusal, LimitError) or not (options.source or options.sources):
            raise
        return None
    if name is None:
        return None
    base = Layout(unpack=every_tool()[name].unpack, tool=name)
    sheet = Sheet(prepared(base, table), options, base)
    layouts = list(every_tool()[name].layouts(sheet.table))
    layouts = [each for each in layouts if each.named == options.headers] or layouts
    rests = ([name for name in sheet.cells if name not in each.columns] for each in layouts)
    found = [
        Candidate(sheet.corrected(each.giving(Role.IGNORED, *rest)))
        for each, rest in zip(layouts, rests, strict=True)
    ]
    if not sheet.flags.allows(found[0].layout.shape) and (options.layout or options.sources):
        return None
    if len(found) > 1 and not options.headers:
        raise question_about(sheet, found)
    return _or_by_file(sheet, found[0]), sheet.table


def _or_by_file(sheet: Sheet, found: Candidate) -> Candidate:
    """Each labeler may have had an install of their own, unless the files are exports of the same work."""
    layout, cells = found.layout, sheet.cells
    source = layout.having(Role.SOURCE)
    if not sheet.has_files or Role.SOURCE in sheet.flags.settled or len(source) != 1 or source == [FILE]:
        return found
    if not (points := long.against_files(cells, source[0])):
        return found
    for time in layout.having(Role.TIME):
        moment = joint(*(cells[name].codes for name in layout.having(Role.ITEM, Role.TIME)))[
            cells[time].filled
        ]
        label, file = (cells[name].codes[cells[time].filled] for name in (layout.votes[0], FILE))
        if determines(moment, label) and not determines(moment, file):
            return found
    said = "Several files have the one source {name}, so took each file as a source{--source}."
    by_file = layout.giving(Role.IGNORED, *source).giving(Role.SOURCE, FILE)
    rivals = (
        found,
        found.costing(points).becoming(by_file).doubting(Message(said, name=cells[source[0]].some[0])),
    )
    return _decide(
        sheet, [(points_against(sheet, each, Sample.of(sheet, each.layout)), each) for each in rivals]
    )


def _proposed(sheet: Sheet) -> list[Candidate]:
    if "block" in (sheet.options.headers or ()) and sheet.flags.votes:
        return [Candidate(sheet.completed(Layout()))]
    found = list(blocks.candidates(sheet)) if sheet.flags.allows("long") and not sheet.flags.votes else []
    if not found or found[0].against:
        found += [
            each for shape in filter(sheet.flags.allows, _SHAPES) for each in _SHAPES[shape].candidates(sheet)
        ]
    if sheet.flags.allows("lists") and (listed := list(lists.candidates(sheet))):
        if not sheet.flags.is_open:
            return listed
        raise question_about(sheet, listed + found[:1], Message("No column differs between the sources."))
    if not found:
        kind = (
            "No column holds votes: each of {names:12} holds ids, free text, measurements or nothing. "
            "If one does, choose it{--label}, or choose the sources{--sources}."
        )
        raise InputError(Message(kind, names=[name for name in sheet.cells if name != FILE]))
    return found


def _ranked(sheet: Sheet, proposed: list[Candidate]) -> list[tuple[float, Candidate]]:
    if len(proposed) > FINALISTS:
        proposed.sort(key=lambda each: points_against(sheet, each, Sample.of(sheet, each.layout)))
    scored = (pair for found in proposed[:FINALISTS] for pair in explained(sheet, found))
    return [(points, finishing.with_own_ids(sheet, each)) for points, each in scored]


def _decide(sheet: Sheet, scored: list[tuple[float, Candidate]], any_label: bool = False) -> Candidate:
    ranked = sorted(scored, key=lambda pair: pair[0])
    least, best = ranked[0]
    layouts = [each.layout for _, each in ranked]
    objection = next(objections(sheet, best, least, layouts), None) if sheet.flags.is_open else None
    rivals: list[Candidate] = []
    for points, each in ranked:
        is_close = points < least + Against.CLOSE or _is_mirror(sheet, best, each)
        is_close |= each.against <= best.against and _has_more_sources(each.layout, best.layout)
        if objection:
            is_close |= (
                points < least + Against.SENSELESS and not sheet.cells[each.layout.votes[0]].reads_as_text
            )
        elif any_label and differences([best, each]) == ["label"]:
            continue
        if is_close and not any(_is_same(sheet, each.layout, rival.layout) for rival in rivals):
            rivals.append(each)
    if objection and (odd := other_rows(sheet, best.layout, Sample.of(sheet, best.layout))):
        rivals.insert(0, best.becoming(replace(best.layout, skip={**best.layout.skip, **odd})))
    if len(rivals) > 1 or objection:
        raise question_about(sheet, rivals[:_OFFERED], objection)
    return best


def _has_more_sources(one: Layout, other: Layout) -> bool:
    """A team agrees better without its dissenters, which is no reason to drop them unasked."""
    return one.named == other.named == ("source",) and set(one.votes) > set(other.votes)


def _is_mirror(sheet: Sheet, best: Candidate, other: Candidate) -> bool:
    """Whether no name tells the items from the sources, and the votes don't surely either."""
    ours, theirs = best.layout, other.layout
    item, source = ours.having(Role.ITEM), ours.having(Role.SOURCE)
    if ours.shape == "transposed" and theirs.shape == "wide":  # Tables seldom have more sources than items.
        return best.against > Against.NAMELESS and source != [names.KEY] and sheet.rows >= len(ours.votes)
    is_swapped = (item, source) == (theirs.having(Role.SOURCE), theirs.having(Role.ITEM))
    if not (item and source and is_swapped) or other.against >= best.against + Against.CLOSE:
        return False
    ratio, sample = sheet.cells[item[0]].distinct / sheet.cells[source[0]].distinct, Sample.of(sheet, ours)
    if sample.habit > 1 / 2:
        return ours.votes == theirs.votes and (ratio < A_HANDFUL or not sample.agrees)
    return ours.votes == theirs.votes and ratio < (1 if sample.agrees else A_HANDFUL / 2)


def _is_same(sheet: Sheet, one: Layout, other: Layout) -> bool:
    """Whether they are the same votes under other names, as with a user's id and the same user's name."""
    rows = np.arange(0, sheet.rows, max(1, sheet.rows // SAMPLE))

    def kind(layout: Layout) -> object:
        several = layout.votes if len(layout.votes) > 1 else None
        return layout.named, several, layout.having(Role.PAIR), bool(layout.having(Role.QUESTION))

    def codes(layout: Layout, roles: tuple[Role, ...]) -> Rows:
        is_numbered = Role.ITEM in roles and not layout.having(Role.ITEM)
        columns = (sheet.cells[name].codes[rows] for name in layout.having(*roles)[:FIRST_COLUMNS])
        return joint(rows if is_numbered else np.zeros_like(rows), *columns)

    # A text may stand twice in a data set, under two ids.
    for roles, slack in {(Role.ITEM, Role.TEXT): SOME, (Role.SOURCE,): 0, (Role.VOTE,): 0}.items():
        ours, theirs = codes(one, roles), codes(other, roles)
        if count_distinct(ours, theirs) > (1 + slack) * min(count_distinct(ours), count_distinct(theirs)):
            return False
    return kind(one) == kind(other)
