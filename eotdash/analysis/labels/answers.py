"""The answer for each item: the model's label, beside majority vote."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.analysis.labels.predict import impartial, predict
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.posterior import Fit
from eotdash.tally.majority import (
    Shares,
    default_code,
    majority_labels,
    majority_shares,
    sole_leader,
    vote_counts,
)
from eotdash.tally.overlap import overlap
from eotdash.votes import UNKNOWN, Votes

ROUNDING = 1e-6
"""A lead this small is single precision's doing, whatever the Monte Carlo error."""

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
    status: NDArray[np.integer]
    told: Mask
    """The label is an anchor or a correction."""

    def table(self, rows: Rows | slice = slice(None)) -> pd.DataFrame:
        classes = self.votes.classes
        columns = {
            "item": pd.Index(self.votes.items, dtype="str")[rows],
            "label": class_names(self.label[rows], classes),
            "status": pd.Index(STATUSES)[self.status[rows]],
            "majority": class_names(self.majority[rows], classes),
        }
        return pd.DataFrame(columns | {f"p_{name}": self.soft[rows, c] for c, name in enumerate(classes)})


def label_table(fit: Fit, corrected: Mapping[str, str] | None = None) -> pd.DataFrame:
    """`item`, `label`, `status`, `majority` and `p_<class>`, in the items' order."""
    return fitted_answers(fit, corrected).table()


def fitted_answers(fit: Fit, corrected: Mapping[str, str] | None = None) -> Answers:
    """`corrected` maps an item to the class that a review decided on."""
    votes = fit.votes
    if corrected:
        # A decision may concern a batch that was added after this fit.
        items = set(votes.items)
        votes = votes.with_anchors(
            {item: name for item, name in corrected.items() if item in items and name in votes.classes}
        )
    found, soft = overlap(fit.votes), fit.posterior.soft_labels
    unjudged = _unjudged(votes, found.assessable)
    again = unjudged | pd.Index(votes.items).isin(fit.withdrawn)
    if again.any():
        soft = np.where(again[:, None], predict(impartial(fit.posterior, found), votes), soft)
    return answers(votes, soft, found.assessable, fit.posterior.lead_error)


def _unjudged(votes: Votes, assessable: Mask) -> Mask:
    """(N,) The items with votes, but none from a source that can be assessed."""
    unjudged = np.zeros(len(votes.items), bool)
    unjudged[votes.item] = True
    unjudged[votes.item[assessable[votes.source]]] = False
    return unjudged


def answers(votes: Votes, soft_labels: Floats, assessable: Mask, lead_error: Floats | float = 0.0) -> Answers:
    """Soft labels made hard. Classes within `lead_error` of the best one tie with it."""
    counts, default = vote_counts(votes), default_code(votes)
    told = votes.anchor != UNKNOWN
    unvoted = ~counts.any(axis=1) & ~told
    given = np.where(unvoted, default, votes.anchor)
    soft = np.array(soft_labels, order="F")  # Laid out like the counts.
    # One vote against one is a tie, where nothing says whose is better.
    even = _unjudged(votes, assessable)
    top = majority_shares(counts[even])
    soft[even] = np.where(top > 0, (soft[even] * top).sum(axis=1, keepdims=True), soft[even])
    soft[given != UNKNOWN] = np.eye(len(votes.classes))[given[given != UNKNOWN]]

    margin = np.where(given == UNKNOWN, np.maximum(lead_error, ROUNDING), ROUNDING)
    leads = soft.max(axis=1, keepdims=True) - soft < margin[:, None]
    leads[unvoted & (given == UNKNOWN)] = True
    shares = leads / leads.sum(axis=1, keepdims=True)
    label = sole_leader(shares)
    status = np.select([unvoted, label == UNKNOWN], [NO_VOTES, TIE], DECIDED)
    return Answers(votes, counts, soft, shares, label, majority_labels(counts, default), status, told)


def class_names(codes: Codes, classes: tuple[str, ...]) -> pd.Index:
    """Missing where the code is UNKNOWN."""
    return pd.Index([*classes, None], dtype="str")[codes]
