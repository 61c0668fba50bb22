"""The items most worth another vote or an expert's look."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import fitted_answers
from eotdash.posterior import Fit

# Sources share mistakes, so the model is often too sure. Plain dissent still shows among such items.
DISSENT_WEIGHT = 0.3
FEW_VOTES = 3


def second_look(fit: Fit, corrected: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Items whose label is likeliest to be wrong first. Anchored and corrected items are left out."""
    found = fitted_answers(fit, corrected)
    total = found.counts.sum(axis=1)
    backing = (found.counts * found.shares).sum(axis=1)
    dissent = (total - backing + 0.5) / (total + 1)
    doubt = (1 - DISSENT_WEIGHT) * (1 - found.soft.max(axis=1)) + DISSENT_WEIGHT * dissent
    rows = np.flatnonzero(~found.told)
    rows = rows[np.lexsort((np.array(fit.votes.items)[rows], -doubt[rows].round(6)))]

    table = found.table(rows)[["item", "label", "majority"]].assign(
        probability=found.soft.max(axis=1)[rows],
        votes=total[rows].round().astype(int),
        next_step=np.where(total[rows] <= FEW_VOTES, "another vote", "an expert's look"),
    )
    if "text" in fit.votes.item_info:
        table["text"] = fit.votes.item_info["text"].to_numpy()[rows]
    return table
