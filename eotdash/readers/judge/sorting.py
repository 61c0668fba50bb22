"""The tables of some files, sorted into votes, what is known about the items, and what to skip."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.assembly.known import is_sheet
from eotdash.readers.judge.stacking import alike, stacked
from eotdash.readers.judge.verdict import best_layout
from eotdash.readers.layout import Answers
from eotdash.readers.layouts import tools
from eotdash.readers.layouts.long import ONE_SOURCE
from eotdash.readers.layouts.wide import find_sources
from eotdash.readers.open.files import about, modules_in
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.table import Table

Problem = tuple[list[Table], InputError]
_MENTIONING = {"anchor": ("anchor", "anchors"), "gold": (*names.SURE_GOLD_WORDS, "y")}
_CALLED_ONLY = {
    "gold": (*names.GOLD_WORDS, "key", "answerkey", "reference", "answers", "expert"),
    "derived": names.SETTLED_WORDS,
    "items": ("items",),
    "info": ("splits", "split", "texts", "meta", "metadata", "features", "groups"),
}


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
        kind = "There is no sheet called {unknown}." + " The sheets are {sheets:12}." * bool(sheets)
        raise InputError(Message(kind, unknown=unknown, sheets=sheets))
    tables = [t for t in tables if t.sheet in (options.sheets or [t.sheet]) or not t.sheet]
    if not tables:
        raise InputError("There is no file of votes to read.")
    for tool in modules_in(tools, "gather"):
        tables = tool.gather(tables)

    found, problems = Sorted(), list[Problem]()
    for group in alike(_set_sides_aside(tables, found) if len(tables) > 1 else tables):
        try:
            with about(group[0].title + ", …" * (len(group) > 1)):
                layout = best_layout(stacked(group), options, any_question)
            found.parts.append(Part(layout, group, group[0].stem, options.keep))
        except InputError as problem:
            if isinstance(problem, limits.LimitError) or (options.sheets and group[0].sheet):
                raise
            problems.append((group, problem))
    if problems or len(found.parts) > 1:
        _keep_the_votes(found, sorted(problems, key=lambda pair: -pair[0][0].size), options)
    return found


def _set_sides_aside(tables: list[Table], found: Sorted) -> list[Table]:
    """A gold file or an item list that came along with the votes would otherwise become a source."""
    roles = [_side_role(table) for table in tables]
    if all(roles):
        return tables
    for table, role in zip(tables, roles, strict=True):
        if role == "derived":
            found.doubts.append(Message("Left out {title}, as no source's own votes.", title=table.title))
        elif role:
            found.sides[role].append(table)
        if role in ("items", "gold", "anchor"):
            found.notes.append(Message("Took {title} as the {role:s}.", title=table.title, role=role))
    return [table for table, role in zip(tables, roles, strict=True) if not role]


def _side_role(table: Table) -> str | None:
    """By its name, where its columns allow that, or else by its columns."""
    title = table.sheet or table.stem
    called = [role for role, words in _MENTIONING.items() if names.mentions(title, words)]
    called += [role for role, words in _CALLED_ONLY.items() if names.says_only(title, words)]
    role = called[0] if called and not names.mentions(title, names.PERSON) else None
    if (not role and len(table.keys) > 12) or table.has_key("annotations") or table.has_key("weak_labels"):
        return None
    with about(table.title):
        cells = table.cells
    labels = names.find_all(cells, names.LABEL)
    if any(names.mentions(column, names.PERSON) for column in cells) or names.find(cells, ("source",)):
        return "info" if role == "info" and not labels else None
    if labels and is_sheet(table):
        return "gold" if role == "gold" else "anchor"
    gold = next((column for column in cells if names.says_only(column, names.GOLD_WORDS)), None)
    rest = [c for c in cells if c != gold and not names.is_id(c) and (role or gold) and cells[c].votes]
    if not role:
        has_votes = labels or any(cells[c].votes.keys() & cells[str(gold)].votes.keys() for c in rest)
        return "gold" if gold and not has_votes else None
    if role in ("items", "info"):
        return None if labels or (role == "items" and find_sources(cells, rest)) else role
    return None if len(find_sources(cells, rest)) > 2 else role


def _keep_the_votes(found: Sorted, problems: list[Problem], options: ReadOptions) -> None:
    """The part with the most votes stays, and those like it. Instructions, keys and summaries don't."""
    if not found.parts:
        raise problems[0][1]
    main = max(found.parts, key=lambda p: (_is_named(p) or len(p.sources) > 1, p.values.total()))
    for (first, *rest), problem in problems:
        has_labels = names.find(first.keys, names.LABEL) and len(first.keys) > 2 and not first.sheet
        is_rival = isinstance(problem, AmbiguousError) and first.size > main.tables[0].size
        if has_labels or (is_rival and not _is_named(main)):
            raise problem
        found.sides["info"] += [first, *rest]
    parts = [
        p for p in found.parts if p is main or (options.sheets and p.tables[0].sheet) or _is_like(p, main)
    ]
    found.sides["info"] += [table for part in found.parts if part not in parts for table in part.tables]
    if any(_asks_otherwise(part, main) for part in parts):
        parts = list(map(_as_question, parts))
    books = Counter(table.path for part in parts for table in part.tables)
    parts = [
        replace(p, name=p.tables[0].sheet or p.name) if books[p.tables[0].path] > 1 else p for p in parts
    ]
    headers = Counter(tuple(map(names.key, part.layout.vote_columns)) for part in parts)
    # A lone column of votes whose header another file has too is a question, and the file is the source.
    lone = [p for p in parts if len(p.layout.sources) == 1 and headers[(names.key(p.layout.sources[0]),)] > 1]
    found.parts = [_as_one_source(part) if part in lone else part for part in parts]


