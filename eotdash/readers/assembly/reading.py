"""One question's votes, with all that came beside them and an account of how they were read."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names, roster, scores, side_tables
from eotdash.readers.account import account_of_all
from eotdash.readers.apply.part import Part
from eotdash.readers.assembly.assemble import Assembled, assemble, describe_left_out
from eotdash.readers.assembly.classes import Vocabulary, find_vocabulary, in_natural_order
from eotdash.readers.assembly.known import Spelling, check_filled
from eotdash.readers.assembly.marks import check_marks
from eotdash.readers.assembly.questions import Asked, known_about
from eotdash.readers.assembly.scale import with_scale
from eotdash.readers.cells import as_number, fold
from eotdash.readers.column import first_rows
from eotdash.readers.names import SEVERAL_CHOICES
from eotdash.readers.open.files import about
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Recipe, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import SOME
from eotdash.votes import Votes

_LOSSES = {"no item", "no source", "several classes chosen", "idle"}


@dataclass(frozen=True, eq=False)
class Reading:
    votes: Votes
    recipe: Recipe
    """Reads these files, or the next like them, in the same way."""
    parts: tuple[Part, ...]
    """The answers to this question in each kind of table."""
    values: pd.DataFrame
    """Each `value` among the answers, its `count`, and its `class`, which is "" for no vote."""
    left_out: Mapping[str, int]
    notes: tuple[Message, ...]
    """The reading in one line, the doubts, and then all else that was guessed, merged or left out."""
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
        return replace(
            self, notes=(*self.notes[:1], *doubts, *self.notes[1:]), doubts=(*doubts, *self.doubts)
        )


@dataclass(frozen=True)
class Survey:
    """What the files hold."""

    parts: list[Part]
    sides: Mapping[str, list[Table]]
    notes: list[Message]
    doubts: list[Message]
    questions: dict[str, Asked]
    default: Asked
    """The one to read, unless all are."""
    recipe: Recipe

    def read(self, question: Asked, options: ReadOptions) -> Reading:
        parts = question.narrowed()
        values = sum((part.values for part in parts), Counter[str]())
        del values[SEVERAL_CHOICES]
        with about(parts[0].table.title if len(parts) == 1 else ""):
            vocabulary, joined, on_scores = _assembled(parts, values, options)
            self._check_merges(values, options)
        spelling = Spelling(
            vocabulary.number_names, (*vocabulary.abstain, *(options.abstain or ())), options.merge
        )
        votes, on_gold = side_tables.with_columns_about_items(joined.votes, parts, spelling)
        doubts = [*self.doubts, *on_scores, *question.doubts, *vocabulary.doubts, *on_gold, *joined.doubts]
        notes = [*self.notes, *(note for part in parts for note in _on_other_columns(part))]
        rosters = [table for table in self.sides["info"] if roster.is_roster(table, votes.sources)]
        for table in (table for table in self.sides["info"] if table not in rosters):
            votes, note = side_tables.with_table_about_items(votes, table)
            (notes if table.sheet else doubts).append(note)
        votes, on_sides = self._with_sides(votes, question, spelling)
        if options.random_sample:
            votes = votes.with_known(votes.known.as_random_sample())
        listed, declared = votes.classes, bool(options.classes or vocabulary.number_names)
        votes, on_scale = with_scale(votes, True if votes.question.rounded else options.ordered, declared)
        votes, on_sources = self._with_roster(votes, rosters, options)
        lost = describe_left_out(joined.left_out)
        is_heavy = _LOSSES & joined.left_out.keys() or joined.left_out["revised later"] > SOME * len(votes)
        doubts = [*_too_few_classes(votes), *doubts, *(lost if is_heavy else ())]
        notes += [*on_scale, *on_sources, *on_sides, *vocabulary.notes, *lost, *joined.notes]

        order, is_several = in_natural_order(values), len(self.questions) > 1
        classes = [vocabulary.class_of.get(value, "") for value in order]
        return Reading(
            votes=votes,
            recipe=self.recipe,
            parts=tuple(parts),
            values=pd.DataFrame({"value": order, "count": [values[v] for v in order], "class": classes}),
            left_out=dict(joined.left_out),
            notes=tuple(dict.fromkeys([account_of_all(self.parts), *doubts, *notes])),
            doubts=tuple(dict.fromkeys(doubts)),
            question=question.name if is_several else None,
            questions=tuple(self.questions) if is_several else (),
            fields={name: each.field for name, each in self.questions.items() if each.field},
            asked=question.name,
            is_default=question is self.default,
            listed=listed if options.ordered is None else votes.classes,
        )

    def _check_merges(self, values: Collection[str], options: ReadOptions) -> None:
        """A merge that finds nothing is a typo, unless it is a recipe's, from other files."""
        absent = set(options.merge).difference(
            options.recipe.settings.get("merge", ()) if options.recipe else ()
        )
        known = (table for kind in ("gold", "anchor") for table in self.sides[kind])
        given = chain(
            values, (text for table in known for column in table.cells.values() for text in column.texts)
        )
        if absent and (absent := set(map(fold, absent)).difference(map(fold, given))):
            kind = "No vote has the value {values}, so it can't be merged{--merge}."
            raise InputError(Message(kind, values=sorted(absent)))

    def _with_roster(
        self, votes: Votes, tables: list[Table], options: ReadOptions
    ) -> tuple[Votes, list[Message]]:
        # Groups and the reference may name sources that answer only the other questions.
        everyone = (name for part in self.parts for name in part.sources if len(self.questions) > 1)
        own = len(votes.sources)
        votes = roster.with_absent(votes, everyone)
        votes = roster.with_group_column(votes, self.parts)
        notes = [Message("Took {title} as the sources' groups.", title=table.title) for table in tables]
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
            for table in self.sides[role]:
                given: dict[str, Table | None] = {"items": None, "gold": None, "anchor": None}
                with about(table.title):
                    check_filled(table)
                    own = _matched_to_rows(table, self.parts)
                    every = list(self.questions.values())
                    given[role] = own if role == "items" else known_about(question, own, every, self.default)
                votes, more = side_tables.with_side_tables(votes, spelling=words, **given)
                notes += more
        return votes, notes


