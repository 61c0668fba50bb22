"""A Bayesian multinomial regression of the true class on what the votes show of an item:

    logit(i, c) = g·(a·log(p[i, c] + 0.001) + b·log s[i, c]) + h·(log(p[i, c] + 0.001) − 3·log s[i, c])
                  + k[c] + Σ_j q[i, j]·W[j, c] + Σ_{l voted c} u[l] / √n[i]

p is the fit's probability, n the number of votes, q their shares, and s the same with each vote weighed by
its source's health and one more vote spread evenly. The weights are g, how far the votes can be relied on; h,
which of p and s is the better guide; k, a wrong class balance; W, a confusion that the whole team shares; and
u, a source that is better or worse than its agreement suggests. Votes can't show any of these, so a, b and
the priors come from real sets with full gold.

On a scale, log s falls with the votes' mean distance from c instead. Two more weights, on a line and a
parabola over the grades, allow for a whole team that is lenient, or avoids the ends.

Where there are camps, the fit holds the larger one's opinion. So p is the mean of their vote shares, and each
has the same say in s. One more weight, on the difference of those shares, stands for which of them is right.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.features import Features
from eotdash.tally.patterns import Patterns
from eotdash.votes import UNKNOWN

TRUST = np.array([0.2, 1.1])
"""a and b, for a sparse crowd that disagrees as much as is usual."""
PANEL_DECAY, PLAIN_BIAS = 0.6, 0.03
"""Both fall as more of the item × source table is filled, since panels, of LLMs above all, share most
mistakes. A team with less bias than this is spared in proportion: it only slips."""
USUAL_DISAGREEMENT, AGREEMENT_POWER = 0.45, 0.4
"""Both rise a little where sources rarely disagree."""
SPREADS = {"g": 1.2, "h": 0.3, "k": 0.25, "W": 0.8, "u": 1.2, "curves": 1.0, "camps": 3.0}
STEEPNESS = 6.0
"""How far log s falls over the whole length of a scale."""
RULE_SPREADS = {"k": 0.8, "u": 2.4}
"""Rules say little of the class balance, and each can be wrong in its own way."""
FIRST_SPREADS, HALFWAY_LABELS = (0.3, 0.65), 20
"""Most teams are near the prior mean and a few far off. So the spreads start narrower, by so much for a
sparse crowd and for a full panel, and open as known labels come."""
_FLOOR = 1e-3


@dataclass(frozen=True, eq=False)
class Layer:
    """Sources and classes are in the order of the fit's `Patterns`, and the weights in that of `prior`."""

    consensus: Consensus
    _without: dict[bytes, "Layer"] = field(default_factory=dict, init=False, repr=False)

    def without(self, sources: Mask) -> "Layer":
        """The layer that predicts these sources' votes, and so must not see them."""
        if not sources.any():
            return self
        if (layer := self._without.get(sources.tobytes())) is None:
            profiles = self.consensus.profiles
            others = replace(profiles, votes=profiles.votes.select(~sources[profiles.votes.source]))
            layer = Layer(Consensus(self.consensus.posterior, others))
            self._without.clear()
            self._without[sources.tobytes()] = layer
        return layer

    def prior(self, known: int) -> tuple[Floats, Floats]:
        """The mean and the spread of each weight, for so many known labels."""
        profiles, calibrated = self.consensus.profiles, self.consensus.posterior.settings.assumes.calibrated
        classes, by_source = len(profiles.votes.classes), np.argsort(profiles.patterns.order.source)
        spread = np.r_[
            SPREADS["g"],
            SPREADS["h"],
            np.full(2 * profiles.votes.question.ordered, SPREADS["curves"]),
            np.full(len(self.consensus.camps) // 2, SPREADS["camps"]),
            np.full(classes, np.interp(profiles.rule_share, [0, 1], [SPREADS["k"], RULE_SPREADS["k"]])),
            np.full(classes**2, SPREADS["W"]),
            np.where(profiles.one_sided, RULE_SPREADS["u"], SPREADS["u"])[by_source],
        ]
        mean = np.zeros_like(spread)
        mean[0] = 1
        # A mistake that everyone shares leaves no bias to see, so g is as open in any full table.
        doubt = np.r_[self._density, np.full(len(spread) - 1, self._panel)]
        first = np.interp(np.maximum(doubt, profiles.rule_share), [0, 1], FIRST_SPREADS) * calibrated
        return mean, spread * (first + (1 - first) * known / (known + HALFWAY_LABELS))

    def shaped(self, draws: Floats, known: int) -> Floats:
        """(weights, S) Until labels show otherwise, g is positive, and may be several times its median.

        Where it is small the other weights shrink with it. Else votes that say little would be read as saying
        the opposite, and no small team could be ranked.
        """
        centre, skew = draws.mean(axis=1, keepdims=True), HALFWAY_LABELS / (known + HALFWAY_LABELS)
        draws -= centre
        draws[1:] *= np.exp(skew * draws[0].clip(max=0) * (1 - self.consensus.profiles.rule_share))
        draws[0] = np.expm1(skew * draws[0]) / skew
        return draws + centre

    def features(self, patterns: Patterns) -> Features:
        consensus, by_class = self.consensus, np.argsort(patterns.order.label)
        fitted = (consensus.node_probabilities(patterns) @ consensus.posterior.nodes)[:, by_class]
        counts = patterns.tally()
        voters = counts.sum(axis=1, keepdims=True)
        further: list[Floats] = []
        if consensus.profiles.votes.question.ordered:
            further += [
                np.broadcast_to(each, fitted.shape)
                for each in consensus.profiles.votes.question.curves[:, by_class]
            ]
        if consensus.camps:
            one, other = self._camp_shares(patterns)
            heard = (one + other).sum(axis=1, keepdims=True)
            fitted = np.where(heard > 0, (one + other) / heard.clip(1e-9), fitted)
            further.append((one - other).astype(np.float32))
        guides = np.array([np.log(fitted + _FLOOR), self._log_support(patterns, voters)], np.float32)
        logs = np.array([*np.tensordot(self._blend, guides, 1), *further])
        share = patterns.weight / np.sqrt(voters[patterns.pattern, 0])
        shape = len(counts), len(self._worth) * patterns.classes
        votes = sparse.csr_array((share, (patterns.pattern, patterns.cell)), shape)
        return Features(logs, counts / np.maximum(voters, 1e-9), votes)

    @cached_property
    def own_features(self) -> Features:
        return self.features(self.consensus.profiles.patterns)

    def _log_support(self, patterns: Patterns, voters: Floats) -> Floats:
        """(patterns, d) log s"""
        votes, by_class = self.consensus.profiles.votes, np.argsort(patterns.order.label)
        weighed = patterns.tally(self._worth[patterns.source])
        if votes.question.ordered:
            return (
                STEEPNESS
                * weighed
                @ (votes.question.closeness[np.ix_(by_class, by_class)] - 1)
                / (voters + 1)
            )
        return np.log((weighed + 1 / patterns.classes) / (voters + 1))

    def _camp_shares(self, patterns: Patterns) -> list[Floats]:
        """(patterns, d) for each camp."""
        camp = self.consensus.camps.member[np.argsort(patterns.order.source)][patterns.source]
        counts = (patterns.tally(camp == number) for number in range(2))
        return [each / each.sum(axis=1, keepdims=True).clip(1) for each in counts]

    @property
    def _density(self) -> float:
        """How much of the item × source table is filled."""
        profiles = self.consensus.profiles
        cells = len(profiles.votes.items) * np.count_nonzero(profiles.items)
        return float(profiles.items.sum() / max(cells, 1))

    @property
    def _panel(self) -> float:
        """From 0 to 1: how much the team is a panel of sources with habits, which they may share."""
        return self._density * min(self.consensus.bias / PLAIN_BIAS, 1)

    @cached_property
    def _blend(self) -> Floats:
        """(2, 2) How much of log p and of log s goes with g, and with h."""
        profiles = self.consensus.profiles
        votes, cast = profiles.votes, max(profiles.items.sum(), 1)
        chances = self.consensus.probabilities
        wrong = votes.weight @ (chances @ votes.question.distance)[votes.item, votes.label] / cast
        disagreement = np.clip(wrong / votes.question.distance.mean(), 0.01, 1)
        trust = TRUST * np.exp(-PANEL_DECAY * self._panel)
        trust *= (USUAL_DISAGREEMENT / disagreement) ** AGREEMENT_POWER
        calibrated = self.consensus.posterior.settings.assumes.calibrated
        return np.array([trust if calibrated else (1, 0), (1, -3)], np.float32)

    @cached_property
    def _worth(self) -> Floats:
        """(L,) What a vote counts for in s: its source's health by the fit, over that of the average vote."""
        profiles, classes = self.consensus.profiles, len(self.consensus.balance)
        response, distance = self.consensus.response, profiles.votes.question.distance
        blind = response.sum(axis=1) @ distance.sum(axis=0) / classes
        health = np.clip(1 - np.einsum("lck,ck->l", response, distance) / blind, 1e-3, 1)
        choosing = profiles.items * ~profiles.one_sided + 1e-9
        relative = health / np.average(health, weights=choosing)
        worth = np.where(profiles.one_sided, min(1, 2 * profiles.rule_share), relative)
        if camps := self.consensus.camps:
            worth = np.where(camps.member == UNKNOWN, np.minimum(worth, 1), 1)
            say = np.bincount(camps.nearest, worth * profiles.items)
            worth *= (profiles.items.sum() / len(say) / say)[camps.nearest]
        return worth[np.argsort(profiles.patterns.order.source)]
