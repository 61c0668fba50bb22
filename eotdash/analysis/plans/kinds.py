"""The kinds of plan. Each says which votes it buys, and what label it makes of them.

Sources are given by their codes in the `Trial`'s votes.
"""

from dataclasses import dataclass

import numpy as np

from eotdash.analysis.plans.trial import Run, Trial
from eotdash.arrays import Mask, Rows
from eotdash.votes import UNKNOWN


@dataclass(frozen=True)
class Ask:
    """Ask each of these sources once, and take the majority. A tie goes to the first of them."""

    sources: tuple[int, ...]

    def run(self, trial: Trial) -> Run:
        rows = np.concatenate([trial.by_source[source] for source in self.sources])
        return Run(trial.majority(rows), rows)


@dataclass(frozen=True)
class AskAny:
    """Buy votes from whichever of these sources comes along, and take the majority."""

    sources: frozenset[int]
    most: int | None = None
    """Votes on an item. None takes all that there are."""
    lead: int | None = None
    """Stop sooner, once a class has so many more votes than any other."""

    def run(self, trial: Trial) -> Run:
        votes = trial.votes
        is_kept = np.zeros(len(votes.sources), bool)
        is_kept[list(self.sources)] = True
        rows = np.flatnonzero(is_kept[votes.source])
        if self.most is not None:
            per_item = np.bincount(votes.item[rows], minlength=len(trial))
            turn = np.arange(len(rows)) - np.repeat(per_item.cumsum() - per_item, per_item)
            rows, turn = rows[turn < self.most], turn[turn < self.most]
            if self.lead is not None:
                rows = rows[_still_open(trial, rows, turn, self.lead)]
        return Run(trial.majority(rows), rows)


@dataclass(frozen=True)
class PassUnsure:
    """Ask one source, and pass on the items where it is unsure, or gives no answer."""

    first: int
    threshold: float
    """A confidence below this is unsure, and so is none at all."""
    then: Ask | AskAny

    @property
    def sources(self) -> tuple[int, ...]:
        return (self.first, *self.then.sources)

    def is_sure(self, trial: Trial) -> Mask:
        """(N,)"""
        return trial.by_item(trial.votes.confidence, self.first, np.nan) >= self.threshold

    def run(self, trial: Trial) -> Run:
        return _passed_on(trial, Ask((self.first,)), ~self.is_sure(trial), self.then)


@dataclass(frozen=True)
class PassDisputed:
    """Ask two sources, and pass on the items where they don't give the same answer."""

    pair: tuple[int, int]
    then: Ask | AskAny

    @property
    def sources(self) -> tuple[int, ...]:
        return (*self.pair, *self.then.sources)

    def run(self, trial: Trial) -> Run:
        one, other = (trial.by_item(trial.votes.label, source, UNKNOWN) for source in self.pair)
        return _passed_on(trial, Ask(self.pair), (one != other) | (one == UNKNOWN), self.then)


@dataclass(frozen=True)
class SecondOpinion:
    """Where the first of two sources is unsure, ask the second, and pass on the items that they dispute."""

    threshold: float
    checked: PassDisputed

    @property
    def sources(self) -> tuple[int, ...]:
        return self.checked.sources

    @property
    def then(self) -> Ask | AskAny:
        return self.checked.then

    @property
    def first_step(self) -> PassUnsure:
        first, second = self.checked.pair
        return PassUnsure(first, self.threshold, Ask((second,)))

    def run(self, trial: Trial) -> Run:
        is_sure, item = self.first_step.is_sure(trial), trial.votes.item
        alone, checked = replay(Ask(self.checked.pair[:1]), trial), replay(self.checked, trial)
        bought = alone.bought[is_sure[item[alone.bought]]], checked.bought[~is_sure[item[checked.bought]]]
        return Run(np.where(is_sure, alone.labels, checked.labels), np.concatenate(bought))


@dataclass(frozen=True)
class Weigh:
    """Buy the votes of another plan, and let the fitted model weigh them."""

    buying: Ask | AskAny

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(self.buying.sources)

    def run(self, trial: Trial) -> Run:
        bought = self.buying.run(trial).bought
        return Run(trial.by_model(bought), bought)


@dataclass(frozen=True)
class Today:
    """Every vote, and the model's labels. A known item is labelled as if it were not known."""

    sources: frozenset[int]

    def run(self, trial: Trial) -> Run:
        probabilities = trial.diagnosis.labelling.cross_validated[trial.item]
        return Run(trial.likeliest(probabilities, trial.votes.voted), np.arange(len(trial.votes)))


Cascade = PassUnsure | PassDisputed | SecondOpinion
Plan = Ask | AskAny | Cascade | Weigh | Today


def replay(plan: Ask | AskAny | PassDisputed, trial: Trial) -> Run:
    """Many plans share a step, so each is run once."""
    if plan not in trial.steps:
        trial.steps[plan] = plan.run(trial)
    return trial.steps[plan]


def _passed_on(trial: Trial, first: Ask, passed: Mask, then: Ask | AskAny) -> Run:
    """The later answer stands. Where there is none, the first does."""
    before, after = replay(first, trial), replay(then, trial)
    bought = after.bought[passed[trial.votes.item[after.bought]]]
    labels, answered = before.labels.copy(), trial.votes.item[bought]
    labels[answered] = after.labels[answered]
    return Run(labels, np.concatenate([before.bought, bought]))


def _still_open(trial: Trial, rows: Rows, turn: Rows, lead: int) -> Mask:
    """For each of these votes, whether no class had that lead on its item when its turn came."""
    item, label = trial.votes.item[rows], trial.votes.label[rows]
    counts = np.zeros((len(trial), len(trial.votes.classes)), np.int32)
    most, next_most = np.zeros((2, len(trial)), np.int32)
    is_open = np.zeros(len(rows), bool)
    for number in range(turn.max(initial=-1) + 1):
        now = np.flatnonzero(turn == number)
        now = now[most[item[now]] - next_most[item[now]] < lead]
        is_open[now] = True
        items = item[now]
        counts[items, label[now]] += 1
        reached = counts[items, label[now]]
        # A class that passes the most had it before, so the next most stays as it was.
        next_most[items] = np.where(
            reached > most[items], next_most[items], np.maximum(next_most[items], reached)
        )
        most[items] = np.maximum(most[items], reached)
    return is_open
