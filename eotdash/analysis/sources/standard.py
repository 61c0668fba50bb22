"""What a vote is held to: its item's known label, else the reference, else the other sources.

Health counts votes against the chances of each class (`scored`). Findings, meetings and rounds need counts
that a person can verify, so they take one class, and only where it is clear (`checks`).

Only a label that was drawn blind counts here as known. Any other may have been picked for showing someone
wrong, or right. It still teaches the calibration, and a meeting shows it, but its item is counted like the
rest.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eotdash.analysis.findings.checks import Checks, family_voices
from eotdash.analysis.labels.labelling import Labelling
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.calibration.calibrated import Calibrated, Scored, classes_at
from eotdash.calibration.consensus import Consensus
from eotdash.tally.binomial import p_values
from eotdash.tally.counting import tally, voices
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.jury import Jury, jury
from eotdash.tally.sources.tie_breaks import TieBreaks, tie_breaks
from eotdash.votes import UNKNOWN, Votes

SETTLED = 0.8
"""How sure the other sources' votes must make the model before a vote is checked against them."""
BUSY = 5 * ENOUGH_ITEMS
"""A source with so many votes where the others are fairly sure, and too few where they are sure, is checked
on the former. Else it never would be."""
ALWAYS = 0.9
"""Two sources are a fixed pair if this share of each one's paired items are with the other."""
CLEARING_LUCK = 0.05
"""The most chance that known labels clear a source whose colleagues are as good as they seem."""


class _Opinion(NamedTuple):
    """What a set of judges say of each vote. The fields are those of `Checks`."""

    others: Codes
    sureness: Floats
    support: Floats
    voters: Floats
    undisputed: Mask


