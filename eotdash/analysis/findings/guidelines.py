"""What the whole team gets wrong: a pair of classes, or a kind of item.

Both go by the votes' disagreement, since such items are the very ones on which the others do not settle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.colleagues import agreement
from eotdash.analysis.findings.finding import TeamFinding
from eotdash.analysis.findings.places import places_of
from eotdash.arrays import Floats, Mask
from eotdash.message import Message
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.binomial import p_value, p_values
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes

FALSE_ALARMS = 0.02
"""Shared among all the pairs, or all the places."""
TIMES_THE_REST = 1.6
"""How much more often it must go wrong there than elsewhere."""
SMALLEST_SHARE = 0.15
"""Of the votes for a class, or in a place. Less is not worth a rule."""
FEWEST_SPLITS = 5
"""A pair that splits the team on fewer items is an anecdote."""
MOST_SOURCES = 2 / 3
"""The share of the sources in which it must show, to be the team's."""
MOST_WEAK_SPOTS = 3


@dataclass(frozen=True)
class TeamConfusion:
    classes: tuple[str, str]
    finding: TeamFinding


def shared_confusions(checks: Checks) -> list[TeamConfusion]:
    """It takes three classes: with two, there is no other pair to compare with."""
    votes = checks.votes
    pairing = Pairing(votes)
    pairs, items = pairing.coincidences(), int(pairing.shared.sum())
    # Every team confuses neighbouring grades, which are worth half a match to each other.
    apart = np.triu(votes.question.match == 0, 1)
    if apart.sum() < 2 or not items:
        return []
    # In items, which are independent, where the pairs of votes on one item are not.
    pairs *= items / pairs.sum()
    given = pairs.sum(axis=0)
    by_chance = np.outer(given, given) / items
    common = apart & (pairs >= SMALLEST_SHARE * np.minimum.outer(given, given)) & (2 * pairs >= FEWEST_SPLITS)
    found = []
    for first, second in sorted(np.argwhere(common).tolist(), key=lambda cell: -pairs[*cell]):
        split, chance = pairs[first, second], by_chance[first, second]
        usual = chance * (pairs[apart].sum() - split) / max(by_chance[apart].sum() - chance, 1e-9)
        by_luck = p_value(2 * split, items, 2 * usual / items)
        if split < TIMES_THE_REST * usual or by_luck > FALSE_ALARMS / apart.sum():
            continue
        rate = 2 * split / (pairs[first, first] + pairs[second, second] + 2 * split)
        affected = _split_rates(votes, first, second) >= rate / 2
        if _is_the_teams(affected):
            found.append(_confusion(votes, first, second, rate, affected))
    return found


def _confusion(votes: Votes, first: int, second: int, rate: float, affected: Mask) -> TeamConfusion:
    classes = votes.classes[first], votes.classes[second]
    counts = "Two sources that both choose one of these differ {rate:.0%} of the time. {shown}"
    remark = "The whole team finds {classes} hard to tell apart. That is for the guidelines to fix."
    finding = TeamFinding(
        Message("The team as a whole confuses {classes}.", classes=classes),
        Message(counts, rate=rate, shown=_shown_in(affected)),
        "Add a rule and examples to the guidelines that set the two apart, or make them one class.",
        Message(remark, classes=classes),
        np.flatnonzero(vote_counts(votes)[:, [first, second]].all(axis=1)),
    )
    return TeamConfusion(classes, finding)


def _split_rates(votes: Votes, first: int, second: int) -> Floats:
    """For each source with enough of them, how often its votes for one class meet votes for the other."""
    votes = votes.select(np.isin(votes.label, (first, second)))
    is_first = votes.label == first
    total, firsts = np.bincount(votes.item)[votes.item], np.bincount(votes.item, is_first)[votes.item]
    opposed = np.where(is_first, total - firsts, firsts) / np.maximum(total - 1, 1)
    met, differed = np.bincount(votes.source, total > 1), np.bincount(votes.source, opposed)
    return differed[met >= FEWEST_SPLITS] / met[met >= FEWEST_SPLITS]


