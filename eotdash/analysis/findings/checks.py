"""Each vote beside the class that the other sources settle on: the counts behind findings and feedback."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.analysis.labels.predict import impartial, judged_by_others
from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.posterior import Fit
from eotdash.tally.counting import rows_by_code, tally, voices
from eotdash.tally.majority import vote_counts
from eotdash.tally.overlap import Overlap, overlap
from eotdash.tally.sides import only_class
from eotdash.votes import UNKNOWN, Votes

SETTLED = 0.8
"""How sure the other sources' votes must make the model before a vote is checked against them."""
ENOUGH_CHECKS = 20
"""With fewer checked votes than this, a source is not judged."""
NEARLY_ALWAYS = 0.85


@dataclass(frozen=True, eq=False)
class Checks:
    votes: Votes
    family: Codes
    """(L,) Sources that copy each other share a number, and never check each other."""
    one_sided: Mask
    """(L,) The sources that only ever vote one class, as most rules do."""
    overlap: Overlap

    # One entry per vote.
    others: Codes
    """The class that the other sources settle on, or UNKNOWN."""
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
    def matched(self) -> Mask:
        return self.others == self.votes.label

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
        per_vote = {name: getattr(self, name)[keep] for name in ("others", "sureness", "support", "voters")}
        return replace(self, votes=self.votes.select(keep), **per_vote)


def check_votes(fit: Fit) -> Checks:
    """Anchors are left out. Meetings review only the votes that look wrong, so counting their
    corrections would flatter whoever had a meeting, and only in the round that was reviewed.
    """
    votes, family = fit.votes, fit.posterior.family
    one_sided = only_class(votes) != UNKNOWN
    # A rule that fires on everything would make each good rule for another class look wrong.
    judge = ~fire_everywhere(votes, one_sided)
    parts = overlap(votes)
    posterior = impartial(fit.posterior, parts)
    posterior = replace(
        posterior,
        evidence=posterior.evidence * judge[:, None, None],
        silence=posterior.silence * judge[:, None],
    )
    chances = judged_by_others(Fit(replace(votes, anchor=np.full_like(votes.anchor, UNKNOWN)), posterior))
    best = chances.argmax(axis=1)
    sureness = chances[np.arange(len(best)), best]

    # A family's votes on an item are judged by the same others, and so share their `best`.
    voice, heard = voices(votes.item, family[votes.source]), judge[votes.source]
    counts = vote_counts(votes if judge.all() else votes.select(heard))
    if (partnered := ~parts.assessable[votes.source]).any():
        # Nobody is blamed here, so every difference is one to talk over.
        own = tally(votes.weight * heard, (len(votes), len(votes.classes)), voice, votes.label)[voice]
        best = np.where(partnered, (counts[votes.item] - own).argmax(axis=1), best)
    own_support, own_votes = (
        np.bincount(voice, votes.weight * own)[voice] for own in (heard & (votes.label == best), heard)
    )
    support = np.ceil(counts[votes.item, best] - own_support - 1e-6).astype(int)
    voters = np.rint(counts.sum(axis=1)[votes.item] - own_votes).astype(int)
    settled = (support > 0) & (partnered | (sureness >= _bars(votes, sureness * (support > 0))[votes.source]))
    others = np.where(settled, best, UNKNOWN).astype(np.int32)
    return Checks(votes, family, one_sided, parts, others, sureness, support, voters)


def _bars(votes: Votes, sureness: Floats) -> Floats:
    """(L,) A busy source among unsure colleagues is checked where they are surest, or it never would be."""
    sources, chance = len(votes.sources), 1 / len(votes.classes)
    lower = (SETTLED + chance) / 2
    sure, fairly_sure = (
        np.bincount(votes.source, votes.weight * (sureness >= bar), sources) for bar in (SETTLED, lower)
    )
    return np.where((sure < ENOUGH_CHECKS) & (fairly_sure >= 5 * ENOUGH_CHECKS), lower, SETTLED)


def fire_everywhere(votes: Votes, one_sided: Mask) -> Mask:
    """(L,) The one-sided sources that vote on nearly every item."""
    # Where nobody votes anything else, one answer may well be right.
    contested = np.bincount(votes.label, minlength=len(votes.classes)) <= 0.98 * len(votes)
    sided = votes.select(one_sided[votes.source] & contested[votes.label])
    covered = np.bincount(sided.source, sided.weight, len(one_sided))
    return np.rint(covered) >= NEARLY_ALWAYS * len(votes.items)
