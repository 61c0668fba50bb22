"""A table that is being guessed at, with what the user's flags have settled about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Cells, Column, count_distinct, determines, height
from eotdash.readers.guess.numbers import graded
from eotdash.readers.kin import is_distinct
from eotdash.readers.names import FILE, KEY, PLACE
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Named, Role
from eotdash.readers.table import Table
from eotdash.readers.thresholds import MOST, SAMPLE, SOME, Against
from eotdash.readers.tools.tool import tool_called

_BY_NAME = {Role.KNOWN: names.GOLD, Role.TIME: names.TIME, Role.ROUND: names.BATCH, Role.RECORD: names.RECORD}
_RESERVED = {*names.GOLD, *names.BATCH, *names.RECORD, *names.STATUS, *names.CONFIDENCE, FILE, PLACE}
_RESERVED -= {"gt"}  # It may be someone's initials.
_FLAGS = {
    Role.ITEM: "item",
    Role.SOURCE: "source",
    Role.KNOWN: "gold_column",
    Role.ROUND: "batch_column",
    **{role: f"{role}_column" for role in (Role.TEXT, Role.TIME, Role.QUESTION, Role.CONFIDENCE, Role.GROUP)},
}


@dataclass(frozen=True, eq=False)
class Candidate:
    layout: Layout
    against: float = 0.0
    """How much the names speak against it."""
    doubts: tuple[Message, ...] = ()

    def costing(self, points: float, layout: Layout | None = None, *doubts: Message) -> Self:
        return type(self)(layout or self.layout, self.against + points, (*self.doubts, *doubts))


class Sheet:
    def __init__(self, table: Table, options: ReadOptions, base: Layout) -> None:
        """`table` has been prepared by `base`, which has the tool and what is unpacked."""
        self.table, self.cells, self.options, self.base = table, table.cells, options, base
        self.rows, self.has_files = height(self.cells), self.cells[FILE].distinct > 1
        self.given: dict[str, Role] = {}
        self.settled: set[Role] = set()
        self._take_flags()
        self.is_content = cache(self._is_content)
        self.samples: dict[object, tuple[Rows, Callable[[str, bool], Column]]] = {}
        """The rows that readings are tried on, by the column that they were drawn by."""

    @cached_property
    def free(self) -> list[str]:
        """The columns that may be the item, a source or the votes."""
        taken = {*self.given, *names.asides(self.cells), *self._prices}
        return [name for name in self.cells if name not in taken and names.key(name) not in _RESERVED]

    @cached_property
    def voting(self) -> Cells:
        """The columns as they would be votes: scores are rounded, so that they can agree."""
        return self.cells | graded(self.cells, [*self.free, *self.pinned(Role.VOTE, Role.PROBABILITY)])

    @property
    def is_open(self) -> bool:
        """Whether the user has said nothing of the main roles."""
        said = self.settled & {Role.ITEM, Role.SOURCE} or self.pinned(Role.VOTE, Role.PROBABILITY)
        return not (said or self.options.layout or self.options.headers)

    def pinned(self, *roles: Role) -> list[str]:
        return [name for name, role in self.given.items() if role in roles]

    def allows(self, shape: str) -> bool:
        headers = self.options.headers or ()
        by_headers = Layout(headers=headers).shape if headers else None
        if asked := self.options.layout or by_headers or ("wide" if self.options.sources else None):
            return shape == asked
        if shape == "wide":
            return not self.options.label and Role.SOURCE not in self.settled
        return shape == "long" or self.is_open

    def points_for_scores(self, votes: Sequence[str]) -> float:
        """Most columns of many numbers are lengths, times or ids. It takes a name to make them likely votes."""
        is_named = names.mostly_mention(votes, (*names.LABEL, *names.VOTER, *names.PROBABILITY_WORDS))
        is_graded = self.voting[votes[0]] is not self.cells[votes[0]]
        return Against.UNKNOWN if is_graded and not is_named and votes[0] not in self.given else Against.SURE

    def layout(self, votes: Sequence[str], item: str | None, source: str | None, *headers: Named) -> Layout:
        """With these main roles, and a role for every other column."""
        main = {name: role for name, role in ((item, Role.ITEM), (source, Role.SOURCE)) if name}
        return self.completed(Layout(main, headers).giving(Role.VOTE, *votes))

    def completed(self, layout: Layout) -> Layout:
        layout = self.corrected(layout)
        rest = [name for name in self.cells if name not in layout.columns]
        side = {name: role for role, wanted in _BY_NAME.items() for name in names.find_all(rest, wanted)[:1]}
        side |= self._about_each_vote(layout, rest)
        side = {name: role for name, role in side.items() if role not in self.settled}
        for name in (name for name in rest if name not in side):
            is_ours = names.key(name) in (FILE, KEY, PLACE) or names.is_unnamed(name)
            side[name] = Role.IGNORED if is_ours or layout.shape == "transposed" else Role.ABOUT
            key = (
                tuple(layout.having(Role.ITEM)),
                layout.shape == "wide" or layout.having(Role.SOURCE) == [FILE],
            )
            if side[name] == Role.ABOUT and Role.TEXT not in self.settled and self.is_content(name, *key):
                side[name] = Role.TEXT
        return replace(layout, columns={**layout.columns, **side})

    def corrected(self, layout: Layout) -> Layout:
        """The flags hold over it. A column that they push out of a role is about the item, if anything."""
        kept = {name: role for name, role in layout.columns.items() if name not in self.given}
        kept |= {
            name: Role.ABOUT if name != FILE else Role.IGNORED for name in kept if kept[name] in self.settled
        }
        headers = self.options.headers or layout.headers
        skip = {self._column(name): tuple(values) for name, values in self.options.skip.items()}
        layout = replace(layout, skip={**layout.skip, **skip})
        return replace(
            layout, columns=self.given | kept, headers=headers, unpack=self.base.unpack, tool=self.base.tool
        )

    def _take_flags(self) -> None:
        options = self.options
        if options.sources and options.layout != "transposed":
            self.settled.add(Role.VOTE)
        votes = [
            *filter(None, [options.label]),
            *(options.sources or () if Role.VOTE in self.settled else ()),
        ]
        self.given |= {self._column(name): Role.VOTE for name in votes if name}
        for role, flag in _FLAGS.items():
            if (choice := getattr(options, flag)) is None or (
                role == Role.SOURCE and options.sources and not options.layout
            ):
                continue
            self.settled.add(role)
            parts = [choice] if choice in self.cells else choice.split("+")
            for name in map(self._column, filter(None, parts)):
                if name in self.given and role in (Role.ITEM, Role.SOURCE):
                    raise InputError(
                        Message("The column {name} can be only one of item, source and vote.", name=name)
                    )
                if self.given.get(name) not in (Role.ITEM, Role.SOURCE):
                    self.given[name] = role
        if options.source == "" and options.layout not in ("transposed", "wide"):
            self.given[FILE] = Role.SOURCE
        self.given |= {self._column(name): Role(role) for name, role in options.role.items()}
        self.settled |= {Role(role) for role in options.role.values()} & {Role.ITEM, Role.SOURCE}

    def _column(self, choice: str) -> str:
        tool = tool_called(self.base.tool)
        return names.chosen(self.cells, choice, tool.called if tool else str)

    @cached_property
    def _prices(self) -> list[str]:
        """A question may be called "price" too. It has words for answers, or the grades of the others."""
        found = []
        for name in names.find_all(self.cells, names.PRICE):
            own = set(self.cells[name].some)
            others = (
                c for c in self.cells if c != name and not names.is_id(c) and names.key(c) not in names.LABEL
            )
            is_graded = all(map(str.isdecimal, own)) and any(own == set(self.cells[c].some) for c in others)
            found += [name] if any(map(str.isdecimal, "".join(own))) and not is_graded else []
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
        voters = self.cells[layout.having(Role.SOURCE)[0]] if layout.having(Role.SOURCE) else None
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
        is_alone = (
            not self.has_files and has_a_row_each and all(is_distinct(self.cells, each) for each in item)
        )
        if not (is_shared or is_sure or (is_alone and column.is_unique)) or len(times) < self.rows / 2:
            return False
        # A question or a prompt that comes with every item is not what the item is.
        files, texts, *ids = (self.cells[each].codes[: SAMPLE * 8] for each in (FILE, name, *item))
        either = max(count_distinct(files, texts), count_distinct(files, *ids))
        return not item or count_distinct(files, texts, *ids) <= (1 + SOME) * either
