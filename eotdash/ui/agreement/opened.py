"""The open project's agreement, worked out once for each version of its votes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.tally.agreement.coefficients import LEVEL
from eotdash.votes import Votes
from eotdash.workspace.project import Project


@dataclass(frozen=True, eq=False)
class OpenedForm:
    """Every question of a project, and the one that the Question box shows."""

    question: str
    questions: dict[str, Votes]
    level: float

    @property
    def votes(self) -> Votes:
        return self.questions[self.question]

    @cached_property
    def studies(self) -> dict[str, Study]:
        return {name: Study(votes, self.level) for name, votes in self.questions.items()}

    @property
    def study(self) -> Study:
        return self.studies[self.question]

    @cached_property
    def stand_ins(self) -> StandIns | None:
        """The stand-ins on the open question."""
        return StandIns.of_form({"": self.votes})

    @cached_property
    def form_stand_ins(self) -> StandIns | None:
        """Those over all the questions together."""
        return StandIns.of_form(self.questions) if len(self.questions) > 1 else self.stand_ins


def opened(project: Project, level: float = LEVEL) -> OpenedForm:
    return _opened(project.question, tuple(project.all_votes().items()), level)


@lru_cache(maxsize=3)
def _opened(question: str, questions: tuple[tuple[str, Votes], ...], level: float) -> OpenedForm:
    return OpenedForm(question, dict(questions), level)
