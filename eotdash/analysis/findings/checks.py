"""Each vote beside the one class that it is held to. Findings, meetings and rounds all count these."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.tally.counting import rows_by_code, tally, voices
from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import UNKNOWN, Votes

PER_VOTE = ("others", "checked", "given", "sureness", "support", "voters", "undisputed")


@dataclass(frozen=True, eq=False)
class Checks:
    """`Standard` makes them."""

    votes: Votes
    profiles: Profiles

    # One entry per source.
    assessable: Mask
    league: Codes
    """A source is compared only with those that have the same number."""
    cleared: Mask
    """Known labels bear it out against the others, so it is held to known labels alone."""
    breaks_ties: Mask

    # One entry per vote.
    others: Codes
    """The class that it is held to, or UNKNOWN."""
    checked: Mask
    """Whether it is counted. One that has a class and is not counted is only something to talk over."""
    given: Mask
    """Whether that class is a known label, or the reference's."""
    sureness: Floats
    """The probability of that class, without this vote."""
    support: Counts
    """The others' votes for the class that they settle on."""
    voters: Counts
    """All the others' votes on the item."""
    undisputed: Mask
    """Whether their class has more of those votes than any other."""

    @cached_property
    def matched(self) -> Floats:
        """For each vote, 1 if it is checked and right, and else 0. On a scale it may be a half."""
        return np.where(self.checked, self.votes.question.match[self.others, self.votes.label], 0)

    @cached_property
    def missed(self) -> Mask:
        """For each vote, whether it is checked and is not the class that it is held to."""
        return self.checked & (self.others != self.votes.label)

    @cached_property
    def table(self) -> Counts:
        """(L, d, d) Checked votes by source, the class that they are held to and the class voted."""
        votes, checked = self.votes, self.checked
        shape = len(votes.sources), len(votes.classes), len(votes.classes)
        cells = votes.source[checked], self.others[checked], votes.label[checked]
        return np.rint(tally(votes.weight[checked], shape, *cells)).astype(int)

    @cached_property
    def total(self) -> Counts:
        """(L,) Checked votes by source."""
        return self.table.sum(axis=(1, 2))

    @cached_property
    def voted(self) -> Counts:
        """(L, d) All votes, checked or not, by source and class."""
        votes = self.votes
        shape = len(votes.sources), len(votes.classes)
        return np.rint(tally(votes.weight, shape, votes.source, votes.label)).astype(int)

    @cached_property
    def rows(self) -> list[Rows]:
        """The positions of each source's votes."""
        return rows_by_code(self.votes.source, len(self.votes.sources))

    @cached_property
    def voice(self) -> Rows:
        """A number for each vote, which it shares with its family's other votes on the item."""
        return family_voices(self.votes, self.profiles)

    def items_of(self, source: int, which: Mask | None = None) -> Rows:
        """The items that a source voted on. `which` has an entry for each of its `rows`."""
        rows = self.rows[source]
        items = np.sort(self.votes.item[rows if which is None else rows[which]])
        return items[np.diff(items, prepend=UNKNOWN) > 0]  # Several times quicker than `np.unique`.

    def misses_of(self, source: int, cells: Mask | None = None) -> Rows:
        """The items on which it missed, or only those in these (d, d) cells of its table."""
        rows = self.rows[source]
        missed = self.missed[rows]
        if cells is not None:
            missed = missed & cells[self.others[rows], self.votes.label[rows]]
        return self.items_of(source, missed)

    def select(self, keep: Mask) -> Self:
        """Only these votes, each still held to the same class."""
        kept = {name: getattr(self, name)[keep] for name in PER_VOTE}
        return replace(self, votes=self.votes.select(keep), **kept)


def family_voices(votes: Votes, profiles: Profiles) -> Rows:
    if (profiles.weight == 1).all():  # No copy and no repeat, as is usual.
        return np.arange(len(votes))
    return voices(votes.item, profiles.family[votes.source])


def rates(table: Floats | Counts) -> Floats:
    """Each row of a table of counts as shares. An empty row stays zeros."""
    return table / np.maximum(table.sum(axis=-1, keepdims=True), 1e-9)
