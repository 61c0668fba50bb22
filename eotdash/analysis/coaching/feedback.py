"""What to show one annotator. It addresses them, and nothing in it names another source."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import ENOUGH_CHECKS, Checks, check_votes
from eotdash.analysis.findings.confusions import FALSE_ALARMS, rates
from eotdash.analysis.findings.kinds import Kind
from eotdash.analysis.findings.luck import luck
from eotdash.analysis.findings.review import Diagnosis, diagnose_checks
from eotdash.arrays import Counts
from eotdash.posterior import Fit
from eotdash.votes import UNKNOWN, Votes, encode
from eotdash.wording import share

MOST_POINTS = 3
FEWEST_ITEMS = 10


@dataclass(frozen=True)
class Point:
    """One count of the annotator's, beside the same figure for the rest of the team."""

    title: str
    sentence: str
    rate: float
    typical: float | None


@dataclass(frozen=True, eq=False)
class Feedback:
    source: str
    summary: str
    strengths: list[Point]
    confusions: list[Point]
    remarks: list[str]
    mistakes: pd.DataFrame
    """One row per item to go through: `item`, its `code`, `voted`, `other` and `reason`."""


def diagnose_batch(fit: Fit, batch: str | None) -> Diagnosis:
    """Of one batch's votes, or of all."""
    checks = check_votes(fit)
    if batch is not None:
        checks = checks.select(fit.votes.batch == encode([batch], fit.votes.batches, "batch"))
    return diagnose_checks(checks)


def batches_of(votes: Votes, source: str) -> list[str]:
    """Only those that the source voted in: the others may be named after colleagues."""
    return [
        votes.batches[code] for code in np.unique(votes.batch[votes.source == votes.sources.index(source)])
    ]


def feedback(diagnosis: Diagnosis, source: str) -> Feedback:
    checks, code = diagnosis.checks, diagnosis.checks.votes.sources.index(source)
    classes, own, team = checks.votes.classes, checks.table[code], diagnosis.team.beside(code)
    judged = own.sum() >= ENOUGH_CHECKS and not checks.one_sided[code]
    cells = main_confusions(own, team) if judged else []
    return Feedback(
        source,
        _summary(checks, code, team),
        _strengths(classes, own, team) if judged else [],
        [_confusion(classes, own, team, *cell) for cell in cells],
        _remarks(diagnosis, source),
        _mistakes(checks, code, cells),
    )


def main_confusions(own: Counts, team: Counts) -> list[tuple[int, int]]:
    """The (others' class, vote) cells that cost the most items beyond the team's rate and luck."""
    typical, totals = rates(team), own.sum(axis=1)
    excess = own - typical * totals[:, None]
    wrong = ~np.eye(len(own), dtype=bool)
    clear = [
        (true, voted)
        for true, voted in np.argwhere(wrong & (excess >= 2)).tolist()
        if luck(own[true, voted], totals[true], typical[true, voted] + 0.01) < 2 * FALSE_ALARMS / wrong.sum()
    ]
    return sorted(clear, key=lambda cell: -excess[cell])[:MOST_POINTS]


def _summary(checks: Checks, code: int, team: Counts) -> str:
    own, votes = checks.table[code], len(checks.rows[code])
    if not checks.overlap.assessable[code]:
        return (
            f"Your votes: {votes:,}. It takes three people to tell a mistake from a difference "
            "of opinion, so the items below are only ones to talk over."
        )
    if own.sum() < ENOUGH_CHECKS:
        return (
            f"Your votes: {votes:,}, with {own.sum():,} on items where the others gave a clear answer. "
            "That is too few to say how you are doing."
        )
    typical = (
        f" Typical for the team: {np.trace(team) / team.sum():.0%}." if team.sum() >= ENOUGH_CHECKS else ""
    )
    return (
        f"You gave {votes:,} votes. Where the others gave a clear answer, you matched it on "
        f"{share(np.trace(own), own.sum())}.{typical}"
    )


