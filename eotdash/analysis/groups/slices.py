"""The results again for each value of an item column."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from eotdash.analysis.findings.checks import Checks
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.votes import Votes

MOST_SLICES = 20
"""More would leave each with too few items, and would not fit in a picture."""
QUARTERS = 4
EMPTY, REST = "(empty)", "(all other values)"
TEXT_LENGTH = "text length"


def slice_columns(votes: Votes) -> list[str]:
    """Every item column but the addresses. The text is sliced by its length."""
    columns = [name for name in votes.items.columns if name not in ("image", "link")]
    if TEXT_LENGTH in columns:
        return columns
    return [TEXT_LENGTH if name == "text" else name for name in columns]


def item_slices(votes: Votes, column: str) -> pd.Categorical:
    """Each item's slice. Many numbers or times are cut into quarters, and many names keep the commonest."""
    cells = _column(votes, column)
    filled = cells.dropna()
    amounts = amounts_in(filled)
    if amounts is not None and amounts.nunique() > MOST_SLICES:
        filled = _quarters(filled, amounts)
    commonest = filled.value_counts().sort_index().nlargest(MOST_SLICES).index
    if amounts is None:
        kept = sorted(commonest)
    else:
        kept = list(amounts.groupby(filled).min()[commonest].sort_values().index)
    named = filled.where(filled.isin(kept), REST).reindex(cells.index, fill_value=EMPTY)
    return pd.Categorical(named, list(dict.fromkeys([*kept, REST, EMPTY]))).remove_unused_categories()


def _column(votes: Votes, column: str) -> pd.Series:
    columns = votes.items.columns
    if column in columns:
        cells = columns[column]
    elif column in slice_columns(votes):
        cells = columns["text"].str.len().astype("Int64")
    elif offered := slice_columns(votes):
        said = "There is no item column {name}. The items have {columns:12}."
        raise InputError(Message(said, name=column, columns=offered))
    else:
        said = "There is no item column {name}. Give the items' columns in a file{--items}."
        raise InputError(Message(said, name=column))
    return cells_of(cells)


def cells_of(column: pd.Series) -> pd.Series:
    """The column as text, with None for an empty cell."""
    return column.astype("str").str.strip().replace("", None)


def amounts_in(cells: pd.Series) -> pd.Series | None:
    """The cells as numbers, or as times. None unless they all are."""
    numbers = pd.to_numeric(cells, errors="coerce")
    if np.isfinite(numbers).all():
        return numbers
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if times.notna().all():
        return times
    with warnings.catch_warnings(action="ignore"):  # Of a format that is not in the order asked for.
        formats = {guess_datetime_format(cells.iloc[0], dayfirst) for dayfirst in (False, True)} - {None}
    readings = [pd.to_datetime(cells, format=each, errors="coerce", utc=True) for each in formats]
    whole = [times for times in readings if times.notna().all()]
    # Where the day could be the month, their order is not known.
    return whole[0] if len(whole) == 1 else None


def _quarters(cells: pd.Series, amounts: pd.Series) -> pd.Series:
    """Each cell's quarter, named by its ends as the user wrote them: rounded, two might read the same."""
    quarter = pd.qcut(amounts, QUARTERS, labels=False, duplicates="drop")
    ends = amounts.groupby(quarter).agg(["idxmin", "idxmax"])
    return quarter.map({number: f"{cells[low]} to {cells[high]}" for number, low, high in ends.itertuples()})


def sliced(votes: Votes, column: str) -> Iterator[tuple[str, Votes]]:
    """Each slice's name and votes."""
    slices = item_slices(votes, column)
    codes = slices.codes[votes.item]
    return ((name, votes.select(codes == code)) for code, name in enumerate(slices.categories))


def slice_checks(checks: Checks, column: str, value: str) -> Checks:
    inside = item_slices(checks.votes, column) == value
    return checks.select(inside[checks.votes.item])


def sources_by_slice(checks: Checks, column: str) -> pd.DataFrame:
    """`source`, `slice`, the `checked` votes there, and the share that `matched` the other sources."""
    votes = checks.votes
    frame = pd.DataFrame(
        {
            "source": pd.Categorical.from_codes(votes.source, pd.Index(votes.sources)),
            "slice": item_slices(votes, column)[votes.item],
            "matched": checks.matched,
        }
    )
    grouped = frame[checks.checked].groupby(["source", "slice"], observed=True)["matched"]
    table = grouped.agg(checked="size", matched="mean").reset_index()
    return table.astype({"source": "str", "slice": "str"})
