"""Whom to meet, and what the meetings leave behind for the guidelines' author."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.coaching.decisions import Decision, Ruling, standing
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.findings.review import Review
from eotdash.votes import Source, Votes

RULINGS: dict[Ruling | None, str] = {
    "wrong": "The vote was wrong",
    "right": "The vote was right",
    "unclear": "The item is unclear",
    None: "Not decided",
}


@dataclass(frozen=True)
class Concern:
    """A source that stands out, and why."""

    source: Source
    findings: list[Finding]
    is_weaker: bool
    """Whether it is clearly weaker than the middle of the ranking."""


def concerns(diagnosis: Diagnosis) -> list[Concern]:
    """Whom to meet first: those with a finding, the gravest first, and then the other clearly weaker ones."""
    findings: dict[str, list[Finding]] = {}
    for finding in diagnosis.review.faults:
        findings.setdefault(finding.source, []).append(finding)
    weaker = diagnosis.ranking.weaker
    by_name = {source.name: source for source in diagnosis.votes.roster.members}
    names = dict.fromkeys([*findings, *weaker])
    return [Concern(by_name[name], findings.get(name, []), name in weaker) for name in names]


def decisions_of(decisions: Iterable[Decision], source_id: str) -> dict[str, Decision]:
    """The decisions that stand for this source, by their item's id."""
    return {decision.item: decision for decision in standing(decisions) if decision.source == source_id}


def guideline_list(votes: Votes, decisions: Iterable[Decision]) -> pd.DataFrame:
    """Unclear items and notes, grouped by the pair of classes at stake, the most raised pair first."""
    raised = [each for each in standing(decisions) if each.verdict == "unclear" or each.note]
    code_of = votes.items.codes_of([each.item for each in raised])
    texts = votes.items.columns.get("text", pd.Series("", range(len(votes.items)))).fillna("")
    rows = []
    for each in raised:
        if (code := code_of.get(each.item)) is not None:
            classes = " / ".join(sorted({each.voted, each.other}))
            rows.append(
                (classes, votes.items.names[code], texts.iloc[code], RULINGS[each.verdict], each.note)
            )
    table = pd.DataFrame(rows, columns=["classes", "item", "text", "decision", "note"], dtype="str")
    table["times"] = table.groupby("classes")["item"].transform("size")
    table = table.sort_values(["times", "classes", "item"], ascending=[False, True, True], ignore_index=True)
    return table.drop(columns="times")


def batch_review(diagnosis: Diagnosis, batch: str | None) -> Review:
    """The findings in one batch, or in all the votes."""
    if batch is None:
        return diagnosis.review
    votes = diagnosis.votes
    return Review(diagnosis.review.checks.select(votes.batch == votes.batches.index(batch)))
