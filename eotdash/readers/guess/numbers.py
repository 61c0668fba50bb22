"""Columns of numbers that are no classes: scores, probabilities, and counts per class."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import as_number, fold
from eotdash.readers.column import Cells, Column
from eotdash.readers.thresholds import (
    A_FEW,
    A_HANDFUL,
    ALL_BUT_SLIPS,
    ENOUGH,
    FIRST_VALUES,
    MANY_CLASSES,
    MOST,
    MOST_GRADES,
    ROUNDING,
)


def graded(cells: Cells, columns: Sequence[str]) -> Cells:
    """Scores in tenths of their range, under names that no class has. Columns of one range go together."""
    ranges = defaultdict[float, dict[str, Floats]](dict)
    for name in columns:
        values = np.array([as_number(text) for text in cells[name].some])
        if np.isfinite(values).sum() > MOST * len(values) and not _is_key(name, cells[name], values):
            reach = np.nanquantile(np.abs(values), ALL_BUT_SLIPS, method="lower")
            ranges[10 ** np.ceil(np.log10(max(reach, 1)))][name] = values[np.isfinite(values)]
    found = Cells()
    for top, members in ranges.items():
        fractions = {name: values for name, values in members.items() if (values % 1).any()}
        members = fractions if 0 < len(fractions) <= len(members) / 2 and top < 100 else members
        if len(np.unique(np.concatenate(list(members.values())))) > MOST_GRADES:
            found |= {name: _in_tenths(cells[name], top) for name in members}
    return found


def _in_tenths(column: Column, top: float) -> Column:
    tenths = np.round(np.array([as_number(text) for text in column.texts]) / top * 10)
    pairs = zip(column.texts, tenths.tolist(), strict=True)
    return Column.merged(
        column.codes, [text if np.isnan(n) or text == "-1" else f"{n:z.0f}/{top:g}" for text, n in pairs]
    )


def _is_key(name: str, column: Column, values: Floats) -> bool:
    if (
        names.is_id(name)
        or names.is_unnamed(name)
        or names.key(name) in (*names.SOURCE, *names.TIME, names.KEY)
    ):
        return True
    if (values % 1).any() or len(values) <= A_HANDFUL or not column.is_unique:
        return False
    is_counted = (np.diff(values) > 0).all() or np.ptp(values) + 1 == len(column)
    return bool(is_counted or MANY_CLASSES < column.distinct == column.filled.sum())


def first_numbers(cells: Cells, columns: Sequence[str]) -> Floats:
    """(rows, columns) NaN for what is no number."""
    rows = slice(FIRST_VALUES)
    return np.array([[as_number(text) for text in cells[name].at(rows)] for name in columns]).T


def are_probabilities(cells: Cells, columns: Sequence[str]) -> bool:
    values = np.array([as_number(text) for name in columns[:FIRST_VALUES] for text in cells[name].some])
    values = values[np.isfinite(values)]
    return bool((values % 1).any() and values.min() >= 0 and values.max() <= 1)


def on_unread_probabilities(cells: Cells, columns: Sequence[str]) -> list[Message]:
    texts = (text for name in columns for text in cells[name].texts if text and text[0] not in "[{")
    odd = [text for text in texts if not np.isfinite(as_number(text.removesuffix("%")))]
    odd = [text for text in dict.fromkeys(odd) if fold(text) not in names.NO_CLASS]
    return [Message("Took {values:3} as no vote, since it is no probability.", values=odd)] if odd else []


def sum_to_one(cells: Cells, columns: Sequence[str]) -> bool:
    """Whether they hold a probability for each class."""
    if len(columns) < 2 or not are_probabilities(cells, columns):
        return False
    totals = first_numbers(cells, columns).sum(axis=1)
    return bool(np.isfinite(totals).any() and np.nanmax(np.abs(totals - 1)) <= ROUNDING)


def tick_one(cells: Cells, columns: Sequence[str]) -> bool:
    """Whether they hold a box for each class."""
    if len(columns) < 2 or not all(cells[name].is_box for name in columns):
        return False
    return bool((np.sum([cells[name].ticked for name in columns], axis=0) == 1).mean() >= ALL_BUT_SLIPS)


def counts_per_class(cells: Cells, columns: Sequence[str]) -> list[str]:
    """Sources rise and fall together. Counts make up for each other."""
    numeric = [c for c in columns[:FIRST_VALUES] if all(as_number(text) >= 0 for text in cells[c].some)]
    whole = np.nan_to_num(first_numbers(cells, numeric))
    if len(numeric) < 2 or len(whole) < A_HANDFUL - 1:
        return []
    for start, cut in ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2)):  # A total or a class may stand beside them.
        run, table = numeric[start : len(numeric) - cut], whole[:, start : len(numeric) - cut]
        if sum_to_one(cells, run):
            return run
        if (
            len(run) < 2
            or np.isin(table, (0, 1)).all()
            or (table == 0).mean() <= A_FEW
            or not table.var(axis=0).any()
        ):
            continue
        totals = table.sum(axis=1)
        # Few rows may make up for each other by chance.
        allowed = min(len(table) / 100, 1 / 2) * table.var(axis=0).sum()
        is_steady = np.ptp(totals) == 0 or (len(run) > 2 and len(table) > ENOUGH and totals.var() < allowed)
        has_zeros = any("0" in cells[c].votes for c in run)
        # A count of none is 0 or empty, and never both. One-sided rules leave gaps, and have one value each.
        is_tally = all(cells[c].filled.all() if has_zeros else len(cells[c].votes) > 2 for c in run)
        if is_steady and is_tally and totals.min() > 0:
            return run
    return []


def refusal_of_counts(cells: Cells, columns: Sequence[str]) -> Message:
    totals = np.nansum(first_numbers(cells, columns), axis=1)
    each = Message(": each row sums to {total:.2g}", total=totals[0]) if np.ptp(totals) <= ROUNDING else ""
    kind = (
        "The columns {names} hold counts per class{each:s}. The table names no sources, so bring the votes "
        "that were counted. If these columns are sources after all, choose them{--sources}."
    )
    return Message(kind, names=columns, each=each)
