"""The tables of some files, sorted into votes, what is known about the items, and what to skip."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.column import Column, height
from eotdash.readers.judge.verdict import best_layout
from eotdash.readers.layout import Answers
from eotdash.readers.layouts import tools
from eotdash.readers.layouts.long import ONE_SOURCE
from eotdash.readers.layouts.wide import find_sources
from eotdash.readers.names import FILE
from eotdash.readers.open.files import about, modules_in
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.table import Table

_CALLED = {
    "anchor": ("anchor", "anchors"),
    "gold": (*names.GOLD_WORDS, "y", "key", "answerkey", "reference", "answers", "expert"),
    "derived": names.DERIVED_WORDS[:10],
    "items": ("items",),
    "info": ("splits", "split", "texts", "meta", "metadata", "features", "groups"),
}
_SURE_WORDS = ("anchor", "anchors", *names.GOLD_WORDS[:5], "y")


@dataclass
class Sorted:
    parts: list[Part] = field(default_factory=list)
    sides: defaultdict[str, list[Table]] = field(default_factory=lambda: defaultdict(list))
    """The tables of `items`, `gold` and `anchor`, and as `info` those that may describe the items."""
    notes: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)


def sort_tables(tables: Sequence[Table], options: ReadOptions, any_question: bool = False) -> Sorted:
    sheets = [table.sheet for table in tables if table.sheet]
    if unknown := [name for name in options.sheets or () if name not in sheets]:
        kind = "There is no sheet called {unknown}. The sheets are {sheets:12}."
        raise InputError(Message(kind, unknown=unknown, sheets=sheets or [""]))
    tables = [t for t in tables if t.sheet in (options.sheets or [t.sheet]) or not t.sheet]
    if not tables:
        raise InputError("There is no file of votes to read.")
    for tool in modules_in(tools, "gather"):
        tables = tool.gather(tables)

    found, problems = Sorted(), list[tuple[list[Table], InputError]]()
    groups = _alike(_set_sides_aside(tables, found))
    for group in groups:
        try:
            with about(group[0].title if len(group) == 1 else f"{group[0].title} and others"):
                layout = best_layout(_stacked(group), options, any_question)
            found.parts.append(Part(layout, group, group[0].stem, options.keep))
        except InputError as problem:
            if isinstance(problem, limits.LimitError) or (options.sheets and group[0].sheet):
                raise
            problems.append((group, problem))
    if len(groups) > 1 or problems:
        _settle(found, problems, options)
    return found


def _set_sides_aside(tables: list[Table], found: Sorted) -> list[Table]:
    """A gold file or an item list that came along with the votes would otherwise become a source."""
    if len(tables) < 2:
        return tables
    titles = [set(names.words(table.sheet or table.stem)) for table in tables]
    # "answers" says nothing where every file is called that, as in ann_answers.csv.
    common = {word for word, times in Counter(w for words in titles for w in words).items() if times > 1}
    roles = [
        _side_role(t, words - (common - set(_SURE_WORDS))) for t, words in zip(tables, titles, strict=True)
    ]
    if all(roles):
        return tables
    for table, role in zip(tables, roles, strict=True):
        if role == "derived":
            found.doubts.append(Message("Left out {title}, as no source's own votes.", title=table.title))
        elif role:
            found.sides[role].append(table)
            if role != "info":
                found.notes.append(Message("Took {title} as the {role:s}.", title=table.title, role=role))
    return [table for table, role in zip(tables, roles, strict=True) if not role]


def _side_role(table: Table, words: set[str]) -> str | None:
    role = next((role for role, called in _CALLED.items() if not words.isdisjoint(called)), None)
    if role and len(words - {*_CALLED[role], *names.FILLER_WORDS}) > (
        0 if words.isdisjoint(_SURE_WORDS) else 9
    ):
        role = None
    if (not role and len(table.keys) > 12) or table.has_key("annotations"):
        return None
    with about(table.title):
        cells = table.cells
    labels = names.find_all(cells, names.LABEL)
    if any(names.mentions(column, names.PERSON) for column in cells) or names.find(cells, ("source",)):
        return "info" if role == "info" and not labels else None
    if labels and "sample" in cells and cells["sample"].some == ["random"]:
        return role if role == "gold" else "anchor"
    golds = [column for column in cells if names.says_only(column, names.GOLD_WORDS)]
    rest = [c for c in cells if c not in golds and cells[c].votes and not names.is_id(c)]
    if not role:
        return (
            "gold"
            if golds and not labels and not any(_share(cells[golds[0]], cells[c]) for c in rest)
            else None
        )
    if role in ("items", "info"):
        return None if labels or (role == "items" and find_sources(cells, rest)) else role
    return None if len(find_sources(cells, rest)) > 2 else role


def _share(one: Column, other: Column) -> bool:
    return not one.votes.keys().isdisjoint(other.votes)


def _alike(tables: Sequence[Table]) -> list[list[Table]]:
    """Tables with the same columns are judged as one, since only together do they show who the sources are."""
    groups: dict[frozenset[str], list[Table]] = {}
    for table in tables:
        asides = names.asides(table.keys) if len(tables) > 1 else ()
        own = frozenset(names.key(c) for c in table.keys if c not in asides) | {str(bool(table.records))}
        near = (keys for keys in groups if len(keys & own) > max(7, 0.6 * len(keys | own)))
        groups.setdefault(own if own in groups else next(near, own), []).append(table)
    return list(groups.values())


def _stacked(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    # Where each workbook has several sheets, they are its parts if they are named like rounds.
    books = Counter(table.path for table in tables)
    is_parts = len(books) > 1 and names.mostly_mention([t.sheet for t in tables], (*names.RUN_WORDS, "sheet"))
    called = [table.sheet if books[table.path] > 1 and not is_parts else table.stem for table in tables]
    if tables[0].records:
        records = [
            record | {FILE: name} for t, name in zip(tables, called, strict=True) for record in t.records
        ]
        return replace(tables[0], records=records)
    header: dict[str, str] = {}
    renamed = [
        {
            (c if c in header.values() else header.setdefault(names.key(c) or c, c)): v
            for c, v in t.columns.items()
        }
        if len({names.key(c) for c in t.columns}) == len(t.columns)
        else t.columns
        for t in tables
    ]
    every = dict.fromkeys(name for cells in renamed for name in cells)
    limits.check_table(sum(map(height, renamed)), len(every))
    columns = {
        name: Column.stacked([cells.get(name) or Column.constant("", height(cells)) for cells in renamed])
        for name in every
    }
    columns[FILE] = Column.stacked(
        [Column.constant(n, height(c)) for n, c in zip(called, renamed, strict=True)]
    )
    return replace(tables[0], columns=columns)


def _settle(found: Sorted, problems: list[tuple[list[Table], InputError]], options: ReadOptions) -> None:
    """The part with the most votes stays, and those like it. Instructions, keys and summaries don't."""
    main = max(
        found.parts, key=lambda p: (_names_votes(p) or len(p.sources) > 1, p.values.total()), default=None
    )
    others = []
    for group, problem in sorted(problems, key=lambda pair: -pair[0][0].size):
        is_larger = main is None or group[0].size > main.tables[0].size
        is_named = names.find(group[0].keys, names.LABEL) and len(group[0].keys) > 2 and not group[0].sheet
        if (
            main is None
            or is_named
            or (is_larger and isinstance(problem, AmbiguousError) and not _names_votes(main))
        ):
            raise problem
        others += group
    parts = []
    for part in found.parts:
        assert main is not None
        shares_items = len(set(part.ids.texts) & set(main.ids.texts)) > part.ids.distinct / 2
        classes = {value for column in main.layout.vote_columns for value in main.layout.cells[column].votes}
        own = sum((part.layout.cells[column].votes for column in part.layout.vote_columns), Counter[str]())
        shares_classes = sum(own[value] for value in classes) > own.total() / 3
        sheet = part.tables[0].sheet
        is_chosen = part is main or (sheet and options.sheets)
        same_ids = names.key(part.layout.item or "") == names.key(main.layout.item or "")
        has_texts = bool(part.layout.content and main.layout.content)
        is_team = not sheet and (len(part.sources) > 1 or part.layout.shape is None) and part.layout.rows > 1
        is_like = shares_items or same_ids or has_texts or is_team
        is_votes = _names_votes(part) and is_like and not sheet
        if (
            sheet
            and (len(part.sources) > 1) != (len(main.sources) > 1)
            and part.layout.format != main.layout.format
        ):
            is_like = False
        if not (
            is_chosen or is_votes or (shares_classes and is_like) or (len(part.sources) > 2 and shares_items)
        ):
            others += part.tables
            continue
        if (
            sheet
            and sum(part.tables[0].path == t.path for p in found.parts for t in p.tables if p.layout.by_file)
            > 1
        ):
            part = replace(part, name=sheet)
        parts.append(
            (part, shares_items and not part.layout.by_file and (not shares_classes or _differ(part, main)))
        )
    found.sides["info"] += others
    is_split = any(is_apart for _, is_apart in parts)
    found.parts = _one_source_each([_as_question(part) if is_split else part for part, _ in parts])


