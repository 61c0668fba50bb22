"""A recipe's layout, fitted to a table that may have gained or lost a few columns since."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.answers import prepared
from eotdash.readers.guess.derived import screened
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_sources
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table

_NEEDED = (Role.ITEM, Role.PAIR, Role.SOURCE, Role.QUESTION)


def fitted(layouts: Sequence[Layout], table: Table, options: ReadOptions) -> tuple[Candidate, Table] | None:
    """The layout that has most in common with the table, if any fits, and the table prepared for it."""
    fits = []
    for layout in layouts:
        with suppress(InputError):
            flat = prepared(layout, table)
            layout = _spelled_like(layout, flat)
            if not missing_from(layout, flat):
                fits.append((len(layout.columns.keys() ^ flat.cells.keys()), layout, flat))
    if not fits:
        return None
    _, layout, flat = min(fits, key=lambda fit: fit[0])
    return _adapted(Sheet(flat, options, layout), layout), flat


def missing_from(layout: Layout, table: Table) -> list[str]:
    """A source's column may be gone, or all the items'. A table of no votes fits only itself."""
    absent = [name for name in layout.columns if name not in table.cells]
    if not layout.votes and not layout.listed:
        return absent + [name for name in table.cells if name not in layout.columns and name != names.FILE]
    has_votes = (
        ("item" in layout.named and layout.grows) or layout.listed or not set(layout.votes) <= set(absent)
    )
    return [
        name for name in absent if layout.columns[name] in _NEEDED or (name in layout.votes and not has_votes)
    ]


def _spelled_like(layout: Layout, table: Table) -> Layout:
    spelled = {names.key(name): name for name in table.cells if name not in layout.columns}

    def own(name: str) -> str:
        return name if name in table.cells else spelled.get(names.key(name), name)

    columns = {own(name): role for name, role in layout.columns.items()}
    return replace(layout, columns=columns, skip={own(name): values for name, values in layout.skip.items()})


def _adapted(sheet: Sheet, layout: Layout) -> Candidate:
    """A new column with the votes' values is a new source or item. Any other is guessed at by its name."""
    cells, role = sheet.cells, layout.columns[layout.votes[0]] if layout.votes else Role.VOTE
    headers = layout.named if layout.votes else layout.headers
    columns = {name: each for name, each in layout.columns.items() if name in cells}
    skip = {name: values for name, values in layout.skip.items() if name in cells}
    found = Candidate(replace(layout, columns=columns, headers=headers, skip=skip))
    if not layout.grows:
        rest = [name for name in cells if name not in columns]
        return Candidate(sheet.corrected(found.layout.giving(Role.IGNORED, *rest)))
    new = [name for name in sheet.free if name not in columns]
    if new and {"source", "item"} & set(headers):
        team = find_sources(sheet.cells | sheet.voting, found.layout.votes + new)
        sure = next(screened(sheet, team)).layout.votes if team and "source" in headers else team
        if joining := [name for name in sure if name not in columns]:
            said = Message(
                "The recipe lacks {names}. Took those as votes too, by their values.", names=joining
            )
            found = found.becoming(found.layout.giving(role, *joining)).doubting(said)
    return found.becoming(sheet.completed(found.layout))
