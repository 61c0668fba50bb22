"""One question's votes, parted into the reference's members and the candidates to stand in for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from eotdash.arrays import Rows
from eotdash.tally.agreement.pairing import Pairing
from eotdash.votes import Votes


@dataclass(frozen=True, eq=False)
class Numbering:
    """A number for each source and each item of a form. They are the same in all of its questions."""

    sources: pd.Index
    items: pd.Index

    @classmethod
    def of(cls, questions: Iterable[Votes]) -> Self:
        sources, items = set[str](), set[str]()
        for votes in questions:
            sources.update(votes.sources)
            items.update(votes.items.names)
        return cls(pd.Index(sorted(sources), dtype="str", name="source"), pd.Index(list(items), dtype=object))


@dataclass(frozen=True, eq=False)
class Panel:
    votes: Votes
    source_number: Rows
    """(L,) Each source's number in the form."""
    item_number: Rows
    """(N,) Each item's."""

    @classmethod
    def of(cls, votes: Votes, numbering: Numbering) -> Self:
        sources = numbering.sources.get_indexer(pd.Index(votes.sources, dtype="str"))
        items = numbering.items.get_indexer(pd.Index(votes.items.names, dtype=object))
        return cls(votes, sources, items)

    @cached_property
    def members(self) -> Pairing:
        return Pairing(self.votes.select(self.votes.roster.in_reference[self.votes.source]))

    @cached_property
    def candidates(self) -> Votes:
        return self.votes.select(~self.votes.roster.in_reference[self.votes.source])

    @cached_property
    def contested(self) -> Votes:
        """The candidates' votes on items with two members: one to leave out, and one to judge by."""
        return self.candidates.select(self.members.shared[self.candidates.item])

    def table(self, votes: Votes, **columns: object) -> pd.DataFrame:
        """A row for each of these votes, with the numbers of its `source` and `item`."""
        numbers = {"source": self.source_number[votes.source], "item": self.item_number[votes.item]}
        return pd.DataFrame(numbers | columns)
