"""Tables of several questions as one."""

from collections.abc import Mapping

import pandas as pd


def by_question(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """With a `question` column first, unless the only question is the one with no name."""
    table = pd.concat(tables, names=["question"]).reset_index("question").reset_index(drop=True)
    return table.drop(columns="question") if list(tables) == [""] else table
