"""Health as if every source had been given the same work.

A source's items are as hard as its colleagues found them. Where that is no more than a random share of the
work would give, its health stays that of its own votes. Where it is more, its health becomes the team's, plus
its lead over the colleagues on those same items.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, softmax

from eotdash.analysis.findings.checks import rates
from eotdash.analysis.sources.estimate import Estimate
from eotdash.analysis.sources.standard import Standard
from eotdash.arrays import Floats, Mask
from eotdash.tally.counting import tally
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.same_items import SameItems

HARDER, EASIER, BREAKS_TIES = "harder items", "easier items", "breaks ties"

UNEVEN_SHARE = 0.1
"""The chance that a source's work differs from the team's, before its votes are seen."""
EVEN_SPREAD, UNEVEN_SPREAD = 0.02, 0.25
"""How much harder or easier a source's items are, in health, where work is even and where not."""
SAID_FROM = 0.95
"""A source's work is called harder or easier when that is so likely."""
MOST_LIFT = 3
"""Health moves by at most so many times the ease of the items. The rest of a gap is the source's own."""
NEARLY_ALL = 0.98
"""Sources that each vote on this share of the items have the same work."""


@dataclass(frozen=True, eq=False)
class SameWork:
    health: Estimate
    work: np.ndarray
    """(L,) HARDER, EASIER, BREAKS_TIES, or else empty."""


def on_the_same_work(own: Estimate, standard: Standard, blind: Mask) -> SameWork:
    """From the health of each source's own votes. Those of the `blind` sources ignore the items."""
    profiles, breakers = standard.consensus.profiles, standard.tie_breaks.breakers
    # A rule chooses its own items, and it is to its credit if they are easy.
    is_rule = profiles.one_sided | (np.array(standard.calibrated.layer.kinds) == "rule")
    # Hard items cost nothing to a source that guesses, and help one that is contrary.
    is_contrary = (own.draws < 0).mean(axis=1) > SAID_FROM
    compared = standard.assessable & ~(is_rule | breakers | blind | is_contrary)

    health, work = own, np.where(breakers, BREAKS_TIES, "").astype(object)
    if compared.sum() > 1 and profiles.items[compared].min() < NEARLY_ALL * standard.votes.voted.sum():
        comparison = _Comparison(standard, compared)
        if comparison.uneven.any():
            health, said = comparison.evened_out(own), comparison.uneven >= SAID_FROM
            work[said] = np.where(comparison.ease[0] < 0, HARDER, EASIER)[said]
    if breakers.any() and compared.any():
        health = _with_tie_breakers(health, breakers, level=np.median(health.value[compared]))
    return SameWork(health, work)


