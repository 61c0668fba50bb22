"""Several models' vote as one candidate, and the items on which it can be left alone.

Which models vote, who breaks a tie and how many must agree are all chosen on the reference's votes. So the
items are dealt into folds, and each fold is scored by what the other folds chose.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.pairing import Pairing, Scores, unit_scores
from eotdash.tally.binomial import wilson
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN, Roster, Votes

ALL, BEST = "(vote of all)", "(vote of the best)"
FOLDS = 5
SIZES = (1, 3, 5)
"""So many of the best are tried, and then all."""


@dataclass(frozen=True, eq=False)
class Choice:
    """Made on some of the items, and applied to all. Arrays are (N,)."""

    made_on: Mask
    best: tuple[str, ...]
    of_all: Codes
    label: Codes
    """The vote of the best."""
    backing: Rows
    """How many of all the models voted for that label."""
    match: Floats
    """The share of the reference's votes that are for it."""

    def bar(self, target: float) -> float:
        """The least backing from which the labels match so often, or infinity."""
        backing, match = self.backing[self.made_on], self.match[self.made_on]
        items, matches = (np.bincount(backing, each)[::-1].cumsum()[::-1] for each in (None, match))
        enough = (matches >= target * items - 1e-9) & (np.bincount(backing) > 0)
        return float(min(np.flatnonzero(enough[1:]) + 1, default=np.inf))


@dataclass(frozen=True, eq=False)
class JointVote:
    votes: Votes

    @cached_property
    def marked(self) -> list[str]:
        """The models outside the reference."""
        votes = self.votes
        return [
            name
            for name in votes.sources
            if votes.roster.kinds.get(name) == "model" and name not in votes.roster.reference
        ]

    @cached_property
    def models(self) -> Votes:
        """Where no source is marked as a model, every one outside the reference is taken for one."""
        votes = self.votes
        voting = pd.Index(votes.sources).isin(self.marked) if self.marked else ~votes.roster.in_reference
        return votes.select(voting[votes.source])

    @cached_property
    def members(self) -> Pairing:
        return Pairing(self.votes.select(self.votes.roster.in_reference[self.votes.source]))

    @cached_property
    def fold(self) -> Rows:
        """(N,) By the item's name, so that neither the rows' order nor the question changes it."""
        return (pd.util.hash_array(np.array(self.votes.items.names, object)) % FOLDS).astype(int)

    @cached_property
    def choices(self) -> list[Choice]:
        """One without each fold, and last the one to use from now on, made on all the items."""
        judged = (self.members.voters > 0) & (np.bincount(self.models.item, minlength=len(self.fold)) > 0)
        return [self._choose(judged & (self.fold != fold)) for fold in range(FOLDS + 1)]

    def held_out(self, values: list[np.ndarray]) -> np.ndarray:
        """Of an (N,) array for each choice, each item's value by the choice that never saw it."""
        return np.choose(self.fold, values[:FOLDS])

    @cached_property
    def with_candidates(self) -> Votes:
        """The votes, and the joint ones as two more sources."""
        votes = self.votes
        if np.count_nonzero(np.bincount(self.models.source)) < 2:
            return votes
        labels = np.array(
            [self.held_out([getattr(c, name) for c in self.choices]) for name in ("of_all", "label")]
        )
        source, item = np.nonzero(labels != UNKNOWN)
        return Votes.of(
            votes.items,
            votes.roster.with_new(Roster.named([ALL, BEST]).members),
            votes.question,
            item=np.r_[votes.item, item],
            source=np.r_[votes.source, source + len(votes.sources)],
            label=np.r_[votes.label, labels[source, item]],
        )

    def _choose(self, made_on: Mask) -> Choice:
        models, everything = self.models, np.arange(len(made_on))
        seen = models.weight * made_on[models.item]
        items, close = (
            np.bincount(models.source, seen * each, len(models.sources)) for each in (1, self._close)
        )
        merit = wilson(close / np.maximum(items, 1), items)[0].round(9)
        voting = np.flatnonzero(np.bincount(models.source))
        ranked = voting[np.lexsort((np.array(models.sources)[voting], -merit[voting]))]
        place = np.zeros(len(items), int)
        place[ranked] = np.arange(len(ranked))
        # The better sources' votes are a shade heavier, which settles ties and nothing else.
        weight = models.weight * (1 + 1e-5 / (1 + place[models.source]) ** 2)
        sizes = [size for size in SIZES if size < len(ranked)] + [len(ranked)]
        labels = {size: self._vote(weight * (place[models.source] < size)) for size in reversed(sizes)}
        scores = unit_scores(self.votes)
        size = max(
            labels, key=lambda n: self._closeness(everything, labels[n], scores)[made_on].sum().round(6)
        )
        label = labels[size]
        backing = np.bincount(models.item, models.weight * (models.label == label[models.item]), len(label))
        return Choice(
            made_on,
            tuple(models.sources[code] for code in ranked[:size]),
            labels[len(ranked)],
            label,
            np.ceil(backing - 1e-6).astype(int),
            self._closeness(everything, label, None),
        )

    def _vote(self, weight: Floats) -> Codes:
        """(N,) The commonest class, or on a scale the median."""
        models = self.models
        counts = tally(weight, (len(models.classes), len(models.items)), models.label, models.item)
        total = counts.sum(axis=0)
        label = (counts.cumsum(axis=0) >= total / 2 if models.question.ordered else counts).argmax(axis=0)
        return np.where(total > 0, label, UNKNOWN).astype(np.int32)

    @cached_property
    def _close(self) -> Floats:
        return self._closeness(self.models.item, self.models.label, unit_scores(self.votes))

    def _closeness(self, item: Rows, label: Codes, scores: Scores) -> Floats:
        """From 0 to 1: the share of members who agree, or 1 − the root mean squared difference of scores."""
        distance = self.members.from_all(item, label.clip(0), scores) / self.members.voters[item].clip(1)
        return (1 - (distance if scores is None else np.sqrt(distance.clip(0)))) * (label != UNKNOWN)