def shared_weak_spots(checks: Checks, explained: Sequence[TeamFinding]) -> list[TeamFinding]:
    """The places where most sources stray far more often than elsewhere, beyond what is `explained`."""
    votes, places = checks.votes, places_of(checks.votes.items)
    if not len(places) or len(np.unique(votes.source)) < 2:
        return []
    items = len(votes.items)
    voters = np.bincount(votes.item, votes.weight, items)
    telling = checks.given | (voters[votes.item] > 1.5)
    strays = 1 - agreement(checks)
    by_item = np.bincount(votes.item, votes.weight * strays * telling, items) / voters.clip(1)
    counted = np.bincount(votes.item, telling, items) > 0

    left = counted.copy()
    for finding in explained:
        left[finding.items] = False
    found: list[TeamFinding] = []
    while len(found) < MOST_WEAK_SPOTS and left.any():
        place = _worst_place(by_item, left, places.table)
        if place is None:
            break
        there = places.holds(place)
        affected = _strays_more(votes.select(telling), strays[telling], there)
        if _is_the_teams(affected):
            rates = by_item[counted & there].mean(), by_item[counted & ~there].mean()
            found.append(_weak_spot(places.names[place], by_item, counted & there, rates, affected))
        left &= ~there
    return found


def _worst_place(by_item: Floats, counted: Mask, table: sparse.csr_array) -> int | None:
    size, strayed = counted @ table, (by_item * counted) @ table
    rest, total = counted.sum() - size, by_item[counted].sum()
    usual = (total - strayed + 1) / (rest + 2)
    searched = (size >= ENOUGH_ITEMS) & (rest >= ENOUGH_ITEMS)
    # An item's share of straying votes varies less than one vote does, and so is worth several trials.
    mean, variance = by_item[counted].mean(), by_item[counted].var()
    worth = mean * (1 - mean) / max(variance, 1e-9)
    by_luck = p_values(worth * strayed, worth * size, usual)
    rate = strayed / size.clip(1)
    large = (rate >= TIMES_THE_REST * usual) & (rate >= SMALLEST_SHARE)
    clear = searched & large & (by_luck * searched.sum() < FALSE_ALARMS)
    strength = (rate - usual) * np.sqrt(size * rest)
    return int(np.where(clear, strength, -1).argmax()) if clear.any() else None


def _strays_more(votes: Votes, strays: Floats, there: Mask) -> Mask:
    """For each source with some votes there and elsewhere, whether it strays more often there."""
    cell, size = 2 * votes.source + there[votes.item], 2 * len(votes.sources)
    cast, strayed = (np.bincount(cell, each, size).reshape(-1, 2) for each in (None, strays))
    compared = cast.min(axis=1) >= FEWEST_SPLITS
    rate = strayed[compared] / cast[compared]
    return rate[:, 1] > rate[:, 0]


def _weak_spot(
    place: Message, by_item: Floats, there: Mask, rates: tuple[float, float], affected: Mask
) -> TeamFinding:
    counts = (
        "On those {items:item}, {there:.0%} of the votes stray from the known label or the majority, "
        "against {elsewhere:.0%} elsewhere. {shown}"
    )
    values = {"items": there.sum(), "there": rates[0], "elsewhere": rates[1], "shown": _shown_in(affected)}
    items = np.flatnonzero(there & (by_item > 0))
    return TeamFinding(
        Message("The team as a whole fails on items {place}.", place=place),
        Message(counts, **values),
        "Read some of those items, and add a rule and examples for them to the guidelines.",
        Message("The whole team finds items {place} hard. That is for the guidelines to fix.", place=place),
        items[np.argsort(-by_item[items], kind="stable")],
    )


def _is_the_teams(affected: Mask) -> bool:
    return len(affected) >= 2 and affected.mean() >= MOST_SOURCES


def _shown_in(affected: Mask) -> Message:
    said = "It shows in {affected} of the {compared} sources that could be compared."
    return Message(said, affected=affected.sum(), compared=len(affected))
