"""The best of a table's readings, or a question where two are close or the best is suspect."""

from dataclasses import replace

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.answers import prepared
from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct, determines, joint
from eotdash.readers.guess import blocks, lists, long, transposed, wide
from eotdash.readers.guess.asking import differences, question_about
from eotdash.readers.guess.evidence import Sample, points_against
from eotdash.readers.guess.nesting import unnested
from eotdash.readers.guess.numbers import are_probabilities
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.guess.splits import explained
from eotdash.readers.limits import LimitError
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import A_HANDFUL, FEW_CLASSES, FINALISTS, FIRST_COLUMNS, SAMPLE, SOME, Against
from eotdash.readers.tools.tool import every_tool

Ranked = list[tuple[float, Candidate]]


def best_layout(table: Table, options: ReadOptions, any_question: bool = False) -> tuple[Candidate, Table]:
    """With the table prepared for it. With `any_question`, two columns of votes are two questions."""
    if found := _by_its_tool(table, options):
        return found
    base, flat = unnested(table)
    sheet = Sheet(flat, options, base)
    proposed = _proposed(sheet)
    best = proposed[0]
    if best.layout.listed:
        return best, flat
    if (
        len(proposed) > 1
        or best.layout.having(Role.ABOUT, Role.TEXT)
        or sheet.has_files
        or best.against >= Against.NAMELESS
    ):
        best = _decide(sheet, _ranked(sheet, proposed), any_question or bool(options.question))
    if best.layout.shape == "long" and not best.layout.headers:
        if best.against >= Against.NAMELESS and best.layout.having(Role.SOURCE) != [FILE]:
            best = best.costing(0, None, Message("The columns' names say little, so the values decided."))
        best = _with_other_questions(sheet, best)
    return _without_what_varies(sheet, _with_probabilities(sheet, best)), flat


def _by_its_tool(table: Table, options: ReadOptions) -> tuple[Candidate, Table] | None:
    try:
        name, tool = next(pair for pair in every_tool().items() if pair[1].recognises(table))
    except StopIteration:
        return None
    except InputError as refusal:
        if isinstance(refusal, LimitError) or not (options.source or options.sources):
            raise
        return None
    base = Layout(unpack=tool.unpack, tool=name)
    sheet = Sheet(prepared(base, table), options, base)
    layouts = [
        each for each in tool.layouts(sheet.table) if not options.headers or each.named == options.headers
    ] or tool.layouts(sheet.table)
    rest = dict.fromkeys(sheet.cells, Role.IGNORED)
    found = [
        sheet.corrected(
            replace(each, columns={**each.columns, **{c: rest[c] for c in rest if c not in each.columns}})
        )
        for each in layouts
    ]
    if options.layout not in (None, found[0].shape) or (options.sources and found[0].shape != "wide"):
        return None
    if len(found) > 1 and not options.headers:
        raise question_about(sheet, [Candidate(each) for each in found])
    best, source = Candidate(found[0]), found[0].having(Role.SOURCE)
    if sheet.has_files and Role.SOURCE not in sheet.settled and len(source) == 1 and source != [FILE]:
        if (points := long.against_files(sheet.cells, source[0])) and not _is_exported_twice(sheet, found[0]):
            said = "Several files have the one source {name}, so took each file as a source{--source}."
            by_file = found[0].giving(Role.IGNORED, *source).giving(Role.SOURCE, FILE)
            rivals = [best, best.costing(points, by_file, Message(said, name=sheet.cells[source[0]].some[0]))]
            ranked = [(points_against(sheet, each, Sample.of(sheet, each.layout)), each) for each in rivals]
            best = _decide(sheet, sorted(ranked, key=lambda pair: pair[0]), True)
    return best, sheet.table


def _is_exported_twice(sheet: Sheet, layout: Layout) -> bool:
    """Whether files have the same answers on the same items at the same times."""
    if not (columns := layout.having(Role.TIME)):
        return False
    rows = sheet.cells[columns[0]].filled
    moment = joint(*(sheet.cells[name].codes[rows] for name in layout.having(Role.ITEM, Role.TIME)))
    label, file = (sheet.cells[name].codes[rows] for name in (layout.votes[0], FILE))
    return determines(moment, label) and not determines(moment, file)


def _proposed(sheet: Sheet) -> list[Candidate]:
    found = list(blocks.candidates(sheet)) if sheet.allows("long") and not sheet.pinned(Role.VOTE) else []
    if not found or found[0].against:
        shapes = {"long": long, "wide": wide, "transposed": transposed}
        found += [
            each
            for shape, module in shapes.items()
            if sheet.allows(shape)
            for each in module.candidates(sheet)
        ]
    if sheet.allows("lists") and (listed := list(lists.candidates(sheet))):
        if sheet.is_open:
            raise question_about(sheet, [*listed, *found[:1]], "No column differs between the sources. ")
        return listed
    if not found:
        kind = (
            "No column holds votes: each of {names:12} holds ids, free text, measurements or nothing. "
            "If one does, choose it{--label}, or choose the sources{--sources}."
        )
        raise InputError(Message(kind, names=[name for name in sheet.cells if name != FILE]))
    return found


