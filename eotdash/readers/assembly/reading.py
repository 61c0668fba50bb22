"""One question's votes, with all that came beside them and an account of how they were read."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names, roster, scores, side_tables
from eotdash.readers.assembly.assemble import Assembled, assemble, describe_left_out
from eotdash.readers.assembly.classes import Vocabulary, find_vocabulary, in_natural_order
from eotdash.readers.assembly.known import Spelling, check_filled
from eotdash.readers.assembly.questions import Asked, known_about
from eotdash.readers.assembly.scale import with_scale
from eotdash.readers.cells import as_number, fold
from eotdash.readers.judge.sorting import Sorted
from eotdash.readers.layout import Layout
from eotdash.readers.names import SEVERAL_CHOICES
from eotdash.readers.open.files import about
from eotdash.readers.options import ReadOptions
from eotdash.readers.part import Part
from eotdash.readers.table import Table
from eotdash.votes import Votes

_LOSSES = {"no item", "no source", "several classes chosen"}


@dataclass(frozen=True, eq=False)
class Reading:
    votes: Votes
    layouts: tuple[tuple[str, Layout], ...]
    """What was taken as what, in each file or sheet."""
    values: pd.DataFrame
    """Each `value` among the answers, its `count`, and its `class`, which is "" for no vote."""
    left_out: Mapping[str, int]
    notes: tuple[Message, ...]
    """On all that was guessed, merged or left out, the doubts first."""
    doubts: tuple[Message, ...]
    """The notes that the user should check."""
    question: str | None = None
    """The one that was read, where the files hold several."""
    questions: tuple[str, ...] = ()
    """All of them, or none where there is only one."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """For each question that asks whether one option was ticked, the answer that it is an option of."""
    asked: str = ""
    """What the files call this question, even if it is their only one."""
    is_default: bool = True
    """Whether it is the question that is read, unless all are."""
    listed: tuple[str, ...] = ()
    """The classes as the user would list them, before a guess at a scale moved any."""

    def by_class(self, shares: Sequence[float] | None) -> tuple[float, ...] | None:
        """Shares for the `listed` classes, in the order of the votes' own."""
        if shares is None or len(shares) != len(self.listed):
            return None if shares is None else tuple(shares)
        return tuple(shares[self.listed.index(name)] for name in self.votes.classes)

    def doubting(self, *doubts: Message) -> "Reading":
        return replace(self, notes=(*doubts, *self.notes), doubts=(*doubts, *self.doubts))


