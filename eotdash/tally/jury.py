"""Some sources as the standard that all are held to. None of them is held to its own vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.counting import tally, voices
from eotdash.tally.majority import sole_leader, vote_counts
from eotdash.votes import Votes


@dataclass(frozen=True, eq=False)
class Jury:
    """There is a case for each item, and then one for each juror on each of its items, without that juror."""

    votes: Votes
    case: Rows
    """For each vote."""
    item: Rows
    """(cases,)"""
    counts: Floats
    """(cases, d) The jurors' votes."""

    @cached_property
    def shares(self) -> Floats:
        """(cases, d) Their majority, or on a scale their median. Zeros where none voted."""
        return self.votes.question.majority(self.counts) * self.counts.any(axis=1, keepdims=True)

    @property
    def labels(self) -> Codes:
        """For each vote, the class that it is held to, or UNKNOWN."""
        return sole_leader(self.shares)[self.case]


def jury(votes: Votes, jurors: Mask) -> Jury:
    sitting, items = jurors[votes.source], len(votes.items)
    own = votes.select(sitting)
    voice, everyone = voices(own.item, own.source), vote_counts(own)
    item = np.zeros(voice.max(initial=-1) + 1, int)
    item[voice] = own.item
    others = everyone[item] - tally(own.weight, (len(item), len(votes.classes)), voice, own.label)
    case = votes.item.copy()
    case[sitting] = items + voice
    return Jury(votes, case, np.r_[np.arange(items), item], np.r_[everyone, others * (others > 1e-6)])
