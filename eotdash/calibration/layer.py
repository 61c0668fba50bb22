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

Where there are camps, the fit holds the larger one's opinion. So p is the mean of their vote shares, each
has the same say in s, and one
more weight, on the difference of their vote shares, stands for which of them is right.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.consensus import Consensus
from eotdash.tally.patterns import Patterns
from eotdash.tally.scales import curves
from eotdash.votes import UNKNOWN

TRUST = np.array([0.2, 1.1])
"""a and b, for a sparse crowd that disagrees as much as is usual."""
DENSITY_DECAY = 0.6
"""Both fall as more of the item × source table is filled: panels, of LLMs above all, share most mistakes."""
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
    """Sources and classes are in the order of the fit's `Patterns`, and the weights are g, h, k, W and u."""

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
            np.full(2 * profiles.votes.ordered, SPREADS["curves"]),
            np.full(len(self.consensus.camps) // 2, SPREADS["camps"]),
            np.full(classes, np.interp(profiles.rule_share, [0, 1], [SPREADS["k"], RULE_SPREADS["k"]])),
            np.full(classes**2, SPREADS["W"]),
            np.where(profiles.one_sided, RULE_SPREADS["u"], SPREADS["u"])[by_source],
        ]
        mean = np.zeros_like(spread)
        mean[0] = 1
        first = np.interp(max(self._density, profiles.rule_share), [0, 1], FIRST_SPREADS) * calibrated
        return mean, spread * (first + (1 - first) * known / (known + HALFWAY_LABELS))

    def shaped(self, draws: Floats, known: int) -> Floats:
        """(weights, S) Until labels show otherwise, g is positive, and may be several times its median."""
        centre, skew = draws[0].mean(), HALFWAY_LABELS / (known + HALFWAY_LABELS)
        draws[0] = centre + np.expm1(skew * (draws[0] - centre)) / skew
        return draws

    def features(self, patterns: Patterns) -> "Features":
        consensus, by_class = self.consensus, np.argsort(patterns.order.label)
        fitted = (consensus.node_probabilities(patterns) @ consensus.posterior.nodes)[:, by_class]
        counts, weighed = patterns.tally(), patterns.tally(self._worth[patterns.source])
        voters = counts.sum(axis=1, keepdims=True)
        scale = consensus.profiles.votes
        if consensus.camps:
            camp = consensus.camps.member[np.argsort(patterns.order.source)][patterns.source]
            one, other = (patterns.tally(camp == number) for number in range(2))
            one, other = (each / each.sum(axis=1, keepdims=True).clip(1) for each in (one, other))
            heard = (one + other).sum(axis=1, keepdims=True)
            fitted = np.where(heard > 0, (one + other) / heard.clip(1e-9), fitted)
        if scale.ordered:
            support = STEEPNESS * weighed @ (scale.closeness[np.ix_(by_class, by_class)] - 1) / (voters + 1)
        else:
            support = np.log((weighed + 1 / patterns.classes) / (voters + 1))
        logs = np.tensordot(self._blend, np.array([np.log(fitted + _FLOOR), support], np.float32), 1)
        if scale.ordered:
            logs = np.r_[logs, np.broadcast_to(curves(scale)[:, None, by_class], logs.shape)]
        if consensus.camps:
            logs = np.r_[logs, [(one - other).astype(np.float32)]]
        share = patterns.weight / np.sqrt(voters[patterns.pattern, 0])
        shape = len(counts), len(self._worth) * patterns.classes
        votes = sparse.csr_array((share, (patterns.pattern, patterns.cell)), shape)
        return Features(logs, counts / np.maximum(voters, 1e-9), votes)

    @cached_property
    def own_features(self) -> "Features":
        return self.features(self.consensus.profiles.patterns)

    @property
    def _density(self) -> float:
        profiles = self.consensus.profiles
        return float(
            profiles.items.sum() / max(len(profiles.votes.items) * np.count_nonzero(profiles.items), 1)
        )

    @cached_property
    def _blend(self) -> Floats:
        """(2, 2) How much of log p and of log s goes with g, and with h."""
        profiles = self.consensus.profiles
        votes, cast = profiles.votes, max(profiles.items.sum(), 1)
        wrong = 1 - votes.weight @ self.consensus.probabilities[votes.item, votes.label] / cast
        disagreement = np.clip(wrong / (1 - 1 / len(votes.classes)), 0.01, 1)
        trust = (
            TRUST
            * np.exp(-DENSITY_DECAY * self._density)
            * (USUAL_DISAGREEMENT / disagreement) ** AGREEMENT_POWER
        )
        return np.array(
            [trust if self.consensus.posterior.settings.assumes.calibrated else (1, 0), (1, -3)], np.float32
        )

    @cached_property
    def _worth(self) -> Floats:
        """(L,) What a vote counts for in s: its source's health by the fit, over that of the average vote."""
        profiles, classes = self.consensus.profiles, len(self.consensus.balance)
        response, distance = self.consensus.response, profiles.votes.distance
        blind = response.sum(axis=1) @ distance.sum(axis=0) / classes
        health = np.clip(1 - np.einsum("lck,ck->l", response, distance) / blind, 1e-3, 1)
        choosing = profiles.items * ~profiles.one_sided + 1e-9
        worth = np.where(
            profiles.one_sided, min(1, 2 * profiles.rule_share), health / np.average(health, weights=choosing)
        )
        if camps := self.consensus.camps:
            worth = np.where(camps.member == UNKNOWN, np.minimum(worth, 1), 1)
            say = np.bincount(camps.nearest, worth * profiles.items)
            worth *= (profiles.items.sum() / len(say) / say)[camps.nearest]
        return worth[np.argsort(profiles.patterns.order.source)]


@dataclass(frozen=True, eq=False)
class Features:
    logs: Floats
    """(2, patterns, d) What g and h multiply. A scale has two more, and camps one."""
    shares: Floats
    """(patterns, d)"""
    votes: sparse.csr_array
    """(patterns, L × d)"""

    def design(self, patterns: Rows | slice) -> sparse.csr_array:
        """A row for each class of each of these patterns, and a column for each weight."""
        logs, shares, votes = self.logs[:, patterns], self.shares[patterns], self.votes[patterns].tocoo()
        size, classes = shares.shape
        row, label = np.arange(size * classes).reshape(size, classes), np.arange(classes)
        pattern, voted = np.nonzero(shares)
        source, vote = np.divmod(votes.col, classes)
        first = len(logs)
        blocks = (
            (logs, row, np.arange(first)[:, None, None]),
            (1, row, first + label),
            (shares[pattern, voted, None], row[pattern], first + classes * (1 + voted[:, None]) + label),
            (votes.data, row[votes.row, vote], first + classes + classes**2 + source),
        )
        columns = zip(*(np.broadcast_arrays(*block) for block in blocks), strict=True)
        value, *place = (np.concatenate([part.ravel() for part in column]) for column in columns)
        width = first + classes + classes**2 + votes.shape[1] // classes
        return sparse.csr_array((value.astype(np.float32), tuple(place)), (row.size, width))
