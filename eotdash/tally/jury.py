"""A jury: some sources whose majority all are held to. No juror is held to its own vote."""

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
        heard = self.counts.any(axis=1, keepdims=True)
        return np.where(heard, self.votes.question.majority(self.counts), 0)

    @property
    def labels(self) -> Codes:
        """For each vote, the class that it is held to, or UNKNOWN."""
        return sole_leader(self.shares)[self.case]


def jury(votes: Votes, jurors: Mask) -> Jury:
    sitting, items = jurors[votes.source], len(votes.items)
    own = votes.select(sitting)
    everyone = vote_counts(own)

    voice = voices(own.item, own.source)
    item = np.zeros(voice.max(initial=-1) + 1, int)
    item[voice] = own.item
    others = everyone[item] - tally(own.weight, (len(item), len(votes.classes)), voice, own.label)
    others[others < 1e-6] = 0

    case = votes.item.copy()
    case[sitting] = items + voice
    return Jury(votes, case, np.concatenate([np.arange(items), item]), np.concatenate([everyone, others]))
