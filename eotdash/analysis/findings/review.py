"""Every finding in some checked votes."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.findings import kinds
from eotdash.analysis.findings.checks import ENOUGH_CHECKS, Checks
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.findings.guidelines import TeamConfusion, shared_confusions
from eotdash.analysis.findings.kinds.blind import blind_sources
from eotdash.analysis.findings.kinds.confusions import main_confusions
from eotdash.arrays import Counts, Mask
from eotdash.message import Style
from eotdash.tally.sources.habits import Habits, habits


@dataclass(frozen=True, eq=False)
class Review:
    checks: Checks

    @cached_property
    def findings(self) -> list[Finding]:
        """The gravest kind first, and within it the source with the most votes."""
        votes = self.checks.votes
        modules = pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")
        found = [each for module in modules for each in importlib.import_module(module.name).find(self)]
        cleared = {votes.sources[source] for source in np.flatnonzero(self.checks.cleared)}
        size = dict(zip(votes.sources, self.checks.voted.sum(axis=1).tolist(), strict=True))
        standing = (each for each in found if not (each.kind.blames and each.source in cleared))
        return sorted(
            standing, key=lambda each: (-each.kind.gravity, each.kind.flag, -size[each.source], each.source)
        )

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def flags(self) -> list[str]:
        """The kinds of each source's findings, in the order of the sources. Empty where there is none."""
        flags: dict[str, dict[str, None]] = {source: {} for source in self.checks.votes.sources}
        for finding in self.findings:
            flags[finding.source][finding.kind.flag] = None
        return ["; ".join(found) for found in flags.values()]

    @cached_property
    def team_confusions(self) -> list[TeamConfusion]:
        # Every team confuses neighbouring grades, and what divides camps is said with them.
        if self.checks.votes.question.ordered or self.checks.camp.any():
            return []
        faulty = pd.Index(self.checks.votes.sources).isin([each.source for each in self.faults])
        return shared_confusions(self.checks.votes, ~faulty & ~self.checks.profiles.one_sided)

    @cached_property
    def habits(self) -> Habits:
        """Each source's beside its own camp."""
        votes, camp = self.checks.votes, self.checks.camp
        found = [vars(habits(votes.select(camp[votes.source] == number))) for number in range(camp.max() + 1)]
        return Habits(**{name: np.choose(camp, [each[name] for each in found]) for name in found[0]})

    @cached_property
    def blind(self) -> dict[int, Finding]:
        """The sources whose votes say next to nothing, and so have no subtler fault."""
        return blind_sources(self.checks)

    @cached_property
    def judged(self) -> Mask:
        """(L,) The others that have enough checked votes."""
        judged = self.checks.table.sum(axis=(1, 2)) >= ENOUGH_CHECKS
        judged[list(self.blind)] = False
        return judged

    def team_beside(self, source: int) -> Counts:
        """(d, d) The checked votes that set the typical figures, without this source's and its copies'."""
        family = self.checks.profiles.family
        own = self.checks.table[self._typical & (family == family[source])].sum(axis=0)
        return self._team[self.checks.camp[source]] - own

    def main_confusions(self, source: int) -> list[tuple[int, int]]:
        """Its (true, voted) cells that cost the most items beyond the team's rate and chance."""
        own = self.checks.table[source]
        if own.sum() < ENOUGH_CHECKS or self.checks.profiles.one_sided[source]:
            return []
        return main_confusions(own, self.team_beside(source))

    def table(self, style: Style) -> pd.DataFrame:
        rows = [
            (
                each.source,
                each.kind.flag,
                each.headline.say(style),
                each.evidence.say(style),
                each.kind.next_step,
            )
            for each in self.findings
        ]
        return pd.DataFrame(rows, columns=["source", "flag", "finding", "evidence", "next step"])

    @cached_property
    def _typical(self) -> Mask:
        return ~self.checks.profiles.one_sided & ~np.isin(np.arange(len(self.checks.table)), list(self.blind))

    @cached_property
    def _team(self) -> list[Counts]:
        camp = self.checks.camp
        return [
            self.checks.table[self._typical & (camp == number)].sum(axis=0)
            for number in range(camp.max() + 1)
        ]
