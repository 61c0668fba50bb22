"""Counts or shares per class, which look like a column per source and name none."""

import re
from collections.abc import Sequence

import numpy as np

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers.cells import is_number
from eotdash.readers.column import Cells, height


def counts_per_class(cells: Cells, columns: Sequence[str]) -> list[str]:
    """Sources rise and fall together. Counts make up for each other."""
    numeric = [c for c in columns if all(re.fullmatch(r"\d{1,9}(\.\d+)?", text) for text in cells[c].some)]
    if not 1 < len(numeric) <= 200 or height(cells) < 4:
        return []
    whole = _numbers(cells, numeric)
    for start, cut in ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2)):  # A total or a class may stand beside them.
        run, table = numeric[start : len(numeric) - cut], whole[:, start : len(numeric) - cut]
        if len(run) < 2 or np.isin(table, (0, 1)).all() or (table == 0).mean() <= 0.1:
            continue
        totals, spread = table.sum(axis=1), min(len(table) / 100, 0.5) * table.var(axis=0).sum()
        is_steady = np.ptp(totals) < 0.02 or (len(run) > 2 and len(table) >= 10 and totals.var() < spread)
        has_zeros = any("0" in cells[c].votes for c in run)
        # A count of none is 0 or empty, and never both. One-sided rules leave gaps, and have one value each.
        is_tally = all(cells[c].filled.all() if has_zeros else len(cells[c].votes) > 2 for c in run)
        if is_steady and is_tally and totals.min() > 0:
            return run
    return []


def refusal(cells: Cells, columns: Sequence[str]) -> Message:
    totals = _numbers(cells, columns).sum(axis=1)
    each = Message(": each row sums to {total:.3g}", total=totals[0]) if np.ptp(totals) < 0.02 else ""
    kind = (
        "The columns {names} hold counts per class{each:s}. The table names no sources, so bring the votes "
        "that were counted. If these columns are sources after all, choose them{--sources}."
    )
    return Message(kind, names=columns, each=each)


def _numbers(cells: Cells, columns: Sequence[str]) -> Floats:
    heads = (cells[column].take(np.arange(min(height(cells), 500))) for column in columns)
    return np.array(
        [head.look_up(lambda text: float(text) if is_number(text) else 0, float) for head in heads]
    ).T
