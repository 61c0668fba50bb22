"""A table that is being guessed at, with what the user's flags have settled about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Rows
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Cells, Column, count_distinct, determines, height, joint
from eotdash.readers.guess.flags import Flags
from eotdash.readers.guess.numbers import graded
from eotdash.readers.kin import is_distinct
from eotdash.readers.names import FILE, KEY, PLACE
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Named, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import ENOUGH, FEW_CLASSES, MOST, SAMPLE, SOME, Against
from eotdash.readers.tools.tool import tool_called

_BY_NAME = {Role.KNOWN: names.GOLD, Role.TIME: names.TIME, Role.ROUND: names.BATCH, Role.RECORD: names.RECORD}
_RESERVED = {*names.GOLD, *names.BATCH, *names.RECORD, *names.STATUS, *names.CONFIDENCE, FILE, PLACE}
_RESERVED -= {"gt"}  # It may be someone's initials.


@dataclass(frozen=True, eq=False)
class Candidate:
    layout: Layout
    against: float = 0.0
    """How much the names speak against it."""
    doubts: tuple[Message, ...] = ()

    def costing(self, points: float) -> Self:
        return replace(self, against=self.against + points)

    def becoming(self, layout: Layout) -> Self:
        return replace(self, layout=layout)

    def doubting(self, *doubts: Message) -> Self:
        return replace(self, doubts=(*self.doubts, *doubts))


class Sheet:
    def __init__(self, table: Table, options: ReadOptions, base: Layout) -> None:
        """`table` has been prepared by `base`, which has the tool and what is unpacked."""
        self.table, self.cells, self.options, self.base = table, table.cells, options, base
        self.rows, self.has_files = height(self.cells), self.cells[FILE].distinct > 1
        tool = tool_called(base.tool)
        self.flags = Flags(options, self.cells, tool.called if tool else str)
        self.is_content = cache(self._is_content)
        self.samples: dict[object, tuple[Rows, Callable[[str, bool], Column]]] = {}
        """The rows that readings are tried on, by the column that they were drawn by."""

    @cached_property
    def free(self) -> list[str]:
        """The columns that may be the item, a source or the votes."""
        taken = {*self.flags.given, *names.asides(self.cells), *self._prices}
        return [name for name in self.cells if name not in taken and names.key(name) not in _RESERVED]

    @cached_property
    def voting(self) -> Cells:
        """The columns as they would be votes: scores are rounded, so that they can agree."""
        return self.cells | graded(self.cells, [*self.free, *self.flags.votes])

    def points_for_scores(self, votes: Sequence[str]) -> float:
        """Most columns of many numbers are lengths, times or ids. It takes a name to make them votes."""
        is_named = names.mostly_mention(votes, (*names.LABEL, *names.VOTER, *names.PROBABILITY_WORDS))
        is_graded = self.voting[votes[0]] is not self.cells[votes[0]]
        return (
            Against.UNKNOWN
            if is_graded and not is_named and votes[0] not in self.flags.given
            else Against.SURE
        )

    def layout(self, votes: Sequence[str], item: str | None, source: str | None, *headers: Named) -> Layout:
        """With these main roles, and a role for every other column."""
        main = {name: role for name, role in ((item, Role.ITEM), (source, Role.SOURCE)) if name}
        return self.completed(Layout(main, headers).giving(Role.VOTE, *votes))

    def completed(self, layout: Layout) -> Layout:
        layout = self.corrected(layout)
        rest = [name for name in self.cells if name not in layout.columns]
        found = {name: role for role, wanted in _BY_NAME.items() for name in names.find_all(rest, wanted)[:1]}
        found |= self._about_each_vote(layout, rest)
        found = {name: role for name, role in found.items() if role not in self.flags.settled}
        item, has_a_row_each = tuple(layout.having(Role.ITEM)), layout.shape == "wide" or layout.by_file
        for name in (name for name in rest if name not in found):
            if (
                names.key(name) in (FILE, KEY, PLACE)
                or names.is_unnamed(name)
                or layout.shape == "transposed"
            ):
                found[name] = Role.IGNORED
            elif Role.TEXT not in self.flags.settled and self.is_content(name, item, has_a_row_each):
                found[name] = Role.TEXT
            else:
                found[name] = Role.ABOUT
        return replace(layout, columns={**layout.columns, **found})

    def corrected(self, layout: Layout) -> Layout:
        return replace(self.flags.over(layout), unpack=self.base.unpack, tool=self.base.tool)

    @cached_property
    def _prices(self) -> list[str]:
        """A question may be called "price" too. It has words for answers, or the grades of the others."""
        found = []
        for name in names.find_all(self.cells, names.PRICE):
            own = set(self.cells[name].some)
            others = [c for c in self.cells if c != name and names.key(c) not in names.ITEM + names.LABEL]
            is_graded = all(map(str.isdecimal, own)) and any(own == set(self.cells[c].some) for c in others)
            if any(map(str.isdecimal, "".join(own))) and not is_graded:
                found.append(name)
        return found

    def _about_each_vote(self, layout: Layout, rest: list[str]) -> dict[str, Role]:
        """Confidences, prices, statuses and groups. In a wide table they must be named after a source."""
        subjects = {names.subject(name) for name in layout.votes} - {()}
        namesakes = [name for name in rest if names.subject(name) in subjects]
        found = {name: Role.PRICE for name in namesakes if names.mentions(name, ("cost", "price"))}
        found |= {name: Role.CONFIDENCE for name in namesakes if names.mentions(name, names.SURENESS_WORDS)}
        if layout.shape != "long":
            return found
        sureness = [c for c in rest if not names.subject(c) and names.mentions(c, names.SURENESS_WORDS)]
        found |= dict.fromkeys([*names.find_all(rest, names.CONFIDENCE), *sureness][:1], Role.CONFIDENCE)
        found |= {name: Role.PRICE for name in self._prices[:1] if name in rest}
        found |= dict.fromkeys(names.find_all(rest, names.STATUS)[:1], Role.STATUS)
        voters = self.cells.get(layout.first(Role.SOURCE) or "")
        for name in names.find_all(rest, names.GROUP)[:1]:
            if voters and self.cells[name].distinct > 1 and determines(voters.codes, self.cells[name].codes):
                found[name] = Role.GROUP
        return found

    def _is_content(self, name: str, item: tuple[str, ...], has_a_row_each: bool) -> bool:
        """Unlike a reason for a vote, an item's text or picture is the same for all who vote on it."""
        column, key = self.cells[name], names.key(name)
        if key in names.ASIDE or not (key in names.CONTENT or column.shows_an_item):
            return False
        times = np.bincount(column.codes)[column.codes[column.filled]]
        is_shared = len(times) > 0 and (times > 1).mean() >= MOST
        is_sure = key in ("text", "sentence", *names.IMAGE) and has_a_row_each
        is_alone = has_a_row_each and not self.has_files and all(is_distinct(self.cells, c) for c in item)
        if not (is_shared or is_sure or (is_alone and column.is_unique)) or len(times) < self.rows / 2:
            return False
        # A question or a prompt that comes with every item is not what the item is.
        files, texts, *ids = (self.cells[each].codes[: ENOUGH * SAMPLE] for each in (FILE, name, *item))
        if item and column.distinct <= FEW_CLASSES < count_distinct(*ids):  # Or a model's stock reply.
            return determines(joint(*ids), texts)
        either = max(count_distinct(files, texts), count_distinct(files, *ids))
        return not item or count_distinct(files, texts, *ids) <= (1 + SOME) * either
