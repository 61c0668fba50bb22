"""Several models' vote as one candidate.

Which models vote, and who breaks a tie, are chosen on the reference's votes. So the items are dealt into
folds, and each fold is scored by what the other folds chose.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.distances import NOMINAL, Distance, by_value
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.binomial import wilson
from eotdash.tally.counting import crosstab, tally
from eotdash.votes import UNKNOWN, Roster, Votes

ALL, BEST = "(vote of all)", "(vote of the best)"
FOLDS = 5
"""The best models are chosen on all but one of so many parts of the items, and vote on that part."""
SIZES = (1, 3, 5)
"""So many of the best are tried, and then all."""
_TIE_BREAK = 1e-5
"""The most by which a better model's vote is heavier. It is too little to do anything but break a tie."""


@dataclass(frozen=True, eq=False)
class Lineup:
    """The models that were chosen on some of the items, and their vote on all. Arrays are (N,)."""

    chosen_on: Mask
    best: tuple[str, ...]
    of_all: Codes
    """The vote of all the models."""
    label: Codes
    """The vote of the best."""
    backing: Rows
    """How many of all the models voted for that label."""
    match: Floats
    """The share of the reference's votes that are for it."""


@dataclass(frozen=True, eq=False)
class JointVote:
    votes: Votes

    @cached_property
    def marked(self) -> Mask:
        """(L,) The sources outside the reference that the user has marked as models."""
        return np.array(
            [each.kind == "model" and not each.in_reference for each in self.votes.roster.members]
        )

    @cached_property
    def models(self) -> Votes:
        """The votes that count. Where no source is marked as a model, all outside the reference are."""
        votes = self.votes
        voting = self.marked if self.marked.any() else ~votes.roster.in_reference
        # One that always gives the same answer would outvote the others on a rare class.
        given = crosstab((len(votes.sources), len(votes.classes)), votes.source, votes.label)
        varying = voting & (np.count_nonzero(given, axis=1) > 1)
        return votes.select((varying if varying.any() else voting)[votes.source])

    @cached_property
    def members(self) -> Pairing:
        return Pairing(self.votes.select(self.votes.roster.in_reference[self.votes.source]))

    @cached_property
    def fold(self) -> Rows:
        """(N,) Each item's fold. It goes by the name, so it is the same in every question."""
        return (pd.util.hash_array(np.array(self.votes.items.names, object)) % FOLDS).astype(int)

    @cached_property
    def judged(self) -> Mask:
        """(N,) The items that both a member and a model voted on."""
        return self.members.votes.voted & self.models.voted

    @cached_property
    def without_each_fold(self) -> list[Lineup]:
        return [self._choose(self.judged & (self.fold != fold)) for fold in range(FOLDS)]

    @cached_property
    def final(self) -> Lineup:
        """The one to use from now on, chosen on all the items."""
        return self._choose(self.judged)

    def held_out(self, values: list[np.ndarray]) -> np.ndarray:
        """Each item's value by the lineup that never saw it, from an (N,) array for each of those."""
        return np.choose(self.fold, values)

    @cached_property
    def with_candidates(self) -> Votes:
        """The votes, and the joint ones as two more sources. A single model has none."""
        return self.with_joint_votes if len(np.unique(self.models.source)) > 1 else self.votes

    @cached_property
    def with_joint_votes(self) -> Votes:
        """The votes, and then those of `ALL` and `BEST`."""
        votes = self.votes
        of_all = self.held_out([each.of_all for each in self.without_each_fold])
        of_best = self.held_out([each.label for each in self.without_each_fold])
        labels = np.array([of_all, of_best])
        source, item = np.nonzero(labels != UNKNOWN)
        return Votes.of(
            votes.items,
            votes.roster.with_new(Roster.named([ALL, BEST]).members),
            votes.question,
            item=np.r_[votes.item, item],
            source=np.r_[votes.source, source + len(votes.sources)],
            label=np.r_[votes.label, labels[source, item]],
        )

    def _choose(self, chosen_on: Mask) -> Lineup:
        models, every_item = self.models, np.arange(len(chosen_on))
        ranked = self._best_first(chosen_on)
        place = np.zeros(len(models.sources), int)
        place[ranked] = np.arange(len(ranked))
        weight = models.weight * (1 + _TIE_BREAK / (1 + place[models.source]) ** 2)

        # The largest first, so that it wins a tie.
        sizes = [len(ranked), *(size for size in reversed(SIZES) if size < len(ranked))]
        labels = {size: self._vote(np.where(place[models.source] < size, weight, 0)) for size in sizes}
        closeness = {size: self._closeness(every_item, labels[size], self._distance) for size in sizes}
        size = max(sizes, key=lambda size: closeness[size][chosen_on].sum().round(6))

        label = labels[size]
        backs = models.label == label[models.item]
        backing = np.bincount(models.item[backs], models.weight[backs], len(label))
        return Lineup(
            chosen_on,
            best=tuple(models.sources[code] for code in ranked[:size]),
            of_all=labels[len(ranked)],
            label=label,
            backing=np.ceil(backing.round(6)).astype(int),
            match=self._closeness(every_item, label, NOMINAL),
        )

    def _best_first(self, chosen_on: Mask) -> Rows:
        """The models by the low end of their closeness to the members, so that luck doesn't lead."""
        models = self.models
        seen = np.where(chosen_on[models.item], models.weight, 0)
        items = np.bincount(models.source, seen, len(models.sources))
        close = np.bincount(models.source, seen * self._closeness_of_votes, len(models.sources))
        merit, _ = wilson(close / np.maximum(items, 1), items)
        voting = np.flatnonzero(np.bincount(models.source))
        return voting[np.lexsort((np.array(models.sources)[voting], -merit[voting].round(9)))]

    def _vote(self, weight: Floats) -> Codes:
        """(N,) The models' label, when their votes have these weights."""
        models = self.models
        counts = tally(weight, (len(models.classes), len(models.items)), models.label, models.item).T
        return np.where(counts.any(axis=1), models.question.central(counts), UNKNOWN).astype(np.int32)

    @cached_property
    def _distance(self) -> Distance:
        return by_value(self.votes.question)

    @cached_property
    def _closeness_of_votes(self) -> Floats:
        return self._closeness(self.models.item, self.models.label, self._distance)

    def _closeness(self, item: Rows, label: Codes, distance: Distance) -> Floats:
        """From 0 to 1: the share of members who agree, or 1 − the root mean squared difference of grades."""
        mean = self.members.from_all(item, label.clip(0), distance) * self.members.per_voter[item]
        return np.where(label == UNKNOWN, 0, 1 - distance.length(mean))
