"""Tables of several questions as one."""

from collections.abc import Mapping

import pandas as pd


def stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The tables one under another, with `question` as the first column."""
    tables = {name: each.rename(columns={"question": "item's question"}) for name, each in tables.items()}
    return pd.concat(tables, names=["question", None]).reset_index("question").reset_index(drop=True)


def by_question(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`stacked`, but without that column where the only question has no name."""
    table = stacked(tables)
    return table.drop(columns="question") if list(tables) == [""] else table
