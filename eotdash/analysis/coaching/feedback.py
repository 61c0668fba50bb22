"""What to show one annotator. It addresses them, and nothing in it names another source."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.coaching.privacy import NameIndex
from eotdash.analysis.findings.checks import Checks, rates
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.analysis.findings.review import Review
from eotdash.analysis.labels.exhibits import shown_columns
from eotdash.arrays import Counts, Floats, Rows
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_values
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.votes import UNKNOWN, Votes

MOST_POINTS = 3
"""Of strengths, and of confusions. A meeting can't take in more."""
FALSE_ALARMS, LEEWAY = 0.04, 0.01
"""A confusion is raised if luck, at a rate this much above the team's, would seldom give one as large."""
FEWEST_EXTRA = 2
"""And if it costs so many items more than the team's rate would."""
STRONG, NEARLY_THE_TEAM = 0.7, 0.05
"""A strength is a class with at least this match rate, and no more than so much under the team's."""
DESERVED, NOT_FAR_BEHIND = 0.6, 0.15
"""The same for the votes for that class. To find its items by giving it to everything is no strength."""
_ABOUT_PEOPLE = re.compile(r"review|author|owner|assign|user|coder|label+er|agent|lead|name|file|by\b", re.I)
"""A column so called may name people who are not among the sources."""


@dataclass(frozen=True)
class Point:
    """One count of the annotator's, beside the same figure for the colleagues on the same items."""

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
    """To go through, as `likely_mistakes` gives them."""


def batches_of(votes: Votes, source: str) -> list[str]:
    """Only those that the source voted in: the others may be named after colleagues."""
    own = votes.batch[votes.source == votes.sources.index(source)]
    return [votes.batches[code] for code in np.unique(own)]


def feedback(review: Review, source: str, names: NameIndex | None = None) -> Feedback:
    """`names` has everyone whom a remark must not give away. By default that is these votes' sources."""
    checks, inquiry, code = review.checks, review.inquiry, review.checks.votes.sources.index(source)
    classes, own, team = checks.votes.classes, checks.table[code], inquiry.team.on_same_items(code)
    if inquiry.team.everywhere(code).sum() < ENOUGH_ITEMS:
        team = np.zeros_like(team)
    has_classes = own.sum() >= ENOUGH_ITEMS and not checks.profiles.one_sided[code]
    return Feedback(
        source,
        _summary(checks, code, team),
        _strengths(classes, own, team) if has_classes else [],
        [_confusion(classes, own, team, *cell) for cell in main_confusions(inquiry, code)],
        _remarks(review, source, names or NameIndex(checks.votes.roster.members)),
        likely_mistakes(review, source),
    )


def main_confusions(inquiry: Inquiry, source: int) -> list[tuple[int, int]]:
    """Its (true, voted) cells that cost the most items, beyond its colleagues' rate and beyond chance."""
    checks, own = inquiry.checks, inquiry.checks.table[source]
    if own.sum() < ENOUGH_ITEMS or checks.profiles.one_sided[source] or checks.breaks_ties[source]:
        return []
    due, wrong = own.sum(axis=1, keepdims=True), ~np.eye(len(own), dtype=bool)

    def beyond(usual: Floats) -> Floats:
        extra = own - usual * due
        by_luck = p_values(own, due, usual + LEEWAY) * wrong.sum()
        return np.where(wrong & (extra >= FEWEST_EXTRA) & (by_luck < FALSE_ALARMS), extra, 0)

    # The rates on the same items take longer to count, and can only excuse more.
    if not beyond(rates(inquiry.team.everywhere(source))).any():
        return []
    extra = beyond(inquiry.team.excusable(source))
    cells = [(true, voted) for true, voted in np.argwhere(extra).tolist()]
    return sorted(cells, key=lambda cell: -extra[cell])[:MOST_POINTS]


