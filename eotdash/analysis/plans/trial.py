"""The votes at hand, laid out so that any plan can be replayed on them."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.counting import rows_by_code
from eotdash.votes import UNKNOWN, Items, Known, Votes


class Run(NamedTuple):
    """A plan, replayed on a `Trial`."""

    labels: Codes
    """(N,) UNKNOWN where it has no answer."""
    bought: Rows
    """The votes that it pays for."""


@dataclass(frozen=True, eq=False)
class Trial:
    """Items that have a vote, shuffled. Each item's votes stand together, in a shuffled order too.

    Neither order owes anything to the file's, or to a name.
    """

    diagnosis: Diagnosis
    votes: Votes
    """Without a reference's, since plans are scored against it."""
    item: Rows
    """Each item's code in the fit."""
    steps: dict[Hashable, Run] = field(default_factory=dict, init=False, repr=False)
    """The runs of plans that are steps in others."""

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> Self:
        votes, rng = diagnosis.pruner.votes, np.random.default_rng(diagnosis.settings.seed)
        items = items_in_order(diagnosis)
        items = rng.permutation(items[votes.voted[items]])
        place = np.zeros(len(votes.items), np.int32)
        place[items] = np.arange(len(items))

        label_order = diagnosis.profiles.patterns.order.label
        cell = source_order(diagnosis)[votes.source] * len(label_order) + label_order[votes.label]
        in_order = np.lexsort((votes.confidence, cell, place[votes.item]))
        shuffled = rng.permutation(in_order)
        rows = shuffled[np.argsort(place[votes.item[shuffled]], kind="stable")]
        return cls(diagnosis, _bare(replace(votes, item=place[votes.item]).select(rows), len(items)), items)

    def first(self, count: int) -> Self:
        """Only the first so many items, which are a random sample."""
        count = min(count, len(self))
        votes = _bare(self.votes.select(self.votes.item < count), count)
        return replace(self, votes=votes, item=self.item[:count])

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def by_source(self) -> list[Rows]:
        """Each source's votes, one on each of its items."""
        item = self.votes.item
        every = rows_by_code(self.votes.source, len(self.votes.sources))
        return [rows[np.diff(item[rows], prepend=-1) > 0] for rows in every]

    @cached_property
    def voters(self) -> frozenset[int]:
        """The sources that have a vote."""
        return frozenset(np.unique(self.votes.source).tolist())

    @cached_property
    def coverage(self) -> Floats:
        """(L,) The share of the items that each source voted on."""
        return np.array([len(rows) for rows in self.by_source]) / len(self)

    def by_item(self, values: np.ndarray, source: int, missing: float) -> np.ndarray:
        """(N,) A source's entries in an array that has one for each vote."""
        rows = self.by_source[source]
        found = np.full(len(self), missing, values.dtype)
        found[self.votes.item[rows]] = values[rows]
        return found

    def majority(self, rows: Rows) -> Codes:
        """(N,) The majority of these votes, or on a scale their median. The earliest vote breaks a tie."""
        question, size = self.votes.question, len(self)
        cell = self.votes.label[rows] * np.int64(size) + self.votes.item[rows]
        counts = np.bincount(cell, minlength=len(question.classes) * size).reshape(-1, size)
        earliest = np.full(counts.size, len(rows))
        np.minimum.at(earliest, cell, np.arange(len(rows)))
        leads = question.majority(counts.T.astype(float)).T > 0
        labels = np.where(leads, earliest.reshape(-1, size), len(rows) + 1).argmin(axis=0)
        return self._where_voted(labels, counts.sum(axis=0) > 0)

    def by_model(self, rows: Rows) -> Codes:
        """(N,) The fitted model's labels from these votes, and from the items' text where that has a say.

        The fit's own scores for a text were made without that item's votes. Scoring the text afresh would
        give away the votes that the plan does not buy.
        """
        diagnosis, votes = self.diagnosis, self.votes.select(rows)
        roster, text = diagnosis.votes.roster, diagnosis.posterior.text_scores
        in_the_fit = np.flatnonzero(~roster.in_reference).astype(np.int32)
        votes = replace(votes, roster=roster, source=in_the_fit[votes.source])
        probabilities = diagnosis.labelling.calibrated.predict(
            votes, None if text is None else text[self.item]
        )
        return self.likeliest(probabilities, votes.voted)

    def likeliest(self, probabilities: Floats, voted: Mask) -> Codes:
        """(N,) The model's pick. A plan leaves no tie, so the slightest lead decides."""
        labels = (self.votes.question.picks(probabilities) * probabilities).argmax(axis=1)
        return self._where_voted(labels, voted)

    def _where_voted(self, labels: np.ndarray, voted: Mask) -> Codes:
        return np.where(voted, labels, self.votes.question.default_code).astype(np.int32)


def source_order(diagnosis: Diagnosis) -> Codes:
    """For each source outside the reference, its place in an order that owes nothing to the file."""
    return diagnosis.profiles.patterns.order.source[~diagnosis.votes.roster.in_reference]


def items_in_order(diagnosis: Diagnosis) -> Rows:
    """All the items, in an order that owes nothing to the file, or to their names."""
    votes, patterns = diagnosis.votes, diagnosis.profiles.patterns
    known = np.where(votes.known.has_label, patterns.order.label[votes.known.labels], UNKNOWN)
    confidence = pd.Series(votes.confidence, dtype=float).groupby(votes.item).sum()
    confidence = confidence.reindex(range(len(votes.items)), fill_value=0).to_numpy(np.float32)
    sureness = diagnosis.truth.calibrated.probabilities.max(axis=1).round(5)  # Texts may still differ.
    return np.lexsort((sureness, confidence, votes.known.weight, known, patterns.of_item))


def _bare(votes: Votes, size: int) -> Votes:
    """On so many items, of which nothing else is known."""
    return replace(votes, items=Items.named([str(number) for number in range(size)]), known=Known(size))