def _names_votes(part: Part) -> bool:
    layout = part.layout
    return (
        layout.shape is None
        or bool(layout.label and names.key(layout.label) in names.LABEL)
        or (bool(layout.source) and layout.against < 3)
    )


def _differ(part: Part, main: Part) -> bool:
    labels = {names.key(each.layout.label or "label") for each in (part, main)}
    return len(labels) == 2 and labels.isdisjoint(names.LABEL) and part.layout.shape is not None


def _as_question(part: Part) -> Part:
    layout = part.layout
    name = (
        layout.label
        if layout.label and names.key(layout.label) not in names.LABEL
        else part.tables[0].sheet or part.name
    )
    questions = layout.questions or ({} if layout.question else {name: Answers(layout.vote_columns)})
    return replace(part, layout=replace(layout, questions=questions))


def _one_source_each(parts: list[Part]) -> list[Part]:
    """A lone column of votes whose header another file has too is a question, and the file is the source."""
    headers = Counter(names.key(p.layout.vote_columns[0]) for p in parts if len(p.layout.vote_columns) == 1)
    return [
        replace(
            part, layout=replace(layout, format=ONE_SOURCE, shape="long", label=layout.sources[0], sources=())
        )
        if len((layout := part.layout).sources) == 1 and headers[names.key(layout.sources[0])] > 1
        else part
        for part in parts
    ]
