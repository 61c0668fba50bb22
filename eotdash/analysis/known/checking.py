"""Which items to ask the user about: random ones to measure the labels, and disputed ones to settle them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.util import hash_array

from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.labels.exhibits import shown_columns
from eotdash.analysis.labels.second_look import most_doubtful
from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.votes import UNKNOWN, Known, Origin, Votes

CHECK, SETTLE, MEETING = "Check", "Settle", "A meeting"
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

    @property
    def via(self) -> str:
        if self.meeting is not None:
            return f"{MEETING} with {self.meeting}"
        return CHECK if self.random else SETTLE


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


def random_items(votes: Votes) -> Rows:
    """The items with a vote and no anchor. Their order follows from their ids, so it outlasts a new batch."""
    rows = np.flatnonzero(
        np.bincount(votes.item, minlength=len(votes.items)) * (votes.known.anchors.labels == UNKNOWN)
    )
    return rows[np.argsort(hash_array(np.array(votes.items.names, object)[rows], categorize=False))]


def disputed_items(answers: Answers) -> Rows:
    """Most doubtful first."""
    rows = most_doubtful(answers)
    return rows[(answers.counts > 0).sum(axis=1)[rows] > 1]


def blind_sheet(votes: Votes, count: int) -> pd.DataFrame:
    """Random items with an empty `label`, and no vote. `sample` tells the reader how they were drawn."""
    if count < 1:
        raise InputError(f"A sheet needs at least one item, not {count}.")
    rows = random_items(votes)[:count]
    asked = {"question": votes.question.name} if votes.question.name else {}
    shown = votes.items.columns[shown_columns(votes)].iloc[rows].reset_index(drop=True)
    shown = shown.rename(columns={name: f"item's {name}" for name in ("item", *asked, "label", "sample")})
    return pd.DataFrame(
        {"item": [votes.items.names[row] for row in rows], **asked, **shown, "label": "", "sample": "random"}
    )
