"""How far each vote is from the other sources' votes on its item. Every figure of agreement starts here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.distances import NOMINAL, Distance, by_rank
from eotdash.tally.counting import voices
from eotdash.votes import Votes

EVERY_VOTE = slice(None)


@dataclass(frozen=True, eq=False)
class Pairing:
    """Each vote paired with the other sources' votes on its item.

    A source's repeat votes on an item share one voice, and are never paired with each other.
    """

    votes: Votes

    @cached_property
    def counts(self) -> sparse.csr_array:
        """(N, d) The sources that gave each item each class."""
        return self.by_item(self.votes.weight)

    @cached_property
    def voters(self) -> Floats:
        """(N,) The sources that voted."""
        return np.rint(np.bincount(self.votes.item, self.votes.weight, len(self.votes.items)))

    @cached_property
    def shared(self) -> Mask:
        """(N,) The items that two or more sources voted on."""
        return self.voters > 1

    @cached_property
    def paired(self) -> Floats:
        """(N,) The voters, or 0 where there is only one."""
        return np.where(self.shared, self.voters, 0)

    @cached_property
    def given(self) -> Floats:
        """(d,) The votes for each class, on the shared items."""
        return self.shared @ self.counts

    @cached_property
    def per_voter(self) -> Floats:
        """(N,) Turns a sum over an item's voters into their mean."""
        return 1 / np.maximum(self.voters, 1)

    @cached_property
    def per_other(self) -> Floats:
        """(N,) Turns a sum over a vote's fellow voters into their mean. It is 0 where there are none."""
        return self.shared / np.maximum(self.voters - 1, 1)

    @cached_property
    def opposed(self) -> Floats:
        """For each vote, the share of the other sources on its item that chose another class."""
        others = self.from_others(EVERY_VOTE, self.votes.label, NOMINAL)
        return others * self.per_other[self.votes.item]

    @cached_property
    def usual_distance(self) -> Distance:
        """That of ordinal alpha on a scale, and otherwise nominal."""
        return by_rank(self.votes.question, self.given)

    def by_item(self, values: Floats) -> sparse.csr_array:
        """(N, d) The sums of a value that each vote has."""
        votes = self.votes
        return sparse.csr_array((values, (votes.item, votes.label)), (len(votes.items), len(votes.classes)))

    def from_all(self, item: Rows, label: Codes, distance: Distance) -> Floats:
        """The total distance from each label to the votes on its item."""
        return distance.to_votes(self.counts, item, label)

    def from_others(self, vote: Rows | slice, label: Codes, distance: Distance) -> Floats:
        """The total distance from each label to the votes on a vote's item, without that vote's source."""
        from_own = distance.to_votes(self._voices, self._voice_of[vote], label)
        return self.from_all(self.votes.item[vote], label, distance) - from_own

    def disagreement(self, distance: Distance = NOMINAL) -> Floats:
        """(N,) The mean distance between two sources, or 0 where there are not two."""
        votes = self.votes
        if distance is NOMINAL:  # Most measures want it, so it is kept.
            from_others = self.opposed
        else:
            from_others = self.from_others(EVERY_VOTE, votes.label, distance) * self.per_other[votes.item]
        return np.bincount(votes.item, votes.weight * from_others, len(votes.items)) * self.per_voter

    def coincidences(self) -> Floats:
        """Krippendorff's (d, d) table of the classes that two sources give an item."""
        every_pair = self.counts.T @ (self.counts * self.per_other[:, None])
        weight = self.votes.weight * self.per_other[self.votes.item]
        voice_weight = np.bincount(self._voice_of, weight, self._voices.shape[0])
        with_itself = self._voices.T @ (self._voices * voice_weight[:, None])
        return (every_pair - with_itself).toarray().clip(0)

    @cached_property
    def _voice_of(self) -> Rows:
        """Each vote's row in `_voices`. All the single votes for a class share one of the first d rows."""
        votes, repeated = self.votes, self.votes.weight < 1
        row = votes.label.astype(np.int64)
        row[repeated] = len(votes.classes) + voices(votes.item[repeated], votes.source[repeated])
        return row

    @cached_property
    def _voices(self) -> sparse.csr_array:
        """(voices, d) What a source said on an item: one class, or its share of several."""
        votes, repeated = self.votes, self.votes.weight < 1
        single = np.arange(len(votes.classes))
        row = np.r_[single, self._voice_of[repeated]]
        label = np.r_[single, votes.label[repeated]]
        weight = np.r_[np.ones(len(single)), votes.weight[repeated]]
        return sparse.csr_array((weight, (row, label)))