@dataclass(frozen=True, eq=False)
class Standard:
    truth: Labelling
    """The labels that every known label has taught."""
    consensus: Consensus
    league: Codes
    """(L,) A source is compared only with those that have the same number. Usually all are 0."""
    doubted: bool
    """Whether there is reason to think that the sources' consensus is often wrong."""

    @property
    def votes(self) -> Votes:
        return self.truth.votes

    @property
    def calibrated(self) -> Calibrated:
        return self.truth.calibrated

    @cached_property
    def tie_breaks(self) -> TieBreaks:
        votes, one_sided = self.votes, self.consensus.profiles.one_sided
        # Rules that fire together and clash were not called in for it.
        return tie_breaks(votes.select(~one_sided[votes.source]) if one_sided.any() else votes)

    @cached_property
    def assessable(self) -> Mask:
        """(L,) The sources whose quality the votes and the known labels can show.

        Whichever side a tie-breaker takes, one colleague agrees with it. So only given labels can judge it.
        """
        unjudged = self.tie_breaks.breakers
        if unjudged.any():
            votes = self.votes
            given = np.bincount(votes.source, votes.weight * self._given, len(votes.sources))
            unjudged = unjudged & (given < ENOUGH_ITEMS)
        return self.truth.overlap.assessable & ~unjudged

    @property
    def well_seen(self) -> Mask:
        """(L,) The sources with enough votes. The others may rank anywhere by luck."""
        return self.consensus.profiles.items >= ENOUGH_ITEMS

    # For Health.

    @cached_property
    def scored(self) -> Scored:
        """The votes beside the chances of each class, and joint draws of the labels."""
        scored, known = self.calibrated.scored, self.votes.known
        picked = np.flatnonzero((known.has_label & ~known.drawn & self.votes.voted)[scored.item])
        if not len(picked):
            return scored
        # The nearer they come to being all the items, the less it can matter how they were picked.
        belief = known.has_label[self.votes.voted].mean() ** 2
        chances = belief * scored.probabilities[picked] + (1 - belief) * self._as_if_unknown(picked)
        probabilities, labels = scored.probabilities.copy(), scored.labels.copy()
        probabilities[picked] = chances
        levels = self.calibrated.random("picked").random(labels[picked].shape, np.float32)
        labels[picked] = classes_at(levels, chances.T[:-1, :, None])
        return scored._replace(probabilities=probabilities, labels=labels)

    @cached_property
    def is_open(self) -> Mask:
        """For each row of `scored`, whether its label is left to the calibration."""
        told = self.votes.known.drawn[self.scored.item]
        return ~told if self._reference is None else ~told & ~self._reference.shares.any(axis=1)

    @property
    def row(self) -> Rows:
        """For each of all the votes, its row of `scored`."""
        return self.votes.item if self._reference is None else self._reference.case

    @cached_property
    def resampling(self) -> Floats:
        """(N, S) A weight for each item in each draw, since the items are a sample of others."""
        return self.calibrated.resampling()

    def _as_if_unknown(self, rows: Rows) -> Floats:
        """(rows, d) The reference's consensus, or else what the calibration makes of the votes."""
        item = rows if self._reference is None else self._reference.item[rows]
        votes = self.calibrated.layer.sight.votes
        chances = self.calibrated.predict(votes.select(np.isin(votes.item, item)))[item]
        if self._reference is None:
            return chances
        shares = self._reference.shares[rows]
        return np.where(shares.any(axis=1, keepdims=True), shares, chances)

    # For findings, meetings and rounds.

    @cached_property
    def checks(self) -> Checks:
        votes = self.votes
        opinion = self._by_the_others() if self._reference is None else _by_a_jury(self._reference)
        known = votes.known.drawn[votes.item]
        label = votes.known.labels[votes.item]
        cleared = self._cleared(known, label)

        # Between two who are only ever set against each other, a difference is only something to talk over.
        has_judges = self.consensus.overlap.assessable & ~cleared & ~self.tie_breaks.breakers
        by_others = (opinion.others != UNKNOWN) & has_judges[votes.source] & ~self._in_a_fixed_pair()
        checked = self._given | by_others
        return Checks(
            votes,
            self.consensus.profiles,
            self.assessable,
            self.league,
            cleared,
            self.tie_breaks.breakers,
            others=np.where(known, label, opinion.others).astype(np.int32),
            checked=checked & self.assessable[votes.source],
            given=self._given,
            sureness=np.where(known, 1, opinion.sureness),
            support=np.ceil(opinion.support - 1e-6).astype(int),
            voters=np.rint(opinion.voters).astype(int),
            undisputed=opinion.undisputed,
        )

    @property
    def _reference(self) -> Jury | None:
        return self.calibrated.reference

    @cached_property
    def _given(self) -> Mask:
        """For each vote, whether a known label or the reference says what is right."""
        drawn = self.votes.known.drawn[self.votes.item]
        return drawn if self._reference is None else drawn | (self._reference.labels != UNKNOWN)

    def _by_the_others(self) -> _Opinion:
        """The class that the model settles on without the voter's family, if no other has more votes."""
        votes, others = self.votes, _Others(self.votes, self.consensus)
        best, sureness = self.consensus.by_others
        unassessed = ~self.consensus.overlap.assessable[votes.source]
        if unassessed.any():
            best = np.where(unassessed, others.favourite(), best)
        support, rival = others.votes_for(best), others.most_against(best)

        # Where only disputes got a third vote, the other items must count too, or only disputes are left.
        sureness = np.where(self.tie_breaks.agreed[votes.item], 1, sureness)
        sure = unassessed | (sureness >= _bars(votes, np.where(support > 0, sureness, 0))[votes.source])
        settled = sure & (support > 0) & (support >= rival) & ~self._overturned[votes.item]
        if self.league.any():
            for number in np.unique(self.league):
                members = self.league == number
                settled &= ~members[votes.source] | (jury(votes, members).labels == best)
        return _Opinion(np.where(settled, best, UNKNOWN), sureness, support, others.voters, support > rival)

    def _in_a_fixed_pair(self) -> Mask:
        """For each vote, whether the only other on its item is from its source's constant partner."""
        votes, sources = self.votes, len(self.votes.sources)
        paired = (np.bincount(votes.item, minlength=len(votes.items)) == 2) & ~self.tie_breaks.agreed
        rows, fixed = np.flatnonzero(paired[votes.item]), np.zeros(len(votes), bool)
        if len(rows):
            item, source = votes.item[rows], votes.source[rows]
            partner = (np.bincount(item, source)[item] - source).astype(np.int32)
            pair, in_pairs = voices(source, partner), np.bincount(source, minlength=sources)
            together = np.bincount(pair)[pair]
            always = together >= ALWAYS * np.maximum(in_pairs[source], in_pairs[partner])
            fixed[rows] = always & (together >= ENOUGH_ITEMS)
        return fixed

    @cached_property
    def _overturned(self) -> Mask:
        """(N,) The items on which the consensus is likely wrong, going by what the known labels taught."""
        if not self.doubted:
            return np.zeros(len(self.votes.items), bool)
        return self.scored.probabilities.argmax(axis=1) != self.consensus.probabilities.argmax(axis=1)

    def _cleared(self, known: Mask, label: Codes) -> Mask:
        """(L,) The sources that known labels mostly bear out where they differ from a sure consensus."""
        votes, closeness = self.votes, self.votes.question.closeness
        if self._reference is not None or not known.any():
            return np.zeros(len(votes.sources), bool)
        best, sureness = self.consensus.by_others
        tested = known & (sureness >= SETTLED)
        nearer = np.where(tested, closeness[label, votes.label] - closeness[label, best], 0)
        won = np.bincount(votes.source, votes.weight * (nearer > 0), len(votes.sources))
        lost = np.bincount(votes.source, votes.weight * (nearer < 0), len(votes.sources))
        return (won >= lost) & (p_values(won, won + lost, 1 - SETTLED) < CLEARING_LUCK)


