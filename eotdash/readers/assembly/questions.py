"""Several questions are never pooled. Each has columns or rows of its own, or is an option of a list."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.classes import in_natural_order, merge_spellings
from eotdash.readers.assembly.known import label_column
from eotdash.readers.cells import NOTHING_TICKED, Picks, fold, lists_among, verdicts_among
from eotdash.readers.column import Column, taken
from eotdash.readers.names import SEVERAL_CHOICES
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import HARDLY_ANY, STRAY_VOTES
from eotdash.tally.counting import rows_by_code
from eotdash.votes import Votes


@dataclass(frozen=True, eq=False)
class Asked:
    name: str
    parts: Sequence[Part]
    field: str | None = None
    """The answer with several ticks, where this question asks whether one of its options was ticked."""
    option: str | None = None
    doubts: tuple[Message, ...] = ()
    menu: Sequence[str] = ()
    """All the options of that answer."""

    def named(self, votes: Votes) -> Votes:
        """For votes that are kept beside those of other questions."""
        option = (self.field, self.option) if self.field and self.option else ()
        return votes.with_question(replace(votes.question, name=self.name, option=option))

    def narrowed(self) -> list[Part]:
        """With "yes" and "no" for an option. Made on demand, since there may be many."""
        if self.option is None:
            return list(self.parts)
        golds = (part.cells[Role.KNOWN].texts for part in self.parts if Role.KNOWN in part.cells)
        values = {value for part in self.parts for value in part.values}.union(*golds)
        parts = _recoded(self.parts, _ticks({*values, *self.menu}, self.option), Role.VOTE, Role.KNOWN)
        return [replace(part, classes=("no", "yes"), from_menu=True) for part in parts]


def _ticks(values: set[str], option: str) -> Callable[[str], str]:
    """Whether an answer among these ticks the option."""
    lists = lists_among(values)

    def ticked(value: str) -> str:
        if not value or fold(value) in names.ABSTENTIONS:
            return ""
        return "yes" if fold(option) in map(fold, lists.get(value, (value,))) else "no"

    return ticked


def find_questions(parts: Sequence[Part], options: ReadOptions) -> dict[str, Asked]:
    # Files that ask one thing each ask the same thing, whatever their tools call it.
    split = [list(_pieces(part)) for part in parts]
    is_one = all(
        len(each) < 2 and not part.layout.having(Role.QUESTION)
        for part, each in zip(parts, split, strict=True)
    )
    is_one = is_one and any(part.tool or Role.QUESTION not in part.cells for part in parts)
    pieces = defaultdict[str, list[Part]](list)
    for name, piece in chain.from_iterable(split):
        pieces[next(iter(pieces), name) if is_one else name].append(piece)
    found = [q for name, each in pieces.items() for q in _by_answers(name, each, options, len(pieces) > 1)]
    return {question.name: question for question in found}


def pick(questions: dict[str, Asked], options: ReadOptions) -> Asked:
    """The one that was asked for, or else the first that has gold, or else the first that many answered."""
    every = list(questions.values())
    if wanted := options.question:
        if (match := wanted if wanted in questions else names.find(questions, [names.key(wanted)])) is None:
            hint = "The questions are {names:12}." if len(every) > 1 else "The votes answer only one."
            raise InputError(
                Message("There is no question called {name}. " + hint, name=wanted, names=[*questions])
            )
        return questions[match]
    if len(every) == 1:
        return every[0]
    if label := options.label:
        every = [q for q in every if _is_called(q, label)] or every
    every = [
        q for q in every if any(Role.KNOWN in p.cells and p.cells[Role.KNOWN].distinct for p in q.parts)
    ] or every
    answered = [sum(part.values.total() for part in question.parts) for question in every]
    return next(question for question, n in zip(every, answered, strict=True) if 2 * n >= max(answered))


def _is_called(question: Asked, label: str) -> bool:
    tool = question.parts[0].tool
    return names.key((question.field or question.name).rpartition(": ")[2]) == names.key(
        tool.called(label) if tool else label
    )


def known_about(question: Asked, table: Table, every: Sequence[Asked], default: Asked) -> Table | None:
    """The rows or the column of a table of known labels that are about this question, if any are."""
    cells, own = table.cells, {fold(name) for name in (question.name, question.field) if name}
    known = {fold(name) for each in every for name in (each.name, each.field) if name}
    asking = (c for c in cells if names.mentions(c, names.QUESTION) and known & set(map(fold, cells[c].some)))
    answering = [c for c in cells if fold(c) in known - {"label", "item"} and len(every) > 1]
    is_default = question is default
    if column := next(asking, None):
        rows = cells[column].look_up(lambda name: fold(name) in own, bool)
        cells = taken({name: cells[name] for name in cells if name != column}, rows)
    elif answering and not names.find(cells, ("sample",)):
        mine = [cells[c] for c in answering if fold(c) in own]
        ids = {
            c: cells[c] for c in cells if c not in answering and names.key(c) not in names.GOLD + names.LABEL
        }
        cells = ids | {"label": mine[0]} if mine else {}
    elif not is_default and (question.field is None or question.field != default.field):
        return None
    if not (table := replace(table, columns=cells, records=())).size:
        return None
    if question.option is None:
        return table
    label = label_column(table, None, "gold")
    if cells[label].votes.keys() <= {"yes", "no"}:  # It answers one option, and is no list of them.
        return table if column or answering or is_default else None
    values = {
        *cells[label].texts,
        *question.menu,
        *(value for part in question.parts for value in part.values),
    }
    return replace(table, columns=cells | {label: cells[label].recode(_ticks(values, question.option))})


def _pieces(part: Part) -> Iterator[tuple[str, Part]]:
    if not (column := part.cells.get(Role.QUESTION)):
        yield "", part
        return
    limits.check_questions(column.distinct)
    spelled = column.recode(_speller(column.count()))
    for name, rows in zip(
        spelled.texts, rows_by_code(spelled.codes.astype(np.int32), len(spelled.texts)), strict=True
    ):
        if part.answers.filled[rows].any():
            yield name or "(none)", part if len(spelled.texts) == 1 else part.only(rows)


def _speller(counts: Counter[str]) -> Callable[[str], str]:
    name_of, _ = merge_spellings(counts, (), merge=True)
    return lambda value: name_of.get(value, value)


def _by_answers(name: str, parts: list[Part], options: ReadOptions, among_others: bool) -> list[Asked]:
    """A list is never a class, and neither is a verdict with its reason."""
    values = sum((part.values for part in parts), Counter[str]())
    own = {fold(value) for value in options.classes or ()}
    field = name or ("labels" if parts[0].is_matrix else names.inner_name(parts[0].layout.votes[0]))
    menu = () if set(map(fold, values)) <= {"yes", "no"} else options.menus.get(field, ())
    lists = {v: picked for v, picked in lists_among([*values, *menu]).items() if fold(v) not in own}
    if not lists and not menu:
        may_cut = options.merge_spellings and not any(part.from_menu for part in parts)
        cut = {v: picked for v, picked in verdicts_among(values).items() if may_cut and fold(v) not in own}
        if not cut:
            return [Asked(name, parts)]
        kind = "Took the first words of answers such as {value} as the class{--keep-spellings}."
        return [
            Asked(
                name, _recoded(parts, _single(cut), Role.VOTE), doubts=(Message(kind, value=next(iter(cut))),)
            )
        ]
    several = sum(values[value] for value, picked in lists.items() if len(set(picked)) > 1)
    if several < max(STRAY_VOTES, HARDLY_ANY * values.total()) and not menu:
        return [Asked(name, _recoded(parts, _single(lists), Role.VOTE, Role.KNOWN))]
    ticked = Counter(menu)
    for value, times in values.items():
        ticked.update(dict.fromkeys(lists.get(value, (value,)), times))
    offered = in_natural_order(
        {each for each in map(_speller(ticked), ticked) if fold(each) not in names.ABSTENTIONS}
    )
    limits.check_questions(len(offered))
    parts, doubts = _with_nothing_ticked(parts, options)
    return [
        Asked(f"{field}: {each}" if among_others else each, parts, field, each, doubts, offered)
        for each in offered
    ]


def _with_nothing_ticked(parts: list[Part], options: ReadOptions) -> tuple[list[Part], tuple[Message, ...]]:
    """A source's own empty row ticked nothing. In a sheet that was handed out, it may be undone work."""
    found, said = [], set[str]()
    for part in parts:
        has_worked = np.bincount(part.voters.codes, part.answers.filled)[part.voters.codes] > 0
        is_empty = ~part.answers.filled & has_worked & part.screened[0]
        if part.tool or not is_empty.any() or NOTHING_TICKED in (options.abstain or ()):
            found.append(part)
        elif "empty" in options.keep or not (part.is_matrix or part.layout.by_file):
            nothing = Column.constant(NOTHING_TICKED, len(is_empty)).only(is_empty)
            found.append(part.with_cells({Role.VOTE: part.answers.otherwise(nothing)}))
            said.add("Took an empty answer to tick nothing, which is no to every option.")
        else:
            found.append(part)
            said.add("Took an empty answer as no vote. If it ticks nothing, keep the empty ones{--keep}.")
    return found, tuple(map(Message, sorted(said)))


def _single(picks: Picks) -> Callable[[str], str]:
    return lambda value: (
        SEVERAL_CHOICES if len(each := set(picks.get(value, (value,)))) > 1 else "".join(each)
    )


def _recoded(parts: Sequence[Part], change: Callable[[str], str], *roles: Role) -> list[Part]:
    return [
        part.with_cells({role: part.cells[role].recode(change) for role in roles if role in part.cells})
        for part in parts
    ]
