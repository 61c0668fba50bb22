"""What a source's confidence is worth, going by how well it foretells the other sources' agreement."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Codes, Floats
from eotdash.calibration.consensus import Consensus
from eotdash.tally.counting import tally


@dataclass(frozen=True, eq=False)
class Confidences:
    consensus: Consensus

    def ranks(self, source: Codes, confidence: Floats) -> Floats:
        """From −1 to 1, among all that the same source gave in the fit. It is 0 for a vote with none.

        So probabilities, percentages, log-probabilities and words all come out alike.
        """
        values, keys = self._sorted
        start = source * np.int64(len(values) + 1)
        first, last = np.searchsorted(keys, [start, start + len(values) + 1])
        below = np.searchsorted(keys, start + np.searchsorted(values, confidence, "left")) - first
        above = last - np.searchsorted(keys, start + np.searchsorted(values, confidence, "right"))
        return np.where(np.isnan(confidence), 0, (below - above) / np.maximum(last - first, 1))

    @cached_property
    def earned(self) -> Floats:
        """(L,) What a unit of rank adds to the log odds that the others agree with a source.

        It is 1 where no other source can check it, and nears 0 for confidences that mean nothing.
        """
        votes, sources = self.consensus.profiles.votes, len(self.consensus.profiles.side)
        rank = self.ranks(votes.source, votes.confidence)
        checked = votes.weight * (np.bincount(votes.item, votes.weight)[votes.item] > 1.5)
        agreed = self.consensus.by_others[0] == votes.label

        def total(values: Floats) -> Floats:
            return tally(checked * values, (sources,), votes.source)

        rate = (total(1.0 * agreed) + 1) / (total(np.ones(len(votes))) + 2)
        score, information = total(rank * (agreed - rate[votes.source])), total(rank**2) * rate * (1 - rate)
        # One Newton step, under a prior that is centred on the whole team's slope and has a spread of 1.
        team = (score.sum() + 1) / (information.sum() + 1)
        return (score + team) / (information + 1)

    @cached_property
    def _sorted(self) -> tuple[Floats, np.ndarray]:
        """Every confidence that was given, and a key for each vote that sorts by source and then by that."""
        votes = self.consensus.profiles.votes
        given = ~np.isnan(votes.confidence)
        values, place = np.unique(votes.confidence[given], return_inverse=True)
        return values, np.sort(votes.source[given] * np.int64(len(values) + 1) + place)
