"""Judges of two answers that favour one for its position, its length or the model that wrote it.

A fair judge errs as often towards a trait as away from it, however often the trait really wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Codes, Floats, Rows
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value, wilson
from eotdash.tally.matches import Matches, find_matches, longer_side, outcome_of

POSITION = Kind(
    "favours a position",
    5,
    "Ask it each pair in both orders, and call it a tie where its two votes differ.",
    "You pick {favoured} more often than it deserves. Do you read both to the end?",
)
LENGTH = Kind(
    "favours longer answers",
    2,
    "Tell it that length is no merit, and show it pairs where the shorter answer wins.",
    "You pick {favoured} more often than it deserves. What does the extra length add?",
)
OWN_MODEL = Kind(
    "favours its own model",
    2,
    "Leave its own model's answers to another judge.",
    "You pick {favoured} more often than it deserves.",
)

SMALLEST_LEAN = 0.15
"""How much more often it must err towards the trait than away from it."""
BY_LUCK = 0.005
"""The most chance that a fair judge errs so often towards it."""


@dataclass(frozen=True, eq=False)
class _Trait:
    kind: Kind
    name: Message
    side: Floats
    """(N,) 1 where the first answer has it, −1 where the second has, and else 0."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks, votes = inquiry.checks, inquiry.checks.votes
    outcome = outcome_of(votes.classes)
    if outcome is None:
        return
    matches, longer = find_matches(votes), longer_side(votes.items.columns)
    if matches is None and longer is None:  # Then A and B may be any two classes.
        return
    for source in np.flatnonzero(inquiry.judged).tolist():
        found: list[_Trait] = []
        for trait in _traits(len(votes.items), longer, matches, votes.sources[source]):
            rows = _unexplained(checks, source, trait, found)
            # A lean that the whole panel shares shows only against known labels, so those are asked alone
            # too.
            by_known_labels = _lean(checks, outcome, source, trait, rows[checks.given[rows]])
            finding = by_known_labels or _lean(checks, outcome, source, trait, rows[checks.checked[rows]])
            if finding:
                found.append(trait)
                yield finding


def _unexplained(checks: Checks, source: int, trait: _Trait, found: list[_Trait]) -> Rows:
    """Its votes, but for those where the answer with this trait also has one that it is known to favour."""
    rows = checks.rows[source]
    for other in found:
        rows = rows[(trait.side * other.side)[checks.votes.item[rows]] <= 0]
    return rows


def _traits(items: int, longer: Floats | None, matches: Matches | None, source: str) -> Iterator[_Trait]:
    first = np.ones(items)
    yield _Trait(POSITION, Message("the first answer"), first)
    yield _Trait(POSITION, Message("the second answer"), -first)
    if longer is not None:
        yield _Trait(LENGTH, Message("the longer answer"), longer)
    if matches is not None and (own := matches.own_system(source)) is not None:
        side = 1.0 * (matches.first == own) - (matches.second == own)
        yield _Trait(OWN_MODEL, Message("the answer of {system}", system=matches.systems[own]), side)


def _lean(checks: Checks, outcome: Floats, source: int, trait: _Trait, rows: Rows) -> Finding | None:
    votes = checks.votes

    def towards_the_trait(labels: Codes, rows: Rows) -> Floats:
        """For these votes: positive where `labels` names the answer with the trait, negative for the
        other."""
        return outcome[labels[rows]] * trait.side[votes.item[rows]]

    if towards_the_trait(votes.label, checks.rows[source]).sum() <= 0:
        return None  # Beside colleagues who all lean one way, a fair judge seems to lean the other.

    deserved = towards_the_trait(checks.others, rows)
    worse, better = rows[deserved < 0], rows[deserved > 0]
    if not len(worse) or not len(better):
        return None
    flattered = worse[towards_the_trait(votes.label, worse) > 0]
    slighted = better[towards_the_trait(votes.label, better) < 0]
    towards = Share(votes.weight[flattered].sum(), votes.weight[worse].sum())
    away = Share(votes.weight[slighted].sum(), votes.weight[better].sum())
    others_mistakes = 1 - checks.sureness[worse].mean()
    if towards.part / towards.whole < away.part / away.whole + others_mistakes + SMALLEST_LEAN:
        return None
    at_worst = wilson(away.part / away.whole, away.whole)[1] + others_mistakes
    if p_value(towards.part, towards.whole, at_worst) > BY_LUCK:
        return None

    evidence = Message(
        "Where that answer is the worse, it picks it in {towards}. Where it is the better, it "
        "picks the other in {away}.",
        towards=towards,
        away=away,
    )
    headline = Message("It favours {favoured}.", favoured=trait.name)
    items = np.unique(votes.item[flattered])
    return Finding(votes.sources[source], trait.kind, headline, evidence, items)
