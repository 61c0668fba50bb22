"""Scores against known labels. A tie gets its even share, and no label is scored by what taught it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Codes, Floats
from eotdash.posterior import INTERVAL
from eotdash.tally.binomial import wilson
from eotdash.votes import UNKNOWN, Votes
from eotdash.votes.question import SMALLEST_LEAD

CONTRADICTION = 0.1
"""How far the consensus must clearly fall short of the accuracy that its agreement suggests."""


@dataclass(frozen=True)
class Comparison:
    """How much more accurate one way of labelling is than another, on the same items."""

    items: int
    difference: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class GoldScore:
    """Accuracy, and then `Votes.closeness`, which differs from it on a scale. The gain is in the second."""

    model: float
    majority: float
    model_closeness: float
    majority_closeness: float
    gain: Comparison
    cross_validated: bool


@dataclass(frozen=True)
class Rate:
    """A mean over so many items. For a share, the interval is Wilson's."""

    value: float
    low: float
    high: float
    items: int

    @classmethod
    def of(cls, credits: Floats) -> "Rate":
        low, high = wilson(credits.mean(), len(credits))
        return cls(float(credits.mean()), float(low), float(high), len(credits))

    def reach(self, more: int = 0) -> float:
        """Half the interval's width, if so many more items fall at the middle of today's."""
        rate = (self.value * self.items + (self.low + self.high) / 2 * more) / (self.items + more)
        low, high = wilson(rate, self.items + more)
        return float(high - low) / 2


def gold_score(answers: Answers, truth: Codes, cross_validated: bool) -> GoldScore:
    both = answers.shares, answers.votes.question.majority(answers.counts)
    model, majority = (float(credit(shares, truth).mean()) for shares in both)
    near, other = (credit(shares @ answers.votes.question.closeness, truth) for shares in both)
    gain = paired_comparison(near - other)
    return GoldScore(model, majority, float(near.mean()), float(other.mean()), gain, cross_validated)


def mean_error(distances: Floats, truth: Codes) -> Rate:
    """From (N, d) distances of each answer to each grade."""
    errors = credit(distances, truth)
    low, high = _interval(errors, 0, distances.shape[1] / 2)
    mean = float(errors.mean())
    return Rate(mean, min(max(low, 0.0), mean), max(high, mean), len(errors))


def contradiction(votes: Votes, consensus: Floats) -> Rate | None:
    """How often the consensus is right on known labels, if that is clearly less than it gives out to be."""
    voted = np.bincount(votes.item, minlength=len(votes.items)) > 0
    truth = np.where(voted, votes.known.unpicked.labels, UNKNOWN)
    if (truth == UNKNOWN).all():
        return None
    best = consensus.max(axis=1, keepdims=True)
    leads = best - consensus < SMALLEST_LEAD
    shares = leads / leads.sum(axis=1, keepdims=True)
    near = shares @ votes.question.closeness
    expected = (near * consensus).sum(axis=1)[truth != UNKNOWN].mean()
    falls_short = Rate.of(credit(near, truth)).high < expected - CONTRADICTION
    return Rate.of(credit(shares, truth)) if falls_short else None


def credit(shares: Floats, truth: Codes) -> Floats:
    """For each item with a true class, the share of the answer that went to it."""
    scored = np.flatnonzero(truth != UNKNOWN)
    return shares[scored, truth[scored]]


def paired_comparison(gains: Floats) -> Comparison:
    """From each item's gain in credit. Only items on which the two differ widen the interval."""
    low, high = _interval(gains, 1, -1)
    return Comparison(len(gains), float(gains.mean()), max(low, -1.0), min(high, 1.0))


def _interval(values: Floats, best: float, worst: float) -> tuple[float, float]:
    """Student's, for their mean. An imagined best and worst keep a handful of items from looking certain."""
    padded = np.append(values, [best, worst])
    reach = stdtrit(len(padded) - 1, INTERVAL[1]) * padded.std(ddof=1) / np.sqrt(len(padded))
    return float(padded.mean() - reach), float(padded.mean() + reach)


def gold_columns(votes: Votes, side: Codes) -> dict[str, np.ndarray]:
    """Plain counts on the known labels, for each source.

    `gold_accuracy` is its precision: of its `gold_votes`, the share that is right. `gold_recall` is the
    share of its class's known items that a one-sided source finds. Others have none: they may never have
    seen an item.
    """
    known, sources = votes.known.unpicked.labels, len(votes.sources)
    truth = known[votes.item]
    scored = np.rint(np.bincount(votes.source, votes.weight * (truth != UNKNOWN), sources)).astype(int)
    correct = np.bincount(votes.source, votes.weight * (truth == votes.label), sources)
    to_find = np.bincount(known[known != UNKNOWN], minlength=len(votes.classes))[side] * (side != UNKNOWN)
    return {
        "gold_votes": scored,
        "gold_accuracy": correct / np.where(scored, scored, np.nan),
        "gold_recall": correct / np.where(to_find, to_find, np.nan),
    }
