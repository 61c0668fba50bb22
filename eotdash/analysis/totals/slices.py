"""An item column as the slices that totals are given for."""

import numpy as np
import pandas as pd
from natsort import natsorted

from eotdash.analysis.groups.slices import EMPTY, item_slices
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.votes import Votes

MOST_SLICES = 1000
FEWEST_ITEMS_A_SLICE, FEW_SLICES = 2, 20
"""Past a few values, a column whose values hardly repeat is free text or an id."""


def slices_for_totals(votes: Votes, column: str) -> pd.Categorical:
    """Each item's slice. Every value is one, but measurements and times are cut into quarters."""
    if column not in votes.items.columns:
        return item_slices(votes, column)  # The text's length, or a refusal that names the columns.
    cells = votes.items.columns[column].fillna("").str.strip()
    values = cells.unique()
    if _names_slices(len(values), len(cells)):
        named = cells.mask(cells == "", EMPTY)
        return pd.Categorical(named, natsorted(named.unique(), key=lambda name: (name == EMPTY, name)))
    is_amount = (
        pd.to_numeric(cells, errors="coerce").notna()
        | pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True).notna()
    )
    if np.all(is_amount | (cells == "")):
        return item_slices(votes, column)
    said = (
        "{column} has {values:value} for {items:item}, so it is free text or an id, and makes no slices. "
        "Choose a column such as the system or the topic, with up to {most} values."
    )
    raise InputError(Message(said, column=column, values=len(values), items=len(cells), most=MOST_SLICES))


def columns_for_totals(votes: Votes) -> list[str]:
    """Those that are worth offering."""
    columns = votes.items.columns.drop(columns=["text", "image", "link"], errors="ignore")
    return [
        name
        for name, values in columns.nunique().items()
        if values > 1 and _names_slices(values, len(columns))
    ]


def _names_slices(values: int, items: int) -> bool:
    return values <= FEW_SLICES or values <= min(MOST_SLICES, items / FEWEST_ITEMS_A_SLICE)
