"""How accurate plans are, and how much of that is the luck of having been picked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eotdash.analysis.plans.kinds import AskAny, Plan, Today, Weigh
from eotdash.analysis.plans.search import Market, Search
from eotdash.arrays import Codes, Floats, Mask

SPLITS = 12
"""How many times the items are split in two, to see what a search on one half is worth on the other."""
SAME_PRICE = 1.05
"""A plan's price moves by about this factor with the items that its sources were chosen on."""
MOST_INDEPENDENT = 400
"""The calibration's mistakes come in kinds that it has no weight for, so they don't average out. However
many labels are open, they are worth no more than so many items. On real sets, 90% intervals then hold."""


class Score(NamedTuple):
    labels: Codes
    """(N,)"""
    earned: Floats
    """(N,) What each label is expected to earn, by `Question.closeness`."""
    cast: Floats
    """(L,) The votes that it buys from each source, per item."""
    price: float
    """Per item, in the market's units."""


@dataclass(frozen=True, eq=False)
class Scorer:
    """An item that a plan leaves with no label earns nothing."""

    market: Market
    _scores: dict[Plan, Score] = field(default_factory=dict, init=False, repr=False)

    def score(self, plan: Plan) -> Score:
        if plan not in self._scores:
            trial, price = self.market.trial, self.market.price
            labels, bought = plan.run(trial)
            cast = np.bincount(trial.votes.source[bought], minlength=len(price)) / len(trial)
            earned = self._worth[np.arange(len(trial)), labels]
            self._scores[plan] = Score(labels, earned, cast, round(float(cast @ price), 12))
        return self._scores[plan]

    def search(self, counted: Mask) -> Search:
        votes = self.market.trial.votes
        return Search(self.market, self._worth[votes.item, votes.label], counted)

    def as_counted(self, plans: Sequence[Plan]) -> Floats:
        """Each plan's mean closeness to the truth."""
        return np.array([self.score(plan).earned.mean(dtype=float) for plan in plans])

    def unflattered(self, plans: Sequence[Plan]) -> Floats:
        """The same, as it can be expected on other items.

        No plan is put above the best at its price, less the luck that the best at that price has had. Plans
        that choose among the sources have more room for luck, so the others are held only to each other.
        Today's setup was not picked, and keeps its figure.
        """
        is_weighed = np.array([isinstance(plan, Weigh) for plan in plans])
        value = self.as_counted(plans) - np.where(is_weighed, self._memorised, 0)
        for chooses in (True, False):
            rivals = [
                row
                for row, plan in enumerate(plans)
                if not isinstance(plan, Today) and self._chooses(plan) == chooses
            ]
            price = np.array([self.score(plans[row]).price for row in rivals])
            best = np.where(price <= price[:, None], value[rivals], 0).max(axis=1, initial=0)
            value[rivals] = np.minimum(value[rivals], best - self._luck(price, chooses))
        return value

    def draws(self, plans: Sequence[Plan], credit: Floats) -> Floats:
        """(plans, S) The mean of `credit[true, label]` in each draw of the labels and of the items."""
        trial = self.market.trial
        truth = trial.diagnosis.pruner.truth.labels[trial.item]
        labels = np.array([self.score(plan).labels for plan in plans])
        draws = np.zeros((len(plans), truth.shape[1]))
        for label, by_truth in enumerate(credit.T.astype(np.float32)):
            draws += (labels == label).astype(np.float32) @ (self._resampling * by_truth[truth])
        return draws

    def expected(self, plans: Sequence[Plan], credit: Floats) -> Floats:
        """(plans,) The same by the probabilities."""
        worth, items = self._worth_by(credit), np.arange(len(self.market.trial))
        return np.array([worth[items, self.score(plan).labels].mean(dtype=float) for plan in plans])

    def _chooses(self, plan: Plan) -> bool:
        """Whether the plan prefers some sources to others."""
        buying = plan.buying if isinstance(plan, Weigh) else plan
        return not isinstance(buying, AskAny) or buying.sources != self.market.everyone

    def _luck(self, budgets: Floats, chooses: bool) -> Floats:
        """For each budget, how much too well the best plan within it scores, for having been picked.

        The whole search is run again on half the items, and its pick is scored on both halves. Luck on half
        the items is √2 times that on all of them.
        """
        gaps = []
        for half, found in self._searches_on_halves:
            if rivals := [plan for plan in found if self._chooses(plan) == chooses]:
                gaps.append(self._gap(rivals, half, budgets))
        if not gaps:
            return np.zeros(len(budgets))
        return np.maximum(np.mean(gaps, axis=0) / np.sqrt(2), 0)

    @cached_property
    def _searches_on_halves(self) -> list[tuple[Mask, list[Plan]]]:
        """Both halves of each split are searched, so the luck that all plans share cancels out."""
        size, rng = len(self.market.trial), self._random("halves")
        if size < 2:
            return []
        halves = [rng.permutation(size) < size // 2 for _ in range(SPLITS)]
        halves += [~half for half in halves]
        return [(half, self.search(half).simple_plans()) for half in halves]

    def _gap(self, plans: Sequence[Plan], half: Mask, budgets: Floats) -> Floats:
        """For each budget, how much better the best plan on this half does here than on the other."""
        scores = sorted(map(self.score, plans), key=lambda score: score.price)
        earned = np.array([score.earned for score in scores])
        here, there = ((earned @ (part / part.sum())).round(9) for part in (half, ~half))
        is_record = here > np.r_[-1, np.maximum.accumulate(here)[:-1]]
        prices = np.array([score.price for score in scores])[is_record]
        pick = np.maximum(np.searchsorted(prices, SAME_PRICE * budgets, side="right") - 1, 0)
        return (here - there)[is_record][pick]

    @cached_property
    def _memorised(self) -> float:
        """What the model gains on the known labels by having been taught them, as a share of all items."""
        taught = self.market.trial.diagnosis.labelling.told[self.market.trial.item]
        if not taught.any():
            return 0.0
        everyone = self.market.everyone
        gain = self.score(Weigh(AskAny(everyone))).earned - self.score(Today(everyone)).earned
        return max(float(np.mean(gain * taught)), 0.0)

    @cached_property
    def _worth(self) -> Floats:
        return self._worth_by(self.market.trial.votes.question.closeness)

    def _worth_by(self, credit: Floats) -> Floats:
        """(N, d + 1) What each label is expected to earn. The last column, of zeros, is for none."""
        trial = self.market.trial
        return np.pad(trial.diagnosis.pruner.truth.probabilities[trial.item] @ credit, ((0, 0), (0, 1)))

    @cached_property
    def _resampling(self) -> Floats:
        """(N, S) Weights of a Bayesian bootstrap, which vary more on the items whose label is open."""
        trial = self.market.trial
        truth = trial.diagnosis.truth.calibrated
        is_open = ~truth.told[trial.item]
        variance = np.where(is_open, 1 + is_open.sum() / MOST_INDEPENDENT, 1.0)[:, None]
        weights = self._random("items").gamma(1 / variance, variance, (len(trial), truth.labels.shape[1]))
        return (weights / weights.sum(axis=0)).astype(np.float32)

    def _random(self, purpose: str) -> np.random.Generator:
        return self.market.trial.diagnosis.truth.calibrated.random(purpose)
