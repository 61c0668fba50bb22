"""What the values of a table's columns show: which are ids, and which draw on the same few, as sources do."""

from collections import Counter
from collections.abc import Sequence

from eotdash.readers import names
from eotdash.readers.cells import fold, is_number
from eotdash.readers.column import Cells, Column, count_distinct
from eotdash.readers.thresholds import CANDIDATES, ENOUGH, FIRST_COLUMNS, MANY_CLASSES, NEARLY_ALL


def find_sources(cells: Cells, candidates: Sequence[str]) -> list[str]:
    found = {name: cells[name].votes for name in candidates if cells[name].votes and not _is_ids(name, cells)}
    abstaining = {name for name, counts in found.items() if "-1" in counts or "abstain" in counts}
    votes = {
        name: Counter({value: n for value, n in counts.items() if value not in names.NO_CLASS})
        for name, counts in found.items()
    }
    # Rules may share no value at all: each has one class of its own, or marks its abstentions.
    one_sided = {
        name for name, counts in votes.items() if len(counts) <= 1 and counts.total() < len(cells[name])
    }
    sources = _sharing_values(votes) | abstaining | (one_sided if len(one_sided) >= len(votes) / 2 else set())
    if one_sided and sources == one_sided:  # A rule may fire on every item, too.
        coded = {name for name, counts in votes.items() if len(counts) == 1 and is_number(next(iter(counts)))}
        sources |= coded if coded & one_sided else set()
    # A source with a few votes, all for different classes, looks like text until the classes are known.
    classes = {value for name in sources for value in votes[name]}
    for name in (name for name in candidates if name not in votes and name != names.KEY):
        values = [fold(value) for value in cells[name].some]
        sources |= {name} if sum(value in classes for value in values) > len(values) / 2 else set()
    return [name for name in candidates if name in sources]


def _is_ids(name: str, cells: Cells) -> bool:
    return name == names.KEY or ENOUGH <= len(cells[name].votes) == len(cells[name])


def _sharing_values(votes: dict[str, Counter[str]]) -> set[str]:
    """Grow a group of columns from the value that most of them use."""
    spread = Counter(value for counts in votes.values() for value in counts)
    shared = {value for value, columns in spread.items() if columns > 1}
    if not shared:
        return set()
    seed = max(shared, key=lambda value: (spread[value], sum(c[value] for c in votes.values()), value))
    values, group = {seed}, set[str]()
    while new := {name for name, counts in votes.items() if not values.isdisjoint(counts)} - group:
        group |= new
        values |= {value for name in new for value in votes[name] if value in shared}
    # A column of counts or lengths meets the classes 0, 1, 2 now and then, but mostly holds other values.
    fitting = {name for name in group if sum(votes[name][v] for v in values) > votes[name].total() / 3}
    return fitting if len(fitting) > 1 else set()


def is_distinct(cells: Cells, name: str) -> bool:
    """Whether it has another value in nearly each row. An item may come again in each file and round."""
    column = cells[name]
    again = [
        cells[c].codes for c in names.find_all(cells, (*names.BATCH, names.FILE)) if cells[c].distinct > 1
    ]
    if not again or column.is_unique:
        return column.is_unique
    return count_distinct(column.codes, *again) >= NEARLY_ALL * int(column.filled.sum())


def named_ids(cells: Cells, free: Sequence[str]) -> list[str]:
    named = dict.fromkeys([*names.find_all(free, names.ITEM), *filter(names.is_id, free)])
    return [column for column in named if cells[column].distinct and not names.mentions(column, names.VOTER)]


def find_id(cells: Cells, candidates: Sequence[str]) -> str | None:
    """The first column that has another value in each row, and is not just a source in a short table."""
    for name in sorted(candidates[:CANDIDATES], key=lambda name: cells[name].reads_as_text):
        column = cells[name]
        if not is_distinct(cells, name) or column.filled.mean() < 1 / 2:
            continue
        if names.is_unnamed(name) or name == names.KEY:
            return name
        if all(map(is_number, column.some)) and (len(column) < ENOUGH or "." in "".join(column.as_ids.some)):
            continue
        others = {
            value for other in candidates[:FIRST_COLUMNS] if other != name for value in cells[other].some
        }
        if len(others.intersection(column.some)) < len(column.some) / 2 or column.distinct > MANY_CLASSES:
            return name
    return None


def share_values(one: Column, other: Column) -> bool:
    return len(one.votes.keys() & other.votes.keys()) > max(len(one.votes), len(other.votes)) / 2
