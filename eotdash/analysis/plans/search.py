"""Which plans are worth trying, given how good each source looks and what it charges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from eotdash.analysis.plans.kinds import Ask, AskAny, PassDisputed, PassUnsure, Plan, SecondOpinion, Weigh
from eotdash.analysis.plans.trial import Trial, source_order
from eotdash.arrays import Counts, Floats, Mask, Rows

REGULAR = 0.8
"""A source that voted on this share of the items can be counted on for every item, and so named in a plan."""
PRIOR_VOTES = 10
"""What the team's accuracy is worth beside a source's own votes, so that a lucky few move it little."""
TEAM_SIZES = (3, 5, 7, 11, 17)
"""Odd, so that a majority of two classes never ties."""
VOTES_AN_ITEM = (1, 2, 3, 4, 5, 7, 10, 15)
LEADS = (2, 3, 4)
SHARES_PASSED_ON = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
SHARES_KEPT = (0.9, 0.75, 0.5)
"""Of a crowd's votes, when its weakest are dropped."""
MOST_ALONE, MOST_STARTERS, MOST_FINISHERS = 24, 6, 4
"""How many sources are tried alone, as a cascade's first step, and as its last."""
SMALL_TEAM = 5
"""More people than this are a crowd, even if each has seen every item."""
RULES_DROPPED = (1, 2, 3, 5, 8, 13, 21, 34, 55, 89)
"""How many of the least precise rules are tried without."""


@dataclass(frozen=True, eq=False)
class Market:
    """What is on sale. It is the same in every search."""

    trial: Trial
    price: Floats
    """(L,) Of one vote."""

    @cached_property
    def regular(self) -> Mask:
        """(L,)"""
        return self.trial.coverage >= REGULAR

    @cached_property
    def cast(self) -> Counts:
        """(L,) Each source's votes."""
        return np.bincount(self.trial.votes.source, minlength=len(self.price))

    @cached_property
    def everyone(self) -> frozenset[int]:
        """With the sources that a sample of the items misses."""
        return frozenset(np.unique(self.trial.diagnosis.pruner.votes.source).tolist())

    @cached_property
    def has_rules(self) -> bool:
        return self.trial.diagnosis.profiles.mostly_rules

    @cached_property
    def is_crowd(self) -> bool:
        """Whether votes are bought by the number, from whoever comes along."""
        if self.has_rules:
            return False
        from_regulars = self.trial.coverage[self.regular].sum() * len(self.trial)
        people = self.trial.diagnosis.kinds.count("person")
        return bool(people > SMALL_TEAM or from_regulars < REGULAR * len(self.trial.votes))

    @cached_property
    def votes_an_item(self) -> tuple[int, ...]:
        """The numbers that most items have enough votes to try, and that leave some vote unbought."""
        most = min(self.usual_votes, np.bincount(self.trial.votes.item).max() - 1)
        return tuple(number for number in VOTES_AN_ITEM if number <= most)

    @cached_property
    def usual_votes(self) -> int:
        """On an item."""
        return int(np.median(np.bincount(self.trial.votes.item)))

    @cached_property
    def tiebreak(self) -> Rows:
        return source_order(self.trial.diagnosis)

    @cached_property
    def thresholds(self) -> dict[int, list[float]]:
        """For each regular source that says how sure it is, the confidences that it may be held to."""
        confidence = self.trial.votes.confidence
        given = {int(each): confidence[self.trial.by_source[each]] for each in np.flatnonzero(self.regular)}
        return {source: cuts for source, values in given.items() if (cuts := _cuts(values))}


