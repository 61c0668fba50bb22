"""Majority vote, in which a tie stays a tie. On a scale it is the median vote."""

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Codes, Floats
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN, Votes

Shares = NDArray[np.float64]
"""(N, d) An item's answer: 1 for its label, or split evenly among the classes that tie."""


def vote_counts(votes: Votes) -> Floats:
    """(N, d) The sources that vote for each class on each item."""
    # Class by class in memory, where NumPy reduces over a few classes many times faster.
    return tally(votes.weight, (len(votes.classes), len(votes.items)), votes.label, votes.item).T


def default_code(votes: Votes) -> int:
    """The class of an item with no vote, or UNKNOWN."""
    return UNKNOWN if votes.default_class is None else votes.classes.index(votes.default_class)


def majority_shares(counts: Floats, votes: Votes) -> Shares:
    """An item with no vote gets the default class, or else is a tie among all the classes."""
    support = votes.closeness @ counts.T if votes.ordered else counts.T
    leads = (support > support.max(axis=0) - 1e-6).T
    if votes.ordered:
        # Every grade between the two middle votes is as near to them all. Of these, the middle is taken.
        grade = np.arange(counts.shape[1])
        leads = np.abs(grade - (leads @ grade / leads.sum(axis=1))[:, None]) < 0.75
        leads[~counts.any(axis=1)] = True
    if votes.default_class is not None:
        leads[~counts.any(axis=1)] = np.arange(counts.shape[1]) == default_code(votes)
    return leads / leads.sum(axis=1, keepdims=True)


def majority_labels(counts: Floats, votes: Votes) -> Codes:
    """UNKNOWN for a tie, and the default class for an item with no vote."""
    found = sole_leader(majority_shares(counts, votes))
    return np.where(counts.any(axis=1), found, default_code(votes)).astype(np.int32)


def sole_leader(shares: Floats) -> Codes:
    """The class that has all of an item's share, or UNKNOWN."""
    return np.where(shares.max(axis=1) == 1, shares.argmax(axis=1), UNKNOWN).astype(np.int32)
