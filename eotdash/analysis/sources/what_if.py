"""What dropping sources does to majority vote, with no refit."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.known.scoring import Comparison, credit, paired_comparison
from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.plans.truth import FairTruth
from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.calibrated import Calibrated
from eotdash.tally.counting import rows_by_code, tally
from eotdash.votes import Votes

_TOTALS = ("votes", "changed", "ties", "no_votes", "accuracy")
"""The figures that are sums over the items."""


@dataclass(frozen=True)
class Outcome:
    """Majority vote with some sources dropped."""

    votes: int
    changed: int
    """Items whose answer is not the one that they have with every source."""
    ties: int
    no_votes: int
    accuracy: float
    """The expected `Question.closeness`, on the items that had a vote."""
    gain: Comparison | None
    """Against majority vote with every source, on the known labels that were drawn at random."""


@dataclass(frozen=True, eq=False)
class Pruner:
    """Majority vote without any sources. A question costs only as much as the dropped sources' votes."""

    answers: Answers
    """Without any reference's votes, since they are scored by it."""
    calibrated: Calibrated
    """What they are scored against."""
    order: tuple[str, ...]
    """The sources that can be ranked, worst first."""

    @property
    def votes(self) -> Votes:
        return self.answers.votes

    @cached_property
    def truth(self) -> FairTruth:
        return FairTruth(self.calibrated, self.votes.known)

    @cached_property
    def model_accuracy(self) -> float:
        """That of the model's labels, on the items whose label the user has not given."""
        unaided = ~self.answers.told
        earned = (self.answers.shares * self._worth)[unaided].sum()
        return float(earned / max(unaided[self._voted].mean(), 1e-9))

    @property
    def curve(self) -> pd.DataFrame:
        """Row k is the outcome of dropping the worst k. One source always stays."""
        return pd.DataFrame(self._running, columns=_TOTALS).rename_axis("dropped")

    def outcome(self, dropped: Collection[str]) -> Outcome:
        items, lost = self._votes_of(dropped)
        after = _less(_rows_of(self.answers.counts, items), lost)
        if len(dropped) < len(self._running) and set(dropped) == set(self.order[: len(dropped)]):
            totals = self._running[len(dropped)]
        else:
            change = self._scores(items, after) - self._start.take(items, axis=1)
            totals = self._running[0] + change.sum(axis=1)
        votes, changed, ties, no_votes, accuracy = totals
        gain = self._gain_on_the_sample(items, after)
        return Outcome(round(votes), int(changed), int(ties), int(no_votes), float(accuracy), gain)

    def price(self, dropped: Collection[str], prices: Sequence[float]) -> float:
        """Per item, of the votes that remain. There is a price for each of its sources."""
        gone = set(dropped)
        paid = [
            len(rows) * price
            for (name, rows), price in zip(self._rows.items(), prices, strict=True)
            if name not in gone
        ]
        return sum(paid) / max(int(self._voted.sum()), 1)

    def gains(self, most: int) -> Floats:
        """(most, S) The gain in accuracy in each draw of the labels, as each of the worst goes in turn."""
        drawn, closeness = self.truth.labels, self.votes.question.closeness
        # A drawn label varies by itself. Only the known ones need resampling, to stand for other items.
        weights = np.where(self.calibrated.told[:, None], self.calibrated.resampling(), np.float32(1))
        steps = np.zeros((most, drawn.shape[1]))
        for step, (items, before, after) in enumerate(self._one_by_one(self.order[:most])):
            change = self._majority_or_nothing(after) - self._majority_or_nothing(before)
            moved = change.any(axis=1)
            gains = np.take_along_axis(change[moved] @ closeness, drawn[items[moved]], axis=1)
            steps[step] = (gains * weights[items[moved]]).sum(axis=0)
        return steps.cumsum(axis=0) / self._voted.sum()

    def _majority_or_nothing(self, counts: Floats) -> Floats:
        """So that an item which loses its last vote counts as wrong."""
        return np.where(counts.any(axis=1, keepdims=True), self.votes.question.majority(counts), 0)

    def _gain_on_the_sample(self, items: Rows, after: Floats) -> Comparison | None:
        """`after` has the new counts of the `items` that lose a vote."""
        known, question, sample = self.votes.known, self.votes.question, self._sample
        if not len(sample):
            return None
        scored = np.flatnonzero(known.drawn[items])
        moved = question.majority(_rows_of(after, scored)) - _rows_of(self._shares, items[scored])
        gains = np.zeros(len(sample))
        gains[np.searchsorted(sample, items[scored])] = credit(
            moved @ question.closeness, known.labels[items[scored]]
        )
        weight = known.weight[sample]
        return paired_comparison(gains * weight / weight.mean())

    @cached_property
    def _sample(self) -> Rows:
        """The items that have a vote, and a known label that was drawn at random."""
        return np.flatnonzero(self.votes.known.drawn & self._voted)

    @cached_property
    def _voted(self) -> Mask:
        return self.answers.counts.sum(axis=1) > 0

    @cached_property
    def _shares(self) -> Floats:
        """(N, d) Majority vote with every source."""
        return self.votes.question.majority(self.answers.counts)

    @cached_property
    def _rows(self) -> dict[str, Rows]:
        """Each source's votes."""
        sources = self.votes.sources
        return dict(zip(sources, rows_by_code(self.votes.source, len(sources)), strict=True))

    @cached_property
    def _worth(self) -> Floats:
        """(N, d) What each answer on each item adds to the accuracy."""
        expected = self.truth.probabilities @ self.votes.question.closeness
        worth = np.where(self._voted[:, None], expected, 0) / max(self._voted.sum(), 1)
        return np.asfortranarray(worth, float)

    @cached_property
    def _start(self) -> Floats:
        """(totals, N) `_scores` with every source."""
        return self._scores(np.arange(len(self.votes.items)), self.answers.counts)

    @cached_property
    def _running(self) -> Floats:
        """(steps, totals) As the worst sources go in turn."""
        latest, steps = self._start.copy(), [self._start.sum(axis=1)]
        for items, _, after in self._one_by_one(self.order[: len(self.votes.sources) - 1]):
            scores = self._scores(items, after)
            steps.append((scores - latest.take(items, axis=1)).sum(axis=1))
            latest[:, items] = scores
        return np.cumsum(steps, axis=0)

    def _one_by_one(self, sources: Sequence[str]) -> Iterator[tuple[Rows, Floats, Floats]]:
        """Drops these in turn. For each: the items that it voted on, and their counts before and after."""
        counts = self.answers.counts.copy(order="F")
        for source in sources:
            items, lost = self._votes_of([source])
            before = _rows_of(counts, items)
            after = _less(before, lost)
            counts[items] = after
            yield items, before, after

    def _votes_of(self, sources: Collection[str]) -> tuple[Rows, Floats]:
        """The items that these sources voted on, and their votes there for each class."""
        rows = np.concatenate([np.arange(0), *(self._rows[name] for name in sources)])
        item = self.votes.item[rows]
        items = np.sort(item)
        items = items[np.diff(items, prepend=-1) > 0]
        position = np.empty(len(self.votes.items), np.intp)
        position[items] = np.arange(len(items))
        shape = len(self.votes.classes), len(items)
        return items, tally(self.votes.weight[rows], shape, self.votes.label[rows], position[item]).T

    def _scores(self, items: Rows, counts: Floats) -> Floats:
        """(totals, items) What these items add to each of the `_TOTALS` when they have these counts."""
        shares, cast = self.votes.question.majority(counts), counts.sum(axis=1)
        emptied = (cast == 0) & self._voted[items]
        changed = (shares != _rows_of(self._shares, items)).any(axis=1) | emptied
        tied = (cast > 0) & (shares.max(axis=1) < 1)
        earned = (shares * _rows_of(self._worth, items)).sum(axis=1)
        return np.array([cast, changed, tied, cast == 0, earned])


def _less(counts: Floats, lost: Floats) -> Floats:
    """Shares of a vote may leave a rounding error, which is no vote."""
    left = counts - lost
    left[left < 1e-6] = 0
    return left


def _rows_of(table: Floats, items: Rows) -> Floats:
    """`table[items]`, but still class by class in memory, like `vote_counts`."""
    return table.T.take(items, axis=1).T