def _ranked(sheet: Sheet, proposed: list[Candidate]) -> Ranked:
    if len(proposed) > FINALISTS:
        proposed = sorted(
            proposed, key=lambda each: points_against(sheet, each, Sample.of(sheet, each.layout))
        )
    scored = [
        (points, _with_own_ids(sheet, each))
        for found in proposed[:FINALISTS]
        for points, each in explained(sheet, found)
    ]
    return sorted(scored, key=lambda pair: pair[0])


def _decide(sheet: Sheet, ranked: Ranked, any_label: bool) -> Candidate:
    least, best = ranked[0]
    objection = _objection(sheet, ranked) if sheet.is_open else ""
    rivals: list[Candidate] = []
    for points, each in ranked:
        is_close = points < least + (Against.SENSELESS if objection else Against.CLOSE) or _is_mirror(
            sheet, best, each
        )
        is_close &= (
            each is best
            or not sheet.cells[next(iter(each.layout.votes))].reads_as_text
            or points < least + Against.CLOSE
        )
        is_other_question = any_label and not objection and differences([best, each]) == ["label"]
        if (
            is_close
            and not is_other_question
            and not any(_is_same(sheet, each.layout, r.layout) for r in rivals)
        ):
            rivals.append(each)
    if len(rivals) > 1 or objection:
        raise question_about(sheet, rivals[:3], objection)
    return best


def _objection(sheet: Sheet, ranked: Ranked) -> str:
    """What is wrong with the best reading, if anything is."""
    least, best = ranked[0]
    layout, sample = best.layout, Sample.of(sheet, best.layout)
    if least >= Against.SENSELESS and (
        (best.against >= Against.SENSELESS and sheet.rows >= FEW_CLASSES) or sample.wasted > SOME
    ):
        return "However it is read, many votes repeat, are lost or share no class. "
    if sample.is_copied:
        differ = any(
            Sample.of(sheet, each.layout).is_disputed
            for _, each in ranked
            if each.layout.shape == layout.shape and each.layout.votes != layout.votes
        )
        if differ or (
            layout.shape == "long" and not layout.tool and names.key(layout.votes[0]) not in names.LABEL
        ):
            return "The sources never differ, as where a column was copied into everyone's sheet. "
    if best.against <= Against.NAMELESS or sample.agrees:
        return ""
    unused = [
        name
        for name in layout.having(Role.ABOUT, Role.IGNORED)
        if name in sheet.free and sheet.voting[name].votes
    ]
    if len(unused) > 1 or (layout.shape == "wide" and sheet.rows == 1):
        return "Neither the columns' names nor the votes bear out any reading. "
    return ""


def _is_mirror(sheet: Sheet, best: Candidate, other: Candidate) -> bool:
    """Whether no name tells the items from the sources, and the votes don't surely either."""
    ours, theirs = best.layout, other.layout
    item, source = ours.having(Role.ITEM), ours.having(Role.SOURCE)
    if ours.shape == "transposed" and theirs.shape == "wide":  # Tables seldom have more sources than items.
        return best.against > Against.NAMELESS and source != [names.KEY] and sheet.rows >= len(ours.votes)
    is_swapped = (item, source, ours.votes) == (
        theirs.having(Role.SOURCE),
        theirs.having(Role.ITEM),
        theirs.votes,
    )
    if not source or not is_swapped or other.against >= best.against + Against.CLOSE:
        return False
    ratio, sample = sheet.cells[item[0]].distinct / sheet.cells[source[0]].distinct, Sample.of(sheet, ours)
    if sample.habit > 1 / 2:
        return ratio < A_HANDFUL or not sample.agrees
    return ratio < (1 if sample.agrees else A_HANDFUL / 2)


