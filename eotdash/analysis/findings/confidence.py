"""How often a source is right at each level of its own confidence."""

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.arrays import Floats, Rows
from eotdash.tally.binomial import wilson
from eotdash.tally.enough import ENOUGH_ITEMS

MOST_LEVELS = 8
ENOUGH_GIVEN = 3 * ENOUGH_ITEMS
"""So many known labels fill three levels, and are then counted alone. The others settle only easier items."""
LEAST_PERCENTAGE = 20
"""Confidences that never pass this are points on some scale, and no percentages."""


def stated_chances(given: Floats, confidence: Floats) -> Floats | None:
    """The confidences as probabilities, if all that were `given` read as those, percentages or logs."""
    given, confidence = given[~np.isnan(given)], confidence.astype(float)
    low, high = given.min(), given.max()
    if np.isin(given, (0, 1)).all():  # A tick for "sure".
        return None
    if low >= 0 and high <= 1:
        return confidence
    if low >= 0 and LEAST_PERCENTAGE < high <= 100:
        return confidence / 100
    if high <= 0 and (given != given.round()).any():
        return np.exp(confidence)
    return None


def rated_rows(checks: Checks, source: int) -> Rows:
    """The positions of its checked votes that have a confidence."""
    rows = checks.rows[source]
    return rows[checks.checked[rows] & ~np.isnan(checks.votes.confidence[rows])]


def confidence_table(checks: Checks, source: int) -> pd.DataFrame:
    """A row per level of confidence, the least sure first. Too few votes give no rows.

    It has the level's `votes`, their mean `confidence`, and their `accuracy` with its interval. `stated` is
    that confidence as a probability, if it reads as one.
    """
    rows = rated_rows(checks, source)
    if checks.given[rows].sum() >= ENOUGH_GIVEN:
        rows = rows[checks.given[rows]]
    if len(rows) < ENOUGH_ITEMS:
        return pd.DataFrame(
            columns=["votes", "confidence", "stated", "accuracy", "accuracy_low", "accuracy_high"]
        )
    confidence = checks.votes.confidence[rows].astype(float)
    stated = stated_chances(checks.votes.confidence[checks.rows[source]], confidence)
    votes = pd.DataFrame(
        {
            "confidence": confidence,
            "stated": np.nan if stated is None else stated,
            "accuracy": ~checks.missed[rows],
        }
    )
    by_level = votes.groupby(_levels(confidence))
    table = by_level.mean().reset_index(drop=True)
    table.insert(0, "votes", by_level.size().to_numpy())
    low, high = wilson(table["accuracy"], table["votes"])
    return table.assign(accuracy_low=low, accuracy_high=high)


def _levels(confidence: Floats) -> np.ndarray:
    """Each value is a level if there are few. Else they are cut into levels of about the same size."""
    values, place = np.unique(confidence, return_inverse=True)
    if len(values) <= MOST_LEVELS:
        return place
    levels = np.clip(len(confidence) // ENOUGH_ITEMS, 2, MOST_LEVELS)
    return np.searchsorted(np.quantile(confidence, np.arange(1, levels) / levels), confidence, "right")
