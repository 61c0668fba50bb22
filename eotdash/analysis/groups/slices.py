"""The results again for each value of an item column."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.votes import Votes

MOST_SLICES = 20
EMPTY, REST = "(empty)", "(all other values)"
_LENGTH = " length"


def slice_columns(votes: Votes) -> list[str]:
    """Every item column but the addresses. The text is sliced by its length."""
    columns = [name for name in votes.items.columns if name not in ("image", "link")]
    return [name + _LENGTH if name == "text" and name + _LENGTH not in columns else name for name in columns]


def item_slices(votes: Votes, column: str) -> pd.Categorical:
    """Each item's slice. Many numbers are cut into quarters, and many names keep only the commonest."""
    if column not in (columns := slice_columns(votes)) and column not in votes.items.columns:
        known = "The items have {columns:12}." if columns else "Give the items' columns in a file{--items}."
        raise InputError(Message("There is no item column {name}. " + known, name=column, columns=columns))
    info = votes.items.columns
    values = info[column] if column in info else info[column.removesuffix(_LENGTH)].str.len()
    values = values.astype("str").str.strip().replace("", None)
    numbers = pd.to_numeric(values, errors="coerce")
    numeric = np.isfinite(numbers).sum() == values.count()
    if numeric and numbers.nunique() > MOST_SLICES:
        ends = numbers.groupby(pd.qcut(numbers, 4, labels=False, duplicates="drop"))
        values = ends.transform(lambda part: f"{part.min():g} to {part.max():g}")
    commonest = values.value_counts().sort_index().nlargest(MOST_SLICES).index
    kept = numbers.groupby(values).min()[commonest].sort_values().index if numeric else sorted(commonest)
    named = values.where(values.isin(kept) | values.isna(), REST).fillna(EMPTY)
    return pd.Categorical(named, list(dict.fromkeys([*kept, REST, EMPTY]))).remove_unused_categories()


def sliced(votes: Votes, column: str) -> Iterator[tuple[str, Votes]]:
    slices = item_slices(votes, column)
    codes = slices.codes[votes.item]
    return ((name, votes.select(codes == code)) for code, name in enumerate(slices.categories))


def slice_checks(checks: Checks, column: str, value: str) -> Checks:
    return checks.select((item_slices(checks.votes, column) == value)[checks.votes.item])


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
    return grouped.agg(checked="size", matched="mean").reset_index().astype({"source": "str", "slice": "str"})
