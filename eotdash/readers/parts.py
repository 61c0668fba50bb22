"""The tables of some files, sorted into votes, gold and item lists, and the sheets to skip."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from eotdash.arrays import Mask
from eotdash.errors import InputError
from eotdash.readers import limits, names, plain, tools
from eotdash.readers.cells import column_from_codes, count_values, fold, id_column, is_filled, look_up
from eotdash.readers.files import about, modules_in
from eotdash.readers.layout import SEVERAL_CHOICES, Layout, could_be_votes
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.table import Table
from eotdash.readers.tools import wrench
from eotdash.readers.wide import find_sources
from eotdash.wording import listed


@dataclass(frozen=True, eq=False)
class Part:
    """A table of votes."""

    table: Table
    layout: Layout
    name: str
    keep: tuple[str, ...]

    @cached_property
    def ids(self) -> pd.Series:
        cells, item = self.layout.cells, self.layout.item
        if item is None:
            return column_from_codes(np.arange(len(cells)), [str(row) for row in range(len(cells))])
        return id_column(cells[item])

    @cached_property
    def voters(self) -> pd.Series:
        """The source of each row, unless the table is wide."""
        cells, source = self.layout.cells, self.layout.source
        return (
            id_column(cells[source]) if source else column_from_codes(np.zeros(len(cells), int), [self.name])
        )

    @cached_property
    def screened(self) -> tuple[Mask, Counter[str]]:
        """The rows that may hold votes, and how many answers were left out for each reason."""
        layout, left_out = self.layout, Counter[str]()
        rows = np.ones(len(layout.cells), bool)
        if layout.status is not None:
            rows = look_up(layout.status, lambda why: not why or why in self.keep, bool)
            left_out += count_values(layout.status, ~rows)
        answers = sum(
            (is_filled(layout.cells[c]) for c in layout.vote_columns), np.zeros(len(rows), np.int32)
        )
        for why, lacking in (("no item", ~is_filled(self.ids)), ("no source", ~is_filled(self.voters))):
            left_out[why] += int(answers[rows & lacking].sum())
            rows = rows & ~lacking
        if layout.label:
            several = (layout.cells[layout.label] == SEVERAL_CHOICES).to_numpy()
            left_out["several classes chosen"] += int((rows & several).sum())
            left_out["empty"] += int((rows & (answers == 0)).sum()) if layout.source else 0
            rows = rows & ~several
        return rows, +left_out

    @property
    def notes(self) -> list[str]:
        layout = self.layout
        others = [column for column in layout.info if layout.sources and could_be_votes(layout.cells[column])]
        note = (
            f"Took {listed(others)} to describe the items. If that is wrong, choose the sources (--sources)."
        )
        return [*self.table.notes, *([note] if others else [])]

    @cached_property
    def values(self) -> Counter[str]:
        counts = Counter[str]()
        for column in self.layout.vote_columns:
            counts.update(count_values(self.layout.cells[column], self.screened[0]))
        return counts

    @cached_property
    def sources(self) -> Counter[str]:
        """How often each source is named, in the order of the table."""
        return Counter(self.layout.sources) or count_values(self.voters, self.screened[0])


@dataclass
class Sorted:
    parts: list[Part] = field(default_factory=list)
    gold: list[Table] = field(default_factory=list)
    items: list[Table] = field(default_factory=list)
    number_names: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def sort_tables(tables: Sequence[Table], options: ReadOptions) -> Sorted:
    class_table, number_names = wrench.class_names(tables)
    found = Sorted(number_names=number_names)
    sheets = [table.sheet for table in tables if table.sheet]
    if unknown := [name for name in options.sheets or () if name not in sheets]:
        raise InputError(f"There is no sheet called {listed(unknown)}. The sheets are {listed(sheets, 12)}.")
    tables = [
        t
        for t in tables
        if t is not class_table and (t.sheet in (options.sheets or [t.sheet]) or not t.sheet)
    ]
    roles = [_side_role(table) if len(tables) > 1 else None for table in tables]
    if all(roles):
        roles = [None] * len(tables)
    for table, role in zip(tables, roles, strict=True):
        if role:
            getattr(found, role).append(table)
            found.notes.append(f"Took {table.title} as the {role}.")

    of_votes = [table for table, role in zip(tables, roles, strict=True) if not role]
    for _, group in groupby(of_votes, key=lambda table: table.file):
        book = list(group)
        parts = _parts_of_book(book, options) if len(book) > 1 else [_part(book[0], book[0].stem, options)]
        if len(parts) == 1:
            parts = [replace(parts[0], name=book[0].stem)]
        if skipped := [table.sheet for table in book if all(part.table is not table for part in parts)]:
            found.notes.append(
                f"Skipped the sheet {listed(skipped)}. To read it, choose the sheets (--sheets)."
            )
        found.parts += parts
    found.parts = _one_source_each(found.parts)
    return found


def _one_source_each(parts: list[Part]) -> list[Part]:
    """A lone column of votes with one header in every file is a question, and the files are the sources."""
    headers = {tuple(map(names.key, part.layout.sources)) for part in parts}
    if len(parts) < 2 or len(headers) > 1 or len(headers.pop()) != 1:
        return parts
    layouts = (
        replace(p.layout, format=plain.ONE_SOURCE, shape="long", label=p.layout.sources[0], sources=())
        for p in parts
    )
    return [replace(part, layout=layout) for part, layout in zip(parts, layouts, strict=True)]


def _side_role(table: Table) -> str | None:
    """A gold file or an item list that came along with the votes would otherwise become a source."""
    words = set(re.split(r"[\W_]+", (table.sheet or table.stem).lower()))
    with about(table.title):
        if words & {"gold", "golden", "gt", "truth", "groundtruth", "y"}:
            columns = table.cells.columns
            return "gold" if len(columns) <= 3 and not names.find(columns, names.SOURCE) else None
        if words == {"items"}:
            columns = table.cells.columns
            has_votes = names.find(columns, names.SOURCE + names.LABEL) or find_sources(table.cells, columns)
            return None if has_votes else "items"
    return None


def _part(table: Table, name: str, options: ReadOptions) -> Part:
    with about(table.title):
        claims = (module.layout(table, options) for module in modules_in(tools))
        layout = next(filter(None, claims), None) or plain.layout(table, options)
        return Part(table, layout.corrected(options), name, options.keep)


def _parts_of_book(sheets: list[Table], options: ReadOptions) -> list[Part]:
    """The sheet with the most votes, and those like it. Instructions, keys and summaries are not."""
    parts, problems = [], []
    for sheet in sheets:
        try:
            parts.append(_part(sheet, sheet.sheet, options))
        except InputError as problem:
            if options.sheets or isinstance(problem, limits.LimitError):
                raise
            problems.append((sheet.cells.size, problem))
    if not parts:
        raise max(problems, key=lambda pair: pair[0])[1]
    main = max(parts, key=lambda part: part.values.total())
    for size, problem_ in problems:
        if isinstance(problem_, AmbiguousError) and size > main.table.cells.size:
            raise problem_
    return [part for part in parts if options.sheets or part is main or _is_like(part, main)]


def _is_like(part: Part, main: Part) -> bool:
    classes = {fold(value) for value in main.values}
    shared = sum(count for value, count in part.values.items() if fold(value) in classes)
    same_ids = names.key(part.layout.item or "") == names.key(main.layout.item or "")
    same_items = not set(part.ids.cat.categories).isdisjoint(main.ids.cat.categories)
    same_shape = (len(part.sources) > 1) == (
        len(main.sources) > 1
    ) or part.layout.format == main.layout.format
    return same_shape and (same_ids or same_items) and shared > part.values.total() / 3
