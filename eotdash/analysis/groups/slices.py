"""The results again for each value of an item column."""

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.tally.agreement import agreement
from eotdash.votes import Votes

MOST_SLICES = 20
EMPTY, REST = "(empty)", "(all other values)"
_LENGTH = " length"


def slice_columns(votes: Votes) -> list[str]:
    """Every item column but the addresses. The text is sliced by its length."""
    columns = [name for name in votes.item_info if name not in ("image", "link")]
    return [name + _LENGTH if name == "text" and name + _LENGTH not in columns else name for name in columns]


def item_slices(votes: Votes, column: str) -> pd.Categorical:
    """Each item's slice. Many numbers are cut into quarters, and many names keep only the commonest."""
    info = votes.item_info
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


def slice_checks(checks: Checks, column: str, value: str) -> Checks:
    return checks.select((item_slices(checks.votes, column) == value)[checks.votes.item])


def slice_table(checks: Checks, column: str) -> pd.DataFrame:
    """`slice`, its `items` and `votes`, raw `agreement` and `alpha`."""
    votes, slices = checks.votes, item_slices(checks.votes, column)
    rows = []
    for code, name in enumerate(slices.categories):
        part = votes.select(slices.codes[votes.item] == code)
        found = agreement(part)
        rows.append((name, int((slices.codes == code).sum()), len(part), found.raw, found.alpha))
    table = pd.DataFrame(rows, columns=["slice", "items", "votes", "agreement", "alpha"])
    return table.astype({"agreement": float, "alpha": float})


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
