"""Agreement in a figure or two. A source's repeat votes on an item share one voice."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.tally.agreement.coefficients import alpha, raw
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.counting import voices
from eotdash.votes import Votes


@dataclass(frozen=True)
class Agreement:
    items: int
    """The items that two or more sources voted on. No other item counts."""
    raw: float | None
    """The chance that two sources give an item the same class."""
    alpha: float | None
    """Krippendorff's, ordinal on a scale. None without shared items, or when they show one class only."""


def agreement(votes: Votes) -> Agreement:
    pairing = Pairing(votes)
    values = raw(pairing).value, alpha(pairing, pairing.usual_scores()).value
    return Agreement(int(pairing.shared.sum()), *(None if np.isnan(value) else value for value in values))


def consistency(votes: Votes) -> Floats:
    """(L,) How often two of a source's votes on one item agree. NaN for a source that never repeats."""
    repeated = votes.select(votes.weight < 1)
    answer = voices(voices(repeated.item, repeated.source).astype(np.int32), repeated.label)
    weight, sources = repeated.weight, len(votes.sources)
    agreeing = (np.bincount(answer)[answer] - 1) / (1 / weight - 1)
    items = np.bincount(repeated.source, weight, sources)
    return np.bincount(repeated.source, weight * agreeing, sources) / np.where(items, items, np.nan)


def busiest(votes: Votes, most: int) -> tuple[str, ...]:
    """The sources with the most votes, in order of name."""
    cast = pd.Series(np.bincount(votes.source, minlength=len(votes.sources)), votes.sources)
    return tuple(sorted(cast.sort_index().nlargest(most).index))
