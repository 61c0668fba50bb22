"""What to show one annotator. It addresses them, and nothing in it names another source."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import ENOUGH_CHECKS, Checks
from eotdash.analysis.findings.kinds.confusions import rates
from eotdash.analysis.findings.review import Review
from eotdash.analysis.labels.exhibits import shown_columns
from eotdash.arrays import Counts
from eotdash.message import Message, Share
from eotdash.votes import UNKNOWN, Votes

MOST_POINTS = 3
FEWEST_ITEMS = 10


@dataclass(frozen=True)
class Point:
    """One count of the annotator's, beside the same figure for the rest of the team."""

    title: Message
    sentence: Message
    rate: float
    typical: float | None


@dataclass(frozen=True, eq=False)
class Feedback:
    source: str
    summary: Message
    strengths: list[Point]
    confusions: list[Point]
    remarks: list[Message]
    mistakes: pd.DataFrame
    """To go through: `item`, its `code`, `voted`, `other`, whether that is `known`, and `reason`."""


def batches_of(votes: Votes, source: str) -> list[str]:
    """Only those that the source voted in: the others may be named after colleagues."""
    return [
        votes.batches[code] for code in np.unique(votes.batch[votes.source == votes.sources.index(source)])
    ]


def feedback(review: Review, source: str) -> Feedback:
    checks, code = review.checks, review.checks.votes.sources.index(source)
    classes, own, team = checks.votes.classes, checks.table[code], review.team_beside(code)
    judged = own.sum() >= ENOUGH_CHECKS and not checks.profiles.one_sided[code]
    cells = [] if checks.cleared[code] else review.main_confusions(code)
    return Feedback(
        source,
        _summary(checks, code, team),
        _strengths(classes, own, team) if judged else [],
        [_confusion(classes, own, team, *cell) for cell in cells],
        _remarks(review, source),
        _mistakes(checks, code, cells),
    )


def mistake_list(review: Review, source: str) -> pd.DataFrame:
    """For whoever writes a model's prompt, or a rule: each item, its vote, and what it should have been."""
    mistakes, votes = feedback(review, source).mistakes, review.checks.votes
    table = mistakes[["item", "voted"]].assign(
        expected=mistakes["other"], by=mistakes["reason"].mask(mistakes["known"], "the known label")
    )
    shown = votes.items.columns[shown_columns(votes)].iloc[mistakes["code"]].reset_index(drop=True)
    return table.join(shown.rename(columns={name: f"item's {name}" for name in table}))


def _summary(checks: Checks, code: int, team: Counts) -> Message:
    own = checks.table[code]
    if not checks.overlap.assessable[code]:
        said = (
            "It takes three people to tell a mistake from a difference of opinion, "
            "so the items below are only ones to talk over."
        )
    elif own.sum() < ENOUGH_CHECKS:
        said = "The answer is clear for {checked} of them, which is too few to say how you are doing."
    else:
        said, typical = "Where the answer is clear, you matched it on {part}.", "{typical:.0%}"
        if checks.votes.question.ordered:
            said = "Where the answer is clear, you were {off:.2f} grades from it on average."
            typical = "{typical_off:.2f}"
        said += f" Typical for the team: {typical}." * bool(team.sum() >= ENOUGH_CHECKS)
        said += " On known labels you do as well as the others together." * bool(checks.cleared[code])
    return Message(
        "You gave {votes:vote}. " + said,
        votes=len(checks.rows[code]),
        checked=own.sum(),
        part=Share(np.trace(own), own.sum()),
        typical=np.trace(team) / max(team.sum(), 1),
        off=(own * checks.votes.question.distance).sum() / max(own.sum(), 1),
        typical_off=(team * checks.votes.question.distance).sum() / max(team.sum(), 1),
    )


