"""Agreement in a figure or two. A source's repeat votes on an item share one voice."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.tally.agreement.coefficients import alpha, raw
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.agreement.scores import unrounded
from eotdash.tally.counting import voices
from eotdash.votes import Votes


@dataclass(frozen=True)
class OverallAgreement:
    items: int
    """The items that two or more sources voted on. No other item counts."""
    raw: float | None
    """The chance that two sources give an item the same class."""
    alpha: float | None
    """Krippendorff's, ordinal on a scale. None without shared items, or when they show one class only."""


def agreement(votes: Votes) -> OverallAgreement:
    pairing, scores = Pairing(votes), unrounded(votes)
    exact = pairing if scores is votes else Pairing(scores)
    return OverallAgreement(
        items=int(pairing.shared.sum()),
        raw=_if_defined(raw(pairing).value),
        alpha=_if_defined(alpha(exact, exact.usual_distance).value),
    )


def consistency(votes: Votes) -> Floats:
    """(L,) How often two of a source's votes on one item agree. NaN for a source that never repeats."""
    repeated = votes.select(votes.weight < 1)
    voice = voices(repeated.item, repeated.source).astype(np.int32)
    answer = voices(voice, repeated.label)
    other_votes = 1 / repeated.weight - 1
    agreeing = (np.bincount(answer)[answer] - 1) / other_votes
    items = np.bincount(repeated.source, repeated.weight, len(votes.sources))
    agreed = np.bincount(repeated.source, repeated.weight * agreeing, len(votes.sources))
    return agreed / np.where(items, items, np.nan)


def busiest(votes: Votes, most: int) -> tuple[str, ...]:
    """The sources with the most votes, in order of name."""
    cast = pd.Series(np.bincount(votes.source, minlength=len(votes.sources)), votes.sources)
    return tuple(sorted(cast.sort_index().nlargest(most).index))


def _if_defined(value: float) -> float | None:
    return None if np.isnan(value) else value