def _is_same(sheet: Sheet, one: Layout, other: Layout) -> bool:
    """Whether they are the same votes under other names, as with a user's id and the same user's name."""

    def kind(layout: Layout) -> object:
        return (
            layout.named,
            layout.having(Role.PAIR),
            bool(layout.having(Role.QUESTION)),
            len(layout.votes) > 1 and layout.votes,
        )

    def codes(layout: Layout, *roles: Role) -> Rows:
        rows = slice(None, None, max(1, sheet.rows // SAMPLE))
        columns = [sheet.cells[name].codes[rows] for name in layout.having(*roles)[:FIRST_COLUMNS]]
        is_numbered = Role.ITEM in roles and not layout.having(Role.ITEM)
        return joint(
            np.arange(sheet.rows)[rows] if is_numbered else np.zeros(sheet.rows, int)[rows], *columns
        )

    # A text may stand twice in a data set, under two ids.
    slack = {(Role.ITEM, Role.TEXT): 1 + SOME, (Role.SOURCE,): 1, (Role.VOTE,): 1}
    both = ((codes(one, *roles), codes(other, *roles), slack[roles]) for roles in slack)
    return kind(one) == kind(other) and all(
        count_distinct(ours, theirs) <= most * min(count_distinct(ours), count_distinct(theirs))
        for ours, theirs, most in both
    )


def _with_own_ids(sheet: Sheet, found: Candidate) -> Candidate:
    """Gold goes by the user's ids, so those name the items better than a text or a row's number does."""
    layout = found.layout
    if len(columns := layout.having(Role.ITEM)) != 1 or Role.ITEM in sheet.settled:
        return found
    item = sheet.cells[columns[0]]
    if item.reads_as_text or (columns[0] in (names.KEY, names.ROW, "index") and item.some[:2] == ["0", "1"]):
        for name in layout.having(Role.ABOUT, Role.TEXT):
            own = sheet.cells[name]
            is_id = not any(" " in text or (is_number(text) and "." in text) for text in own.some)
            if (
                is_id
                and len(own.texts) == own.distinct == item.distinct >= A_HANDFUL
                and determines(own.codes, item.codes)
            ):
                freed = layout.giving(Role.ABOUT if item.reads_as_text else Role.IGNORED, *columns)
                return found.costing(0, freed.giving(Role.ITEM, name))
    return found


def _with_other_questions(sheet: Sheet, best: Candidate) -> Candidate:
    """Other columns that vary as votes do are further questions. Beside a "label", only where sources agree."""
    layout, label, others = best.layout, best.layout.votes[0], list[str]()
    for name in (c for c in long.label_columns(sheet) if layout.columns[c] == Role.ABOUT):
        rival = layout.giving(Role.ABOUT, *layout.votes).giving(Role.VOTE, name)
        if names.inner_name(name) in sheet.options.menus:
            others.append(name)
        elif not _is_same(sheet, layout, rival) and len((sample := Sample.of(sheet, rival)).row):
            varies = not determines(sample.unit, sample.label) and not determines(sample.source, sample.label)
            is_peer = names.key(label) not in names.LABEL or names.mentions(name, names.ASPECT_WORDS)
            is_peer &= not sheet.points_for_scores([name])
            others += [name] if varies and (is_peer or sample.agrees) else []
    return (
        best.costing(0, replace(layout.giving(Role.VOTE, *others), headers=("question",))) if others else best
    )


def _with_probabilities(sheet: Sheet, best: Candidate) -> Candidate:
    """Numbers from 0 to 1 may be a model's probability of yes, or a person's score. Only a name tells."""
    layout, options = best.layout, sheet.options
    votes = layout.having(Role.VOTE)
    is_told = options.ordered is not None or options.grades or options.role or len(options.classes or ()) > 2
    if not votes or is_told or not are_probabilities(sheet.cells, votes):
        return best
    other = best.costing(0, layout.giving(Role.PROBABILITY, *votes))
    if names.mostly_mention(votes, names.PROBABILITY_WORDS):
        return other
    by_people = names.mostly_mention(votes, (*names.PERSON, "rating")) or names.mostly_mention(
        layout.having(Role.SOURCE), names.PERSON
    )
    if by_people or sheet.voting[votes[0]] is sheet.cells[votes[0]] or not Sample.of(sheet, layout).agrees:
        return best
    raise question_about(sheet, [other, best])


def _without_what_varies(sheet: Sheet, best: Candidate) -> Candidate:
    """A column that differs between the votes on one item says nothing about that item."""
    layout = best.layout
    if not (item := layout.having(Role.ITEM, Role.PAIR)) or "block" in layout.named:
        return best
    ids, varying = (
        joint(*(sheet.cells[name].codes[:SAMPLE] for name in (*item, *layout.having(Role.TEXT)))),
        [],
    )
    for name in (
        c for c in layout.having(Role.ABOUT) if c not in sheet.given and names.key(c) not in names.LINK
    ):
        rows = sheet.cells[name].filled[:SAMPLE]
        if (
            count_distinct(ids[rows], sheet.cells[name].codes[:SAMPLE][rows])
            > 2 * count_distinct(ids[rows]) - 1
        ):
            varying.append(name)
    return best.costing(0, layout.giving(Role.IGNORED, *varying))
