"""Which items another vote would help most, who should cast it, and which need an expert instead."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.trial import items_in_order
from eotdash.arrays import Floats, Mask, Rows
from eotdash.errors import InputError
from eotdash.tally.counting import expected_counts, rows_by_code
from eotdash.votes import encode

WORTH_A_VOTE, WORTH_AN_EXPERT = 0.01, 0.1
"""The least chance that a label is wrong for which each is asked."""
MANY_VOTES, TORN = 8, 0.4
"""An item with so many votes, whose label is still so likely to be wrong, won't be settled by more."""
SHEET_LENGTH, FEWEST_ASKED = 25, 5
"""The work goes to enough sources for each to get about so many items, and to at least so many sources."""
LEAST_SHARED, MOST_SHARED = 0.1, 0.9
"""Bounds on how far a vote only repeats the others on its item. The votes hide some of that from a fit."""


@dataclass(frozen=True, eq=False)
class Purchase:
    """One more vote on each of some items, the closest calls first."""

    diagnosis: Diagnosis
    item: Rows
    source: Rows
    for_an_expert: Rows
    """Doubtful items that more votes won't settle, or that no good source is left to vote on."""

    def table(self) -> pd.DataFrame:
        votes = self.diagnosis.votes
        items, sources = pd.Index(votes.items.names, dtype="str"), pd.Index(votes.sources, dtype="str")
        return pd.DataFrame({"item": items[self.item], "source": sources[self.source]})

    @cached_property
    def price(self) -> float | None:
        """Of all these votes, if each of their sources has a price."""
        members = self.diagnosis.votes.roster.members
        prices = np.array([source.price for source in members], float)[self.source]
        return None if np.isnan(prices).any() else float(prices.sum())

    @cached_property
    def labels_gained(self) -> float:
        """How many more labels should be right with these votes. On a scale, how many grades nearer in all.

        A new vote partly repeats those that its item has, as in Pólya's urn, and so far tells nothing new.
        """
        diagnosis, distance = self.diagnosis, self.diagnosis.votes.question.distance
        chances = diagnosis.truth.calibrated.probabilities[self.item]
        counts = diagnosis.truth.answers.counts[self.item]
        fresh = 1 / _shared(diagnosis) - 1
        response = _response(diagnosis, np.unique(self.source))
        total = fresh + counts.sum(axis=1, keepdims=True)
        error_after = 0.0
        for vote, by_truth in enumerate(response.T):
            joint = chances * (fresh * by_truth + counts[:, [vote]]) / total
            error_after += (joint @ distance).min(axis=1).sum()
        return max(float((chances @ distance).min(axis=1).sum() - error_after), 0.0)


def purchase(diagnosis: Diagnosis, count: int) -> Purchase:
    """At most `count` votes, and as many items for an expert. An item whose label is known gets neither."""
    if not isinstance(count, int | np.integer) or count < 1:
        raise InputError(f"Ask for at least one vote, as a whole number, and not {count!r}.")
    votes, truth = diagnosis.votes, diagnosis.truth
    doubt = 1 - (truth.calibrated.probabilities @ votes.question.match).max(axis=1)
    items = items_in_order(diagnosis)
    items = items[~truth.told[items] & (doubt[items] >= WORTH_A_VOTE)]
    items = items[np.argsort(_lead(diagnosis)[items].round(5), kind="stable")]

    team = Askable(diagnosis)
    is_torn = (truth.answers.counts.sum(axis=1) >= MANY_VOTES) & (doubt >= TORN)
    is_stuck = is_torn | ~team.can_vote_on
    asked = items[~is_stuck[items]][:count]
    for_an_expert = items[is_stuck[items] & (doubt[items] >= WORTH_AN_EXPERT)][:count]
    return Purchase(diagnosis, asked, team.assign(asked), for_an_expert)


def _lead(diagnosis: Diagnosis) -> Floats:
    """(N,) How much less each item's label is expected to err than the next best.

    Replayed on real crowds, the smallest lead first did better than the expected fall in doubt.
    """
    errors = np.sort(diagnosis.truth.calibrated.probabilities @ diagnosis.votes.question.distance, axis=1)
    return np.ptp(errors[:, :2], axis=1)


