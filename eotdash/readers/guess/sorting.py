"""The tables of some files, sorted into votes, what is known about the items, and what to skip."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.apply.answers import apply
from eotdash.readers.apply.part import Part
from eotdash.readers.apply.stacking import alike, stacked
from eotdash.readers.assembly.known import is_sheet
from eotdash.readers.column import Column
from eotdash.readers.guess.numbers import on_unread_probabilities
from eotdash.readers.guess.reuse import fitted
from eotdash.readers.guess.verdict import best_layout
from eotdash.readers.kin import find_sources
from eotdash.readers.limits import LimitError
from eotdash.readers.names import FILE
from eotdash.readers.open.files import about
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import FEW_CLASSES, Against
from eotdash.readers.tools.tool import every_tool

_MENTIONING = {"anchor": ("anchor", "anchors"), "gold": names.SURE_GOLD_WORDS}
_CALLED_ONLY = {
    "gold": (*names.GOLD_WORDS, "key", "answerkey", "reference", "answers"),
    "derived": names.SETTLED_WORDS,
    "items": ("items",),
    "info": ("splits", "split", "texts", "meta", "metadata", "features", "groups"),
}


@dataclass(eq=False)
class Draft:
    """Tables that have the same columns, and how far reading them got."""

    tables: list[Table]
    stack: Table
    layout: Layout = field(default_factory=Layout)
    """Where reading had to ask, the first on offer."""
    part: Part | None = None
    problem: InputError | None = None
    doubts: tuple[Message, ...] = ()
    is_named: bool = False
    """Whether a recipe, a tool or its columns' names say that it holds votes."""
    is_told: bool = False
    """Whether the user did."""


@dataclass
class Sorted:
    drafts: list[Draft] = field(default_factory=list)

    problem: InputError | None = None
    sides: defaultdict[str, list[Table]] = field(default_factory=lambda: defaultdict(list))
    """The tables of `items`, `gold` and `anchor`, and as `info` those that may describe the items."""
    notes: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)

    @property
    def parts(self) -> list[Part]:
        return [draft.part for draft in self.drafts if draft.part]


def sort_tables(tables: Sequence[Table], options: ReadOptions, any_question: bool = False) -> Sorted:
    sheets = [table.sheet for table in tables if table.sheet]
    if unknown := [name for name in options.sheets or () if name not in sheets]:
        kind = "There is no sheet called {unknown}." + (" The sheets are {sheets:12}." if sheets else "")
        raise InputError(Message(kind, unknown=unknown, sheets=sheets))
    tables = [t for t in tables if t.sheet in (options.sheets or [t.sheet]) or not t.sheet]
    if not tables:
        raise InputError("There is no file of votes to read.")
    for tool in every_tool().values():
        tables = tool.gathered(tables)

    found = Sorted()
    tables = _set_sides_aside(tables, found, options) if len(tables) > 1 else tables
    found.drafts = [_drafted(group, options, any_question) for group in alike(tables)]
    if options.recipe and options.recipe.tables and not any(draft.is_told for draft in found.drafts):
        wanted = options.recipe.tables[0].having(
            *(role for role in Role if role not in (Role.ABOUT, Role.IGNORED))
        )
        said = "The recipe does not fit. It is for a table with {wanted:8}, and this has {columns:8}."
        raise MisfitError(Message(said, wanted=wanted or ["other columns"], columns=tables[0].keys))
    if not (problem := _worst_problem(found)):
        _keep_the_votes(found, options)
    found.problem = problem
    return found


class MisfitError(InputError):
    """A recipe fits none of the tables."""


