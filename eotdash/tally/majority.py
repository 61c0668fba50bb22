"""Majority vote, in which a tie stays a tie. `Question` says what a majority is."""

import numpy as np

from eotdash.arrays import Codes, Floats
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN, Question, Votes


def vote_counts(votes: Votes) -> Floats:
    """(N, d) The sources that vote for each class on each item."""
    # Class by class in memory, where NumPy reduces over a few classes many times faster.
    return tally(votes.weight, (len(votes.classes), len(votes.items)), votes.label, votes.item).T


def majority_labels(counts: Floats, question: Question) -> Codes:
    """(N,) The majority's class. It is UNKNOWN for a tie, and the default class for an item with no vote."""
    found = sole_leader(question.majority(counts))
    return np.where(counts.any(axis=1), found, question.default_code).astype(np.int32)


def sole_leader(shares: Floats) -> Codes:
    """(N,) The class that has all of an item's share, or UNKNOWN."""
    return np.where(shares.max(axis=1) == 1, shares.argmax(axis=1), UNKNOWN).astype(np.int32)
