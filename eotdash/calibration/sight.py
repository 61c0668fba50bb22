"""What the calibration sees of some items: their votes, beside what the fit makes of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pandas.util import hash_array
from scipy import sparse

from eotdash.arrays import Floats, Mask
from eotdash.calibration.confidence import Confidences
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.slicing import Slicing
from eotdash.tally.counting import shared_weights
from eotdash.tally.patterns import Patterns, fingerprints, merge_patterns
from eotdash.votes import Votes

FLOOR = 1e-3
"""Added to a probability before its log is taken, so that no model's certainty is beyond correction."""


@dataclass(frozen=True, eq=False)
class Sight:
    """Items that look alike are one pattern. Sources and classes are in the order of the `Patterns`."""

    consensus: Consensus
    votes: Votes
    """The fit's own, or new ones from the same sources."""
    text: Floats | None = None
    """(N, d) The `TextWitness`'s scores, if it has a say."""
    slicing: Slicing | None = None
    """Only for totals."""
    of_the_fit: "Sight | None" = None
    """For new votes. What follows from the fit's own is then not worked out again."""

    @cached_property
    def patterns(self) -> Patterns:
        profiles, votes = self.consensus.profiles, self.votes
        order, apart = profiles.patterns.order, []
        if profiles.votes.has_confidence:
            apart.append(fingerprints(votes, order, self.confidences.ranks(votes.source, votes.confidence)))
        if self.text is not None:
            apart.append(hash_array(self.text @ np.sqrt(order.label + np.pi)))
        if self.slicing is not None and self.slicing.splits:
            apart.append(
                hash_array(self.slicing.member @ np.sqrt(np.arange(self.slicing.member.shape[1]) + np.pi))
            )
        if votes is profiles.votes and not apart:
            return profiles.patterns
        weight = profiles.weight if votes is profiles.votes else shared_weights(votes, profiles.family)
        return merge_patterns(votes, weight, order, np.sum(apart, axis=0) if apart else None)

    @cached_property
    def confidences(self) -> Confidences:
        return Confidences(self.consensus) if self.of_the_fit is None else self.of_the_fit.confidences

    @property
    def size(self) -> int:
        return len(self.patterns.count)

    @property
    def classes(self) -> int:
        return self.patterns.classes

    @cached_property
    def by_class(self) -> np.ndarray:
        """(d,) Puts an array over the file's classes in the patterns' order."""
        return np.argsort(self.patterns.order.label)

    @cached_property
    def by_source(self) -> np.ndarray:
        """(L,) Likewise for sources."""
        return np.argsort(self.patterns.order.source)

    @cached_property
    def fitted(self) -> Floats:
        """(patterns, d) The fit's probabilities."""
        chances = self.consensus.node_probabilities(self.patterns) @ self.consensus.posterior.nodes
        return chances[:, self.by_class]

    @cached_property
    def counts(self) -> Floats:
        """(patterns, d) The votes for each class."""
        return self.patterns.tally()

    @cached_property
    def has_votes(self) -> Mask:
        """(patterns, 1)"""
        return self.counts.sum(axis=1, keepdims=True) > 0

    @cached_property
    def support(self) -> Floats:
        """(patterns, d) The same, with each vote weighed by its source's `Consensus.worth`."""
        return self.patterns.tally(self.consensus.worth[self.by_source][self.patterns.source])

    @cached_property
    def voters(self) -> Floats:
        """(patterns, 1) The same for all the classes together."""
        return self.support.sum(axis=1, keepdims=True)

    def by_vote(self, values: Floats) -> sparse.csr_array:
        """(patterns × d, L) A column for each source, with a value for each of its votes at the class
        voted."""
        patterns = self.patterns
        place = patterns.pattern * self.classes + patterns.label, patterns.source
        return sparse.csr_array(
            (patterns.weight * values, place), (self.size * self.classes, len(self.by_source))
        )
