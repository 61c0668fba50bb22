"""Tables with the same columns are read as one, since only together do they show who the sources are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eotdash.readers import limits, names
from eotdash.readers.column import Cells, Column, height
from eotdash.readers.names import FILE
from eotdash.readers.table import Table
from eotdash.readers.thresholds import A_HANDFUL, SAME_COLUMNS


def alike(tables: Sequence[Table]) -> list[list[Table]]:
    """Someone's added notes don't part two tables, and nor do a few of a tool's many fields."""
    if len(tables) == 1:
        return [list(tables)]
    groups: dict[frozenset[str], list[Table]] = {}
    for table in tables:
        asides = names.asides(table.keys)
        kind = "record " if table.records else ""
        own = frozenset(kind + names.key(column) for column in table.keys if column not in asides)
        near = (
            keys for keys in groups if len(keys & own) > max(A_HANDFUL + 1, SAME_COLUMNS * len(keys | own))
        )
        groups.setdefault(own if own in groups else next(near, own), []).append(table)
    return _with_own_columns(list(groups.values()))


def _with_own_columns(groups: list[list[Table]]) -> list[list[Table]]:
    """Copies of one sheet are alike too, where each person has added a column under their own name."""
    lone = [group[0] for group in groups if len(group) == 1 and group[0].columns]
    uses = Counter(name for table in lone for name in table.keys)
    own = {table: [name for name in table.keys if uses[name] < len(lone)] for table in lone}
    if len(lone) < 2 or any(len(columns) != 1 or len(table.keys) < 2 for table, columns in own.items()):
        return groups
    classes = [table.columns[name].votes.keys() for table, (name,) in own.items()]
    is_generic = any(names.key(name) in names.LABEL + names.ASPECT_WORDS for (name,) in own.values())
    if is_generic or names.find(uses, names.SOURCE) or not all(each & classes[0] for each in classes):
        return groups
    return [lone, *(group for group in groups if group[0] not in own)]


def stacked(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    # Where each workbook has several sheets, they are its parts if they are named like rounds.
    books, sheets = Counter(table.path for table in tables), [table.sheet for table in tables]
    are_parts = len(books) > 1 and names.mostly_mention(sheets, (*names.RUN_WORDS, "sheet"))
    named = [(t.sheet if books[t.path] > 1 and not are_parts else t.stem, t) for t in tables]
    first = replace(tables[0], file=f"{tables[0].title}, …", sheet="")
    if tables[0].records:
        return replace(first, records=[row | {FILE: name} for name, t in named for row in t.records])
    spelled = {names.key(column): column for column in tables[0].columns}
    each = [
        _spelled_like(t.columns, spelled) | {FILE: Column.constant(name, height(t.columns))}
        for name, t in named
    ]
    header = dict.fromkeys(name for cells in each for name in cells)
    limits.check_table(sum(map(height, each)), len(header))
    columns = {
        name: Column.stacked([cells.get(name) or Column.constant("", height(cells)) for cells in each])
        for name in header
    }
    return replace(first, columns=columns)


def _spelled_like(cells: Cells, spelled: dict[str, str]) -> Cells:
    renamed = {spelled.get(names.key(name), name): column for name, column in cells.items()}
    return renamed if len(renamed) == len(cells) else cells
