"""What a fit says of each item from its votes alone, taking the sources' errors to be independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import softmax

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.posterior import Posterior
from eotdash.tally.counting import voices
from eotdash.tally.overlap import Overlap, overlap
from eotdash.tally.patterns import Patterns
from eotdash.tally.sources.camps import Camps, no_camps
from eotdash.tally.sources.profiles import Profiles
from eotdash.tally.sources.slips import Slips, find_slips, misfit
from eotdash.votes import UNKNOWN

NEXT_TO_USELESS = 0.2
"""A `worth` below this is little more than a guesser gets by luck."""
_VOTES_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Consensus:
    """No known label reaches it, so it lasts as long as its fit."""

    posterior: Posterior
    profiles: Profiles

    @cached_property
    def overlap(self) -> Overlap:
        votes = self.profiles.votes
        return overlap(votes, np.full(len(votes.items), UNKNOWN, np.int32))

    @property
    def camps(self) -> Camps:
        looked_for = self.posterior.settings.assumes.profiles
        return self.profiles.camps if looked_for else no_camps(len(self.posterior.sources))

    @cached_property
    def evidence(self) -> Floats:
        """(L, d, G) Sources count alike where the overlaps can't say who is better, and the fit guesses."""
        evidence, part = self.posterior.evidence.copy(), self.overlap.part
        alike = ~self.overlap.assessable & ~self.profiles.one_sided
        for number in np.unique(part[alike]):
            evidence[alike & (part == number)] = evidence[alike & (part == number)].mean(axis=0)
        return evidence

    @cached_property
    def response(self) -> Floats:
        """(L, d, d) P(vote | true class), given that the source votes. Ambiguous items count too."""
        at_node = np.exp(self.evidence - self.evidence.max(axis=1, keepdims=True))
        at_node /= at_node.sum(axis=1, keepdims=True)
        nodes = self.posterior.nodes * np.exp(self.posterior.log_weights)[:, None]
        return (at_node @ (nodes / nodes.sum(axis=0))).swapaxes(1, 2)

    @cached_property
    def balance(self) -> Floats:
        weights = np.exp(self.posterior.log_weights) @ self.posterior.nodes
        return weights / weights.sum()

    @cached_property
    def probabilities(self) -> Floats:
        """(N, d) For the fit's own items."""
        patterns = self.profiles.patterns
        return (self.node_probabilities(patterns) @ self.posterior.nodes)[patterns.of_item]

    def node_probabilities(self, patterns: Patterns) -> Floats:
        """(patterns, G) The posterior of y."""
        source, label = (np.argsort(position) for position in patterns.order)
        cast = source[patterns.source], label[patterns.label], patterns.weight
        said = self._table(patterns.pattern, len(patterns.count), *cast) @ self._rows
        return _normalised(said + self.posterior.log_weights + self.posterior.silence.sum(axis=0))

    @cached_property
    def worth(self) -> Floats:
        """(L,) What a source's vote counts for: its health by the fit, over that of the usual useful vote.

        A one-sided source counts for 1 among rules, where the fit can say little of it. In a team it is
        stuck.
        """
        profiles, distance = self.profiles, self.profiles.votes.question.distance
        blind = self.response.sum(axis=1) @ distance.sum(axis=0) / len(distance)
        health = np.clip(1 - np.einsum("lck,ck->l", self.response, distance) / blind, 1e-3, 1)
        usual = np.average(health, weights=health * profiles.items * ~profiles.one_sided + 1e-9)
        return np.where(profiles.one_sided, float(profiles.mostly_rules), health / usual)

    @cached_property
    def doubt(self) -> Floats:
        """(L,) About the standard error of the log odds that each source is right, from 0 to 1.

        The votes say least of a source that has few, or that the others never show to be wrong.
        """
        votes, sources = self.profiles.votes, len(self.profiles.side)
        right = self.probabilities[votes.item, votes.label]
        accuracy = np.bincount(votes.source, votes.weight * right, sources) / self.profiles.items.clip(1)
        information = np.bincount(votes.source, votes.weight * (right - accuracy[votes.source]) ** 2, sources)
        return 1 / np.sqrt(1 + information)

    @cached_property
    def useful(self) -> Mask:
        """(L,) The sources that choose among the classes, and say something by it."""
        return ~self.profiles.one_sided & (self.worth > NEXT_TO_USELESS)

    @cached_property
    def slips(self) -> Slips:
        """The same votes, explained as if the useful sources only slipped."""
        return find_slips(self.profiles.patterns, self.useful[self._in_order])

    @cached_property
    def misfit(self) -> float:
        if self.useful.sum() < 3:  # Fewer can't show that they only slip.
            return 1.0
        return misfit(self.slips, self.profiles.patterns, self.profiles.family[self._in_order])

    @property
    def _in_order(self) -> Rows:
        """The sources, as the patterns have them."""
        return np.argsort(self.profiles.patterns.order.source)

    @cached_property
    def by_others(self) -> tuple[Codes, Floats]:
        """For each vote, the class likeliest to match and that chance, without the voter and its copies.

        A rule that fires on everything is left out too: it would make each good rule for another class look
        wrong.
        """
        votes, family, posterior = self.profiles.votes, self.profiles.family, self.posterior
        heard = ~self.profiles.blanket
        cast = votes.source, votes.label, self.profiles.weight * heard[votes.source]
        silence = np.zeros_like(posterior.silence)
        np.add.at(silence, family, posterior.silence * heard[:, None])
        everyone = self._table(votes.item, len(votes.items), *cast) @ self._rows
        everyone += posterior.log_weights + silence.sum(axis=0)
        voice = voices(votes.item, family[votes.source])
        own = self._table(voice, len(votes), *cast)

        best, chance = np.empty(len(votes), np.int32), np.empty(len(votes), np.float32)
        for start in range(0, len(votes), _VOTES_AT_ONCE):
            part = slice(start, start + _VOTES_AT_ONCE)
            voter = own[voice[part]] @ self._rows + silence[family[votes.source[part]]]
            chances = _normalised(everyone[votes.item[part]] - voter) @ (
                posterior.nodes @ votes.question.match
            )
            best[part], chance[part] = chances.argmax(axis=1), chances.max(axis=1)
        return best, chance

    @property
    def _rows(self) -> Floats:
        return self.evidence.reshape(-1, len(self.posterior.nodes))

    def _table(self, row: Rows, rows: int, source: Rows, label: Rows, weight: Floats) -> sparse.csr_array:
        cell = source * len(self.posterior.classes) + label
        return sparse.csr_array((weight.astype(np.float32), (row, cell)), (rows, len(self._rows)))


def _normalised(log_joint: Floats) -> Floats:
    # NumPy reduces across long rows far faster than along short ones.
    return softmax(np.ascontiguousarray(log_joint.T), axis=0).T
