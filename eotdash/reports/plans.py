"""Sentences and tables about whom to keep, at what price, and where to buy more votes."""

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.more_votes import Purchase
from eotdash.analysis.plans.offers import TOLERANCE, Offers
from eotdash.analysis.plans.prices import has_prices
from eotdash.analysis.plans.search import SMALL_TEAM
from eotdash.analysis.sources.rules import DROP, ENOUGH_GOLD, REWRITE, can_advise, rule_table
from eotdash.message import Message, Style
from eotdash.reports.known import how_to_measure
from eotdash.reports.plan_words import plan_name
from eotdash.reports.yardstick import Yardstick

BARE = Style(str)
"""For a cell of a table, where a name needs no quotes."""


def calls_for_plans(diagnosis: Diagnosis) -> bool:
    """Whether a page shows plans unasked. A small or a divided team, or rules, must give prices or ask."""
    if has_prices(diagnosis.votes.roster):
        return True
    if diagnosis.profiles.mostly_rules:
        return False
    if pays_by_the_vote(diagnosis):
        return True
    return _hired(diagnosis) > SMALL_TEAM and not diagnosis.divided


def pays_by_the_vote(diagnosis: Diagnosis) -> bool:
    """Whether there are prices, or a panel of models."""
    kinds = np.array(diagnosis.kinds)[~diagnosis.votes.roster.in_reference]
    is_panel = 2 * (kinds == "model").sum() > len(kinds)
    return len(kinds) > 1 and (is_panel or has_prices(diagnosis.votes.roster))


def _hired(diagnosis: Diagnosis) -> int:
    """How many sources there are outside the reference."""
    return int((~diagnosis.votes.roster.in_reference).sum())


# Plans.


def plan_table(offers: Offers, tolerance: float = TOLERANCE) -> pd.DataFrame:
    """plans.csv. A scale adds the error in grades, which its plans are compared by."""
    names = [plan_name(plan, offers.trial).say(BARE) for plan in offers.plans]
    table = pd.DataFrame({"plan": pd.array(names, "str"), "price": offers.price})
    table = table.assign(**offers.accuracy.columns("accuracy"))
    table["suggested"] = table.index == offers.suggested(tolerance)
    if offers.trial.votes.question.ordered:
        error = Yardstick(offers.trial.votes).figure(pd.DataFrame(offers.closeness.columns("near")))
        table = table.assign(error=error["near"], error_low=error["near_high"], error_high=error["near_low"])
    return table


def headline(offers: Offers, tolerance: float = TOLERANCE) -> Message:
    row = offers.suggested(tolerance)
    if len(offers.plans) == 1:
        return Message("With one vote on each item, there is nothing to drop.")
    if offers.trial.diagnosis.divided:
        return Message("No plan is suggested until it is known which camp is right.")
    if offers.is_blind:
        return Message("The votes alone can't separate the plans.")
    if row == offers.today:
        return Message("Keep today's setup: no cheaper plan looks as accurate.")
    lead = "Suggested" if offers.are_separated(tolerance) else "Best guess"
    return Message("{lead:s}: {plan}.", lead=lead, plan=plan_name(offers.plans[row], offers.trial))


def against_today(offers: Offers, row: int) -> Message:
    """A plan's price and accuracy, beside those of today's setup."""
    stick = Yardstick(offers.trial.votes)
    level = stick.level(offers.closeness.value[row])
    if row == offers.today:
        return Message(f"Today's estimated {stick.name} is {level}.")
    share = offers.share_of_today(row)
    if share == 1:
        price = "It is no cheaper than today's setup"
    elif offers.is_priced:
        saved = 1000 * (offers.price[offers.today] - offers.price[row])
        price = f"It takes {percent(share)} of today's price, which saves {money(saved)} per 1,000 items"
    else:
        price = f"It takes {percent(share)} of today's votes"
    gain = stick.gain_with_interval(*offers.gain(row))
    return Message(f"{price}. Its estimated {stick.name} is {level}. Against today's labels that is {gain}.")


def doubt(offers: Offers, tolerance: float = TOLERANCE) -> Message | None:
    """What to do about it, if the plans can't be told apart."""
    diagnosis = offers.trial.diagnosis
    known = diagnosis.votes.known
    if len(offers.plans) == 1 or offers.are_separated(tolerance):
        return None
    if diagnosis.truth.told[offers.trial.item].all():
        return Message("These items are too few to separate the best plans.")
    if known.drawn.any() or diagnosis.reference:
        said = "The known labels can't yet separate the best plans. Label more random items on Check."
        return Message(said)
    way_on = how_to_measure(known) if known.unsaid else Message("Label 50 to 100 random items on Check.")
    if offers.is_blind:
        return way_on
    return Message("The votes alone can't separate the plans. {way_on}", way_on=way_on)


def finding(offers: Offers, tolerance: float = TOLERANCE) -> list[Message]:
    """The headline, and the sentences that go under it."""
    said = [headline(offers, tolerance), against_today(offers, offers.suggested(tolerance))]
    if unsure := doubt(offers, tolerance):
        said.append(unsure)
    return said


def money(amount: float) -> str:
    """Three digits or more, and no exponent. Prices have no currency."""
    if abs(amount) >= 100:
        return f"{amount:,.0f}"
    return np.format_float_positional(amount, precision=3, fractional=False, trim="-")


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


