"""The plans on offer, and the one that is suggested."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels.answers import class_names
from eotdash.analysis.plans.kinds import Ask, AskAny, Cascade, Plan, Today, Weigh
from eotdash.analysis.plans.prices import Prices, has_prices, prices_of, relative
from eotdash.analysis.plans.scoring import Scorer
from eotdash.analysis.plans.search import MOST_FINISHERS, Market
from eotdash.analysis.plans.trial import Trial
from eotdash.analysis.sources.estimate import Estimate
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.posterior import INTERVAL

TOLERANCE = 0.01
"""The accuracy that the suggestion may give up for a lower price, unless the user says otherwise.

On a scale it is in grades, and so are the two margins below.
"""
MOST_ITEMS, MOST_VOTES, FEWEST_ITEMS = 4000, 150_000, 500
"""Plans are scored on a sample within the first two, whose error is small beside their intervals."""
SMALLEST_STEP = 0.002
"""A dearer plan that gains less over the last is not worth a row of its own."""
MOST_LISTED_ALONE = 12
ROOM_FOR_DOUBT = 0.015
"""Plans are not separated while one may well beat the suggestion by this much beyond the tolerance."""


@dataclass(frozen=True, eq=False)
class Offers:
    """Cheapest first. Which they are depends on the prices, and not on the tolerance."""

    trial: Trial
    """Of all the items."""
    plans: tuple[Plan, ...]
    price: Floats
    """Per item, in the user's money."""
    is_priced: bool
    """Whether the user gave prices. If not, `price` counts the votes."""
    closeness: Estimate
    """What plans are compared by. Without a scale it is the accuracy."""
    accuracy: Estimate
    is_best_at_its_price: Mask

    @cached_property
    def today(self) -> int:
        """The row of today's setup."""
        return next(row for row, plan in enumerate(self.plans) if isinstance(plan, Today))

    @property
    def is_blind(self) -> bool:
        """Whether the estimates rest on a guess at who is right: between camps, or among rules."""
        diagnosis = self.trial.diagnosis
        is_measured = diagnosis.votes.known.drawn.any() or diagnosis.reference is not None
        return diagnosis.divided or (diagnosis.profiles.mostly_rules and not is_measured)

    def suggested(self, tolerance: float = TOLERANCE) -> int:
        """The row of the cheapest plan that is within the tolerance of the best."""
        if not 0 <= tolerance < 1:
            said = "The tolerance is a share from 0 to 1, such as 0.01 for one point, and not {given:g}."
            raise InputError(Message(said, given=tolerance))
        if self.is_blind:
            return self.today
        value = self.closeness.value
        return int(np.argmax(value >= value.max() - _as_closeness(tolerance, self.trial) - 1e-9))

    def are_separated(self, tolerance: float = TOLERANCE) -> bool:
        """Whether the evidence rules out that another plan is much better than the suggested one."""
        draws = self.closeness.draws
        lead = np.quantile(draws - draws[self.suggested(tolerance)], INTERVAL[1], axis=1)
        return not self.is_blind and bool(lead.max() <= _as_closeness(tolerance + ROOM_FOR_DOUBT, self.trial))

    def gain(self, row: int) -> tuple[float, float, float]:
        """A plan's closeness less that of today's setup, and the ends of its interval."""
        value, draws = self.closeness.value, self.closeness.draws
        gain = float(value[row] - value[self.today])
        low, high = np.quantile(draws[row] - draws[self.today], INTERVAL)
        return gain, min(float(low), gain), max(float(high), gain)

    def share_of_today(self, row: int) -> float:
        """A plan's price over that of today's setup, or 1 where every vote is free."""
        return float(self.price[row] / self.price[self.today]) if self.price[self.today] else 1.0

    def plan(self, row: int) -> Plan:
        if not isinstance(row, int | np.integer) or not 0 <= row < len(self.plans):
            said = "There is no plan number {row:s}. They run from 0 to {last}."
            raise InputError(Message(said, row=repr(row), last=len(self.plans) - 1))
        return self.plans[row]

    def whom_to_keep(self, row: int) -> pd.DataFrame:
        """Each `source`, and whether the plan has it `kept`."""
        names = pd.Index(self.trial.votes.sources, dtype="str")
        return pd.DataFrame(
            {"source": names, "kept": np.isin(range(len(names)), list(self.plan(row).sources))}
        )

    def codes(self, row: int) -> Codes:
        """(N,) A plan's labels for the fit's items. Known labels don't take their place."""
        return self.trial.diagnosis.once(_codes, self.plan(row))

    def labels(self, row: int) -> pd.Series:
        """The same by name, and missing where the plan has no answer."""
        votes = self.trial.diagnosis.votes
        items = pd.Index(votes.items.names, dtype="str", name="item")
        return pd.Series(class_names(self.codes(row), votes.classes), items, name="label")