def likely_mistakes(review: Review, source: str) -> pd.DataFrame:
    """A row per item. Examples of the source's findings take turns, the clearest first.

    It has `item`, its `code`, `voted`, the `other` class, and whether that is `known`. If not, `judges` says
    who chose it, and `reason` by how many votes.
    """
    checks, votes = review.checks, review.checks.votes
    code = votes.sources.index(source)
    rows, other, known = _contradicted(checks, code)
    by_reference = votes.roster.in_reference.any()
    whose = "reference" if by_reference else "other"
    reasons = [
        f"the only {whose} vote" if voters == 1 else f"{support} of the {voters} {whose} votes"
        for support, voters in zip(checks.support[rows].tolist(), checks.voters[rows].tolist(), strict=True)
    ]
    table = pd.DataFrame(
        {
            "item": [votes.items.names[item] for item in votes.item[rows]],
            "code": votes.item[rows],
            "voted": [votes.classes[label] for label in votes.label[rows]],
            "other": [votes.classes[label] for label in other],
            "known": known,
            "judges": "The reference" if by_reference else "The others",
            "reason": reasons,
            "clarity": np.where(known, 1, checks.sureness[rows])
            + votes.question.distance[other, votes.label[rows]],
            "topic": _topics(review, code, rows, other),
        }
    )
    table = table.sort_values(["clarity", "item"], ascending=[False, True]).drop_duplicates("item")
    table = table.assign(aside=table["topic"] == UNKNOWN, turn=table.groupby("topic").cumcount())
    return table.sort_values(["aside", "turn", "topic"], ignore_index=True).loc[:, :"reason"]


def mistake_list(review: Review, source: str) -> pd.DataFrame:
    """For whoever writes a model's prompt, or a rule: each item, its vote, and what it should have been."""
    mistakes, votes = likely_mistakes(review, source), review.checks.votes
    by = mistakes["reason"].mask(mistakes["known"], "the known label")
    table = mistakes[["item", "voted"]].assign(expected=mistakes["other"], by=by)
    shown = votes.items.columns[shown_columns(votes)].iloc[mistakes["code"]].reset_index(drop=True)
    return table.join(shown.rename(columns={name: f"item's {name}" for name in table}))


def _contradicted(checks: Checks, source: int) -> tuple[Rows, Rows, np.ndarray]:
    """The source's votes that a known label, or the others' leading class, is against. Then that class, and
    whether it is known. A label that was picked counts for no rate, but is true of its item."""
    votes, rows = checks.votes, checks.rows[source]
    label = votes.known.labels[votes.item[rows]]
    known = label != UNKNOWN
    by_others = checks.undisputed[rows] & (not checks.cleared[source])
    other = np.select([known, by_others], [label, checks.others[rows]], UNKNOWN)
    wrong = (other != UNKNOWN) & (other != votes.label[rows])
    return rows[wrong], other[wrong], known[wrong]


def _topics(review: Review, source: int, rows: Rows, other: Rows) -> Rows:
    """For each of these votes, the number of the confusion or the weak spot that it shows, or UNKNOWN."""
    votes = review.checks.votes
    shows = [
        (other == true) & (votes.label[rows] == voted)
        for true, voted in main_confusions(review.inquiry, source)
    ]
    places = [each for each in review.about(votes.sources[source]) if "place" in each.headline.values]
    shows = [np.isin(votes.item[rows], finding.items) for finding in places] + shows
    return np.select(shows, list(range(len(shows))), UNKNOWN) if shows else np.full(len(rows), UNKNOWN)