@dataclass(frozen=True)
class Survey:
    """What the files hold."""

    found: Sorted
    questions: dict[str, Asked]
    default: Asked
    """The one to read, unless all are."""
    rounded: bool = False
    """Whether the tables' scores have been rounded to grades."""

    def read(self, question: Asked, options: ReadOptions) -> Reading:
        parts, values, found = question.narrowed(), Counter[str](), self.found
        for part in parts:
            values.update(part.values)
        del values[SEVERAL_CHOICES]
        with about(parts[0].title if len(parts) == 1 else ""):
            vocabulary, joined, on_scores = _assembled(parts, values, options)
        self._check_merges(values, options)
        spelling = Spelling(
            vocabulary.number_names, (*vocabulary.abstain, *(options.abstain or ())), options.merge
        )
        rounded = self.rounded or bool(on_scores)
        votes = joined.votes.with_question(replace(joined.votes.question, rounded=rounded))
        votes, gold_doubts = side_tables.with_columns_about_items(votes, parts, spelling)
        doubts = [
            *found.doubts,
            *on_scores,
            *question.doubts,
            *vocabulary.doubts,
            *gold_doubts,
            *joined.doubts,
        ]
        doubts += [doubt for part in parts for doubt in part.layout.doubts]
        notes = [*found.notes, *(note for part in parts for note in _on_other_columns(part.layout))]
        rosters = [table for table in found.sides["info"] if roster.is_roster(table, votes.sources)]
        for table in (table for table in found.sides["info"] if table not in rosters):
            votes, note = side_tables.with_table_about_items(votes, table)
            (notes if table.sheet else doubts).append(note)
        votes, more = self._with_sides(votes, question, spelling)
        if options.random_sample:
            votes = votes.with_known(votes.known.as_random_sample())
        declared = bool(options.classes or vocabulary.number_names)
        listed = votes.classes
        votes, on_scale = with_scale(votes, True if rounded else options.ordered, declared)
        votes, on_sources = self._with_roster(votes, rosters, options)
        notes += [*on_scale, *on_sources]
        lost = describe_left_out(joined.left_out)
        is_heavy = _LOSSES & joined.left_out.keys() or joined.left_out["revised later"] > len(votes) / 4
        doubts = [*_too_few_classes(votes), *doubts, *(lost if is_heavy else ())]
        notes += [*more, *vocabulary.notes, *lost, *joined.notes]

        order, is_several = in_natural_order(values), len(self.questions) > 1
        classes = [vocabulary.class_of.get(value, "") for value in order]
        return Reading(
            votes=votes,
            layouts=tuple((table.title, part.layout) for part in parts for table in part.tables),
            values=pd.DataFrame({"value": order, "count": [values[v] for v in order], "class": classes}),
            left_out=dict(joined.left_out),
            notes=tuple(dict.fromkeys(doubts + notes)),
            doubts=tuple(dict.fromkeys(doubts)),
            question=question.name if is_several else None,
            questions=tuple(self.questions) if is_several else (),
            fields={name: each.field for name, each in self.questions.items() if each.field},
            asked=question.name,
            is_default=question is self.default,
            listed=listed if options.ordered is None else votes.classes,
        )

    def _check_merges(self, values: Collection[str], options: ReadOptions) -> None:
        known = [table for kind in ("gold", "anchor") for table in self.found.sides[kind] if options.merge]
        given = {
            *values,
            *(text for table in known for column in table.cells.values() for text in column.texts),
        }
        if absent := set(map(fold, options.merge)) - set(map(fold, given if options.merge else ())):
            kind = "No vote has the value {values}, so it can't be merged{--merge}."
            raise InputError(Message(kind, values=sorted(absent)))

    def _with_roster(
        self, votes: Votes, tables: list[Table], options: ReadOptions
    ) -> tuple[Votes, list[Message]]:
        # Groups and the reference may name sources that answer only the other questions.
        everyone = (name for part in self.found.parts for name in part.sources if len(self.questions) > 1)
        own = len(votes.sources)
        votes = roster.with_absent(votes, everyone)
        votes, notes = roster.with_group_column(votes, self.found.parts, options.group_column)
        notes += [Message("Took {title} as the sources' groups.", title=table.title) for table in tables]
        for table in tables + ([] if options.groups is None else [roster.as_roster(options.groups)]):
            with about(table.title):
                votes, more = roster.with_roster(votes, table)
            notes += more
        if options.reference:
            votes = roster.with_reference(votes, options.reference)
        votes = roster.first_sources(votes, own)
        if options.kind:
            kinds = dict.fromkeys(votes.sources, options.kind) | votes.roster.kinds
            votes = votes.with_roster(votes.roster.with_kinds(kinds))
        return votes.with_roster(replace(votes.roster, margin=float(options.margin))), notes

    def _with_sides(self, votes: Votes, question: Asked, words: Spelling) -> tuple[Votes, list[Message]]:
        notes = []
        for role in ("items", "gold", "anchor"):
            for table in self.found.sides[role]:
                given: dict[str, Table | None] = {"items": None, "gold": None, "anchor": None}
                with about(table.title):
                    check_filled(table)
                    own = _matched_to_rows(table, self.found.parts)
                    every = list(self.questions.values())
                    given[role] = own if role == "items" else known_about(question, own, every, self.default)
                votes, more = side_tables.with_side_tables(votes, spelling=words, **given)
                notes += more
        return votes, notes


def _on_other_columns(layout: Layout) -> list[Message]:
    others = [column for column in layout.info if layout.sources and layout.cells[column].votes]
    kind = "Took {names} to describe the items. If that is wrong, choose the sources{--sources}."
    return [Message(kind, names=others)] if others else []


def _matched_to_rows(side: Table, parts: Sequence[Part]) -> Table:
    """A lone column as long as the table of votes belongs to its rows."""
    is_lone = len(side.cells) == 1 and not names.find(side.cells, names.ITEM)
    if len(parts) > 1 or not is_lone or side.size != len(parts[0].ids):
        return side
    return replace(side, columns={"item": parts[0].ids, **side.cells}, records=())


def _assembled(
    parts: Sequence[Part], values: Counter[str], options: ReadOptions
) -> tuple[Vocabulary, Assembled, list[Message]]:
    """With a note, if the values were scores and have been rounded."""
    if options.ordered is not False and (grade_of := scores.rounding(values, options)):
        vocabulary = _vocabulary(parts, values, replace(options, merge={**grade_of, **options.merge}))
        joined = assemble(parts, vocabulary, options, {value: as_number(value) for value in grade_of})
        if scores.is_sound(joined.votes, options):
            return vocabulary, joined, [scores.note_on(grade_of, options)]
    vocabulary = _vocabulary(parts, values, options)
    return vocabulary, assemble(parts, vocabulary, options), []


def _vocabulary(parts: Sequence[Part], values: Counter[str], options: ReadOptions) -> Vocabulary:
    is_matrix = all(part.layout.sources for part in parts)
    return find_vocabulary(
        values,
        options,
        file_order=list(dict.fromkeys(name for part in parts for name in part.layout.classes)),
        number_names=parts[0].tables[0].number_names,
        items=sum(part.ids.distinct for part in parts),
        from_menu=all(part.layout.from_menu for part in parts),
        cells=sum(int(p.screened[0].sum()) * len(p.layout.sources) for p in parts) if is_matrix else None,
    )


def _too_few_classes(votes: Votes) -> list[Message]:
    if (votes.label != votes.label[0]).any():
        return []
    advice = " Declare all the classes{--classes}, and the class of items with no vote{--default-class}."
    kind = "Only one class has votes: {name}." + ("" if votes.question.default_class else advice)
    return [Message(kind, name=votes.classes[votes.label[0]])]