def offers_at(diagnosis: Diagnosis, given: object = None) -> Offers:
    """At the prices `given`, as `read_prices` takes them, or else at the roster's."""
    roster = diagnosis.votes.roster
    return diagnosis.once(_offers, prices_of(roster, given), given is not None or has_prices(roster))


def _offers(diagnosis: Diagnosis, prices: Prices, is_priced: bool) -> Offers:
    if not len(diagnosis.pruner.votes):
        raise InputError("There are no votes outside the reference to make a plan from.")
    whole = diagnosis.once(Trial.of)
    within_limit = max(MOST_VOTES * len(whole) // len(whole.votes), FEWEST_ITEMS)
    market = Market(whole.first(min(MOST_ITEMS, within_limit)), relative(prices))
    scorer = Scorer(market)
    search = scorer.search(np.ones(len(market.trial), bool))
    tried = [*search.simple_plans(), Today(market.everyone), *search.model_plans()]
    if len(market.everyone) == 1 and len(whole.votes) == len(whole):
        tried = [Today(market.everyone)]

    # Of plans that tie, the one that scored better as counted comes first, and then the simpler.
    price, value = np.array([scorer.score(plan).price for plan in tried]), scorer.unflattered(tried)
    order = np.lexsort((-scorer.as_counted(tried).round(6), -value.round(6), price))
    tried, price, value = [tried[row] for row in order], price[order], value[order]
    frontier = _frontier(value, _as_closeness(SMALLEST_STEP, whole))
    listed = np.union1d(frontier, _for_comparison(tried, price, value, market))
    plans, value = [tried[row] for row in listed], value[listed]

    question, luck = diagnosis.votes.question, scorer.as_counted(plans) - value

    def estimate(credit: Floats) -> Estimate:
        draws = scorer.draws(plans, credit) - luck[:, None]
        return Estimate((scorer.expected(plans, credit) - luck).clip(0, 1), draws.clip(0, 1))

    closeness = estimate(question.closeness)
    accuracy = estimate(np.eye(len(question.classes))) if question.ordered else closeness
    paid = np.array([scorer.score(plan).cast @ prices for plan in plans])
    return Offers(whole, tuple(plans), paid, is_priced, closeness, accuracy, np.isin(listed, frontier))


def _codes(diagnosis: Diagnosis, plan: Plan) -> Codes:
    trial, votes = diagnosis.once(Trial.of), diagnosis.votes
    codes = np.full(len(votes.items), votes.question.default_code, np.int32)
    codes[trial.item] = plan.run(trial).labels
    return codes


def _as_closeness(margin: float, trial: Trial) -> float:
    """From a share of the items, or on a scale from grades."""
    return margin / max(float(trial.votes.question.distance.max()), 1)


def _frontier(value: Floats, step: float) -> Rows:
    """Of plans in order of price, those that are a step up from every cheaper one, and the best of all."""
    steps = [0]
    for row in range(1, len(value)):
        if value[row] >= value[steps[-1]] + step and value[row] > value[:row].max():
            steps.append(row)
    return np.union1d(steps, value.round(6).argmax())


def _for_comparison(plans: Sequence[Plan], price: Floats, value: Floats, market: Market) -> list[int]:
    """The plans that people will ask about, whether or not they are the best at their price.

    Those are today's, majority vote, single sources, and the best of each kind and of each number of votes.
    """
    best_first = np.argsort(-value.round(6), kind="stable").tolist()
    alone = [row for row in best_first if isinstance(plans[row], Ask) and len(plans[row].sources) == 1]
    best_of_kind = {type(plans[row]): row for row in reversed(best_first) if row not in alone}
    everyone = [row for row in best_first if plans[row] == AskAny(market.everyone)]
    best_of_number = {_votes_an_item(plans[row]): row for row in reversed(best_first)}
    rows = [*alone[:MOST_LISTED_ALONE], *best_of_kind.values(), *everyone, *best_of_number.values()]
    # A few known labels seldom settle which source is the best, so each that may be is offered for less.
    for single in alone[:MOST_FINISHERS]:
        cheaper = (row for row in best_first if price[row] <= price[single] / 2)
        rows += islice((row for row in cheaper if _ends_with(plans[row], plans[single])), 1)
    return rows


def _votes_an_item(plan: Plan) -> int | None:
    """For a plan that buys a fixed number from a crowd."""
    buying = plan.buying if isinstance(plan, Weigh) else plan
    return buying.most if isinstance(buying, AskAny) and buying.lead is None else None


def _ends_with(plan: Plan, last: Plan) -> bool:
    return isinstance(plan, Cascade) and plan.then == last
