"""Every finding in some checked votes."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from eotdash.analysis.findings import kinds
from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, TeamFinding
from eotdash.analysis.findings.guidelines import TeamConfusion, shared_confusions, shared_weak_spots
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.message import Style

MOST_ITEMS_LISTED = 200
"""Of each finding, in the table. A spreadsheet's cell holds little more."""


@dataclass(frozen=True, eq=False)
class Review:
    checks: Checks

    @cached_property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.checks)

    @cached_property
    def findings(self) -> list[Finding]:
        """The gravest kind first, and within it the source with the most votes."""
        sources = self.checks.votes.sources
        found = list(self.inquiry.blind.values())
        for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}."):
            found += importlib.import_module(module.name).find(self.inquiry)
        spared = set(compress(sources, self.checks.breaks_ties))
        found = [each for each in found if not (each.kind.blames and each.source in spared)]
        size = dict(zip(sources, self.checks.voted.sum(axis=1).tolist(), strict=True))
        return sorted(
            found, key=lambda each: (-each.kind.gravity, each.kind.flag, -size[each.source], each.source)
        )

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def faulty(self) -> list[str]:
        """The sources that have a fault, the gravest first."""
        return list(dict.fromkeys(finding.source for finding in self.faults))

    @property
    def flags(self) -> list[str]:
        """The kinds of each source's findings, in the order of the sources. Empty where there is none."""
        flags: dict[str, dict[str, None]] = {source: {} for source in self.checks.votes.sources}
        for finding in self.findings:
            flags[finding.source][finding.kind.flag] = None
        return ["; ".join(found) for found in flags.values()]

    def about(self, source: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.source == source]

    @cached_property
    def team_confusions(self) -> list[TeamConfusion]:
        """The pairs of classes that the whole team confuses."""
        return shared_confusions(self._without_the_faulty)

    @cached_property
    def for_the_guidelines(self) -> list[TeamFinding]:
        """Those pairs, and then the kinds of item on which the whole team fails."""
        found = [confusion.finding for confusion in self.team_confusions]
        return found + shared_weak_spots(self._without_the_faulty, explained=found)

    def table(self, style: Style) -> pd.DataFrame:
        """findings.csv"""
        names = self.checks.votes.items.names
        rows = [
            (
                each.source,
                each.kind.flag,
                each.headline.say(style),
                each.evidence.say(style),
                each.kind.next_step,
                "; ".join(names[item] for item in each.items[:MOST_ITEMS_LISTED]),
            )
            for each in self.findings
        ]
        columns = ["source", "flag", "finding", "evidence", "next step", "items"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def _without_the_faulty(self) -> Checks:
        """A source's own fault is not the team's. Nor is what divides leagues, which is said with them."""
        checks = self.checks
        faulty = pd.Index(checks.votes.sources).isin(
            [each.source for each in self.faults if each.kind.blames]
        )
        is_copy = np.bincount(checks.profiles.family)[checks.profiles.family] > 1
        counted = ~(faulty | is_copy | checks.profiles.one_sided | checks.breaks_ties | checks.league.any())
        return checks.select(counted[checks.votes.source])
