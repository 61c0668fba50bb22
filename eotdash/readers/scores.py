"""Scores such as 0 to 100, rounded to a few grades."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from eotdash.arrays import Floats
from eotdash.message import Message
from eotdash.readers.cells import as_number, is_number
from eotdash.readers.column import Column
from eotdash.readers.options import ReadOptions
from eotdash.readers.thresholds import MOST_GRADES, USUAL_GRADES
from eotdash.tally.scales import confuses_neighbours
from eotdash.votes import Votes


def rounding(values: Collection[str], options: ReadOptions) -> dict[str, str]:
    """The grade of each score. Empty where the values are few enough to be classes as they are.

    Declared classes are the grades. With `grades` too, even a few values are taken as scores.
    """
    scores, declared = _scores(values, options.abstain), options.classes or ()
    distinct = np.unique(scores[np.isfinite(scores)])
    most = 0 if declared and options.grades else max(options.grades or MOST_GRADES, len(declared))
    if len(distinct) <= most or not all(map(is_number, declared)):
        return {}
    if declared:
        return _nearest(values, scores, declared)
    return _to_step(values, scores, _step(distinct, options.grades or USUAL_GRADES))


def rounding_like(votes: Votes, values: Collection[str], grows: bool = False) -> dict[str, str]:
    """The same for later scores, if these votes were rounded. A scale that `grows` may gain grades."""
    grades = list(filter(is_number, votes.classes))
    if not votes.question.rounded or len(grades) < 2:
        return {}
    scores, steps = _scores(values, None), np.diff(np.sort(np.array(grades, float)))
    nearest = _nearest(values, scores, grades)
    if not grows:
        return nearest
    near = {
        text: grade
        for text, grade in nearest.items()
        if abs(as_number(text) - float(grade)) <= steps.min() / 2
    }
    return _to_step(values, scores, steps.min()) | near


def unrounded(votes: Votes) -> Votes:
    """With each score as a class of its own, so that it can be rounded once, to another's grades."""
    names = Column(votes.label, list(votes.classes))
    score = np.where(np.isnan(votes.score), names.look_up(as_number, np.float32), votes.score)
    values, label = np.unique(score, return_inverse=True)
    texts = Column.merged(label + len(votes.classes), [*votes.classes, *(f"{value:g}" for value in values)])
    label = np.where(np.isnan(score), votes.label, texts.codes)
    return replace(
        votes,
        question=replace(votes.question, classes=tuple(texts.texts)),
        label=label.astype(np.int32),
        score=score,
    )


def is_sound(votes: Votes, options: ReadOptions) -> bool:
    """Unless the user asked for grades, the rounded votes must confuse neighbours, which codes don't.

    A few scores far from the rest, such as zeros, have no neighbours. A source that is alone can't show it.
    """
    if options.grades or options.ordered or options.classes or len(votes.sources) == 1:
        return True
    steps = np.diff([as_number(name) for name in votes.classes])
    stretch = np.cumsum([False, *~(steps < 1.5 * np.nanmin(steps, initial=np.inf))])[votes.label]
    return confuses_neighbours(votes.select(stretch == np.bincount(stretch).argmax()))


def note_on(grade_of: Mapping[str, str], options: ReadOptions) -> Message:
    grades = sorted(set(options.classes or grade_of.values()), key=float)
    said = "Rounded the scores to {size} grades, from {low:s} to {high:s}. You can choose how many{--grades}."
    return Message(said, size=len(grades), low=grades[0], high=grades[-1])


def _scores(texts: Collection[str], abstain: Sequence[str] | None) -> Floats:
    """NaN for what is no score: a word, an abstention, or -1 beside 0 to 100."""
    values = np.array([as_number(text) for text in texts])
    marks = [as_number(mark) for mark in abstain or ()]
    if abstain is None and np.unique(values[values < 0]).tolist() == [-1]:
        marks.append(-1)
    return np.where(np.isin(values, marks), np.nan, values)


def _step(scores: Floats, most: int) -> float:
    """The finest round step that leaves so many grades in use. A gap, as between 0 and 60, uses none."""
    unit = 10 ** np.floor(np.log10(np.median(np.diff(scores))))
    steps = (unit * 10**power * each for power in count() for each in (1, 2, 2.5, 5))
    return next(step for step in steps if len(np.unique(_rounded(scores, step))) <= most)


def _rounded(scores: Floats, step: float) -> Floats:
    """Half-way goes down, as it does between declared grades."""
    return np.ceil(np.round(scores / step, 9) - 0.5) * step


def _to_step(texts: Collection[str], scores: Floats, step: float) -> dict[str, str]:
    grades = zip(texts, _rounded(scores, step), strict=True)
    return {text: f"{grade:z.10g}" for text, grade in grades if np.isfinite(grade)}


def _nearest(texts: Collection[str], scores: Floats, grades: Sequence[str]) -> dict[str, str]:
    """A score that lies off the scale has no grade."""
    grades = sorted(grades, key=float)
    grid = np.array(grades, float)
    nearest = np.searchsorted((grid[1:] + grid[:-1]) / 2, np.nan_to_num(scores))
    near = np.abs(scores - grid[nearest]) <= np.diff(grid).max(initial=0) / 2 + 1e-9
    return {text: grades[place] for text, place, is_near in zip(texts, nearest, near, strict=True) if is_near}
