"""A row per item and a column per source. The sources are the columns that share a small set of values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import fold, is_number
from eotdash.readers.column import Cells, count_distinct, determines
from eotdash.readers.layout import Layout, set_aside, with_item
from eotdash.readers.layouts import counts
from eotdash.readers.layouts.crossed import crossed
from eotdash.readers.layouts.derived import screened
from eotdash.readers.layouts.plain import CONTENT, completed, find_id, free_columns, is_distinct, named_ids
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

KIND = "a table with a column per source"


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    is_asked_for = options.layout == "wide" or (bool(options.sources) and options.layout is None)
    if not is_asked_for and (options.layout or options.label or options.source is not None):
        return
    cells, chosen_item = with_item(table.cells, options.item)
    free, aside = free_columns(cells, options), set_aside(cells, options)
    given = [
        name if name in cells else str(names.chosen(cells, name)) for name in options.sources or () if name
    ]
    given = [column for column in given if column not in aside] or given
    voter = None if is_asked_for else names.find(free, names.SOURCE)
    unknown = [c for c in free if c != voter and names.key(c) not in (*names.ITEM, *names.LABEL, *names.TIME)]
    if voter and names.find(free, names.LABEL) and len(unknown) < 2:
        return
    items = _items(cells, _without(free, given)) if options.item is None else {chosen_item: 0.0}
    for item, points in items.items():
        rest = [c for c in free if c != item and not (c == next(iter(cells)) and names.is_unnamed(c))]
        base = Layout(KIND, cells, item, sources=tuple(given), shape="wide")
        for layout in [base] if given else _by_values(base, rest, options):
            against = points + 3 * _has_one_voice(layout, free)
            # "source" or "model" beside columns of votes may say where an item came from. "rater" doesn't.
            if voter and voter not in layout.sources and cells[voter].distinct > 1:
                against += 3 if names.key(voter) in names.SURE_SOURCE else 0.5
            layout = replace(layout, changes={"layout": "wide", "item": item or "", **layout.changes})
            yield completed(layout.costing(against), table, options)


def _without(columns: Sequence[str], others: Sequence[str]) -> list[str]:
    unwanted = set(others)
    return [column for column in columns if column not in unwanted]


def _items(cells: Cells, free: Sequence[str]) -> dict[str | None, float]:
    """The points against each column that may name the items. None stands for the row's number."""
    named = named_ids(cells, free)
    sure = [c for c in named if names.key(c) in (*names.SURE_ITEM, "id")]
    distinct = next((c for c in named if is_distinct(cells, c)), None)
    if distinct and distinct in (sure or named):
        return dict.fromkeys([distinct, *sure], 0.0)
    short = [c for c in free if names.key(c) not in names.TEXT + names.TIME]
    own = distinct or (find_id(cells, short) if len(free) > 1 else None)
    # "subject" or "unit" may also be a property that many items share.
    likely = named or [c for c in free[:1] if not own and c not in find_sources(cells, free)]
    repeating = [c for c in likely if c in sure or cells[c].distinct > max(len(cells[c]) / 30, 7)]
    found: dict[str | None, float] = {c: 0.0 if c in sure else 1.0 for c in repeating[:2]}
    return found | {own: 0.5 if own else 4.0 if sure else 1.5}


def _by_values(base: Layout, free: list[str], options: ReadOptions) -> Iterator[Layout]:
    cells = base.cells
    usable = [c for c in free if names.key(c) not in (*names.TIME, *CONTENT) and cells[c].votes]
    if tallies := counts.counts_per_class(cells, usable):
        free, usable = _without(free, tallies), _without(usable, tallies)
    group = find_sources(cells, free)
    if tallies and not group and not names.find(free, names.SOURCE):
        raise InputError(counts.refusal(cells, tallies))
    if all(map(str.isdecimal, free)) and any("-1" in cells[c].votes for c in free):  # Snorkel's matrix.
        group = [c for c in free if cells[c].votes or not cells[c].distinct]
    is_one_source = not options.layout and (FILE in cells or names.find(usable, names.LABEL))
    if not group and (is_one_source or not usable):
        return
    yield from crossed(base, usable, options.question)
    others = find_sources(cells, _without(free, group)) if group else []
    for columns, points in ((group, 0), (others, 1)) if group else ((usable, 1 if len(usable) == 1 else 6),):
        if columns:
            are_voters = names.mostly_mention(columns, (*names.VOTER, *names.MODEL_WORDS))
            by_name = 1.0 if are_voters else 4.0 if names.mostly_mention(columns, names.ASPECT_WORDS) else 2.5
            for layout in screened(replace(base, sources=tuple(columns), called=_own_names(columns))):
                yield layout.costing(points + by_name + (len(columns) < 3) / 2, sources=layout.sources)


def _own_names(columns: Sequence[str]) -> dict[str, str]:
    """The source in {"votes": {"ann": ...}} is ann. A place in a list is no name."""
    holder = columns[0].rpartition(".")[0] + "."
    called = {
        c: c.removeprefix(holder)
        for c in columns
        if c.startswith(holder) and not c[len(holder) :].isdecimal()
    }
    is_nested = len(called) == len(columns) and names.says_only(holder, names.FILLER_WORDS + names.VOTER)
    return called if is_nested and all(called.values()) else {}


def _has_one_voice(layout: Layout, free: Sequence[str]) -> bool:
    """Whether one of just two sources is the same throughout each group of rows, as an item's gold is."""
    if len(layout.sources) != 2:
        return False
    votes = [layout.cells[column].codes[:3000] for column in layout.sources]
    others = (layout.cells[column].codes[:3000] for column in free[:10] if column not in layout.sources)
    groups = [codes for codes in others if 7 < count_distinct(codes) < 0.6 * len(codes)]
    return any(determines(group, votes[0]) != determines(group, votes[1]) for group in groups)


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
    return name == names.KEY or 8 <= len(cells[name].votes) == len(cells[name])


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
