"""The answer for each item: the model's label, beside majority vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.posterior import INTERVAL
from eotdash.tally.majority import (
    majority_labels,
    sole_leader,
    vote_counts,
)
from eotdash.votes import UNKNOWN, Votes
from eotdash.votes.question import quantile

DECIDED, TIE, NO_VOTES = range(3)
STATUSES = ("decided", "tie", "no_votes")


@dataclass(frozen=True, eq=False)
class Answers:
    """Every array has one row per item. A label is UNKNOWN for a tie, or with no vote and no default."""

    votes: Votes
    counts: Floats
    soft: Floats
    shares: Floats
    """(N, d) 1 for the label, or split evenly among the classes that tie."""
    label: Codes
    majority: Codes
    status: Counts
    told: Mask
    """The label is the user's own."""
    guessed: Mask
    """It has no vote and no label, and its probabilities come from its text."""

    def table(self, rows: Rows | slice = slice(None)) -> pd.DataFrame:
        classes = self.votes.classes
        columns = {
            "item": pd.Index(self.votes.items.names, dtype="str")[rows],
            "label": class_names(self.label[rows], classes),
            "status": pd.Index(STATUSES)[self.status[rows]],
            "majority": class_names(self.majority[rows], classes),
        }
        columns |= {f"p_{name}": self.soft[rows, c] for c, name in enumerate(classes)}
        if self.votes.question.ordered:
            columns |= self.scores(rows)
        if self.guessed.any():
            columns["guess"] = class_names(sole_leader(self.best_shares)[rows], classes)
        return pd.DataFrame(columns)

    @cached_property
    def answered(self) -> Mask:
        """The items that have a label, a tie or a guess: all but those that nothing is known of."""
        return (self.status != NO_VOTES) | (self.label != UNKNOWN) | self.guessed

    @cached_property
    def best_shares(self) -> Floats:
        """(N, d) The same as `shares`, but with its guess for an item that has one."""
        shares = self.shares.copy()
        picks = self.votes.question.picks(self.soft[self.guessed])
        shares[self.guessed] = picks / picks.sum(axis=1, keepdims=True)
        return shares

    def scores(self, rows: Rows | slice) -> dict[str, Floats]:
        """On a scale, the expected grade, and the grades between which the true one lies."""
        soft, grades = self.soft[rows], self.votes.question.grades
        score, ends = soft @ grades, [grades[quantile(soft, level)] for level in INTERVAL]
        return {
            "score": score,
            "score_low": np.min([score, *ends], 0),
            "score_high": np.max([score, *ends], 0),
        }

    @cached_property
    def chance(self) -> Floats:
        """The probability of each item's label."""
        return (self.shares * self.soft).sum(axis=1)


def answers(
    votes: Votes, probabilities: Floats, known: Codes, assessable: Mask, text: Floats | None = None
) -> Answers:
    """Soft labels made hard: the likeliest class, or on a scale the median, which errs by fewest grades.

    Where the reference voted, its votes are the soft label, and its consensus the hard one.
    `text` has the scores of the items' words, where those have a say.
    """
    counts, default, told = vote_counts(votes), votes.question.default_code, known != UNKNOWN
    unvoted = ~counts.any(axis=1) & ~told
    given = np.where(unvoted, default, known)
    soft = np.array(probabilities, order="F")  # Laid out like the counts.

    # Where no voter on an item can be assessed, classes that tie in votes tie in probability too.
    unassessed = counts.sum(axis=1) > 0
    unassessed[votes.item[assessable[votes.source]]] = False
    top = votes.question.majority(counts[unassessed])
    mean_of_the_top = (soft[unassessed] * top).sum(axis=1, keepdims=True)
    soft[unassessed] = np.where(top > 0, mean_of_the_top, soft[unassessed])

    reference_counts = vote_counts(votes.select(votes.roster.in_reference[votes.source]))
    by_reference = reference_counts.any(axis=1) & ~told
    reference_counts = reference_counts[by_reference]
    soft[by_reference] = reference_counts / reference_counts.sum(axis=1, keepdims=True)
    soft[given != UNKNOWN] = np.eye(len(votes.classes))[given[given != UNKNOWN]]

    leads, blank = votes.question.picks(soft), unvoted & (given == UNKNOWN)
    if votes.question.ordered:
        leads[unassessed & ~told] = votes.question.majority(counts[unassessed & ~told]) > 0
    leads[by_reference] = votes.question.majority(reference_counts) > 0
    leads[blank] = True  # All the classes tie.
    shares = leads / leads.sum(axis=1, keepdims=True)
    label = sole_leader(shares)
    guessed = np.zeros_like(blank) if text is None else blank & text.any(axis=1)
    status = np.select([unvoted, label == UNKNOWN], [NO_VOTES, TIE], DECIDED)
    return Answers(
        votes, counts, soft, shares, label, majority_labels(counts, votes.question), status, told, guessed
    )


def class_names(codes: Codes, classes: tuple[str, ...]) -> pd.Index:
    """Missing where the code is UNKNOWN."""
    return pd.Index([*classes, None], dtype="str")[codes]