class _Others:
    """For each vote, the votes on its item from outside its family. A blanket rule is not heard."""

    def __init__(self, votes: Votes, consensus: Consensus) -> None:
        profiles = consensus.profiles
        self.votes = votes
        self.heard = np.where(profiles.blanket[votes.source], 0, votes.weight)
        self.counts = tally(self.heard, (len(votes.items), len(votes.classes)), votes.item, votes.label)
        self.voice = family_voices(votes, profiles)
        self.one_each = self.voice.max() + 1 == len(votes)
        self.voters = np.bincount(votes.item, self.heard)[votes.item] - self._own(self.heard)

        # Without one voice, the class with the most votes is still one of these two.
        first = self.counts.argmax(axis=1)
        second = np.where(np.arange(len(votes.classes)) == first[:, None], -1, self.counts).argmax(axis=1)
        self.leaders = first[votes.item], second[votes.item]
        self.for_leaders = [self.votes_for(each) for each in self.leaders]

    def votes_for(self, label: Rows) -> Floats:
        """`label` has a class for each vote, the same throughout a voice."""
        own = self._own(np.where(self.votes.label == label, self.heard, 0))
        return (self.counts[self.votes.item, label] - own).round(6)

    def favourite(self) -> Rows:
        return np.where(self.for_leaders[0] >= self.for_leaders[1], *self.leaders)

    def most_against(self, label: Rows) -> Floats:
        """The most votes for any class but this."""
        pairs = zip(self.leaders, self.for_leaders, strict=True)
        return np.maximum(*(np.where(leader == label, 0, count) for leader, count in pairs))

    def _own(self, values: Floats) -> Floats:
        return values if self.one_each else np.bincount(self.voice, values).astype(float)[self.voice]


def _by_a_jury(judges: Jury) -> _Opinion:
    best = judges.labels
    support, voters = judges.counts[judges.case, best], judges.counts.sum(axis=1)[judges.case]
    most = judges.counts.max(axis=1, keepdims=True)
    leads_alone = ((judges.counts == most).sum(axis=1) == 1)[judges.case] & (support == most[judges.case, 0])
    return _Opinion(best, (support + 1) / (voters + 1), support, voters, leads_alone)


def _bars(votes: Votes, sureness: Floats) -> Floats:
    """(L,) How sure the others must be of each source's items."""
    fairly = (SETTLED + 1 / len(votes.classes)) / 2
    sure = np.bincount(votes.source, votes.weight * (sureness >= SETTLED), len(votes.sources))
    fairly_sure = np.bincount(votes.source, votes.weight * (sureness >= fairly), len(votes.sources))
    return np.where((sure < ENOUGH_ITEMS) & (fairly_sure >= BUSY), fairly, SETTLED)
