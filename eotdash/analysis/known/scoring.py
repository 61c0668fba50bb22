"""Scores against known labels. A tie gets its even share, and no label is scored by what taught it."""

from collections.abc import Callable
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
FEWEST_TO_CONTRADICT = 10
"""A handful of answers may all be slips of the user's own."""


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
    drawn: bool
    """Whether the items were drawn blind, and so stand for the others."""


@dataclass(frozen=True)
class Rate:
    """A mean over so many items. For a share, the interval is Wilson's."""

    value: float
    low: float
    high: float
    items: int

    @classmethod
    def of(cls, credits: Floats, weight: Floats) -> "Rate":
        """Uneven weights leave the items worth fewer, by Kish's rule."""
        value = np.average(credits, weights=weight)
        low, high = wilson(value, weight.sum() ** 2 / (weight @ weight))
        return cls(float(value), float(low), float(high), len(credits))


Mean = Callable[[Floats, Floats], Rate]
"""From a value and a weight for each item."""


def gold_score(answers: Answers, truth: Codes, cross_validated: bool, weight: Floats | None) -> GoldScore:
    """`weight` has each item's `Known.weight`, if those with a `truth` were drawn."""
    question, scored = answers.votes.question, truth != UNKNOWN
    worth = np.ones(scored.sum()) if weight is None else weight[scored] / weight[scored].mean()
    both = answers.shares, question.majority(answers.counts)
    model, majority = (float((worth * credit(shares, truth)).mean()) for shares in both)
    near, other = (worth * credit(shares @ question.closeness, truth) for shares in both)
    return GoldScore(
        model,
        majority,
        float(near.mean()),
        float(other.mean()),
        paired_comparison(near - other),
        cross_validated,
        drawn=weight is not None,
    )


def mean_error(errors: Floats, weight: Floats, worst: float) -> Rate:
    """The mean distance in grades. `worst` is how far off an item that was not seen might be."""
    mean = float(np.average(errors, weights=weight))
    low, high = _interval(mean + (errors - mean) * weight / weight.mean(), 0, worst)
    return Rate(mean, min(max(low, 0.0), mean), max(high, mean), len(errors))


def contradiction(votes: Votes, consensus: Floats) -> Rate | None:
    """How often the consensus is right on the drawn items, if that is clearly less than it gives out to
    be."""
    drawn = votes.known.drawn & votes.voted
    if drawn.sum() < FEWEST_TO_CONTRADICT:
        return None
    chances, truth, weight = consensus[drawn], votes.known.labels[drawn], votes.known.weight[drawn]
    leads = chances.max(axis=1, keepdims=True) - chances < SMALLEST_LEAD
    shares = leads / leads.sum(axis=1, keepdims=True)
    near = shares @ votes.question.closeness
    expected = np.average((near * chances).sum(axis=1), weights=weight)
    falls_short = Rate.of(credit(near, truth), weight).high < expected - CONTRADICTION
    return Rate.of(credit(shares, truth), weight) if falls_short else None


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
    """Counts on the known labels, for each source. An item that Check aimed at counts for less.

    `gold_accuracy` is its precision: of its `gold_votes`, the share that is right. `gold_recall` is the
    share of its class's known items that a one-sided source finds. Others have none: they may never have
    seen an item.
    """
    known, sources = votes.known.unpicked.labels, len(votes.sources)
    worth = np.where(votes.known.drawn, votes.known.weight, 1) * (known != UNKNOWN)
    truth, weight = known[votes.item], votes.weight * worth[votes.item]
    scored = np.bincount(votes.source, weight, sources)
    correct = np.bincount(votes.source, weight * (truth == votes.label), sources)
    to_find = np.where(side == UNKNOWN, 0, np.bincount(known.clip(0), worth, len(votes.classes))[side])
    return {
        "gold_votes": np.rint(np.bincount(votes.source, votes.weight * (truth != UNKNOWN), sources)).astype(
            int
        ),
        "gold_accuracy": correct / np.where(scored, scored, np.nan),
        "gold_recall": correct / np.where(to_find, to_find, np.nan),
    }
