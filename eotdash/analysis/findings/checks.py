"""Each vote beside its item's known label, or the class that the other sources settle on.

These are the counts behind findings, feedback and rounds.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.calibration.consensus import Consensus
from eotdash.tally.counting import rows_by_code, tally, voices
from eotdash.tally.jury import Jury, jury
from eotdash.tally.overlap import ENOUGH_OVERLAP, Overlap
from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import UNKNOWN, Votes

SETTLED = 0.8
"""How sure the other sources' votes must make the model before a vote is checked against them."""
ENOUGH_CHECKS = 20
"""With fewer checked votes than this, a source is not judged."""


@dataclass(frozen=True, eq=False)
class Checks:
    votes: Votes
    profiles: Profiles
    overlap: Overlap
    cleared: Mask
    """(L,) On known labels, these sources are right at least as often as the others together."""
    camp: Codes
    """(L,) A source is held only to those with the same number. Without camps, all are 0."""

    # One entry per vote.
    others: Codes
    """The known label, or the class that the other sources settle on, or UNKNOWN."""
    known: Mask
    sureness: Floats
    """The probability of that class, from the other sources' votes alone."""
    support: Counts
    """The other sources' votes for that class."""
    voters: Counts
    """All the other sources' votes on the item."""

    @cached_property
    def checked(self) -> Mask:
        return (self.others != UNKNOWN) & self.overlap.assessable[self.votes.source]

    @cached_property
    def matched(self) -> Floats:
        """For each checked vote, 1 or 0. On a scale it may be a half."""
        return self.votes.question.match[self.others, self.votes.label] * (self.others != UNKNOWN)

    @cached_property
    def table(self) -> Counts:
        """(L, d, d) Checked votes by source, the others' class and the class voted."""
        shape = len(self.votes.sources), len(self.votes.classes), len(self.votes.classes)
        cells = [codes[self.checked] for codes in (self.votes.source, self.others, self.votes.label)]
        return np.rint(tally(self.votes.weight[self.checked], shape, *cells)).astype(int)

    @cached_property
    def voted(self) -> Counts:
        """(L, d) All votes, checked or not, by source and class."""
        shape = len(self.votes.sources), len(self.votes.classes)
        return np.rint(tally(self.votes.weight, shape, self.votes.source, self.votes.label)).astype(int)

    @cached_property
    def rows(self) -> list[Rows]:
        """The positions of each source's votes."""
        return rows_by_code(self.votes.source, len(self.votes.sources))

    def items_of(self, source: int) -> Rows:
        return np.unique(self.votes.item[self.rows[source]])

    def select(self, keep: Mask) -> Self:
        per_vote = {
            name: getattr(self, name)[keep] for name in ("others", "known", "sureness", "support", "voters")
        }
        return replace(self, votes=self.votes.select(keep), **per_vote)


def check_votes(
    votes: Votes, consensus: Consensus, parts: Overlap, overturned: Mask, camp: Codes, reference: Jury | None
) -> Checks:
    """On the `overturned` items, known labels have shown the sources' consensus to be likely wrong.

    Labels from meetings are not used. Only votes that look wrong are reviewed there, so they would flatter
    whoever had a meeting, and only in the round that was reviewed.
    """
    profiles, (best, sureness) = consensus.profiles, consensus.by_others
    truth, voice = votes.known.unpicked.labels[votes.item], voices(votes.item, profiles.family[votes.source])
    known, heard = truth != UNKNOWN, votes.weight * ~profiles.blanket[votes.source]
    nearer = votes.question.closeness[truth, votes.label] - votes.question.closeness[truth, best]
    scored = np.bincount(votes.source, votes.weight * known, len(votes.sources))
    lead = np.bincount(votes.source, votes.weight * known * nearer, len(votes.sources))
    cleared = (scored >= ENOUGH_OVERLAP) & (lead >= 0)

    counts = tally(heard, (len(votes.items), len(votes.classes)), votes.item, votes.label)
    if (partnered := ~parts.assessable[votes.source]).any():
        # Nobody is blamed here, so every difference is one to talk over.
        own = tally(heard, (len(votes), len(votes.classes)), voice, votes.label)[voice]
        best = np.where(partnered, (counts[votes.item] - own).argmax(axis=1), best)
    # A family's votes on an item are judged by the same others, and so share their `best`.
    own_support = np.bincount(voice, heard * (votes.label == best))[voice]
    support = np.ceil(counts[votes.item, best] - own_support - 1e-6)
    voters = np.rint(counts.sum(axis=1)[votes.item] - np.bincount(voice, heard)[voice])
    sure = sureness >= _bars(votes, sureness * (support > 0))[votes.source]
    settled = (support > 0) & (partnered | sure) & ~overturned[votes.item]
    for number in range(camp.max() + 1) if camp.any() else ():
        settled &= (camp[votes.source] != number) | (jury(votes, camp == number).labels == best)
    if reference:
        best, voters = reference.labels, reference.counts.sum(axis=1)[reference.case].round()
        support = np.ceil(reference.counts[reference.case, best] - 1e-6)
        settled, sureness = best != UNKNOWN, (support + 1) / (voters + 1)
    others = np.select([known, settled], [truth, best], UNKNOWN).astype(np.int32)
    sureness = np.where(known, 1, sureness)
    support, voters = support.astype(int), voters.astype(int)
    return Checks(votes, profiles, parts, cleared, camp, others, known, sureness, support, voters)


def _bars(votes: Votes, sureness: Floats) -> Floats:
    """(L,) A busy source among unsure colleagues is checked where they are surest, or it never would be."""
    sources, chance = len(votes.sources), 1 / len(votes.classes)
    lower = (SETTLED + chance) / 2
    sure, fairly_sure = (
        np.bincount(votes.source, votes.weight * (sureness >= bar), sources) for bar in (SETTLED, lower)
    )
    return np.where((sure < ENOUGH_CHECKS) & (fairly_sure >= 5 * ENOUGH_CHECKS), lower, SETTLED)