@dataclass(frozen=True, eq=False)
class _Comparison:
    """The `compared` sources on the items that they share. What a vote earns is in units of health."""

    standard: Standard
    compared: Mask

    @cached_property
    def ease(self) -> tuple[Floats, Floats]:
        """(L,) How much more an average source would earn on each one's items than on all, and its error."""
        return self._items.ease(self._earned, self._leads, self.standard.votes.weight)

    @cached_property
    def uneven(self) -> Floats:
        """(L,) The chance that its work differs from the team's. 0 unless the votes make that likelier."""
        ease, error = self.ease
        measured = np.isfinite(error)
        even, uneven = (np.where(measured, error, 1) ** 2 + each**2 for each in (EVEN_SPREAD, UNEVEN_SPREAD))
        log_ratio = (np.log(even / uneven) + ease**2 * (1 / even - 1 / uneven)) / 2
        # Items that nobody else saw give no reason to take its work for even.
        prior = UNEVEN_SHARE + (1 - 2 * UNEVEN_SHARE) * self._share_alone
        chance = expit(logit(prior) + log_ratio)
        return np.where(measured & (chance > UNEVEN_SHARE), chance, 0)

    def evened_out(self, own: Estimate) -> Estimate:
        """The estimate moves where uneven work is likely. Each draw moves by that chance."""
        lift, uneven = self._lift(own.value), self.uneven
        # A source's luck with its items is no longer in its figure. The doubt about its lead is.
        noise = self._items.noise_of_ease(self._earned, self._leads, self.standard.resampling)
        applies = uneven[:, None] > np.linspace(0, 1, own.draws.shape[1], endpoint=False)
        draws = np.where(applies, own.draws + lift[:, None] - noise, own.draws)
        value = np.where(uneven > 0.5, own.value + uneven * lift, own.value)
        return Estimate(value.clip(max=1), draws.clip(max=1), luck=np.where(uneven > 0, np.inf, own.luck))

    def _lift(self, own: Floats) -> Floats:
        """(L,) What its work cost a source, or gave it.

        The fit trusts a source less for its hard items, and so marks it wrong in close calls still more
        often. Labels that trust all alike have no such echo, but miss who is right against the others. So the
        lift goes by the calibration, and on towards those labels by as much again as the items' ease.
        """
        ease = self.ease[0]
        direction, size = -np.sign(ease), np.abs(ease)
        # The team's level is that of the sources whose figures stay as they are.
        weights = self._items.size * (1.001 - self.uneven)

        def lift_by(leads: Floats) -> Floats:
            level = np.average(own - leads, weights=weights)
            return direction * (level + leads - own)

        calibrated = lift_by(self._leads)
        alike = lift_by(self._items.leads(self._earnings(self._chances_with_equal_trust())))
        return direction * np.clip(np.clip(alike, calibrated, calibrated + size), 0, MOST_LIFT * size)

    @cached_property
    def _items(self) -> SameItems:
        votes = self.standard.votes
        weight = np.where(self.compared[votes.source], votes.weight * self._worth[self.standard.row], 0)
        return SameItems(votes.item, votes.source, weight, (len(votes.sources), len(votes.items)))

    @cached_property
    def _leads(self) -> Floats:
        return self._items.leads(self._earned)

    @cached_property
    def _earned(self) -> Floats:
        """For each vote, beside the usual for its class. Health already allows for the mix of classes."""
        chances, weight = self.standard.scored.probabilities, self._items.weight
        earned, likeliest = self._earnings(chances), chances.argmax(axis=1)[self.standard.votes.item]
        usual = np.bincount(likeliest, weight * earned) / np.bincount(likeliest, weight).clip(1e-9)
        return earned - usual[likeliest]

    def _earnings(self, chances: Floats) -> Floats:
        """For each vote, from the chances of each class in each row of the standard."""
        votes = self.standard.votes
        closeness = votes.question.closeness
        by_vote = (chances * self._rarity) @ closeness / (1 - closeness.mean())
        return by_vote[self.standard.row, votes.label] / self._worth.clip(1e-9)[self.standard.row]

    @cached_property
    def _rarity(self) -> Floats:
        """(d,) What an item of each class counts for, so that the classes count alike."""
        votes = self.standard.votes
        items = votes.voted @ self.standard.scored.probabilities[: len(votes.items)]
        rarity = 1 / (items + ENOUGH_ITEMS)
        return rarity * items.sum() / (items @ rarity)

    @cached_property
    def _worth(self) -> Floats:
        """What each row of the standard counts for."""
        return self.standard.scored.probabilities @ self._rarity

    def _chances_with_equal_trust(self) -> Floats:
        """The open labels again, with the team's confusions in place of each source's own."""
        standard, votes = self.standard, self.standard.votes
        chances, items = standard.scored.probabilities.copy(), len(votes.items)
        weight = np.where(self.compared[votes.source], standard.consensus.profiles.weight, 0)
        counts = tally(weight, (items, len(votes.classes)), votes.item, votes.label)
        confusions = rates(chances[:items].T @ counts + 1)
        log_chances = counts @ np.log(confusions).T + np.log(chances[:items].sum(axis=0) + 1)
        is_open = np.flatnonzero(standard.is_open[:items])
        chances[is_open] = softmax(log_chances[is_open], axis=1)
        return chances

    @property
    def _share_alone(self) -> Floats:
        """(L,) Of each source's votes."""
        votes, sources = self.standard.votes, len(self.compared)
        alone = np.bincount(votes.item, votes.weight)[votes.item] < 1.5
        return np.bincount(votes.source, alone, sources) / np.bincount(votes.source, None, sources).clip(1)


def _with_tie_breakers(health: Estimate, breakers: Mask, level: float) -> Estimate:
    """A tie-breaker's items are at least as hard as the rest, and nothing shows by how much.

    So its own figure is a floor. The estimate is the nearest to the team's `level` that twice that floor
    allows.
    """
    level = max(level, 0)
    value, draws = health.value.copy(), health.draws.copy()
    floor = value[breakers]
    value[breakers] = np.maximum(floor, np.minimum(2 * floor, level))
    draws[breakers] = (draws[breakers] + np.linspace(0, level, draws.shape[1])).clip(max=1)
    return Estimate(value, draws, luck=np.where(breakers, np.inf, health.luck))
