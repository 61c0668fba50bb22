"""A row per source and a column per item, as in textbooks on reliability."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import is_number
from eotdash.readers.column import Cells, height
from eotdash.readers.guess.derived import without_derived_rows
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.guess.wide import points_for_sources
from eotdash.readers.kin import find_sources
from eotdash.readers.names import FILE, KEY
from eotdash.readers.recipe import Role
from eotdash.readers.thresholds import A_HANDFUL, FIRST_COLUMNS, MOST, Against

_ITEM_WORDS = (*names.ITEM, *names.TEXT, *names.IMAGE, "q", "u", "case", "doc", "clip", "jpg", "png")
_SOURCE_WORDS = (*names.VOTER, *names.MODEL_WORDS, "obs")
_NO_ITEMS = (*names.CONTENT, *names.SURE_ITEM, *names.LABEL, "id")
_MOST_ROWS = 3
"""For each column, unless a name says that the rows are sources."""


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    cells, is_asked_for = sheet.cells, not sheet.flags.allows("long")
    free = [name for name in sheet.free if names.key(name) not in names.TIME]
    likely = names.find_all(free, (*names.SOURCE, "name", "email", "emailaddress", "responseid")) + free[:1]
    heading = next((name for name in likely if _names_rows(name, sheet.voting)), None)
    if heading is None and sheet.rows == cells[FILE].distinct > 1:  # Each source has sent a file of one row.
        heading = FILE
    if Role.SOURCE in sheet.flags.settled:
        heading = sheet.flags.first(Role.SOURCE)
    body = [name for name in free if name != heading]
    if not is_asked_for and not _is_possible(sheet, heading, body):
        return
    if not (body := sheet.flags.votes or _about_items(sheet.voting, body)):
        return
    layout = sheet.layout(body, None, heading, "item")
    if heading and sheet.options.sources:
        layout = replace(
            layout, skip={heading: tuple(set(cells[heading].texts) - set(sheet.options.sources))}
        )
    rows = cells[heading].some if heading else [str(row) for row in range(min(sheet.rows, A_HANDFUL))]
    found = Candidate(layout, points_for_sources(rows) + _against(heading, rows if heading else [], body))
    if not find_sources(sheet.voting, body):
        found = found.costing(Against.ABSURD)
    if others := [name for name in layout.having(Role.IGNORED) if name != FILE]:
        found = found.doubting(
            Message("Took {names} to describe the sources, and not as items.", names=others)
        )
    yield without_derived_rows(sheet, found)


def _is_possible(sheet: Sheet, heading: str | None, body: list[str]) -> bool:
    key = names.key(heading or "")
    is_named = key in (*names.SURE_SOURCE, "source", KEY) or (
        key in names.SOURCE and names.mostly_mention(body, _ITEM_WORDS)
    )
    if len(body) < 2 or not 1 < sheet.rows <= (limits.MAX_SOURCES if is_named else _MOST_ROWS * len(body)):
        return False
    if names.find(body, _NO_ITEMS) or "[]" in "".join(body):
        return False
    if heading:  # Rows that show what was voted on are items.
        return (
            sheet.cells[heading].is_unique
            and key not in names.CONTENT
            and not sheet.cells[heading].shows_an_item
        )
    is_snorkels = any("-1" in sheet.cells[name].votes for name in body)
    return not sheet.has_files and not is_snorkels


def _names_rows(name: str, cells: Cells) -> bool:
    if all(text[:1].isdigit() for text in cells[name].some):
        return names.key(name) in names.SOURCE or names.is_unnamed(name) or names.is_id(name) or name == KEY
    others = (other for other in list(cells)[:FIRST_COLUMNS] if other not in (name, FILE))
    return all(set(cells[name].some).isdisjoint(cells[other].some) for other in others)


def _about_items(cells: Cells, body: list[str]) -> list[str]:
    """Not the columns about the sources, such as their age, whose values the others lack."""
    spread = Counter(value for name in body for value in cells[name].some)
    is_coded = bool(spread) and is_number(spread.most_common(1)[0][0])
    own = {name: [value for value in cells[name].some if spread[value] == 1] for name in body}
    # Items that are numbered, as Q1 and Q2 are, set apart whatever is not.
    numbered = max(names.blocks(body).values(), key=len, default=[])
    if len(numbered) > max(A_HANDFUL, MOST * len(body)):
        body = [name for name in body if any(map(str.isdecimal, name))]
    by_chance = 2 if height(cells) < A_HANDFUL else 0
    odd = {
        c
        for c in body
        if len(own[c]) > max(by_chance, MOST * cells[c].distinct) and cells[c].filled.mean() > MOST
    }
    odd |= {c for c in body if is_coded and own[c] and not any(map(is_number, cells[c].some))}
    return [name for name in body if name not in odd] if len(odd) < len(body) / 3 else body


def _against(heading: str | None, row_names: list[str], body: list[str]) -> float:
    key, points = names.key(heading or ""), Against.UNLIKELY if heading else Against.ODD
    if key in names.SOURCE or key == FILE:
        points = -Against.FLAW if key in names.SURE_SOURCE else -Against.LIKELY
    elif heading and names.is_id(heading) and key != "responseid":
        points = Against.ABSURD + (Against.HINTED if key in names.SURE_ITEM else 0)
    elif heading == KEY:
        points = Against.UNKNOWN
    signs = (
        (names.mostly_mention(row_names, _ITEM_WORDS), Against.FLAW),
        (names.mostly_mention(body, _ITEM_WORDS), -Against.FLAW),
        (names.mostly_mention(row_names, _SOURCE_WORDS), -Against.HINTED),
        # Items are more often numbered than sources are.
        (row_names and all(map(str.isdecimal, row_names)), Against.HINTED),
        (row_names and all(map(str.isdecimal, body)), -Against.HINTED),
    )
    return points + sum(weight for holds, weight in signs if holds)
