"""Scores against gold. A tie gets its even share, and anchored items are never scored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Floats
from eotdash.posterior import INTERVAL
from eotdash.tally.majority import Shares, default_code, majority_shares
from eotdash.tally.sides import only_class
from eotdash.votes import UNKNOWN, Votes


@dataclass(frozen=True)
class Comparison:
    """How much more accurate one way of labelling is than another, on the same gold items."""

    items: int
    difference: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class GoldScore:
    model: float
    majority: float
    gain: Comparison


def gold_score(answers: Answers) -> GoldScore | None:
    """The model's accuracy and majority vote's. None without gold."""
    votes = answers.votes
    model = credit(answers.shares, votes)
    if not len(model):
        return None
    majority = credit(majority_shares(answers.counts, default_code(votes)), votes)
    return GoldScore(float(model.mean()), float(majority.mean()), paired_comparison(model - majority))


def credit(shares: Shares, votes: Votes) -> Floats:
    """For each scored item, the share of the answer that went to its gold class."""
    gold = votes.scoring_gold
    scored = np.flatnonzero(gold != UNKNOWN)
    return shares[scored, gold[scored]]


def paired_comparison(gains: Floats) -> Comparison:
    """From each gold item's gain in credit. Only items on which the two differ widen the interval."""
    # One imagined win and one loss keep a handful of items from looking certain.
    padded = np.append(gains, [1, -1])
    reach = stdtrit(len(padded) - 1, INTERVAL[1]) * padded.std(ddof=1) / np.sqrt(len(padded))
    low, high = np.clip([padded.mean() - reach, padded.mean() + reach], -1, 1)
    return Comparison(len(gains), float(gains.mean()), float(low), float(high))


def gold_table(votes: Votes) -> pd.DataFrame:
    """One row per source.

    `gold_accuracy` is its precision: of its `gold_votes`, the share that is right. `gold_recall` is the
    share of its class's gold items that a one-sided source finds. Others have none: they may never have
    seen an item.
    """
    gold, sources, side = votes.scoring_gold, len(votes.sources), only_class(votes)
    truth = gold[votes.item]
    scored = np.rint(np.bincount(votes.source, votes.weight * (truth != UNKNOWN), sources)).astype(int)
    correct = np.bincount(votes.source, votes.weight * (truth == votes.label), sources)
    to_find = np.bincount(gold[gold != UNKNOWN], minlength=len(votes.classes))[side] * (side != UNKNOWN)
    return pd.DataFrame(
        {
            "gold_votes": scored,
            "gold_accuracy": correct / np.where(scored, scored, np.nan),
            "gold_recall": correct / np.where(to_find, to_find, np.nan),
        }
    )