def _summary(checks: Checks, source: int, team: Floats) -> Message:
    own, question = checks.table[source], checks.votes.question
    cast = Message("You gave {votes:vote}.", votes=len(checks.rows[source]))
    if checks.breaks_ties[source] and own.sum() < ENOUGH_ITEMS:
        said = "You vote where the others disagree, so their votes can't say how you are doing."
    elif len(checks.votes.sources) == 1 and own.sum() < ENOUGH_ITEMS:
        said = "It takes more known labels, drawn at random, to say how you are doing."
    elif not checks.assessable[source]:
        said = (
            "It takes three people to tell a mistake from a difference of opinion, "
            "so the items below are only ones to talk over."
        )
    elif own.sum() < ENOUGH_ITEMS:
        said = "The answer is clear for {checked} of them, which is too few to say how you are doing."
    elif question.ordered:
        said = "Where the answer is clear, you were {off:.2f} grades from it on average."
        if team.any():
            said += " Typical for the team on such items: {typical_off:.2f}."
    else:
        said = "Where the answer is clear, you matched it on {part}."
        if team.any():
            said += " Typical for the team on such items: {typical:.0%}."
    if checks.cleared[source] and len(checks.votes.sources) > 1:
        said += " Where you differ from the others, the known labels mostly bear you out."

    # The team's rates in each class, on this source's mix of the classes.
    typical = own.sum(axis=1) @ rates(team).diagonal()
    comparable = max(own.sum(axis=1) @ team.any(axis=1), 1)
    return Message(
        "{cast} " + said,
        cast=cast,
        checked=own.sum(),
        part=Share(own.trace(), max(own.sum(), 1)),
        typical=typical / comparable,
        off=(own * question.distance).sum() / max(own.sum(), 1),
        typical_off=own.sum(axis=1) @ (rates(team) * question.distance).sum(axis=1) / comparable,
    )


def _strengths(classes: tuple[str, ...], own: Counts, team: Floats) -> list[Point]:
    """Classes whose items the annotator finds, and then those on which their vote can be relied."""
    precision, usual = rates(own.T).diagonal(), rates(team.T).diagonal()
    deserved = precision >= np.maximum(usual - NOT_FAR_BEHIND, DESERVED)
    found = [true for true in _up_to_the_team(own, team) if deserved[true]]
    reliable = [voted for voted in _up_to_the_team(own.T, team.T) if voted not in found]
    finds, chooses = "You found {part} of the {name} items.", "When you chose {name}, it matched on {part}."
    points = [_point("{name}", finds, own[each], team[each], each, name=classes[each]) for each in found]
    points += [
        _point("{name}", chooses, own[:, each], team[:, each], each, name=classes[each]) for each in reliable
    ]
    return points[:MOST_POINTS]


def _up_to_the_team(own: Counts, team: Floats) -> list[int]:
    """The rows whose share of matches is high, and about the team's or better. The best comes first."""
    matched = rates(own).diagonal()
    bar = np.maximum(rates(team).diagonal() - NEARLY_THE_TEAM, STRONG)
    good = (own.sum(axis=1) >= ENOUGH_ITEMS) & (matched >= bar)
    return sorted(np.flatnonzero(good).tolist(), key=lambda row: -matched[row])


def _confusion(classes: tuple[str, ...], own: Counts, team: Floats, true: int, voted: int) -> Point:
    sentence = "You chose {voted} on {part} of the {true} items."
    names = {"true": classes[true], "voted": classes[voted]}
    return _point("{true} taken for {voted}", sentence, own[true], team[true], voted, **names)


def _point(title: str, sentence: str, own: Counts, team: Floats, cell: int, **names: str) -> Point:
    typical = float(rates(team)[cell]) if team.any() else None
    counted = Message(sentence, part=Share(own[cell], own.sum()), **names)
    return Point(Message(title, **names), counted, float(rates(own)[cell]), typical)


def _remarks(review: Review, source: str, names: NameIndex) -> list[Message]:
    """Copying has no remark: it can't be raised without pointing at a colleague."""
    remarks = [
        Message(each.kind.remark, **each.headline.values) for each in review.about(source) if each.kind.remark
    ]
    remarks += [finding.remark for finding in review.for_the_guidelines]
    return [each for each in remarks if _is_discreet(each, review.checks.votes, source, names)]


def _is_discreet(remark: Message, votes: Votes, source: str, names: NameIndex) -> bool:
    """A place is named only if its column may be shown to anyone, and it has no colleague's name."""
    place = remark.values.get("place")
    if not isinstance(place, Message):
        return True
    column, is_a_range = str(place.values["column"]), "low" in place.values
    if not is_a_range and (column not in shown_columns(votes) or _ABOUT_PEOPLE.search(column)):
        return False
    return not any(names.gives_away(each, source) for each in place.values.values() if isinstance(each, str))