@dataclass(frozen=True, eq=False)
class Askable:
    """The sources that may be asked. A copy of a source that has seen an item has seen it too."""

    diagnosis: Diagnosis

    @cached_property
    def members(self) -> Rows:
        """Best first. One with few votes may rank anywhere by luck, and so comes after the proven."""
        diagnosis, votes = self.diagnosis, self.diagnosis.votes
        place = np.full(len(votes.sources), len(votes.sources))
        best_first = encode(diagnosis.ranking.worst_first[::-1], votes.sources, "source")
        place[best_first] = np.arange(len(best_first))
        unranked_order = diagnosis.profiles.patterns.order.source
        order = np.lexsort((unranked_order, place, ~diagnosis.well_seen, self._is_weaker))
        return order[self._is_usable[order]]

    @cached_property
    def can_vote_on(self) -> Mask:
        """(N,)"""
        votes, family = self.diagnosis.votes, self.diagnosis.profiles.family
        families = np.unique(family[self.members])
        seen = pd.DataFrame({"item": votes.item, "family": family[votes.source]})
        seen = seen[seen["family"].isin(families)].drop_duplicates()
        return np.bincount(seen["item"], minlength=len(votes.items)) < len(families)

    def assign(self, items: Rows) -> Rows:
        """Each item goes to the least busy of the best few. The next few get those that all have seen."""
        votes, family, members = self.diagnosis.votes, self.diagnosis.profiles.family, self.members
        better_half = max(math.ceil(len(members) / 2), 2)
        size = min(max(math.ceil(len(items) / SHEET_LENGTH), FEWEST_ASKED), better_half)
        tier = np.arange(len(members)) // size + np.where(self._is_weaker[members], len(members), 0)
        turn = tier * (len(items) + 1.0)
        on_item = rows_by_code(votes.item, len(votes.items))
        chosen = np.empty(len(items), int)
        for number, item in enumerate(items):
            has_seen = np.zeros(len(family), bool)
            has_seen[family[votes.source[on_item[item]]]] = True
            chosen[number] = np.where(has_seen[family[members]], np.inf, turn).argmin()
            turn[chosen[number]] += 1
        return members[chosen]

    @cached_property
    def _is_weaker(self) -> Mask:
        """(L,)"""
        return np.isin(self.diagnosis.votes.sources, self.diagnosis.ranking.weaker)

    @cached_property
    def _is_usable(self) -> Mask:
        """(L,) A rule has said all that it can, and the reference is the standard.

        Nor is a source asked that is less than half as healthy as the usual vote.
        """
        diagnosis, profiles = self.diagnosis, self.diagnosis.profiles
        can_answer = ~profiles.one_sided & (np.array(diagnosis.kinds) != "rule") & (profiles.items > 0)
        can_answer &= ~diagnosis.votes.roster.in_reference
        if diagnosis.divided or not can_answer.any():
            return can_answer
        health = diagnosis.figures["health"].value
        usual = np.average(health[can_answer], weights=profiles.items[can_answer])
        return can_answer & ~(diagnosis.assessable & (health < max(usual / 2, 0)))


def _response(diagnosis: Diagnosis, sources: Rows) -> Floats:
    """(d, d) P(vote | true class) for these sources together, with one more right vote and one guess."""
    counts = expected_counts(diagnosis.votes, diagnosis.truth.calibrated.probabilities)[sources].sum(axis=0)
    counts += np.eye(len(counts)) + 1 / len(counts)
    return counts / counts.sum(axis=1, keepdims=True)


def _shared(diagnosis: Diagnosis) -> float:
    """How much more often two votes on an item agree than their true class explains, from 0 to 1."""
    counts, chances = diagnosis.truth.answers.counts, diagnosis.truth.calibrated.probabilities
    pairs = counts.sum(axis=1) * (counts.sum(axis=1) - 1)
    if pairs.sum() < 1:
        return LEAST_SHARED
    response = _response(diagnosis, np.arange(len(diagnosis.votes.sources)))
    explained = np.average(chances @ (response**2).sum(axis=1), weights=pairs)
    agreeing = (counts * (counts - 1)).sum() / pairs.sum()
    return float(np.clip((agreeing - explained) / max(1 - explained, 1e-9), LEAST_SHARED, MOST_SHARED))