def _is_named(part: Part) -> bool:
    """Whether its columns' names say that it holds votes."""
    layout = part.layout
    has_label = names.key(layout.label or "") in names.LABEL
    return layout.shape is None or has_label or (layout.source is not None and layout.against < 3)


def _shares_items(part: Part, main: Part) -> bool:
    return len(set(part.ids.texts) & set(main.ids.texts)) > part.ids.distinct / 2


def _shares_classes(part: Part, main: Part) -> bool:
    ours, theirs = (
        sum((each.layout.cells[c].votes for c in each.layout.vote_columns), Counter[str]())
        for each in (part, main)
    )
    return sum(ours[value] for value in theirs) > ours.total() / 3


def _is_like(part: Part, main: Part) -> bool:
    ours, theirs = part.layout, main.layout
    same_ids = names.key(ours.item or "") == names.key(theirs.item or "")
    has_items = same_ids or _shares_items(part, main) or bool(ours.content and theirs.content)
    if len(part.sources) > 2 and not _shares_classes(part, main) and _shares_items(part, main):
        return True  # Another question.
    if part.tables[0].sheet and part.tables[0].path == main.tables[0].path:
        same_shape = (len(part.sources) > 1) == (len(main.sources) > 1) or ours.format == theirs.format
        return same_shape and has_items and _shares_classes(part, main)
    is_team = (len(part.sources) > 1 or ours.shape is None) and ours.rows > 1
    return (has_items or is_team) and (_is_named(part) or _shares_classes(part, main))


def _asks_otherwise(part: Part, main: Part) -> bool:
    """Whether it is about the same items, with other classes or under another question's name."""
    labels = {names.key(each.layout.label or "label") for each in (part, main)}
    is_named_apart = len(labels) == 2 and labels.isdisjoint(names.LABEL) and part.layout.shape is not None
    is_apart = is_named_apart or not _shares_classes(part, main)
    return is_apart and len(part.sources) > 1 and not part.layout.by_file and _shares_items(part, main)


def _as_question(part: Part) -> Part:
    layout = part.layout
    if layout.questions or layout.question:
        return part
    is_named = layout.label and names.key(layout.label) not in names.LABEL
    name = str(layout.label) if is_named else part.tables[0].sheet or part.name
    return replace(part, layout=replace(layout, questions={name: Answers(layout.vote_columns)}))


def _as_one_source(part: Part) -> Part:
    layout = replace(part.layout, format=ONE_SOURCE, shape="long", label=part.layout.sources[0], sources=())
    return replace(part, layout=layout)
