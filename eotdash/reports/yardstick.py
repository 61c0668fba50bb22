"""How `Votes.closeness` is shown: as accuracy, or on a scale as the error in grades."""

from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from eotdash.votes import Votes
from eotdash.wording import points

Figures = TypeVar("Figures", float, pd.Series)


@dataclass(frozen=True)
class Yardstick:
    votes: Votes

    @property
    def baseline(self) -> str:
        return "the median vote" if self.votes.question.ordered else "majority vote"

    @property
    def name(self) -> str:
        return "error in grades" if self.votes.question.ordered else "accuracy"

    @property
    def form(self) -> str:
        """A format for `figure`, in Python and in charts."""
        return ".2f" if self.votes.question.ordered else ".1%"

    @property
    def unit(self) -> str:
        """That of `gain`."""
        return "grades nearer" if self.votes.question.ordered else "points"

    def figure(self, closeness: Figures) -> Figures:
        return (1 - closeness) * (len(self.votes.classes) - 1) if self.votes.question.ordered else closeness

    def level(self, closeness: float) -> str:
        return format(self.figure(closeness), self.form)

    def gain(self, change: float) -> str:
        return (
            f"{change * (len(self.votes.classes) - 1):+z.2f}"
            if self.votes.question.ordered
            else points(change, 1)
        )

    def gain_with_interval(self, change: float, low: float, high: float) -> str:
        return f"{self.gain(change)} {self.unit} (90% interval {self.gain(low)} to {self.gain(high)})"
