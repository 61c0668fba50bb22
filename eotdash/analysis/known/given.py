"""The labels that the user gives in the dashboard, on Check or in a meeting."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from eotdash.votes import UNKNOWN, Known, Origin, Votes

CHECK, DOUBTFUL, MEETING = "Check", "Check, on doubtful items", "A meeting"
"""The ways by which a label comes, other than a file."""


@dataclass(frozen=True)
class GivenLabel:
    """The user's label for one item. It goes by the item's id and the class's name, to outlive any fit."""

    item: str
    label: str | None
    """None for an item that was skipped."""
    random: bool
    """Whether the item was drawn by lot, and shown without its votes."""
    chance: float = 1.0
    """Its chance of being drawn, over that of an even draw."""
    meeting: str | None = None
    """The id of the source in whose meeting it was decided, if it was."""
    aim: str | None = None
    """What the user wanted to know. Format 2 did not say."""

    def saying(self, label: str) -> "GivenLabel":
        return replace(self, label=label)

    @property
    def asked_for(self) -> str:
        return self.aim or ("random" if self.random else "labels")

    @property
    def via(self) -> str:
        if self.meeting is not None:
            return f"{MEETING} with {self.meeting}"
        return CHECK if self.random else DOUBTFUL


def with_given(votes: Votes, labels: Iterable[GivenLabel]) -> Votes:
    """The votes with these as anchors. One for an item or a class that is not there waits."""
    given = [each for each in labels if each.label in votes.classes]
    if not given:
        return votes
    known = Known(len(votes.items)).plus(
        pd.Index(votes.items.ids, dtype="str").get_indexer(pd.Index([each.item for each in given])),
        [votes.classes.index(str(each.label)) for each in given],
        teaches=True,
        origin=[Origin.DRAWN if each.random else Origin.PICKED for each in given],
        chance=[each.chance for each in given],
        via=[each.via for each in given],
    )
    return votes.with_known(votes.known.followed_by(known.where(known.entries["item"] != UNKNOWN)))
