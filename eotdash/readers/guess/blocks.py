"""Columns that repeat in blocks: annotator_1, label_1, annotator_2, label_2, or several items in each row."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eotdash.readers import names
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, find_sources, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import A_FEW, ENOUGH, FEW_CLASSES, FIRST_COLUMNS, FIRST_VALUES, Against


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    """Each block is led by a column that names its source or its item. With no points against, it is certain."""
    cells, free = sheet.cells, [name for name in sheet.cells if name not in sheet.given and name != FILE]
    repeated = {stem: each for stem, each in names.blocks(free).items() if len(each) > 1}
    source = names.find(sheet.free, names.SOURCE) or (FILE if sheet.has_files else None)
    for leads, role, is_named in _leads(sheet, repeated, free):
        votes = [
            name for stem, each in repeated.items() if _are_votes(sheet, stem, each, leads) for name in each
        ]
        votes = votes or _next_votes(sheet, leads, free)
        if not votes or (
            role == Role.ITEM and not source and set(cells[leads[0]].some).isdisjoint(cells[leads[1]].texts)
        ):
            continue
        layout = Layout(headers=("block",)).giving(role, *leads).giving(Role.VOTE, *votes)
        for stem, each in repeated.items():
            for beside, words in (
                (Role.CONFIDENCE, names.SURENESS_WORDS),
                (Role.KNOWN, names.SURE_GOLD_WORDS),
            ):
                layout = layout.giving(beside, *each) if names.mentions(stem, words) else layout
        rest = [name for name in sheet.free if name not in layout.columns and not cells[name].reads_as_text]
        other = (
            next(iter(named_ids(cells, rest)), None) or find_id(cells, rest)
            if role == Role.SOURCE
            else source
        )
        layout = layout.giving(Role.ITEM if role == Role.SOURCE else Role.SOURCE, *filter(None, [other]))
        is_certain = is_named and (role == Role.SOURCE or len(leads) > 2 or not source)
        yield Candidate(sheet.completed(layout), Against.SURE if is_certain else Against.UNKNOWN)
        return


def _leads(
    sheet: Sheet, repeated: dict[str, list[str]], free: list[str]
) -> Iterator[tuple[list[str], Role, bool]]:
    """Sets of columns that never hold the same in one row, with their role, and whether their names say it."""
    cells, first = sheet.cells, free[:FIRST_COLUMNS]
    found = [(each, Role.SOURCE, True) for stem, each in repeated.items() if names.key(stem) in names.SOURCE]
    for stem, each in repeated.items():
        if names.is_id(stem) or names.key(stem) in names.CONTENT or cells[each[0]].shows_an_item:
            found.append((each, Role.ITEM, True))
        elif cells[each[0]].distinct > FEW_CLASSES and not set(cells[each[0]].some).isdisjoint(
            cells[each[1]].some
        ):
            found.append((each, Role.SOURCE, False))
    for name in first if sheet.rows >= ENOUGH else ():
        own = set(cells[name].some)
        kin = [
            c for c in first if len(own.intersection(cells[c].some)) > max(len(own), len(cells[c].some)) / 2
        ]
        is_pair = names.other_sides(kin) and not names.mostly_mention(kin, names.WHO)
        if len(kin) > 1 and kin[0] == name and not is_pair:
            role = Role.ITEM if cells[name].is_unique else Role.SOURCE
            found.append(
                (kin, role, names.mostly_mention(kin, names.WHO if role == Role.SOURCE else names.ITEM))
            )
    for leads, role, is_named in found:
        # "rater 1" may hold the vote itself, beside a "score 1" for how sure it is. Names don't agree.
        one, other = (np.array(cells[name].at(slice(FIRST_VALUES))) for name in leads[:2])
        if ((one == other) & (one != "")).mean() <= A_FEW:
            yield leads, role, is_named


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
