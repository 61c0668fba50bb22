"""A row per item and a column per source. The sources are the columns that draw on one small set of values."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import fold
from eotdash.readers.column import Cells, count_distinct
from eotdash.readers.layout import Answers, Layout, with_item
from eotdash.readers.layouts import derived
from eotdash.readers.layouts.plain import CONTENT, completed, find_id, free_columns, is_distinct
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

KIND = "a table with a column per source"


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    is_asked_for = options.layout == "wide" or (options.sources and options.layout is None)
    if not is_asked_for and (options.layout or options.label or options.source is not None):
        return
    cells, chosen_item = with_item(table.cells, options.item)
    free = free_columns(cells, options)
    given = [str(names.chosen(cells, name)) for name in options.sources or () if name]
    given = [column for column in given if column in free or not _has_other_role(column, options)] or given
    voter = None if is_asked_for else names.find(free, names.SOURCE)
    rest = [c for c in free if c != voter and names.key(c) not in (*names.ITEM, *names.LABEL, *names.TIME)]
    if voter and names.find(free, names.LABEL) and len(rest) < 2:
        return
    items = (
        {chosen_item: 0.0} if options.item is not None else _items(cells, [c for c in free if c not in given])
    )
    for item, points in items.items():
        rest = [c for c in free if c != item and not (c == next(iter(cells)) and names.is_unnamed(c))]
        base = Layout(KIND, cells, item, shape="wide").costing(points, layout="wide", item=item or "")
        for layout in (
            [replace(base, sources=tuple(given))] if given else _by_values(base, rest, is_asked_for)
        ):
            # "source" or "model" beside columns of votes may say where an item came from. "rater" doesn't.
            if voter and voter not in layout.sources and cells[voter].distinct > 1:
                layout = layout.costing(3 if names.key(voter) in names.SURE_SOURCE else 0.5)
            yield completed(layout.costing(3 * _has_one_voice(layout, free)), table, options)


def _has_one_voice(layout: Layout, free: Sequence[str]) -> bool:
    """Whether one of just two sources is the same throughout each group of rows, as an item's gold is."""
    if len(layout.sources) != 2:
        return False
    codes = {column: layout.cells[column].codes[:3000] for column in (*free[:10], *layout.sources)}
    sizes = {column: count_distinct(own) for column, own in codes.items()}
    groups = [c for c in codes if c not in layout.sources and 7 < sizes[c] < 0.6 * len(codes[c])]
    return any(
        sum(count_distinct(codes[g], codes[c]) == sizes[g] for c in layout.sources) == 1 for g in groups
    )


def _has_other_role(column: str, options: ReadOptions) -> bool:
    return column in (options.gold_column, options.text_column, options.time_column, options.batch_column)


def _items(cells: Cells, free: Sequence[str]) -> dict[str | None, float]:
    named = list(dict.fromkeys([*names.find_all(free, names.ITEM), *filter(names.is_id, free)]))
    named = [c for c in named if cells[c].distinct and not names.mentions(c, names.VOTER)]
    sure = [c for c in named if names.key(c) in names.ITEM[:5]]
    if (distinct := next((c for c in named if is_distinct(cells, c)), None)) and distinct in (sure or named):
        return {distinct: 0.0} | dict.fromkeys((c for c in sure if c != distinct), 0.0)
    short = [c for c in free if names.key(c) not in names.TEXT + names.TIME]
    own = distinct or (find_id(cells, short) if len(free) > 1 else None)
    # "subject" or "unit" may also be a property that many items share.
    repeating = [c for c in named or free[:1] if c in sure or cells[c].distinct > max(len(cells[c]) / 30, 7)]
    found: dict[str | None, float] = {c: 0.0 if c in sure else 1.0 for c in repeating[:2] if named or not own}
    if not named:  # Unless it is a source with many classes.
        found = {c: 1.0 for c in found if c not in find_sources(cells, free)}
    return found | {own: 0.5 if own else 4.0 if sure else 1.5}


