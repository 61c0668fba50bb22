"""The items most worth another vote or an expert's look."""

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Rows

FEW_VOTES = 3


def most_doubtful(answers: Answers) -> Rows:
    """The items whose label is likeliest to be wrong first, without those that the user has labelled."""
    rows = np.flatnonzero(~answers.told)
    names = pd.Index(answers.votes.items.names, dtype="str")[rows]
    by_name = rows[names.argsort()]
    return by_name[np.argsort(answers.chance[by_name].round(5), kind="stable")]


def second_look(answers: Answers) -> pd.DataFrame:
    rows = most_doubtful(answers)
    total = answers.counts.sum(axis=1)[rows].round().astype(int)
    table = answers.table(rows)[["item", "label", "majority"]].assign(
        probability=answers.chance[rows],
        votes=total,
        next_step=np.where(total <= FEW_VOTES, "another vote", "an expert's look"),
    )
    if "text" in answers.votes.items.columns:
        table["text"] = answers.votes.items.columns["text"].to_numpy()[rows]
    return table
