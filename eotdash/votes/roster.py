"""The sources, and what the user has said of each."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Literal, Self

import numpy as np

from eotdash.arrays import Mask
from eotdash.errors import InputError

SourceKind = Literal["person", "model", "rule"]

USUAL_MARGIN = 0.15
"""What Calderon, Reichart and Dror (ACL 2025) allow a stand-in against skilled annotators."""


@dataclass(frozen=True)
class Source:
    id: str
    """Outlasts a rename, so whatever is saved about a source goes by its id."""
    name: str
    kind: SourceKind | None = None
    """None until the user says."""
    group: str | None = None
    price: float | None = None
    """Of one vote."""
    in_reference: bool = False
    """Whether it is one of the sources whose consensus is the standard."""
    former_names: tuple[str, ...] = ()
    """Oldest first. A later file may still use one."""


@dataclass(frozen=True)
class Roster:
    members: tuple[Source, ...]
    margin: float = USUAL_MARGIN
    """How far a stand-in may fall short of a member of the reference, for being cheaper."""

    @classmethod
    def named(cls, names: Iterable[str]) -> Self:
        """Sources that have only their names, which serve as their ids too."""
        return cls(tuple(Source(name, name) for name in names))

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.members)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(source.id for source in self.members)

    @cached_property
    def groups(self) -> dict[str, str]:
        """By name, for the sources that have one."""
        return {source.name: source.group for source in self.members if source.group}

    @cached_property
    def kinds(self) -> dict[str, SourceKind]:
        """By name, for the sources whose kind the user has given."""
        return {source.name: source.kind for source in self.members if source.kind}

    @cached_property
    def former(self) -> dict[str, str]:
        """Today's name for each name that a source once had, unless another has taken it since."""
        taken = set(self.names)
        return {
            old: source.name for source in self.members for old in source.former_names if old not in taken
        }

    @cached_property
    def reference(self) -> tuple[str, ...]:
        """The names of the reference's members."""
        return tuple(source.name for source in self.members if source.in_reference)

    @cached_property
    def in_reference(self) -> Mask:
        """(L,) The reference's members. A reference that leaves nobody to compare with it counts as none."""
        members = np.array([source.in_reference for source in self.members], bool)
        return np.zeros_like(members) if members.all() else members

    def only(self, kept: Mask) -> Self:
        return replace(self, members=tuple(compress(self.members, kept)))

    def with_new(self, sources: Iterable[Source]) -> Self:
        """These join at the end. A renamed source may hold the id that a newcomer would have."""
        members, taken = list(self.members), set(self.ids)
        for source in sources:
            unused = source.id
            while unused in taken:
                unused += "'"
            taken.add(unused)
            members.append(replace(source, id=unused))
        return replace(self, members=tuple(members))

    def with_groups(self, groups: Mapping[str, str | None]) -> Self:
        """By name. The sources that are not named keep theirs, here and in the two methods below."""
        return self._each(lambda source: replace(source, group=groups.get(source.name, source.group)))

    def with_kinds(self, kinds: Mapping[str, SourceKind | None]) -> Self:
        return self._each(lambda source: replace(source, kind=kinds.get(source.name, source.kind)))

    def with_prices(self, prices: Mapping[str, float | None]) -> Self:
        return self._each(lambda source: replace(source, price=prices.get(source.name, source.price)))

    def with_reference(self, names: Collection[str]) -> Self:
        """These are its members, and no others."""
        members = set(names)
        return self._each(lambda source: replace(source, in_reference=source.name in members))

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        def rename(source: Source) -> Source:
            name = new_names.get(source.name, source.name)
            if name == source.name:
                return source
            return replace(source, name=name, former_names=(*source.former_names, source.name))

        roster = self._each(rename)
        if len(set(roster.names)) < len(roster) or "" in roster.names:
            raise InputError("Each source needs a name of its own.")
        return roster

    def _each(self, change: Callable[[Source], Source]) -> Self:
        return replace(self, members=tuple(map(change, self.members)))
