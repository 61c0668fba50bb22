"""Each class's true share, and on a scale the true mean: a count within each joint draw of the labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.totals.slices import slices_for_totals
from eotdash.arrays import Counts, Floats, Rows
from eotdash.calibration.calibrated import Calibrated
from eotdash.calibration.slicing import Slicing
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.posterior import INTERVAL
from eotdash.tally.counting import tally
from eotdash.tally.majority import vote_counts
from eotdash.votes import Question, Votes

ALL_ITEMS, SCORE = "", "score"
MOST_COMPARED = 300
"""Slices. Their pairs grow with the square."""
_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Totals:
    """Every array is by slice and then by figure."""

    slices: tuple[str, ...]
    """ALL_ITEMS comes first."""
    figures: tuple[str, ...]
    """The classes, and on a scale SCORE."""
    value: Floats
    draws: Floats
    """(slices, figures, S) Each draw goes with the same labels, so compare slices within a draw."""
    raw: Floats
    """What the votes alone say: majority vote's shares, and the mean vote."""
    items: Counts
    known: Counts
    """(slices,) The items whose label is known."""

    @classmethod
    def of(cls, diagnosis: Diagnosis, by: str | None = None, like_these: bool = False) -> Self:
        """`like_these` makes the intervals about more items like these, and not about these alone."""
        votes = diagnosis.votes
        names, code = _slices(votes, by)
        truth = diagnosis.once(_truth_by, by)
        counts = counts_by_draw(truth, code, len(names))
        if like_these:
            counts = truth.random("totals").standard_gamma(counts + 1 / len(votes.classes))

        def summed(by_item: Floats) -> Floats:
            return np.column_stack([tally(column, (len(names),), code) for column in by_item.T])

        def figures(by_slice: Floats) -> Floats:
            return _figures(_with_all(by_slice, by), votes.question)

        cast = vote_counts(votes)
        raw = figures(summed(votes.question.majority(cast) * votes.voted[:, None]))
        if votes.question.ordered:
            raw[:, -1] = figures(summed(cast / cast.sum(axis=1, keepdims=True).clip(1e-9)))[:, -1]
        return cls(
            slices=(ALL_ITEMS, *names) if by else (ALL_ITEMS,),
            figures=(*votes.classes, SCORE) if votes.question.ordered else votes.classes,
            value=figures(summed(truth.probabilities)),
            draws=figures(counts),
            raw=raw,
            items=_with_all(np.bincount(code, minlength=len(names)), by),
            known=_with_all(np.bincount(code[truth.told], minlength=len(names)), by),
        )

    def table(self) -> pd.DataFrame:
        """`slice`, `class`, `value`, `low`, `high`, and then `raw`, `items` and `known`."""
        low, high = interval(self.value, self.draws)
        table = pd.MultiIndex.from_product([self.slices, self.figures], names=["slice", "class"]).to_frame(
            index=False
        )
        figures = {"value": self.value, "low": low, "high": high, "raw": self.raw}
        sizes = {"items": self.items, "known": self.known}
        table = table.assign(**{name: each.ravel() for name, each in figures.items()})
        return table.assign(**{name: np.repeat(each, len(self.figures)) for name, each in sizes.items()})

    def comparisons(self) -> pd.DataFrame:
        """For each two slices and each figure, the first's less the other's: `difference`, `low` and
        `high`."""
        if len(self.slices) - 1 > MOST_COMPARED:
            said = "{slices:slice} are too many to compare in pairs. The limit is {most}."
            raise InputError(Message(said, slices=len(self.slices) - 1, most=MOST_COMPARED))
        if len(self.slices) < 3:
            raise InputError("A comparison takes a column with two or more values.")
        one, other = (places + 1 for places in np.triu_indices(len(self.slices) - 1, 1))
        parts = np.array_split(np.arange(len(one)), 1 + len(one) * self.draws[0].size // _DRAWS_AT_ONCE)
        difference, low, high = np.concatenate(
            [self.difference(one[part], other[part]) for part in parts], axis=1
        )
        names, figures = pd.Index(self.slices, dtype="str"), len(self.figures)
        columns = {"slice": names[one].repeat(figures), "other": names[other].repeat(figures)}
        ends = {"difference": difference.ravel(), "low": low.ravel(), "high": high.ravel()}
        return pd.DataFrame(columns | {"class": self.figures * len(one)} | ends)

    def difference(self, one: Rows | int, other: Rows | int) -> Floats:
        """(3, …, figures) One slice's figures less another's, and the ends of their intervals."""
        value = self.value[one] - self.value[other]
        return np.array([value, *interval(value, self.draws[one] - self.draws[other])])

    def ranking(self, figure: str) -> pd.DataFrame:
        """The slices' rows of `table` for one figure, highest first, with each `rank` and its interval."""
        table = self.table()
        table = table[(table["class"] == figure) & (table["slice"] != ALL_ITEMS)]
        ranks = pd.DataFrame(self.draws[1:, self.figures.index(figure)]).rank(ascending=False, method="min")
        low, high = np.quantile(ranks, INTERVAL, axis=1, method="nearest").astype(int)
        rank = table["value"].rank(ascending=False, method="min").astype(int)
        table = table.assign(rank=rank, rank_low=np.minimum(low, rank), rank_high=np.maximum(high, rank))
        return table.sort_values("rank", kind="stable", ignore_index=True)


def counts_by_draw(truth: Calibrated, code: Rows, slices: int) -> Floats:
    """(slices, d, S) How many of each slice's items each class has, in each draw."""
    classes, labels = truth.probabilities.shape[1], truth.labels
    counts, step = np.zeros(slices * classes * truth.size), max(1, _DRAWS_AT_ONCE // truth.size)
    for start in range(0, len(code), step):
        cell = code[start : start + step, None] * classes + labels[start : start + step]
        counts += np.bincount((cell * truth.size + np.arange(truth.size)).ravel(), minlength=len(counts))
    return counts.reshape(slices, classes, truth.size)


def interval(value: Floats, draws: Floats) -> tuple[Floats, Floats]:
    """From draws along the last axis. Weibull's quantiles hold 90% even where the draws are few."""
    low, high = np.quantile(draws, INTERVAL, axis=-1, method="weibull")
    return np.minimum(low, value), np.maximum(high, value)


def _slices(votes: Votes, by: str | None) -> tuple[list[str], Rows]:
    if not by:
        return [ALL_ITEMS], np.zeros(len(votes.items), np.int64)
    slices = slices_for_totals(votes, by)
    return list(slices.categories), slices.codes.astype(np.int64)


def _truth_by(diagnosis: Diagnosis, by: str | None) -> Calibrated:
    code = _slices(diagnosis.votes, by)[1]
    return diagnosis.truth.calibrated.for_totals(Slicing.by_code(code, diagnosis.votes.question.curves[0]))


def _with_all(by_slice: np.ndarray, by: str | None) -> np.ndarray:
    """The sum over the slices, and then each, if they are more than all the items in one."""
    return np.concatenate([by_slice.sum(axis=0, keepdims=True), by_slice]) if by else by_slice


def _figures(counts: Floats, question: Question) -> Floats:
    """From (slices, d, …) counts: each class's share, and on a scale the mean grade after them."""
    total = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(total > 0, total, np.nan)
    if not question.ordered:
        return shares
    return np.concatenate([shares, np.tensordot(shares, question.grades, (1, 0))[:, None]], axis=1)
