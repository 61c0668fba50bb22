"""The answer for each item: the model's label, beside majority vote."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Counts, Floats, Mask, Rows
from eotdash.tally.majority import (
    Shares,
    default_code,
    majority_labels,
    majority_shares,
    sole_leader,
    vote_counts,
)
from eotdash.votes import UNKNOWN, Votes

SMALLEST_LEAD = 0.01
"""A class that leads by less ties, since another seed could turn it round."""

DECIDED, TIE, NO_VOTES = range(3)
STATUSES = ("decided", "tie", "no_votes")


@dataclass(frozen=True, eq=False)
class Answers:
    """Every array has one row per item. A label is UNKNOWN for a tie, or with no vote and no default."""

    votes: Votes
    counts: Floats
    soft: Floats
    shares: Shares
    label: Codes
    majority: Codes
    status: Counts
    told: Mask
    """The label is the user's own."""

    def table(self, rows: Rows | slice = slice(None)) -> pd.DataFrame:
        classes = self.votes.classes
        columns = {
            "item": pd.Index(self.votes.items, dtype="str")[rows],
            "label": class_names(self.label[rows], classes),
            "status": pd.Index(STATUSES)[self.status[rows]],
            "majority": class_names(self.majority[rows], classes),
        }
        return pd.DataFrame(columns | {f"p_{name}": self.soft[rows, c] for c, name in enumerate(classes)})


def answers(votes: Votes, probabilities: Floats, known: Codes, assessable: Mask) -> Answers:
    """Soft labels made hard."""
    counts, default, told = vote_counts(votes), default_code(votes), known != UNKNOWN
    unvoted = ~counts.any(axis=1) & ~told
    given = np.where(unvoted, default, known)
    soft = np.array(probabilities, order="F")  # Laid out like the counts.

    # One vote against one is a tie, where nothing says whose is better.
    even = counts.sum(axis=1) > 0
    even[votes.item[assessable[votes.source]]] = False
    top = majority_shares(counts[even])
    soft[even] = np.where(top > 0, (soft[even] * top).sum(axis=1, keepdims=True), soft[even])
    soft[given != UNKNOWN] = np.eye(len(votes.classes))[given[given != UNKNOWN]]

    leads = soft.max(axis=1, keepdims=True) - soft < SMALLEST_LEAD
    leads[unvoted & (given == UNKNOWN)] = True
    shares = leads / leads.sum(axis=1, keepdims=True)
    label = sole_leader(shares)
    status = np.select([unvoted, label == UNKNOWN], [NO_VOTES, TIE], DECIDED)
    return Answers(votes, counts, soft, shares, label, majority_labels(counts, default), status, told)


def class_names(codes: Codes, classes: tuple[str, ...]) -> pd.Index:
    """Missing where the code is UNKNOWN."""
    return pd.Index([*classes, None], dtype="str")[codes]