def _drafted(tables: list[Table], options: ReadOptions, any_question: bool) -> Draft:
    draft = Draft(tables, stacked(tables))
    try:
        with about(draft.stack.title):
            told = fitted(options.recipe.tables, draft.stack, options) if options.recipe else None
            best, flat = told or best_layout(draft.stack, options, any_question)
            draft.layout, draft.doubts, draft.is_told = best.layout, (*flat.doubts, *best.doubts), bool(told)
            draft.part = apply(best.layout, flat, options.keep)
            draft.doubts += (*on_unread_probabilities(flat.cells, best.layout.having(Role.PROBABILITY)),)
    except LimitError:
        raise
    except InputError as problem:
        offered = problem.choices[0].layout if isinstance(problem, AmbiguousError) else None
        draft.layout, draft.problem = offered or draft.layout, problem.with_traceback(None)
        return draft
    has_source = not (draft.part.is_matrix or draft.part.layout.by_file) and best.against < Against.NAMELESS
    has_label = not draft.part.is_matrix and names.key(draft.layout.votes[0]) in names.LABEL
    draft.is_named = bool(told or draft.layout.tool or has_source or has_label)
    return draft


def _set_sides_aside(tables: list[Table], found: Sorted, options: ReadOptions) -> list[Table]:
    """A gold file or an item list that came along with the votes would otherwise become a source."""
    roles = [_side_role(table, tables) for table in tables]
    roles = [None if role in options.keep else role for role in roles]
    if all(roles):
        return tables
    for table, role in zip(tables, roles, strict=True):
        if role == "derived":
            said = "Left out {title}, as no source's own votes. It counts only if kept{--keep}."
            found.doubts.append(Message(said, title=table.title))
        elif role:
            found.sides[role].append(table)
            found.doubts += table.doubts
        if role == "items":
            found.notes.append(Message("Took {title} as the items.", title=table.title))
        elif role in ("gold", "anchor"):
            said = "Took {title} as known labels, and not as a source{--keep}."
            found.notes.append(Message(said, title=table.title))
    return [table for table, role in zip(tables, roles, strict=True) if not role]


def _role_by_name(table: Table, tables: list[Table]) -> str | None:
    """None for a table that is named as its twins are, which have the same columns."""
    title = table.sheet or table.stem
    called = [role for role, words in _MENTIONING.items() if names.mentions(title, words)]
    called += [role for role, words in _CALLED_ONLY.items() if names.says_only(title, words)]
    is_hinted = names.mentions(title, ("y",)) or names.says_only(title, ("expert",))
    if not (called or is_hinted) or names.mentions(title, names.PERSON):
        return None
    twins = [other for other in tables if other is not table and other.keys == table.keys]
    if names.is_like(title, [other.sheet or other.stem for other in twins]):
        return None
    return called[0] if called else "gold" if all(table.size < other.size / 2 for other in twins) else None


def _side_role(table: Table, tables: list[Table]) -> str | None:
    """By its name, where its columns allow that, or else by its columns."""
    role = _role_by_name(table, tables)
    if (
        (not role and len(table.keys) > FEW_CLASSES)
        or table.has_key("annotations")
        or table.has_key("weak_labels")
    ):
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


def _worst_problem(found: Sorted) -> InputError | None:
    """A table that could not be read is skipped, unless it looks more like votes than those that could."""
    if not any(draft.problem for draft in found.drafts):
        return None
    read = [draft for draft in found.drafts if draft.part]
    main = max(read, key=_weight, default=None)
    for draft in sorted(found.drafts, key=lambda draft: (not draft.is_told, -draft.tables[0].size)):
        first = draft.tables[0]
        has_labels = names.find(first.keys, names.LABEL) and len(first.keys) > 2 and not first.sheet
        is_rival = (
            isinstance(draft.problem, AmbiguousError)
            and main
            and not main.is_named
            and first.size > main.tables[0].size
        )
        matters = bool(draft.layout.votes) if draft.is_told else has_labels or is_rival
        if draft.problem and (not main or matters):
            return draft.problem
    return None


def _weight(draft: Draft) -> tuple[bool, int]:
    return (
        (draft.is_named or len(draft.part.sources) > 1, draft.part.values.total())
        if draft.part
        else (False, 0)
    )


