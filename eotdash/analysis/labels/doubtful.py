"""The items whose label is most in doubt."""

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.arrays import Rows


def most_doubtful(answers: Answers) -> Rows:
    """The items whose label is likeliest to be wrong first, without those that the user has labelled."""
    rows = np.flatnonzero(~answers.told)
    names = pd.Index(answers.votes.items.names, dtype="str")[rows]
    by_name = rows[names.argsort()]
    return by_name[np.argsort(answers.chance[by_name].round(5), kind="stable")]
