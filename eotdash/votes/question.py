"""What the sources were asked: the classes, and what it means to be near one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Floats, Mask
from eotdash.votes.codes import UNKNOWN

_NUMBERED = re.compile(r"^([-+]?\d+(?:\.\d+)?)(?:/\d+| ?stars?|\s*[-–:.=(]?\s*[^\W\d].*)?$", re.I)

SMALLEST_LEAD = 0.01
"""A class whose probability leads by less ties, since another seed could turn it round."""


@dataclass(frozen=True)
class Question:
    classes: tuple[str, ...]
    ordered: bool = False
    """Whether the classes are the grades of a scale, lowest first."""
    rounded: bool = False
    """Whether those grades are rounded scores, so that later scores are rounded too."""
    default_class: str | None = None
    """The class that the user gives to items with no vote, if any."""
    name: str = ""
    """Where a form has several questions."""
    option: tuple[str, ...] = ()
    """Where it asks whether one option of a multi-label answer was ticked: the answer, and the option."""

    @property
    def default_code(self) -> int:
        """The code of the default class, or UNKNOWN."""
        return UNKNOWN if self.default_class is None else self.classes.index(self.default_class)

    @property
    def noun(self) -> str:
        """What one of its classes is called in a sentence."""
        return "grade" if self.ordered else "class"

    @cached_property
    def grades(self) -> Floats:
        """(d,) What each class of a scale is worth: its own number if all have one, and else 1, 2, 3, …"""
        numbers = numbers_in(self.classes)
        steps = np.diff(numbers)
        usable = np.isfinite(numbers).all() and ((steps > 0).all() or (steps < 0).all())
        return numbers if usable else np.arange(1.0, len(numbers) + 1)

    @cached_property
    def positions(self) -> Floats:
        """(d,) The grades, stretched to run from 0 to 1."""
        return (self.grades - self.grades.min()) / (np.ptp(self.grades) or 1)

    @cached_property
    def distance(self) -> Floats:
        """(d, d) How wrong one class is for another: the grades between them on a scale, and else 1."""
        place = np.arange(float(len(self.classes)))
        steps = np.abs(place[:, None] - place)
        return steps if self.ordered else np.minimum(steps, 1)

    @cached_property
    def closeness(self) -> Floats:
        """(d, d) 1 for the right class, and 0 for the furthest. Without a scale, all others are furthest."""
        return 1 - self.distance / max(self.distance.max(), 1)

    @cached_property
    def match(self) -> Floats:
        """(d, d) How far one class matches another. On a scale, a grade off is half a match."""
        return np.maximum(1 - self.distance / 2, 0) if self.ordered else self.closeness

    @cached_property
    def curves(self) -> Floats:
        """(2, d) A taste for high grades and one for the ends: a line and a parabola. Zeros with no scale."""
        if not self.ordered:
            return np.zeros((2, len(self.classes)), np.float32)
        line = np.linspace(-1, 1, len(self.classes), dtype=np.float32)
        return np.array([line, line**2 - np.mean(line**2)])

    def majority(self, counts: Floats) -> Floats:
        """(N, d) Each item's majority vote, from its counts. On a scale that is the median vote.

        The winner has 1, and classes that tie split it. An item with no vote gets the default class, or else
        is a tie among all the classes.
        """
        support = self.closeness @ counts.T if self.ordered else counts.T
        leads = (support > support.max(axis=0) - 1e-6).T
        if self.ordered:
            # Every grade between the two middle votes is as near to them all. Of these, the middle is taken.
            grade = np.arange(counts.shape[1])
            middle = leads @ grade / leads.sum(axis=1)
            leads = np.abs(grade - middle[:, None]) < 0.75
            leads[~counts.any(axis=1)] = True
        if self.default_class is not None:
            leads[~counts.any(axis=1)] = np.arange(counts.shape[1]) == self.default_code
        return leads / leads.sum(axis=1, keepdims=True)

    def central(self, counts: Floats) -> Codes:
        """(N,) Each item's commonest class, or on a scale its median. Of classes that tie, the first."""
        if self.ordered:
            counts = counts.cumsum(axis=1) >= counts.sum(axis=1, keepdims=True) / 2
        return counts.argmax(axis=1).astype(np.int32)

    def rare_kinds(self, shares: Floats, most: float) -> Codes:
        """(d,) A number for each kind of answer that has less than `most` of the votes, and else UNKNOWN.

        A kind is a class, but never the commonest. On a scale a near miss is no miss, so all the grades but
        the commonest are one kind.
        """
        codes = np.arange(len(self.classes))
        others = codes != shares.argmax()
        if self.ordered:
            rare = others & (shares[others].sum() < most)
            return np.where(rare, 0, UNKNOWN).astype(np.int32)
        return np.where(others & (shares < most), codes, UNKNOWN).astype(np.int32)

    def picks(self, probabilities: Floats) -> Mask:
        """(N, d) The class that is each item's label, or the classes that tie for it.

        That is the likeliest. On a scale it is the median, which errs by the fewest grades.
        """
        if self.ordered:
            return np.arange(len(self.classes)) == quantile(probabilities, 0.5)[:, None]
        return probabilities.max(axis=1, keepdims=True) - probabilities < SMALLEST_LEAD


def quantile(probabilities: Floats, level: float) -> np.ndarray:
    """(N,) The first grade by which so much of each item's probability has been reached."""
    return (probabilities.cumsum(axis=1)[:, :-1] < level).sum(axis=1)


def numbers_in(classes: Sequence[str]) -> Floats:
    """The number in each name such as `4`, `4 stars` or `1 - poor`, or NaN."""
    names = pd.Series(classes, dtype="str").str.replace("−", "-")
    numbers = pd.to_numeric(names, errors="coerce")
    in_words = names[numbers.isna()].str.extract(_NUMBERED, expand=False)
    return numbers.fillna(pd.to_numeric(in_words, errors="coerce")).to_numpy(float)