# Dropping sources from majority vote.


def pruning(diagnosis: Diagnosis) -> Message:
    stick, suggested = Yardstick(diagnosis.votes), diagnosis.suggestion
    if diagnosis.divided:
        return Message("No pruning is suggested until it is known which camp is right.")
    if not suggested.sources:
        return Message(f"No pruning is suggested: {stick.baseline} would not clearly gain.")
    verb = "be" if diagnosis.votes.question.ordered else "gain"
    said = (
        f"Without {{sources:5}}, {stick.baseline} should {verb} {stick.gain_with_interval(*suggested.gain)}."
    )
    return Message(said, sources=suggested.sources)


def saving(diagnosis: Diagnosis) -> Message | None:
    """Where no pruning is suggested: the clearly weaker sources' share of the votes, and what they add."""
    pruner, stick, weaker = diagnosis.pruner, Yardstick(diagnosis.votes), diagnosis.prunable_weaker
    if not weaker or diagnosis.divided or diagnosis.suggestion.sources:
        return None
    before, after = pruner.outcome([]), pruner.outcome(weaker)
    said = (
        "Dropping the {weaker:source} clearly weaker than the middle would save {saved:.0%} of the votes, "
        f"and take {stick.baseline}'s estimated {stick.name} from {stick.level(before.accuracy)} to "
        f"{stick.level(after.accuracy)}."
    )
    return Message(said, weaker=len(weaker), saved=1 - after.votes / before.votes)


def rules(diagnosis: Diagnosis) -> tuple[Message, Message]:
    """Which to drop or rewrite, and why."""
    known = diagnosis.votes.known
    if not can_advise(diagnosis.votes):
        lacking = "known labels that were drawn at random" if len(known) else "known labels"
        way_on = Message(
            "Label 100 items, aiming at the best source{--aim best-source}. "
            "Until then, read the rules with the most conflict first."
        )
        return (
            Message(f"Without {lacking}, the votes can't say which rules to drop."),
            how_to_measure(known) if known.unsaid else way_on,
        )
    table = diagnosis.once(rule_table)
    drop, rewrite = (list(table.loc[table["advice"] == each, "source"]) for each in (DROP, REWRITE))
    if not drop and not rewrite:
        return Message("Known labels single out no rule to drop or rewrite."), _most_wrong(table)
    said = []
    if drop:
        said.append("Majority vote is clearly better without {drop}, each taken alone.")
    if rewrite:
        said.append("Too often wrong, though dropping is no clear gain: {rewrite}.")
    said.append("Once you choose rules by known labels, scores on those labels flatter them.")
    return (
        Message("Known labels single out {rules:rule} to drop or rewrite.", rules=len(drop) + len(rewrite)),
        Message(" ".join(said), drop=drop, rewrite=rewrite),
    )


def _most_wrong(table: pd.DataFrame) -> Message:
    """The rule behind most of the mistakes, if there is one. It may be worth keeping, and still mending."""
    worst, wrong = table.loc[table["wrong"].idxmax()], int(table["wrong"].sum())
    if worst["wrong"] < ENOUGH_GOLD or 2 * worst["wrong"] <= wrong:
        return Message("")
    said = "Still, {rule} casts {own} of the {wrong:wrong vote} on known labels, so narrow that one first."
    return Message(said, rule=worst["source"], own=int(worst["wrong"]), wrong=wrong)


# More votes.


def what_it_buys(purchase: Purchase, count: int) -> list[Message]:
    """What `count` more votes should do for the labels. The first sentence can lead a page."""
    said = _the_votes(purchase, count) if len(purchase.item) else [_why_no_votes(purchase)]
    if len(purchase.for_an_expert):
        experts = (
            "{items:item} should go to an expert instead: many votes have left the answer open, "
            "or no good source is left to ask."
        )
        said.append(Message(experts, items=len(purchase.for_an_expert)))
    return said


def _the_votes(purchase: Purchase, count: int) -> list[Message]:
    votes, bought = purchase.diagnosis.votes, len(purchase.item)
    gained = round(purchase.labels_gained)
    if not gained:
        effect = "would make the labels surer, but hardly more right."
    elif votes.question.ordered:
        effect = "should bring the labels about {gained:grade} nearer in all, or {each:.3f} an item."
    else:
        effect = "should put about {gained:label} right, which is {points:.1f} points of accuracy."
    each = gained / len(votes.items)
    said = [
        Message(f"{{bought:more vote}} {effect}", bought=bought, gained=gained, each=each, points=100 * each)
    ]
    who = "The work goes to {sources:source}"
    if purchase.price is not None:
        who += f", at a price of {money(purchase.price)}"
    said.append(Message(f"{who}.", sources=len(np.unique(purchase.source))))
    if bought < count:
        said.append(Message("No other item is worth a vote now. Add these, fit again, and ask again."))
    return said


def _why_no_votes(purchase: Purchase) -> Message:
    if purchase.diagnosis.truth.told.all():
        return Message("Every item's label is known, so none needs another vote.")
    if len(purchase.for_an_expert):
        return Message("Another vote from these sources would settle nothing.")
    return Message("No item is in enough doubt to be worth another vote.")
