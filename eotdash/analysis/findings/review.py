"""What is wrong with each source, and with the team, found without gold."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.findings.blind import blind_sources
from eotdash.analysis.findings.checks import ENOUGH_CHECKS, Checks, check_votes
from eotdash.analysis.findings.confusions import Team, confusions
from eotdash.analysis.findings.copying import copiers
from eotdash.analysis.findings.drift import worsened
from eotdash.analysis.findings.guidelines import TeamConfusion, shared_confusions
from eotdash.analysis.findings.kinds import Finding, Kind
from eotdash.posterior import Fit


@dataclass(frozen=True, eq=False)
class Diagnosis:
    checks: Checks
    team: Team
    findings: list[Finding]
    """The gravest kind first, and within it the source with the most votes."""
    team_confusions: list[TeamConfusion]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def flags(self) -> list[str]:
        """The kinds of each source's findings, in the order of the sources. Empty where there is none."""
        kinds: dict[str, dict[Kind, None]] = {source: {} for source in self.checks.votes.sources}
        for finding in self.findings:
            kinds[finding.source][finding.kind] = None
        return ["; ".join(found) for found in kinds.values()]


def diagnose(fit: Fit) -> Diagnosis:
    return diagnose_checks(check_votes(fit))


def diagnose_checks(checks: Checks) -> Diagnosis:
    votes = checks.votes
    blind, copying = blind_sources(checks), copiers(checks)
    team = Team.without(checks, blind)
    judged = checks.table.sum(axis=(1, 2)) >= ENOUGH_CHECKS
    judged[list(blind)] = False
    confused = {
        source: found
        for source in np.flatnonzero(judged & ~checks.one_sided).tolist()
        if (
            found := confusions(
                votes.sources[source], votes.classes, checks.table[source], team.beside(source)
            )
        )
    }
    findings = [
        *blind.values(),
        *copying.values(),
        *(finding for found in confused.values() for finding in found),
        *(finding for source, finding in worsened(checks).items() if judged[source]),
        *_unjudged(checks, blind),
    ]
    size = dict(zip(votes.sources, map(len, checks.rows), strict=True))
    findings.sort(key=lambda each: (list(Kind).index(each.kind), -size[each.source], each.source))
    return Diagnosis(checks, team, findings, shared_confusions(checks, [*blind, *copying, *confused]))


def find_faults(fit: Fit) -> list[Finding]:
    return diagnose(fit).findings


def flags(fit: Fit) -> list[str]:
    return diagnose(fit).flags


def finding_table(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        [(each.source, each.kind.value, each.sentence, each.evidence, each.next_step) for each in findings],
        columns=["source", "flag", "finding", "evidence", "next step"],
    )


def _unjudged(checks: Checks, blind: Collection[int]) -> Iterable[Finding]:
    votes = checks.votes
    checked, cast = checks.table.sum(axis=(1, 2)), checks.voted.sum(axis=1)
    for source, name in enumerate(votes.sources):
        if not checks.overlap.assessable[source]:
            evidence = (
                "Too few of its items have another source's vote." if cast[source] else "It has no votes."
            )
            if checks.overlap.partners(source):
                evidence = (
                    "Its items have one other vote at most, and when two disagree, either may be wrong."
                )
            yield Finding(name, Kind.ALONE, "Can't be assessed.", evidence)
        elif checked[source] < ENOUGH_CHECKS and source not in blind:
            evidence = (
                f"The others settled the item for {checked[source]:,} of its votes, out of {cast[source]:,}. "
                f"It takes {ENOUGH_CHECKS}."
            )
            if cast[source] < 3 * ENOUGH_CHECKS:
                yield Finding(name, Kind.FEW_VOTES, "Too few votes to judge.", evidence)
            else:
                yield Finding(name, Kind.UNSETTLED, "The others are too unsure to check it.", evidence)