def _strengths(classes: tuple[str, ...], own: Counts, team: Counts) -> list[Point]:
    """Classes whose items the annotator finds, and then those on which their vote can be relied.

    Finding a class's items is no strength if the class is given to many other items as well.
    """
    deserved = rates(own.T).diagonal() >= np.maximum(rates(team.T).diagonal() - 0.15, 0.6)
    found = [true for true in _up_to_the_team(own, team) if deserved[true]]
    reliable = [voted for voted in _up_to_the_team(own.T, team.T) if voted not in found]
    ways = (
        (found, "You found {part} of the {name} items.", own, team),
        (reliable, "When you chose {name}, it matched on {part}.", own.T, team.T),
    )
    return [
        _point("{name}", sentence, mine[row], theirs[row], row, name=classes[row])
        for rows, sentence, mine, theirs in ways
        for row in rows
    ][:MOST_POINTS]


def _up_to_the_team(own: Counts, team: Counts) -> list[int]:
    """The rows whose share of matches is high, and about the team's or better. The best comes first."""
    matched = rates(own).diagonal()
    good = (own.sum(axis=1) >= FEWEST_ITEMS) & (matched >= np.maximum(rates(team).diagonal() - 0.05, 0.7))
    return sorted(np.flatnonzero(good).tolist(), key=lambda row: -matched[row])


def _confusion(classes: tuple[str, ...], own: Counts, team: Counts, true: int, voted: int) -> Point:
    sentence = "You chose {voted} on {part} of the {true} items."
    names = {"true": classes[true], "voted": classes[voted]}
    return _point("{true} taken for {voted}", sentence, own[true], team[true], voted, **names)


def _point(title: str, sentence: str, own: Counts, team: Counts, cell: int, **names: str) -> Point:
    typical = float(team[cell] / team.sum()) if team.sum() >= FEWEST_ITEMS else None
    counted = Message(sentence, part=Share(own[cell], own.sum()), **names)
    return Point(Message(title, **names), counted, float(own[cell] / own.sum()), typical)


def _remarks(review: Review, source: str) -> list[Message]:
    """Copying has no remark: it can't be raised without pointing at a colleague."""
    own = [each for each in review.findings if each.source == source and each.kind.remark]
    shared = "The whole team finds {classes} hard to tell apart. That is for the guidelines to fix."
    return [Message(each.kind.remark, **each.headline.values) for each in own] + [
        Message(shared, classes=confusion.classes) for confusion in review.team_confusions
    ]


def _mistakes(checks: Checks, code: int, cells: list[tuple[int, int]]) -> pd.DataFrame:
    """Examples of the main confusions take turns, the furthest and clearest first. The rest follow."""
    votes, rows = checks.votes, checks.rows[code]
    rows = rows[(checks.others[rows] != UNKNOWN) & (checks.matched[rows] < 1)]
    rows = rows[checks.known[rows]] if checks.cleared[code] else rows
    whose = "reference" if votes.roster.in_reference.any() else "other"
    table = pd.DataFrame(
        {
            "item": [votes.items.names[item] for item in votes.item[rows]],
            "code": votes.item[rows],
            "voted": [votes.classes[label] for label in votes.label[rows]],
            "other": [votes.classes[label] for label in checks.others[rows]],
            "known": checks.known[rows],
            "reason": [
                f"the only {whose} vote" if voters == 1 else f"{support} of the {voters} {whose} votes"
                for support, voters in zip(checks.support[rows], checks.voters[rows], strict=True)
            ],
            "sureness": checks.sureness[rows]
            + votes.question.distance[checks.others[rows], votes.label[rows]],
            "topic": [
                cells.index(cell) if cell in cells else len(cells)
                for cell in zip(checks.others[rows], votes.label[rows], strict=True)
            ],
        }
    )
    table = table.sort_values(["sureness", "item"], ascending=[False, True]).drop_duplicates("item")
    table = table.assign(aside=table["topic"] == len(cells), turn=table.groupby("topic").cumcount())
    return table.sort_values(["aside", "turn", "topic"], ignore_index=True).loc[:, :"reason"]
