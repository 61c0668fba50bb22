"""The open project's agreement, worked out once for each version of its votes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.tally.agreement.coefficients import LEVEL
from eotdash.votes import Votes
from eotdash.workspace.project import Project


@dataclass(frozen=True, eq=False)
class Opened:
    votes: Votes
    """The question on show."""
    questions: dict[str, Votes]
    level: float

    @cached_property
    def studies(self) -> dict[str, Study]:
        return {name: Study(votes, self.level) for name, votes in self.questions.items()}

    @cached_property
    def study(self) -> Study:
        return next(
            (each for each in self.studies.values() if each.votes is self.votes),
            Study(self.votes, self.level),
        )

    @cached_property
    def stand_ins(self) -> StandIns | None:
        return (
            StandIns(self.questions, self.votes.roster.margin)
            if self.votes.roster.in_reference.any()
            else None
        )


def opened(project: Project, level: float = LEVEL) -> Opened:
    questions = project.all_votes()
    return _opened(questions[project.question], tuple(questions.items()), level)


@lru_cache(maxsize=3)
def _opened(votes: Votes, questions: tuple[tuple[str, Votes], ...], level: float) -> Opened:
    return Opened(votes, dict(questions), level)