def _by_values(base: Layout, free: list[str], is_asked_for: object) -> Iterator[Layout]:
    cells = base.cells
    usable = [c for c in free if names.key(c) not in (*names.TIME, *CONTENT) and cells[c].votes]
    if counts := derived.counts_per_class(cells, usable):
        free, usable = ([c for c in columns if c not in counts] for columns in (free, usable))
    group = find_sources(cells, free)
    if counts and not group and not names.find(free, names.SOURCE):
        raise InputError(derived.refusal_of_counts(cells, counts))
    if all(map(str.isdecimal, free)) and any("-1" in cells[c].votes for c in free):
        group = [c for c in free if cells[c].votes or not cells[c].distinct]
    lone = not group and not is_asked_for and (FILE in cells or names.find(usable, names.LABEL))
    if lone or not (group or usable):
        return
    yield from _crossed(base, usable)
    others = find_sources(cells, [column for column in free if column not in group]) if group else []
    for columns in filter(None, (group or usable, others)):
        is_named = names.mostly_mention(columns, (*names.VOTER, *names.MODEL_WORDS))
        points = 1.0 if is_named else 4.0 if names.mostly_mention(columns, names.ASPECT_WORDS) else 2.5
        points += (
            (len(columns) < 3) / 2
            + (1 if columns is others else 0)
            + (0 if group else 1 if len(columns) == 1 else 6)
        )
        # A column that only some records have is nested in them: {"votes": {"ann": ...}}.
        holder = columns[0].rpartition(".")[0] + "."
        is_nested = all(re.fullmatch(rf"{re.escape(holder)}[^\d].*", column) for column in columns)
        called = (
            {c: c.removeprefix(holder) for c in columns}
            if is_nested and names.says_only(holder, names.FILLER_WORDS + names.VOTER)
            else {}
        )
        for layout in derived.screened(replace(base, sources=tuple(columns), called=called)):
            yield layout.costing(points, sources=layout.sources)


def _crossed(base: Layout, usable: Sequence[str]) -> Iterator[Layout]:
    """Headers such as ann_tone, ann_topic, bob_tone and bob_topic name a source and a question, in some order."""
    usable = [c for c in usable if len(base.cells[c].votes.keys() - names.NO_CLASS) > 1]
    seen = []
    for split in (_at_first_gap, _at_last_gap, _at_digits):
        halves = {column: (match[1], match[2]) for column in usable if (match := split(column))}
        uses = [Counter(pair[side] for pair in halves.values()) for side in (0, 1)]
        halves = {c: pair for c, pair in halves.items() if uses[0][pair[0]] > 1 and uses[1][pair[1]] > 1}
        sides = [list(dict.fromkeys(pair[side] for pair in halves.values())) for side in (0, 1)]
        if halves in seen or len(halves) < max(4, 0.75 * len(sides[0]) * len(sides[1]), len(usable) / 2):
            continue
        seen.append(halves)
        for side, asked in enumerate(sides):
            if not names.mostly_mention(asked, (*names.VOTER, *names.MODEL_WORDS, *names.RUN_WORDS)):
                yield from _with_questions(
                    base, {c: (pair[side], pair[1 - side]) for c, pair in halves.items()}
                )


def _at_first_gap(column: str) -> re.Match[str] | None:
    return re.fullmatch(r"(.+?) / (.+)", column) or re.fullmatch(r"([^\W_]+)[\W_]+(.+?)\)?", column)


def _at_last_gap(column: str) -> re.Match[str] | None:
    return re.fullmatch(r"(.*[^\W_])[\W_]+([^\W_]+)\)?", column[:200])


def _at_digits(column: str) -> re.Match[str] | None:
    return re.fullmatch(r"(\D+)(\d+)", column)


def _with_questions(base: Layout, halves: Mapping[str, tuple[str, str]]) -> Iterator[Layout]:
    called = {column: source for column, (_, source) in halves.items()}
    questions = {}
    for name in dict.fromkeys(name for name, _ in halves.values()):
        columns = tuple(column for column in halves if halves[column][0] == name)
        found = next(derived.screened(replace(base, sources=columns, called=called)))
        questions[name] = Answers(found.sources, found.gold)
    if names.mostly_mention(list(called.values()), names.RUN_WORDS):
        return
    is_named = names.mostly_mention(list(questions), names.ASPECT_WORDS)
    is_people = all(re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", column) for column in halves)
    first = next(iter(questions))
    layout = replace(base, sources=questions[first].columns, called=called, questions=questions)
    yield layout.costing(
        -1.0 if is_named else 3.5 + all(map(str.isdecimal, questions)) + 2.5 * is_people, question=first
    )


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
    # A source with a few votes, all for different classes, looks like text until the classes are known.
    classes = {value for name in sources for value in votes[name]}
    for name in (name for name in candidates if name not in votes and name != names.KEY):
        values = [fold(value) for value in cells[name].some]
        sources |= {name} if sum(value in classes for value in values) > len(values) / 2 else set()
    return [name for name in candidates if name in sources]


def _is_ids(name: str, cells: Cells) -> bool:
    return name == names.KEY or 8 <= cells[name].distinct == len(cells[name])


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
