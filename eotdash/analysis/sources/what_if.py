"""What dropping sources does to majority vote, with no refit."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.known.scoring import Comparison, credit, paired_comparison
from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Floats, Rows
from eotdash.calibration.calibrated import Calibrated
from eotdash.tally.counting import rows_by_code, tally
from eotdash.votes import UNKNOWN


@dataclass(frozen=True)
class Outcome:
    """Majority vote with some sources dropped."""

    votes: int
    changed: int
    """Items whose answer is not the one that they have with every source."""
    ties: int
    no_votes: int
    accuracy: float
    """`Votes.closeness` on the items that had a vote, by the known label or else by the probabilities."""
    gain: Comparison | None
    """Against majority vote with every source, on the known labels alone."""


class Pruner:
    """Made once per fit. A question then costs only as much as the dropped sources' votes."""

    def __init__(self, answers: Answers, truth: Calibrated, worst_first: tuple[str, ...]) -> None:
        """The `answers` must be without any reference's votes, since they are scored by it."""
        self.votes = votes = answers.votes
        self.order, self.answers, self._calibrated = worst_first, answers, truth
        self._voted = answers.counts.sum(axis=1) > 0
        self._shares = self.votes.question.majority(answers.counts)
        self._rows = dict(zip(votes.sources, rows_by_code(votes.source, len(votes.sources)), strict=True))

        # An answer's accuracy is the sum of its shares, weighted by `_truth`.
        self._gold = np.where(self._voted, votes.known.unpicked.labels, UNKNOWN)
        self.gold_items = int((self._gold != UNKNOWN).sum())
        self._truth = np.asfortranarray(
            truth.probabilities @ votes.question.closeness * self._voted[:, None] / max(self._voted.sum(), 1),
            float,
        )
        unaided = ~answers.told
        self.model_accuracy = float(
            (answers.shares * self._truth)[unaided].sum() / max(unaided[self._voted].mean(), 1e-9)
        )

        self._start = self._scores(np.arange(len(votes.items)), answers.counts)
        latest, steps = self._start.copy(), [self._start.sum(axis=1)]
        for items, _, after in self._one_by_one(self.order[: len(votes.sources) - 1]):
            scores = self._scores(items, after)
            steps.append((scores - latest.take(items, axis=1)).sum(axis=1))
            latest[:, items] = scores
        self._running = np.cumsum(steps, axis=0)

    @property
    def curve(self) -> pd.DataFrame:
        """Row k is the outcome of dropping the worst k. One source always stays."""
        columns = ["votes", "changed", "ties", "no_votes", "accuracy"]
        return pd.DataFrame(self._running, columns=columns).rename_axis("dropped")

    def outcome(self, dropped: Collection[str]) -> Outcome:
        items, lost = self._votes_of(dropped)
        after = _less(_of(self.answers.counts, items), lost)
        if len(dropped) < len(self._running) and set(dropped) == set(self.order[: len(dropped)]):
            totals = self._running[len(dropped)]
        else:
            change = self._scores(items, after) - self._start.take(items, axis=1)
            totals = self._running[0] + change.sum(axis=1)
        gain = None
        if self.gold_items:
            scored = np.flatnonzero(self._gold[items] != UNKNOWN)
            moved = self.votes.question.majority(_of(after, scored)) - _of(self._shares, items[scored])
            gains = credit(moved @ self.votes.question.closeness, self._gold[items[scored]])
            gain = paired_comparison(np.pad(gains, (0, self.gold_items - len(gains))))
        votes, changed, ties, no_votes, accuracy = totals
        return Outcome(round(votes), int(changed), int(ties), int(no_votes), float(accuracy), gain)

    def gains(self, most: int) -> Floats:
        """(most, S) The gain in accuracy in each draw of the labels, as each of the worst goes in turn."""
        truth = self._calibrated
        # A drawn label varies by itself. Only the known ones need resampling, to stand for other items.
        drawn, weights = truth.labels, np.where(truth.told[:, None], truth.resampling(), np.float32(1))
        steps = np.zeros((most, drawn.shape[1]))
        for step, (items, before, after) in enumerate(self._one_by_one(self.order[:most])):
            # An item that loses its last vote counts as wrong.
            new, old = (
                self.votes.question.majority(counts) * counts.any(axis=1, keepdims=True)
                for counts in (after, before)
            )
            moved = (new != old).any(axis=1)
            gains = np.take_along_axis(
                (new - old)[moved] @ self.votes.question.closeness, drawn[items[moved]], axis=1
            )
            steps[step] = (gains * weights[items[moved]]).sum(axis=0)
        return steps.cumsum(axis=0) / self._voted.sum()

    def _one_by_one(self, sources: Sequence[str]) -> Iterator[tuple[Rows, Floats, Floats]]:
        """Drops these in turn. For each: the items that it voted on, and their counts before and after."""
        counts = self.answers.counts.copy(order="F")
        for source in sources:
            items, lost = self._votes_of([source])
            before = _of(counts, items)
            counts[items] = after = _less(before, lost)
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
        """(5, items) What these items add to each of the curve's columns when they have these counts."""
        shares, cast = self.votes.question.majority(counts), counts.sum(axis=1)
        changed = (shares != _of(self._shares, items)).any(axis=1) | ((cast == 0) & self._voted[items])
        tied = (cast > 0) & (shares.max(axis=1) < 1)
        return np.array([cast, changed, tied, cast == 0, (shares * _of(self._truth, items)).sum(axis=1)])


def _less(counts: Floats, lost: Floats) -> Floats:
    left = counts - lost
    return left * (left > 1e-6)


def _of(table: Floats, items: Rows) -> Floats:
    """`table[items]`, but still class by class in memory, like `vote_counts`."""
    return table.T.take(items, axis=1).T