@dataclass(frozen=True, eq=False)
class Search:
    """One search, which goes by only some of the items."""

    market: Market
    credit: Floats
    """For each vote, what it is expected to earn."""
    counted: Mask
    """(N,) The items that it goes by."""

    def simple_plans(self) -> list[Plan]:
        """Those that a person can follow by hand."""
        plans: list[Plan] = [AskAny(self.market.everyone), *self._teams(), *self._cascades()]
        if self.market.is_crowd:
            plans += self._crowds()
        if self.market.has_rules:
            plans += self._without_the_worst()
        return list(dict.fromkeys(plans))

    def model_plans(self) -> list[Plan]:
        """Fewer, since each takes the time of a hundred others."""
        market = self.market
        if market.has_rules:  # The model would read a dropped rule's silence as evidence.
            return []
        buying: list[Ask | AskAny] = [team for team in self._teams() if len(team.sources) > 1]
        buying += [Ask(tuple(self._regulars[:size])) for size in (1, 2) if size <= len(self._regulars)]
        if market.is_crowd:
            kept = [self._kept(share) for share in SHARES_KEPT]
            buying += [AskAny(crowd) for crowd in kept]
            for crowd in (market.everyone, kept[1]):
                buying += [AskAny(crowd, most) for most in market.votes_an_item[1:]]
                buying += self._until_a_lead(crowd)
        every_vote = len(market.trial.votes)  # The model on those is today's setup.
        return [
            Weigh(each) for each in dict.fromkeys(buying) if len(each.run(market.trial).bought) < every_vote
        ]

    @cached_property
    def _best_first(self) -> list[int]:
        """Every source. A regular one gets nothing for an item that it left unanswered."""
        market, votes = self.market, self.market.trial.votes
        weight = self.counted[votes.item] * votes.weight
        hits = np.bincount(votes.source, weight * self.credit, len(market.price))
        seen = np.bincount(votes.source, weight, len(market.price))
        team = hits.sum() / max(seen.sum(), 1)
        if not market.has_rules:
            seen = np.where(market.regular, self.counted.sum(), seen)
        accuracy = (hits + PRIOR_VOTES * team) / (seen + PRIOR_VOTES)
        order = np.lexsort((market.tiebreak, market.price, -accuracy.round(9)))
        return [source for source in order.tolist() if source in market.everyone]

    @cached_property
    def _regulars(self) -> list[int]:
        """Best first."""
        return [source for source in self._best_first if self.market.regular[source]]

    @cached_property
    def _by_value(self) -> list[int]:
        """The regular sources, by how many others are both better and no dearer."""
        price = self.market.price[self._regulars]
        beaten_by = np.tril(price[None, :] <= price[:, None], k=-1).sum(axis=1)
        return [self._regulars[place] for place in np.argsort(beaten_by, kind="stable")]

    def _teams(self) -> Iterator[Ask]:
        """Each source alone, the best few, and the best few of the cheap."""
        for source in self._by_value[:MOST_ALONE]:
            yield Ask((source,))
        for size in TEAM_SIZES:
            if size <= len(self._regulars):
                yield Ask(tuple(self._regulars[:size]))
        for limit in self._price_limits(self._regulars):
            cheap = [source for source in self._regulars if self.market.price[source] <= limit]
            if len(cheap) >= TEAM_SIZES[0]:
                yield Ask(tuple(cheap[: TEAM_SIZES[0]]))

    def _cascades(self) -> Iterator[Plan]:
        starters = self._by_value[:MOST_STARTERS]
        for pair in combinations([source for source in self._regulars if source in starters], 2):
            for then in self._finishers(pair):
                yield PassDisputed(pair, then)
        confident = [source for source in self._by_value if source in self.market.thresholds]
        for first in confident[:MOST_STARTERS]:
            for threshold, then in product(self.market.thresholds[first], self._finishers((first,))):
                yield PassUnsure(first, threshold, then)
        for pair in product(confident[:MOST_STARTERS], starters):
            if pair[0] != pair[1]:
                every_other = self.market.thresholds[pair[0]][1::2] or self.market.thresholds[pair[0]]
                for threshold, then in product(every_other, self._finishers(pair)):
                    yield SecondOpinion(threshold, PassDisputed(pair, then))

    def _finishers(self, asked: Sequence[int]) -> Iterator[Ask | AskAny]:
        """Whom to pass items on to: one of the best other sources, or the crowd."""
        others = [source for source in self._regulars if source not in asked]
        for source in others[:MOST_FINISHERS]:
            yield Ask((source,))
        if self.market.is_crowd and self._irregulars:
            yield AskAny(self._irregulars, TEAM_SIZES[0])

    @cached_property
    def _irregulars(self) -> frozenset[int]:
        return self.market.everyone.difference(self._regulars)

    def _crowds(self) -> Iterator[AskAny]:
        market = self.market
        crowds = [market.everyone, *map(self._kept, SHARES_KEPT)]
        for limit in self._price_limits(self._best_first):
            crowds.append(frozenset(each for each in market.everyone if market.price[each] <= limit))
        for crowd in dict.fromkeys(crowds):
            yield AskAny(crowd)
            for most in market.votes_an_item:
                if most != 2:  # The second vote could only tie, and the first would break the tie.
                    yield AskAny(crowd, most)
            yield from self._until_a_lead(crowd)

    def _until_a_lead(self, crowd: frozenset[int]) -> list[AskAny]:
        most = min(self.market.usual_votes, VOTES_AN_ITEM[-1])
        return [AskAny(crowd, most, lead) for lead in LEADS if lead < most]

    def _kept(self, share: float) -> frozenset[int]:
        """The best sources, as many as cast this share of the votes."""
        cast = self.market.cast[self._best_first].cumsum()
        return frozenset(self._best_first[: 1 + np.searchsorted(cast, share * cast[-1])])

    def _without_the_worst(self) -> Iterator[AskAny]:
        for number in RULES_DROPPED:
            if number < len(self._best_first):
                yield AskAny(frozenset(self._best_first[:-number]))

    def _price_limits(self, sources: list[int]) -> Floats:
        """Prices that part the cheap from the dear."""
        if not sources:
            return np.zeros(0)
        return np.unique(np.quantile(self.market.price[sources], (0.25, 0.5, 0.75), method="lower"))


def _cuts(confidence: Floats) -> list[float]:
    """For each of `SHARES_PASSED_ON`, a number that about that share of the confidences lie below."""
    values, counts = np.unique(confidence[np.isfinite(confidence)], return_counts=True)
    if len(values) < 2:
        return []
    below = counts.cumsum()[:-1] / counts.sum()
    nearest = {int(np.abs(below - share).argmin()) for share in SHARES_PASSED_ON}
    return [_round_number(values[place], values[place + 1]) for place in sorted(nearest)]


def _round_number(above: np.float32, at_most: np.float32) -> float:
    """A number between the two that has few digits."""
    middle = (float(above) + float(at_most)) / 2
    for digits in range(1, 9):
        for number in (float(f"{each:.{digits}g}") for each in (at_most, middle)):
            if above < np.float32(number) <= at_most:
                return number
    return float(at_most)
