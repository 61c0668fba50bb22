"""What every kind of finding starts from: the checked votes, and what several kinds need of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.analysis.findings.blindness import blind_sources
from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.colleagues import Colleagues
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.findings.team_rates import TeamRates
from eotdash.arrays import Floats, Mask
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.sources.habits import Habits, habits, habits_on_known_labels


@dataclass(frozen=True, eq=False)
class Inquiry:
    checks: Checks

    @cached_property
    def blind(self) -> dict[int, Finding]:
        """The sources whose votes say next to nothing, and so have no subtler fault."""
        return blind_sources(self.checks)

    @cached_property
    def is_blind(self) -> Mask:
        """(L,)"""
        return np.isin(np.arange(len(self.checks.votes.sources)), list(self.blind))

    @cached_property
    def judged(self) -> Mask:
        """(L,) The others that have enough checked votes."""
        return (self.checks.total >= ENOUGH_ITEMS) & ~self.is_blind

    @property
    def is_alone(self) -> bool:
        """Whether there is one source, with only known labels to be set beside."""
        return len(self.checks.votes.sources) == 1

    @cached_property
    def colleagues(self) -> Colleagues:
        return Colleagues(self.checks, left_out=self.is_blind)

    @cached_property
    def team(self) -> TeamRates:
        return TeamRates(self.colleagues)

    @cached_property
    def habits(self) -> Habits:
        """How each source uses a scale, beside its own league."""
        votes, league = self.checks.votes, self.checks.league
        if self.is_alone:
            return habits_on_known_labels(votes)
        if not league.any():
            return habits(votes)
        found = [vars(habits(votes.select(league[votes.source] == each))) for each in range(league.max() + 1)]
        return Habits(**{name: np.choose(league, [each[name] for each in found]) for name in found[0]})

    @cached_property
    def usual_grades(self) -> Floats:
        """For each vote, the grade that it is held to, or else the other votes' mean. NaN with neither."""
        checks, votes = self.checks, self.checks.votes
        others = np.bincount(votes.item)[votes.item] - 1
        total = np.bincount(votes.item, votes.label)[votes.item] - votes.label
        return np.where(checks.checked, checks.others, total / np.where(others, others, np.nan))

    @property
    def judges(self) -> str:
        """Whom the votes are held to where no label is known, in words."""
        if self.is_alone:
            return "the known labels"
        if self.checks.votes.roster.in_reference.any():
            return "the reference"
        return "its own side" if self.checks.league.any() else "the team"
