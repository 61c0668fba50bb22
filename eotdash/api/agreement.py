"""`eotdash.agreement` and its result. It needs no fit, and loads no JAX."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stacking import by_question
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import as_tables, read_questions, read_tables
from eotdash.reports.agreement import figures, files, stand_ins
from eotdash.reports.agreement.paragraph import paragraph
from eotdash.reports.agreement.table import TableMarkup, marked_up
from eotdash.tally.agreement.coefficients import LEVEL
from eotdash.votes import Votes

if TYPE_CHECKING:
    from eotdash.api.result import ByItem, Table


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """The tables that `eotdash agreement` prints. With several questions, they have a `question` column.

    Attributes:
        level: That of every `low` to `high`.
        target: The agreement with the reference at which items are left to the models. By default, the
            members' own.
        notes: How the votes were read.
    """

    questions: Mapping[str, Votes]
    level: float = LEVEL
    target: float | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def read(cls, given: tuple[Any, ...], all_questions: bool, level: float, target: float | None) -> Self:
        """`given` holds the arguments of `read_tables`."""
        readings = read_questions(*given) if all_questions else {"": read_tables(*given)}
        notes = dict.fromkeys(str(note) for each in readings.values() for note in each.notes)
        return cls({name: each.votes for name, each in readings.items()}, level, target, tuple(notes))

    @property
    def measures(self) -> pd.DataFrame:
        """`measure`, `value`, `low` and `high`."""
        return self._each(lambda study: study.measures)

    @property
    def classes(self) -> pd.DataFrame:
        """Alpha of each class against the rest."""
        return self._each(lambda study: study.classes)

    @property
    def pairs(self) -> pd.DataFrame:
        """Cohen's kappa for each pair of the 20 busiest sources."""
        return self._each(lambda study: study.pairs)

    @property
    def sources(self) -> pd.DataFrame:
        """Alpha without each source."""
        return self._each(lambda study: study.sources)

    @property
    def groups(self) -> pd.DataFrame:
        """Alpha within and between groups."""
        return self._each(lambda study: study.groups)

    @property
    def camps(self) -> pd.DataFrame:
        """`source` and `camp`, for those that are in one. Most teams have none."""
        return self._each(_camps)

    def slices(self, column: str) -> pd.DataFrame:
        """Alpha for each value of an item column."""
        return self._each(lambda study: study.slices(column))

    @property
    def summary(self) -> str:
        """The finding in plain sentences, and with a reference the verdict on each stand-in."""
        lines = []
        for name, study in self._studies.items():
            if name:
                lines.append(Message("{name}: {said}", name=name, said=figures.finding(study)))
            else:
                lines.append(Message("{said}", said=figures.finding_in_full(study)))
        lines += stand_ins.sentences(self._any_stand_ins, self.target)
        return "\n".join(map(str, lines))

    @property
    def paragraph(self) -> str:
        """A paragraph for a paper. It names the method and the intervals' level."""
        return paragraph(self._studies)

    def table(self, markup: TableMarkup = "markdown") -> str:
        """A table for a paper, in "markdown" or "latex"."""
        return marked_up(self._studies, markup)

    @property
    def report(self) -> str:
        """One page of HTML, to hand over."""
        return files.report(self._studies, self._any_stand_ins, self.target)

    @property
    def stand_ins(self) -> pd.DataFrame:
        """The published test and the `verdict` on each source outside the reference, over all questions."""
        return self._stand_ins.table.copy()

    @property
    def margins(self) -> pd.DataFrame:
        """Each candidate at margins from 0 to 0.3: its `winning_rate`, and whether it `stands_in`."""
        return self._stand_ins.margins.copy()

    def stand_ins_by(self, column: str) -> pd.DataFrame:
        """The verdicts within each "question", or each value of an item column."""
        if column == "question" and len(self.questions) > 1:
            return self._stand_ins.by_question.copy()
        return self._stand_ins.by_slice(column)

    @property
    def for_people(self) -> pd.DataFrame:
        """The items that can't be left to the models, with an empty `label`."""
        return self._stand_ins.handover(self.target).for_people()

    @property
    def for_models(self) -> pd.DataFrame:
        """The rest, with the models' `label`."""
        return self._stand_ins.handover(self.target).for_models()

    def __repr__(self) -> str:
        return self.summary

    @cached_property
    def _studies(self) -> dict[str, Study]:
        return {name: Study(votes, self.level) for name, votes in self.questions.items()}

    @property
    def _stand_ins(self) -> StandIns:
        if self._any_stand_ins is None:
            raise InputError(Message("Stand-ins are judged against a reference. Name one{--reference}."))
        return self._any_stand_ins

    @cached_property
    def _any_stand_ins(self) -> StandIns | None:
        return StandIns.of_form(self.questions)

    def _each(self, table: Callable[[Study], pd.DataFrame]) -> pd.DataFrame:
        return by_question({name: table(study) for name, study in self._studies.items()})


def _camps(study: Study) -> pd.DataFrame:
    camps = study.divide.members if study.divide else []
    rows = [(name, camp) for camp, members in enumerate(camps, 1) for name in members]
    return pd.DataFrame(rows, columns=["source", "camp"])


def agreement(
    data: "Table",
    *,
    items: "ByItem | None" = None,
    level: float = LEVEL,
    target: float | None = None,
    all_questions: bool = False,
    **reading: Any,
) -> Agreement:
    """Measure how well the sources agree and, given a reference, whether others could stand in for it.

    Args:
        data, items: As in `fit`.
        level: Of the intervals. Papers usually want 0.95.
        target: How often a member of the reference should agree with a label that is left to the models.
        all_questions: Read every question, and not only one.
        **reading: As in `fit`, such as `classes`.

    Returns:
        The measures, their breakdowns, and text for a paper.

    Raises:
        InputError: The input can't be used. The message names the cause.

    Example:
        >>> eotdash.agreement(pd.read_csv("votes.csv"), level=0.95).paragraph
    """
    return Agreement.read(as_tables(data, ReadOptions(**reading), items), all_questions, level, target)
