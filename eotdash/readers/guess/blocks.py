"""Columns that repeat in blocks: annotator_1, label_1, annotator_2, label_2, or several items in each row."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from eotdash.readers import names
from eotdash.readers.column import Cells, height
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, find_sources, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import A_FEW, ENOUGH, FEW_CLASSES, FIRST_COLUMNS, FIRST_VALUES, Against


class Leads(NamedTuple):
    """A column in each block that names its source or its item."""

    columns: list[str]
    role: Role
    is_named: bool
    """Whether their headers say so."""


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    """At most one. With no points against it, no other reading need be tried."""
    cells = sheet.cells
    free = [name for name in cells if name not in sheet.flags.given and name != FILE]
    repeated = {stem: each for stem, each in names.blocks(free).items() if len(each) > 1}
    source = names.find(sheet.free, names.SOURCE) or (FILE if sheet.has_files else None)
    for leads, role, is_named in chain(_numbered_leads(cells, repeated), _leads_by_values(cells, free)):
        numbered = [each for stem, each in repeated.items() if _are_votes(sheet, stem, each, leads)]
        votes = list(chain.from_iterable(numbered)) or _next_votes(sheet, leads, free)
        has_sources = role == Role.SOURCE or source or _overlap(cells, leads)
        if not votes or not has_sources or not _differ(cells, leads):
            continue
        layout = Layout(headers=("block",)).giving(role, *leads).giving(Role.VOTE, *votes)
        for stem, each in repeated.items():
            if names.mentions(stem, names.SURENESS_WORDS):
                layout = layout.giving(Role.CONFIDENCE, *each)
            elif names.mentions(stem, names.SURE_GOLD_WORDS):
                layout = layout.giving(Role.KNOWN, *each)
        rest = [name for name in sheet.free if name not in layout.columns and not cells[name].reads_as_text]
        if role == Role.SOURCE and (item := next(iter(named_ids(cells, rest)), None) or find_id(cells, rest)):
            layout = layout.giving(Role.ITEM, item)
        if role == Role.ITEM and source:
            layout = layout.giving(Role.SOURCE, source)
        # Two texts and two answers may as well be two questions about a pair.
        is_certain = is_named and (role == Role.SOURCE or len(leads) > 2 or not source)
        yield Candidate(sheet.completed(layout), Against.SURE if is_certain else Against.UNKNOWN)
        return


def _numbered_leads(cells: Cells, repeated: dict[str, list[str]]) -> Iterator[Leads]:
    yield from (Leads(repeated[stem], Role.SOURCE, True) for stem in names.find_all(repeated, names.SOURCE))
    for stem, each in repeated.items():
        if names.is_id(stem) or names.key(stem) in names.CONTENT or cells[each[0]].shows_an_item:
            yield Leads(each, Role.ITEM, True)
        elif cells[each[0]].distinct > FEW_CLASSES and _overlap(cells, each):
            yield Leads(each, Role.SOURCE, False)


def _leads_by_values(cells: Cells, free: list[str]) -> Iterator[Leads]:
    """Columns that draw on the same names, as "First reviewer" and "Second reviewer" do."""
    values = {name: set(cells[name].some) for name in free[:FIRST_COLUMNS] if height(cells) >= ENOUGH}
    for name, own in values.items():
        kin = [
            other for other, theirs in values.items() if len(own & theirs) > max(len(own), len(theirs)) / 2
        ]
        are_people = names.mostly_mention(kin, names.WHO)
        if len(kin) < 2 or kin[0] != name or (names.other_sides(kin) and not are_people):
            continue
        if cells[name].is_unique:
            yield Leads(kin, Role.ITEM, names.mostly_mention(kin, names.ITEM))
        else:
            yield Leads(kin, Role.SOURCE, are_people)


def _overlap(cells: Cells, leads: list[str]) -> bool:
    return not set(cells[leads[0]].some).isdisjoint(cells[leads[1]].texts)


def _differ(cells: Cells, leads: list[str]) -> bool:
    """ "rater 1" may hold the vote itself, beside a "score 1" for how sure it is. Names don't agree."""
    one, other = (np.array(cells[name].at(slice(FIRST_VALUES))) for name in leads[:2])
    return bool(((one == other) & (one != "")).mean() <= A_FEW)


def _are_votes(sheet: Sheet, stem: str, columns: list[str], leads: list[str]) -> bool:
    is_aside = names.asides([stem]) or names.mentions(stem, names.GOLD_WORDS)
    is_alike = len(columns) == len(leads) and columns != leads
    return is_alike and not is_aside and len(find_sources(sheet.voting, columns)) > len(columns) / 2


def _next_votes(sheet: Sheet, leads: list[str], free: list[str]) -> list[str]:
    """The first column of votes after each lead and before the next, where those draw on the same values."""
    bounds = [*map(free.index, leads), len(free)]
    blocks = (free[start + 1 : end] for start, end in pairwise(bounds))
    votes = [name for block in blocks for name in [c for c in block if sheet.voting[c].votes][:1]]
    return votes if len(find_sources(sheet.voting, votes)) == len(leads) else []
