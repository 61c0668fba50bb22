"""Scores such as 0 to 100, rounded to a few grades."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import is_number
from eotdash.readers.column import Column
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table
from eotdash.tally.scales import find_scale
from eotdash.votes import Question, Votes

MOST_GRADES, USUAL_GRADES = 21, 11
"""More numbers than the first are scores, or codes. Scores get at most the second, unless told."""


def score_columns(tables: Sequence[Table], options: ReadOptions) -> dict[str, list[str]]:
    """The values of the chosen columns, or of one that is named as scores are, or of several alike."""
    chosen = [*filter(None, [options.label]), *(options.sources or ())]
    found: dict[str, list[str]] = {}
    for table in tables:
        for name, column in table.cells.items():
            if (name in chosen if chosen else not _is_key(name, column)) and _is_numeric(column):
                found.setdefault(name, []).extend(column.texts)
    if chosen or not found:
        return found
    if named := names.find_all(found, names.LABEL):
        return {name: found[name] for name in named}
    reach = {
        name: np.nanmax(np.abs(_scores(texts, options.abstain)), initial=0) for name, texts in found.items()
    }
    usual = np.median(list(reach.values()))
    return {name: texts for name, texts in found.items() if usual / 2 <= reach[name] <= 2 * usual}


def rounding(values: Collection[str], options: ReadOptions) -> dict[str, str]:
    """The grade of each score. Empty where the values are few enough to be classes as they are.

    Declared classes are the grades. With `grades` too, even a few values are taken as scores.
    """
    scores, declared = _scores(values, options.abstain), options.classes or ()
    distinct = np.unique(scores[np.isfinite(scores)])
    most = 0 if declared and options.grades else max(options.grades or MOST_GRADES, len(declared))
    if len(distinct) <= most or not all(map(is_number, declared)):
        return {}
    return _nearest(values, scores, declared or _grid(distinct, options.grades or USUAL_GRADES))


def rounding_like(votes: Votes, values: Collection[str]) -> dict[str, str]:
    """The same for scores that come after these votes, if those were rounded."""
    grades = list(filter(is_number, votes.classes))
    return _nearest(values, _scores(values, None), grades) if votes.question.rounded and grades else {}


def is_sound(votes: Votes, options: ReadOptions) -> bool:
    """Unless the user asked for grades, the rounded votes must confuse neighbours, which codes don't."""
    if options.grades or options.ordered or options.classes:
        return True
    return find_scale(votes.with_question(Question(tuple(map(str, range(len(votes.classes))))))) is not None


def graded(table: Table, columns: Collection[str], grade_of: Mapping[str, str]) -> Table:
    cells = dict(table.cells)
    for name in cells.keys() & columns:
        cells[name] = Column.merged(
            cells[name].codes, [grade_of.get(text, text) for text in cells[name].texts]
        )
    return replace(table, columns=cells, records=())


def note_on(grade_of: Mapping[str, str], options: ReadOptions) -> Message:
    grades = sorted(set(options.classes or grade_of.values()), key=float)
    said = "Rounded the scores to {size} grades, from {low:s} to {high:s}. You can choose how many{--grades}."
    return Message(said, size=len(grades), low=grades[0], high=grades[-1])


def _is_key(name: str, column: Column) -> bool:
    if names.is_id(name) or names.find([name], (*names.ITEM, *names.SOURCE, *names.TIME)):
        return True
    values = _numbers(column.texts)
    return bool(column.is_unique and not (values % 1 > 0).any() and (np.diff(values) > 0).all())


def _is_numeric(column: Column) -> bool:
    return bool(np.isfinite(_numbers(column.texts)).sum() > max(3, 0.8 * len(column.texts)))


def _numbers(texts: Collection[str]) -> Floats:
    values = pd.to_numeric(pd.Series(list(texts), dtype="str"), errors="coerce").to_numpy(float)
    return np.where(np.isfinite(values), values, np.nan)


def _scores(texts: Collection[str], abstain: Sequence[str] | None) -> Floats:
    """NaN for what is no score: a word, an abstention, or a mark such as -1 or 999 beside 0 to 100."""
    values = _numbers(texts)
    marks = list(_numbers(abstain or ()))
    distinct = np.setdiff1d(values[np.isfinite(values)], marks)
    if abstain is None and distinct[distinct < 0].tolist() == [-1]:
        marks.append(-1)
    if len(distinct) > MOST_GRADES:
        marks += list(distinct[[0, -1]][np.diff(distinct)[[0, -1]] > np.ptp(distinct[1:-1]) / 2])
    return np.where(np.isin(values, marks), np.nan, values)


def _grid(scores: Floats, most: int) -> list[str]:
    """The finest round step that covers the scores in so many grades."""
    low, high = scores.min(), scores.max()
    steps = 10 ** np.floor(np.log10(max(high - low, 1e-9) / most)) * np.array([1, 2, 2.5, 5, 10, 20, 25, 50])
    grids = (np.arange(round(low / step), round(high / step) + 1) * step for step in steps)
    return [f"{grade:z.10g}" for grade in next(grid for grid in grids if len(grid) <= most)]


def _nearest(texts: Collection[str], scores: Floats, grades: Sequence[str]) -> dict[str, str]:
    """A score that lies off the scale has no grade."""
    grades = sorted(grades, key=float)
    grid = np.array(grades, float)
    nearest = np.searchsorted((grid[1:] + grid[:-1]) / 2, np.nan_to_num(scores))
    near = np.abs(scores - grid[nearest]) <= np.diff(grid).max(initial=0) / 2 + 1e-9
    return {text: grades[place] for text, place, is_near in zip(texts, nearest, near, strict=True) if is_near}