def _keep_the_votes(found: Sorted, options: ReadOptions) -> None:
    """The table with the most votes stays, and those like it. Instructions, keys and summaries don't."""
    main = (max(found.drafts, key=_weight) if len(found.drafts) > 1 else found.drafts[0]).part
    for draft in found.drafts:
        is_chosen = draft.is_told or draft.part is main or bool(options.sheets and draft.tables[0].sheet)
        if draft.problem and is_chosen and not draft.is_told:
            raise draft.problem
        if not (draft.part and main and (is_chosen or _is_like(draft, draft.part, main))):
            draft.layout = replace(draft.layout.giving(Role.IGNORED, *draft.layout.columns), listed=False)
            draft.part = None
            found.sides["info"] += draft.tables
    parts = found.parts
    for draft in found.drafts:
        if draft.part and main and len(parts) > 1:
            draft.layout = draft.layout if draft.is_told else _among_others(draft.part, parts, main)
            draft.part = apply(draft.layout, _named_by_sheet(draft.part.table, parts), options.keep)
        found.doubts += [doubt for table in draft.tables for doubt in table.doubts]
        if draft.part:
            found.doubts += draft.doubts
            found.notes += [note for table in draft.tables for note in table.notes]


def _named_by_sheet(table: Table, parts: list[Part]) -> Table:
    """Where a workbook has several sheets of votes, their names say more than its own."""
    if not table.sheet or sum(part.table.path == table.path for part in parts) < 2:
        return table
    return table.with_cells(table.cells | {FILE: Column.constant(table.sheet, len(table.cells[FILE]))})


def _among_others(part: Part, parts: list[Part], main: Part) -> Layout:
    """What only the other tables show: that a file is a source, or that it is a question."""
    layout = part.layout
    headers = [[names.key(name) for name in each.layout.votes[:2]] for each in (part, *parts)]
    if part.is_matrix and len(layout.votes) == 1 and headers[1:].count(headers[0]) > 1:
        return replace(layout.giving(Role.SOURCE, FILE), headers=())
    if Role.QUESTION in part.cells or not any(_asks_otherwise(each, main) for each in parts):
        return layout
    if part.is_matrix or headers[0][0] in names.LABEL:
        return layout.giving(Role.QUESTION, FILE)
    return replace(layout, headers=("question",))


def _shares_items(part: Part, main: Part) -> bool:
    return len(set(part.ids.texts) & set(main.ids.texts)) > part.ids.distinct / 2


def _shares_classes(part: Part, main: Part) -> bool:
    return sum(part.answers.votes[value] for value in main.answers.votes) > part.answers.votes.total() / 3


def _is_like(draft: Draft, part: Part, main: Part) -> bool:
    ours, theirs = (list(map(names.key, each.layout.having(Role.ITEM))) for each in (part, main))
    has_items = ours == theirs or _shares_items(part, main) or bool(part.content and main.content)
    if len(part.sources) > 2 and not _shares_classes(part, main) and _shares_items(part, main):
        return True  # Another question.
    if draft.tables[0].sheet and part.table.path == main.table.path:
        is_same_shape = (len(part.sources) > 1) == (
            len(main.sources) > 1
        ) or part.layout.shape == main.layout.shape
        return is_same_shape and has_items and _shares_classes(part, main)
    is_team = (len(part.sources) > 1 or part.tool) and part.row.any()
    return bool(has_items or is_team) and (draft.is_named or _shares_classes(part, main))


def _asks_otherwise(part: Part, main: Part) -> bool:
    """Whether it is about the same items, with other classes or under another question's name."""
    if part is main or part.layout.by_file or len(part.sources) < 2 or not _shares_items(part, main):
        return False
    labels = {"label" if each.is_matrix else names.key(each.layout.votes[0]) for each in (part, main)}
    return (len(labels) == 2 and labels.isdisjoint(names.LABEL) and not part.tool) or not _shares_classes(
        part, main
    )