def _strengths(classes: tuple[str, ...], own: Counts, team: Counts) -> list[Point]:
    """Classes whose items the annotator finds, and then those on which their vote can be relied.

    Finding a class's items is no strength if the class is given to many other items as well.
    """
    deserved = rates(own.T).diagonal() >= np.maximum(rates(team.T).diagonal() - 0.15, 0.6)
    found = [true for true in _up_to_the_team(own, team) if deserved[true]]
    reliable = [voted for voted in _up_to_the_team(own.T, team.T) if voted not in found]
    ways = (
        (found, "When the others chose “{}”, so did you on", own, team),
        (reliable, "When you chose “{}”, so did the others on", own.T, team.T),
    )
    return [
        _point(f"“{classes[row]}”", opening.format(classes[row]), mine[row], theirs[row], row)
        for rows, opening, mine, theirs in ways
        for row in rows
    ][:MOST_POINTS]


def _up_to_the_team(own: Counts, team: Counts) -> list[int]:
    """The rows whose share of matches is high, and about the team's or better. The best comes first."""
    matched = rates(own).diagonal()
    good = (own.sum(axis=1) >= FEWEST_ITEMS) & (matched >= np.maximum(rates(team).diagonal() - 0.05, 0.7))
    return sorted(np.flatnonzero(good).tolist(), key=lambda row: -matched[row])


def _confusion(classes: tuple[str, ...], own: Counts, team: Counts, true: int, voted: int) -> Point:
    sentence = f"When the others chose “{classes[true]}”, you chose “{classes[voted]}” on"
    return _point(f"“{classes[true]}” taken for “{classes[voted]}”", sentence, own[true], team[true], voted)


def _point(title: str, opening: str, own: Counts, team: Counts, voted: int) -> Point:
    typical = float(team[voted] / team.sum()) if team.sum() >= FEWEST_ITEMS else None
    return Point(title, f"{opening} {share(own[voted], own.sum())}.", float(own[voted] / own.sum()), typical)


def _remarks(diagnosis: Diagnosis, source: str) -> list[str]:
    """Copying is left to the team's lead: it can't be raised without pointing at a colleague."""
    openings = {
        Kind.CONSTANT: "Nearly all of your votes are “{}”. Is that answer preselected on your screen?",
        Kind.GUESSES: "Your votes often differ from the others' across the board. Is the task itself clear?",
        Kind.SWAPS: "“{}” and “{}” look exchanged. Could two keys or buttons be the other way round for you?",
        Kind.OVERUSES: "You choose “{}” more than the others do. Is it what you pick when unsure?",
        Kind.WORSE: "You matched the others more often earlier on than later. Did something change?",
    }
    own = [
        openings[finding.kind].format(*finding.classes)
        for finding in diagnosis.findings
        if finding.source == source and finding.kind in openings
    ]
    return own + [
        "The whole team finds “{}” and “{}” hard to tell apart. That is for the guidelines to fix.".format(
            *confusion.classes
        )
        for confusion in diagnosis.team_confusions
    ]


def _mistakes(checks: Checks, code: int, cells: list[tuple[int, int]]) -> pd.DataFrame:
    """Examples of the main confusions take turns, the clearest first. The rest follow."""
    votes, rows = checks.votes, checks.rows[code]
    rows = rows[(checks.others[rows] != UNKNOWN) & ~checks.matched[rows]]
    table = pd.DataFrame(
        {
            "item": [votes.items[item] for item in votes.item[rows]],
            "code": votes.item[rows],
            "voted": [votes.classes[label] for label in votes.label[rows]],
            "other": [votes.classes[label] for label in checks.others[rows]],
            "reason": [
                "the only other vote" if voters == 1 else f"{support} of the {voters} other votes"
                for support, voters in zip(checks.support[rows], checks.voters[rows], strict=True)
            ],
            "sureness": checks.sureness[rows],
            "topic": [
                cells.index(cell) if cell in cells else len(cells)
                for cell in zip(checks.others[rows], votes.label[rows], strict=True)
            ],
        }
    )
    table = table.sort_values(["sureness", "item"], ascending=[False, True]).drop_duplicates("item")
    table = table.assign(aside=table["topic"] == len(cells), turn=table.groupby("topic").cumcount())
    return table.sort_values(["aside", "turn", "topic"], ignore_index=True).loc[:, :"reason"]
