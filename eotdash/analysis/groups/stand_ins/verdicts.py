"""Each candidate's verdict: over a whole form, across margins, and within each question or slice."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from eotdash.analysis.groups.slices import sliced
from eotdash.analysis.groups.stand_ins.alt_test import PASS_MARK
from eotdash.analysis.groups.stand_ins.audition import TENTATIVE, YES, Audition
from eotdash.analysis.groups.stand_ins.evidence import LEVEL
from eotdash.analysis.groups.stand_ins.handover import Handover
from eotdash.analysis.groups.stand_ins.joint_vote import JointVote
from eotdash.analysis.groups.stand_ins.panel import Numbering, Panel
from eotdash.votes import Votes

MARGINS = np.arange(31) / 100
PARTLY = "partly"
"""It stands in over all the questions together, but clearly fails on some."""
SOME_QUESTIONS = "fails on some questions"
_TARGET_FOR_ONE_MEMBER = 0.9
"""One member has nobody to agree with, so the handover starts from a round figure."""


@dataclass(frozen=True, eq=False)
class StandIns:
    """The sources outside the reference, each as a candidate to replace one of its members."""

    questions: Mapping[str, Votes]
    margin: float

    @classmethod
    def of_form(cls, questions: Mapping[str, Votes]) -> Self | None:
        """The stand-ins at the margin that the votes have, or None without a reference."""
        for votes in questions.values():
            if votes.roster.in_reference.any():
                return cls(questions, votes.roster.margin)
        return None

    @cached_property
    def reference(self) -> set[str]:
        """The names of its members, on any question."""
        return {
            votes.sources[code]
            for votes in self.questions.values()
            for code in np.flatnonzero(votes.roster.in_reference)
        }

    @cached_property
    def joint(self) -> dict[str, JointVote]:
        return {name: JointVote(votes) for name, votes in self.questions.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """stand_ins.csv, by advantage. A candidate with too few items has no figures."""
        table = self._of_candidates(self._whole.table(self.margin))
        partly = table["verdict"].isin([YES, TENTATIVE]) & table.index.isin(self.failed_questions)
        table.loc[partly, ["verdict", "reason"]] = PARTLY, SOME_QUESTIONS

        def least_margin(enough: pd.Series) -> pd.Series:
            return self.margins[enough].groupby("source")["margin"].min()

        passing = self.margins["winning_rate"] >= PASS_MARK
        table.insert(table.columns.get_loc("reason"), "passes_from", least_margin(passing))
        table["stands_in_from"] = least_margin(self.margins["stands_in"])
        return table.sort_values(["advantage", "source"], ascending=[False, True]).reset_index()

    @cached_property
    def margins(self) -> pd.DataFrame:
        """For each `source` and `margin`: the published `winning_rate`, and whether it `stands_in`."""
        whole = self._whole
        tested = whole.published.members > 0
        rates = np.column_stack([whole.published.winning_rate(margin)[tested] for margin in MARGINS])
        cleared = np.column_stack([whole.stands_in(margin)[tested] for margin in MARGINS])
        names = self._numbering.sources[tested]
        index = pd.MultiIndex.from_product([names, pd.Index(MARGINS)], names=["source", "margin"])
        return pd.DataFrame(
            {"winning_rate": rates.ravel(), "stands_in": cleared.ravel()}, index
        ).reset_index()

    @cached_property
    def by_question(self) -> pd.DataFrame:
        """Each question's verdicts, as they are for that question alone."""
        return self._stacked(self._of_questions, "question", LEVEL)

    @cached_property
    def failed_questions(self) -> dict[str, list[str]]:
        """The questions that each candidate fails, by more than luck would among so many."""
        failed = defaultdict[str, list[str]](list)
        if len(self.questions) > 1:
            level = _corrected(self._of_questions)
            for question, audition in self._of_questions.items():
                for source in self._numbering.sources[audition.fails(self.margin, level)]:
                    failed[source].append(question)
        return dict(failed)

    def by_slice(self, column: str) -> pd.DataFrame:
        """The verdicts for each value of an item column. They are corrected together."""
        panels = defaultdict[str, list[Panel]](list)
        for panel in self._panels.values():
            for name, votes in sliced(panel.votes, column):
                panels[name].append(replace(panel, votes=votes))
        auditions = {name: self._audition(each) for name, each in panels.items()}
        return self._stacked(auditions, "slice", _corrected(auditions))

    @cached_property
    def usual_target(self) -> float:
        """How often the members agree with each other, to a whole percent."""
        members = [vote.members for vote in self.joint.values()]
        paired = sum(each.paired.sum() for each in members)
        if not paired:
            return _TARGET_FOR_ONE_MEMBER
        differing = sum(each.disagreement() @ each.paired for each in members)
        return float(np.clip(round(1 - differing / paired, 2), 0.01, 0.99))

    def handover(self, target: float | None = None) -> Handover:
        return Handover(self.joint, self.usual_target if target is None else target, self.margin)

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering.of(vote.with_candidates for vote in self.joint.values())

    @cached_property
    def _panels(self) -> dict[str, Panel]:
        return {name: Panel.of(vote.with_candidates, self._numbering) for name, vote in self.joint.items()}

    @cached_property
    def _whole(self) -> Audition:
        return self._audition(list(self._panels.values()))

    @cached_property
    def _of_questions(self) -> dict[str, Audition]:
        return {name: self._audition([panel]) for name, panel in self._panels.items()}

    def _audition(self, panels: list[Panel]) -> Audition:
        return Audition(panels, len(self._numbering.sources))

    def _of_candidates(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of all the form's sources, by name and without the members."""
        return table.set_axis(self._numbering.sources).drop(index=list(self.reference))

    def _stacked(self, auditions: Mapping[str, Audition], key: str, level: float) -> pd.DataFrame:
        tables = {
            name: self._of_candidates(audition.table(self.margin, level)).loc[self.table["source"]]
            for name, audition in auditions.items()
        }
        return pd.concat(tables, names=[key]).reset_index()


def _corrected(auditions: Mapping[str, Audition]) -> float:
    """The level for each of these, so that luck decides any of them no more often than one (Bonferroni)."""
    testable = sum(bool(audition.tested.any()) for audition in auditions.values())
    return LEVEL / max(testable, 1)
