"""Faults with particular classes: two swapped, two merged, or one over-used.

A count is held against the rest of the team's rate and against the source's own rate on other classes.
So a pair that everyone confuses is nobody's fault, and even errors single out no class.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.arrays import Counts, Floats, Mask
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

SWAPS = Kind(
    "swaps",
    6,
    "Check the keys, the order of the buttons and the export's class names. "
    "A swap often comes from one setting.",
    "{first} and {second} look exchanged. Could two keys or buttons be the other way round for you?",
)
MERGES = Kind("merges", 4, "Go through examples of the two classes side by side.")
OVERUSES = Kind(
    "over-uses",
    3,
    "Go through when that class does not apply, and what to do when unsure.",
    "You choose {name} more than the others do. Is it what you pick when unsure?",
)

FALSE_ALARMS = 0.02
"""Shared among all the pairs, or all the classes, of one source."""
LEEWAY = 0.04
"""Sound sources differ from the expected rate by about this much."""
PAIR_EXCESS = 0.18
CLASS_EXCESS = 0.12
MOST_CONFUSIONS = 3


def find(review: "Review") -> Iterator[Finding]:
    votes, table = review.checks.votes, review.checks.table
    if votes.question.ordered:
        return
    for source in np.flatnonzero(review.judged & ~review.checks.profiles.one_sided).tolist():
        yield from _findings(votes.sources[source], votes.classes, table[source], review.team_beside(source))


def main_confusions(own: Counts, team: Counts) -> list[tuple[int, int]]:
    typical, totals = rates(team), own.sum(axis=1)
    excess, wrong = own - typical * totals[:, None], ~np.eye(len(own), dtype=bool)
    clear = [
        (true, voted)
        for true, voted in np.argwhere(wrong & (excess >= 2)).tolist()
        if p_value(own[true, voted], totals[true], typical[true, voted] + 0.01)
        < 2 * FALSE_ALARMS / wrong.sum()
    ]
    return sorted(clear, key=lambda cell: -excess[cell])[:MOST_CONFUSIONS]


def _findings(source: str, classes: Sequence[str], own: Counts, team: Counts) -> list[Finding]:
    if len(classes) == 2:
        inverted = _is_swap(own, 0, 1)
        overused = [] if inverted else _overused(own, team)
        pairs = [(0, 1)] if inverted else []
    else:
        overused = _overused(own, team)
        pairs = [
            pair for pair in _confused_pairs(own, team) if _is_swap(own, *pair) or not {*pair} & {*overused}
        ]
    return [_pair_finding(source, classes, own, team, *pair) for pair in pairs] + [
        _overuse_finding(source, classes, own, team, favourite) for favourite in overused
    ]


def rates(table: Counts) -> Floats:
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1)


def _expected(own: Counts, team: Counts, suspect: Mask) -> Floats:
    """The votes to expect: the team's rates, raised by the source's own errors outside `suspect`."""
    typical = own.sum(axis=1, keepdims=True) * rates(team)
    elsewhere = ~suspect & ~np.eye(len(own), dtype=bool)
    chances = own.sum(axis=1) @ elsewhere.sum(axis=1)
    extra = max(own[elsewhere].sum() - typical[elsewhere].sum(), 0) / max(chances, 1)
    return typical + extra * own.sum(axis=1, keepdims=True)


def _stands_out(count: float, expected: float, trials: float, excess: float, tests: int) -> bool:
    return (
        trials > 0
        and count - expected >= excess * trials
        and p_value(count, trials, expected / trials + LEEWAY) < FALSE_ALARMS / tests
    )


def _confused_pairs(own: Counts, team: Counts) -> list[tuple[int, int]]:
    """Each is the class that is lost more often, then the class that it is taken for."""
    classes, totals = len(own), own.sum(axis=1)
    pairs = set()
    likely = (own >= 3) & (rates(own) >= PAIR_EXCESS) & ~np.eye(classes, dtype=bool)
    for true, voted in np.argwhere(likely).tolist():
        suspect = np.zeros(own.shape, bool)
        suspect[true, voted] = suspect[voted, true] = True
        expected, tests = _expected(own, team, suspect), classes * (classes - 1)
        one_way = own[true, voted], expected[true, voted], totals[true], 2 * PAIR_EXCESS
        both_ways = own[suspect].sum(), expected[suspect].sum(), totals[true] + totals[voted], PAIR_EXCESS
        if _stands_out(*one_way, tests) or _stands_out(*both_ways, tests):
            pairs.add(max((true, voted), (voted, true), key=lambda cell: rates(own)[cell]))
    return sorted(pairs, key=lambda pair: -own[pair])


def _is_swap(own: Counts, first: int, second: int) -> bool:
    kept, crossed = own[first, first] + own[second, second], own[first, second] + own[second, first]
    both_ways = own[first, second] > own[first, first] and own[second, first] > own[second, second]
    return both_ways and p_value(crossed, kept + crossed, 0.5) < FALSE_ALARMS


def _overused(own: Counts, team: Counts) -> list[int]:
    classes, totals = len(own), own.sum(axis=1)
    found = []
    wrongly_given = own.sum(axis=0) - own.diagonal()
    for favourite in np.flatnonzero(wrongly_given >= CLASS_EXCESS * (totals.sum() - totals)).tolist():
        suspect = np.zeros(own.shape, bool)
        suspect[:, favourite] = True
        others = np.arange(classes) != favourite
        count, expected = own[others, favourite], _expected(own, team, suspect)[others, favourite]
        trials = totals[others]
        if not _stands_out(count.sum(), expected.sum(), trials.sum(), CLASS_EXCESS, classes):
            continue
        # Votes that all come from one class are a fault with that pair. Over-use shows in the rest too.
        rest = np.arange(classes - 1) != (count - expected).argmax()
        if classes == 2 or _stands_out(
            count[rest].sum(), expected[rest].sum(), trials[rest].sum(), CLASS_EXCESS / 2, 1
        ):
            found.append(favourite)
    return found


def _pair_finding(
    source: str, classes: Sequence[str], own: Counts, team: Counts, first: int, second: int
) -> Finding:
    names = {"first": classes[first], "second": classes[second]}
    cells = [(first, second)] + [(second, first)] * bool((rates(own) - rates(team))[second, first] > LEEWAY)
    parts = [
        _evidence(Message("{name}", name=classes[true]), classes[voted], own[true], team[true], voted)
        for true, voted in cells
    ]
    evidence = Message("{parts}", parts=parts)
    if _is_swap(own, first, second):
        return Finding(source, SWAPS, Message("Swaps {first} and {second}.", **names), evidence)
    headline = Message("Merges {first} and {second}: often does not tell them apart.", **names)
    return Finding(source, MERGES, headline, evidence)


def _overuse_finding(
    source: str, classes: Sequence[str], own: Counts, team: Counts, favourite: int
) -> Finding:
    name = classes[favourite]
    mine, theirs = (np.delete(table, favourite, axis=0).sum(axis=0) for table in (own, team))
    evidence = _evidence(Message("another class"), name, mine, theirs, favourite)
    return Finding(source, OVERUSES, Message("Over-uses {name}.", name=name), evidence)


def _evidence(true: Message, name: str, own: Counts, team: Counts, voted: int) -> Message:
    against = ", against {typical:.0%} for the team." if team.any() else "."
    values = {"part": Share(own[voted], own.sum()), "typical": team[voted] / max(team.sum(), 1)}
    return Message(
        "On items of {true}, {part} of its votes are {name}" + against, true=true, name=name, **values
    )
