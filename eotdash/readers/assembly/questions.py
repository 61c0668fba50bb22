"""Several questions are never pooled. Each has columns or rows of its own, or is an option of a list."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.assembly.classes import in_natural_order, merge_spellings
from eotdash.readers.assembly.known import label_column
from eotdash.readers.cells import Picks, fold, lists_among, verdicts_among
from eotdash.readers.column import taken
from eotdash.readers.layout import Answers
from eotdash.readers.names import SEVERAL_CHOICES
from eotdash.readers.options import ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.table import Table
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
        golds = (part.layout.cells[part.layout.gold].texts for part in self.parts if part.layout.gold)
        values = {value for part in self.parts for value in part.values}.union(*golds)
        parts = _recoded(self.parts, _ticks({*values, *self.menu}, self.option), with_gold=True)
        return [
            replace(part, layout=replace(part.layout, classes=("no", "yes"), from_menu=True))
            for part in parts
        ]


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
    is_one = not any(len(part.layout.questions) > 1 or part.layout.question for part in parts)
    is_one = is_one and any(part.layout.shape is None or not part.layout.questions for part in parts)
    pieces = defaultdict[str, list[Part]](list)
    for name, piece in (pair for part in parts for pair in _pieces(part)):
        pieces[next(iter(pieces), name) if is_one else name].append(piece)
    found = [q for name, each in pieces.items() for q in _by_answers(name, each, options, len(pieces) > 1)]
    return {question.name: question for question in found}


def pick(questions: dict[str, Asked], parts: Sequence[Part], options: ReadOptions) -> Asked:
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
    if options.label:
        labels = {part.layout.label for part in parts}
        every = [q for q in every if q.parts[0].layout.label in labels] or every
    every = [q for q in every if any(part.layout.gold for part in q.parts)] or every
    answered = [sum(part.values.total() for part in question.parts) for question in every]
    return next(question for question, n in zip(every, answered, strict=True) if 2 * n >= max(answered))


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
    layout, cells = part.layout, part.layout.cells
    asked = layout.questions or {"": Answers(layout.vote_columns)}
    # Gold that names no question is for the first that has its classes.
    golds = cells[layout.gold].votes.keys() if layout.gold and len(asked) > 1 else set[str]()
    fitting = (name for name in asked if golds and golds & cells[asked[name].columns[0]].votes.keys())
    with_gold = next(fitting, next(iter(asked)))
    for name, answers in asked.items():
        one = replace(
            layout,
            label=answers.columns[0] if layout.label else None,
            sources=() if layout.label else answers.columns,
            gold=answers.gold or (layout.gold if name == with_gold else None),
        )
        if not layout.question:
            yield name, replace(part, layout=one)
            continue
        column = cells[layout.question].as_ids
        limits.check_questions(column.distinct)
        spelled = column.recode(_speller(column.count()))
        for code, value in enumerate(spelled.texts):
            rows = replace(one, cells=taken(cells, spelled.codes == code))
            if any(rows.cells[c].distinct for c in one.vote_columns):
                value = value or "(none)"
                yield f"{value}: {name}" if len(asked) > 1 else value, replace(part, layout=rows)


def _speller(counts: Counter[str]) -> Callable[[str], str]:
    name_of, _ = merge_spellings(counts, (), merge=True)
    return lambda value: name_of.get(value, value)


def _by_answers(name: str, parts: list[Part], options: ReadOptions, among_others: bool) -> list[Asked]:
    """A list is never a class, and neither is a verdict with its reason."""
    values = sum((part.values for part in parts), Counter[str]())
    own = {fold(value) for value in options.classes or ()}
    field = name or parts[0].layout.label or "labels"
    menu = () if set(map(fold, values)) <= {"yes", "no"} else options.menus.get(field, ())
    lists = {v: picked for v, picked in lists_among([*values, *menu]).items() if fold(v) not in own}
    if not lists and not menu:
        may_cut = options.merge_spellings and not any(part.layout.from_menu for part in parts)
        cut = {v: picked for v, picked in verdicts_among(values).items() if may_cut and fold(v) not in own}
        if not cut:
            return [Asked(name, parts)]
        kind = "Took the first words of answers such as {value} as the class{--keep-spellings}."
        return [Asked(name, _recoded(parts, _single(cut)), doubts=(Message(kind, value=next(iter(cut))),))]
    several = sum(values[value] for value, picked in lists.items() if len(set(picked)) > 1)
    if several < max(2, 0.05 * values.total()) and not menu:
        return [Asked(name, _recoded(parts, _single(lists), with_gold=True))]
    ticked = Counter(menu)
    for value, times in values.items():
        ticked.update(dict.fromkeys(lists.get(value, (value,)), times))
    offered = in_natural_order(
        {each for each in map(_speller(ticked), ticked) if fold(each) not in names.ABSTENTIONS}
    )
    limits.check_questions(len(offered))
    return [
        Asked(f"{field}: {each}" if among_others else each, parts, field, each, menu=offered)
        for each in offered
    ]


def _single(picks: Picks) -> Callable[[str], str]:
    return lambda value: (
        SEVERAL_CHOICES if len(each := set(picks.get(value, (value,)))) > 1 else "".join(each)
    )


def _recoded(parts: Sequence[Part], change: Callable[[str], str], with_gold: bool = False) -> list[Part]:
    recoded = []
    for part in parts:
        layout = part.layout
        columns = (*layout.vote_columns, *([layout.gold] if with_gold and layout.gold else []))
        cells = layout.cells | {column: layout.cells[column].recode(change) for column in columns}
        recoded.append(replace(part, layout=replace(layout, cells=cells)))
    return recoded
