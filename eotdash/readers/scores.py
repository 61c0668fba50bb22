"""Scores such as 0 to 100, rounded to a few grades."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Column
from eotdash.readers.table import Table

MOST_GRADES, USUAL_GRADES = 21, 11
"""More numbers than the first are scores, or codes. Scores get at most the second, unless told."""


def score_columns(tables: Sequence[Table], chosen: Sequence[str]) -> dict[str, Floats]:
    """The values of the `chosen` columns, or of one that is named as scores are, or of several alike."""
    found: dict[str, Floats] = {}
    for table in tables:
        for name, column in table.cells.items():
            values = _numbers(column)
            is_count = column.is_unique and not (values % 1 > 0).any() and (np.diff(values) > 0).all()
            other = (
                names.is_id(name) or names.find([name], (*names.ITEM, *names.SOURCE, *names.TIME)) or is_count
            )
            if np.isfinite(values).sum() > max(3, 0.8 * len(values)) and (
                name in chosen or not (chosen or other)
            ):
                found[name] = np.r_[found.get(name, []), values[np.isfinite(values)]]
    named = names.find_all(found, names.LABEL)
    reach = float(np.median([np.abs(found[name]).max() for name in named or found] or [0]))
    return {
        name: each
        for name, each in found.items()
        if name in (*named, *chosen) or (not named and reach / 2 <= np.abs(each).max() <= 2 * reach)
    }


def grid_for(scores: Floats, most: int) -> Floats:
    """The finest round step that covers the scores in so many grades."""
    low, high = scores.min(), scores.max()
    steps = 10 ** np.floor(np.log10(max(high - low, 1e-9) / most)) * np.array([1, 2, 2.5, 5, 10, 20, 25, 50])
    grids = (np.arange(round(low / step), round(high / step) + 1) * step for step in steps)
    return next(grid for grid in grids if len(grid) <= most)


def graded(table: Table, columns: Sequence[str], grid: Floats) -> Table:
    """These columns, and the gold, with each number moved to its nearest grade."""
    cells = dict(table.cells)
    for name in {*columns, *names.find_all(cells, (*names.GOLD, *names.SURE_LABEL))}.intersection(cells):
        values, texts = _numbers(cells[name]), cells[name].texts
        nearest = grid[np.abs(np.nan_to_num(values)[:, None] - grid).argmin(axis=1)]
        # What lies far off the scale, such as -1 or 999, is some other mark.
        near = np.abs(values - nearest) <= np.diff(grid).max(initial=0) / 2 + 1e-9
        rounded = [
            f"{grade:z.10g}" if is_near else text
            for grade, is_near, text in zip(nearest, near, texts, strict=True)
        ]
        cells[name] = Column.merged(cells[name].codes, rounded)
    return replace(table, columns=cells, records=())


def note_on(grid: Floats) -> Message:
    said = "Rounded the scores to {size} grades, from {low:s} to {high:s}. You can choose how many{--grades}."
    return Message(said, size=len(grid), low=f"{grid[0]:z.10g}", high=f"{grid[-1]:z.10g}")


def _numbers(column: Column) -> Floats:
    values = pd.to_numeric(pd.Series(column.texts, dtype="str"), errors="coerce").to_numpy(float)
    return np.where(np.isfinite(values), values, np.nan)
