"""How strongly the items speak for a candidate. An item counts once, whatever was asked about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from eotdash.arrays import Floats, Mask

LEVEL = 0.05
"""The chance that luck alone clears a hurdle, or fails one. It is that of the published test."""
MOST_GROWTH = 10
"""What would take more times the items than this is out of reach."""
FEWEST_CASES = 10
"""It takes so many items of a class to say how well the class is found."""


class Hurdle(NamedTuple):
    """One thing that a stand-in must show. The arrays have an entry for each source of the form."""

    reason: str
    """What the table of verdicts says of a candidate that is held back by it."""
    growth: Floats
    """How many times the items would show it, if they went as these did. At most 1 where it is shown."""
    failed: Mask
    """The items show that it does not hold. With thin evidence, a hurdle is neither cleared nor failed."""


def strength(table: pd.DataFrame, values: pd.DataFrame, by: Sequence[str] = ("source",)) -> pd.DataFrame:
    """How far each group's sum of each column of `values` lies above 0, in standard errors.

    The values of one `item` are added first. The error is that of a sum that is truly 0, as in McNemar's
    test, so that a few items which all go one way are still weak evidence.
    """
    of_item = values.groupby([table[name] for name in (*by, "item")], sort=False).sum().round(12)
    total = of_item.groupby(list(by)).sum()
    error = (of_item**2).groupby(list(by)).sum() ** 0.5
    return (total / error).fillna(0)


def clear_from(level: float | pd.Series) -> float | pd.Series:
    """The strength that luck alone reaches only so often."""
    return ndtri(1 - level)


def growth_to_clear(found: Floats, level: float) -> Floats:
    """Strength grows with the square root of the items. With none, no number of items is enough."""
    with np.errstate(divide="ignore"):
        return (clear_from(level) / found.clip(0)) ** 2


def counted_once(table: pd.DataFrame, values: pd.Series) -> pd.Series:
    """Each source's sum of these values over its items, with the largest value for each item."""
    return values.groupby([table["source"], table["item"]], sort=False).max().groupby("source").sum()


def for_each(values: pd.Series, sources: int, missing: float = 0) -> Floats:
    """An array with an entry for each source of the form."""
    return values.reindex(range(sources)).fillna(missing).to_numpy(float)