def _on_other_columns(part: Part) -> list[Message]:
    others = [
        name for name in part.layout.having(Role.ABOUT) if part.is_matrix and part.table.cells[name].votes
    ]
    kind = "Took {names} to describe the items. If that is wrong, choose the sources{--sources}."
    return [Message(kind, names=others)] if others else []


def _matched_to_rows(side: Table, parts: Sequence[Part]) -> Table:
    """A lone column as long as the table of votes belongs to its rows."""
    if (
        len(parts) > 1
        or len(side.cells) > 1
        or names.find(side.cells, names.ITEM)
        or side.size != parts[0].row[-1] + 1
    ):
        return side
    ids = parts[0].ids.take(first_rows(parts[0].row))
    return side if "item" in parts[0].layout.named else side.with_cells({"item": ids, **side.cells})


def _assembled(
    parts: Sequence[Part], values: Counter[str], options: ReadOptions
) -> tuple[Vocabulary, Assembled, list[Message]]:
    """With a note, if the values were scores and have been rounded."""
    if options.ordered is not False and (grade_of := scores.rounding(values, options)):
        vocabulary = _vocabulary(parts, values, replace(options, merge={**grade_of, **options.merge}))
        joined = assemble(parts, vocabulary, options, {value: as_number(value) for value in grade_of})
        if scores.is_sound(joined.votes, options):
            votes = joined.votes.with_question(replace(joined.votes.question, rounded=True))
            return vocabulary, replace(joined, votes=votes), [scores.note_on(grade_of, options)]
    vocabulary = _vocabulary(parts, values, options)
    if options.abstain is None and not options.classes:
        check_marks(parts, vocabulary)
    return vocabulary, assemble(parts, vocabulary, options, {}), []


def _vocabulary(parts: Sequence[Part], values: Counter[str], options: ReadOptions) -> Vocabulary:
    matrices = [part for part in parts if part.is_matrix]
    return find_vocabulary(
        values,
        options,
        file_order=list(dict.fromkeys(name for part in parts for name in part.classes)),
        number_names=parts[0].table.number_names,
        items=sum(part.ids.distinct for part in parts),
        from_menu=all(part.from_menu for part in parts),
        cells=sum(map(_cells_in, matrices)) if len(matrices) == len(parts) else None,
    )


def _cells_in(matrix: Part) -> int:
    across = matrix.ids if matrix.layout.shape == "transposed" else matrix.voters
    return int(np.count_nonzero(np.bincount(matrix.row[matrix.screened[0]]))) * across.distinct


def _too_few_classes(votes: Votes) -> list[Message]:
    if (votes.label != votes.label[0]).any():
        return []
    advice = " Declare all the classes{--classes}, and the class of items with no vote{--default-class}."
    kind = "Only one class has votes: {name}." + ("" if votes.question.default_class else advice)
    return [Message(kind, name=votes.classes[votes.label[0]])]
