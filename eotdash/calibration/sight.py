"""What the calibration sees of some items: their votes, beside what the fit makes of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.consensus import Consensus
from eotdash.tally.patterns import Patterns
from eotdash.votes import Votes

FLOOR = 1e-3
"""Added to a probability before its log is taken, so that no model's certainty is beyond correction."""


@dataclass(frozen=True, eq=False)
class Sight:
    """Items with the same votes are one pattern. Sources and classes are in the order of the `Patterns`."""

    consensus: Consensus
    votes: Votes
    """The fit's own, or new ones from the same sources."""
    patterns: Patterns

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
