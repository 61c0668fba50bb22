"""Faults with particular classes: two swapped, two merged, or one over-used.

A count is held against the colleagues' rate on the same items, and against the source's own rate on other
classes. So a pair that everyone confuses is nobody's fault, and even errors single out no class.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eotdash.analysis.findings.checks import rates
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Counts, Floats, Mask
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value, p_values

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

FALSE_ALARMS = 0.01
"""Shared among all the pairs, or all the classes, of one source."""
LEEWAY = 0.04
"""Sound sources differ from the expected rate by about this much."""
PAIR_EXCESS, CLASS_EXCESS = 0.18, 0.12
"""The share of the items that must go astray, beyond what is expected, for a fault worth a meeting."""
FEWEST_MISSES = 3
"""Fewer can't show a habit, whatever their rate."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks = inquiry.checks
    if checks.votes.question.ordered:
        return
    for source in np.flatnonzero(
        inquiry.judged & ~checks.profiles.one_sided & _worth_a_look(inquiry)
    ).tolist():
        own, everywhere = checks.table[source], inquiry.team.everywhere(source)
        worth = everywhere.sum() / (everywhere.sum() + own.sum()) if everywhere.any() else 1.0
        # The rates on the same items take longer to count, and can only excuse more.
        if any(_Tables(own, rates(everywhere), worth).faults()):
            pairs, overused = _Tables(own, inquiry.team.excusable(source), worth).faults()
            yield from (_pair_finding(inquiry, source, *pair) for pair in pairs)
            yield from (_overuse_finding(inquiry, source, favourite) for favourite in overused)


def _worth_a_look(inquiry: Inquiry) -> Mask:
    """(L,) Whether some cell, pair of cells or column has clearly more mistakes than the team's."""
    table = inquiry.checks.table
    wrong = ~np.eye(table.shape[1], dtype=bool)
    due = table.sum(axis=2, keepdims=True)
    counts, trials = table * wrong, due * wrong
    expected = trials * rates(inquiry.team.all_everywhere())
    ways = (
        (lambda cells: cells, 2 * PAIR_EXCESS),
        (lambda cells: cells + cells.swapaxes(1, 2), PAIR_EXCESS),
        (lambda cells: cells.sum(axis=1, keepdims=True), CLASS_EXCESS),
    )
    found = np.zeros(len(table), bool)
    for summed, excess in ways:
        count, usual, size = summed(counts), summed(expected), summed(trials)
        large = (count >= FEWEST_MISSES) & (count - usual >= excess * size)
        by_luck = p_values(count[large], size[large], usual[large] / size[large] + LEEWAY)
        found[np.nonzero(large)[0][by_luck < FALSE_ALARMS]] = True
    return found


@dataclass(frozen=True, eq=False)
class _Tables:
    """One source's checked votes, and the rates that need no explaining."""

    own: Counts
    usual: Floats
    worth: float
    """What a vote counts for in a test. With few colleagues, the usual rates are in doubt too."""

    def faults(self) -> tuple[list[tuple[int, int]], list[int]]:
        """The confused pairs, and the over-used classes."""
        if len(self.own) == 2:
            return ([(0, 1)], []) if self._is_inverted() else ([], self._overused())
        overused = self._overused()
        pairs = [pair for pair in self._pairs() if _is_swap(self.own, *pair) or not {*pair} & {*overused}]
        return pairs, overused

    def _is_inverted(self) -> bool:
        """With two classes, the colleagues' rates are all that there is to go by."""
        due = self.own.sum(axis=1)
        crossed, expected = self.own[0, 1] + self.own[1, 0], due @ [self.usual[0, 1], self.usual[1, 0]]
        return _is_swap(self.own, 0, 1) and self._stands_out(crossed, expected, due.sum(), PAIR_EXCESS, 1)

    def _expected(self, suspect: Mask) -> Floats:
        """The votes to expect: the usual rates, raised by the source's own errors outside `suspect`."""
        due = self.own.sum(axis=1, keepdims=True)
        typical = due * self.usual
        elsewhere = ~suspect & ~np.eye(len(due), dtype=bool)
        extra = max(self.own[elsewhere].sum() - typical[elsewhere].sum(), 0)
        return typical + due * extra / max((due * elsewhere).sum(), 1)

    def _pairs(self) -> list[tuple[int, int]]:
        """Each is the class that is lost more often, then the class that it is taken for."""
        own, shares = self.own, rates(self.own)
        classes, due = len(own), own.sum(axis=1)
        tests, pairs = classes * (classes - 1), set()
        likely = (own >= FEWEST_MISSES) & (shares >= PAIR_EXCESS) & ~np.eye(classes, dtype=bool)
        for true, voted in np.argwhere(likely).tolist():
            suspect = np.zeros(own.shape, bool)
            suspect[true, voted] = suspect[voted, true] = True
            expected = self._expected(suspect)
            one_way = own[true, voted], expected[true, voted], due[true], 2 * PAIR_EXCESS
            both_ways = own[suspect].sum(), expected[suspect].sum(), due[true] + due[voted], PAIR_EXCESS
            if self._stands_out(*one_way, tests) or self._stands_out(*both_ways, tests):
                pairs.add(max((true, voted), (voted, true), key=lambda cell: shares[cell]))
        return sorted(pairs, key=lambda pair: -own[pair])

    def _overused(self) -> list[int]:
        own, classes, due = self.own, len(self.own), self.own.sum(axis=1)
        wrongly_given = own.sum(axis=0) - own.diagonal()
        found = []
        for favourite in np.flatnonzero(wrongly_given >= CLASS_EXCESS * (due.sum() - due)).tolist():
            suspect = np.zeros(own.shape, bool)
            suspect[:, favourite] = True
            others = np.arange(classes) != favourite
            count, expected, trials = (
                own[others, favourite],
                self._expected(suspect)[others, favourite],
                due[others],
            )
            if not self._stands_out(count.sum(), expected.sum(), trials.sum(), CLASS_EXCESS, classes):
                continue
            # Votes that all come from one class are a fault with that pair. Over-use shows in the rest too.
            rest = np.arange(classes - 1) != (count - expected).argmax()
            in_the_rest = count[rest].sum(), expected[rest].sum(), trials[rest].sum()
            if classes == 2 or self._stands_out(*in_the_rest, CLASS_EXCESS / 2, 1):
                found.append(favourite)
        return found

    def _stands_out(self, count: float, expected: float, trials: float, excess: float, tests: int) -> bool:
        if count < FEWEST_MISSES or count - expected < excess * trials:
            return False
        return (
            p_value(self.worth * count, self.worth * trials, expected / trials + LEEWAY)
            < FALSE_ALARMS / tests
        )


def _is_swap(own: Counts, first: int, second: int) -> bool:
    if own[first, second] <= own[first, first] or own[second, first] <= own[second, second]:
        return False
    kept, crossed = own[first, first] + own[second, second], own[first, second] + own[second, first]
    return p_value(crossed, kept + crossed, 0.5) < 2 * FALSE_ALARMS


def _pair_finding(inquiry: Inquiry, source: int, first: int, second: int) -> Finding:
    checks, team = inquiry.checks, inquiry.team.on_same_items(source)
    classes, own = checks.votes.classes, checks.table[source]
    cells = np.zeros(own.shape, bool)
    cells[first, second] = True
    cells[second, first] = rates(own)[second, first] > rates(team)[second, first] + LEEWAY
    parts = [
        _evidence(Message("{name}", name=classes[true]), classes[voted], own[true], team[true], voted)
        for true, voted in ((first, second), (second, first))
        if cells[true, voted]
    ]
    if _is_swap(own, first, second):
        kind, said = SWAPS, "Swaps {first} and {second}."
    else:
        kind, said = MERGES, "Merges {first} and {second}: often does not tell them apart."
    headline, evidence = (
        Message(said, first=classes[first], second=classes[second]),
        Message("{parts}", parts=parts),
    )
    return Finding(checks.votes.sources[source], kind, headline, evidence, checks.misses_of(source, cells))


def _overuse_finding(inquiry: Inquiry, source: int, favourite: int) -> Finding:
    checks, name = inquiry.checks, inquiry.checks.votes.classes[favourite]
    tables = checks.table[source], inquiry.team.on_same_items(source)
    own, team = (np.delete(table, favourite, axis=0).sum(axis=0) for table in tables)
    cells = np.zeros(tables[0].shape, bool)
    cells[:, favourite] = True
    return Finding(
        checks.votes.sources[source],
        OVERUSES,
        Message("Over-uses {name}.", name=name),
        _evidence(Message("another class"), name, own, team, favourite),
        checks.misses_of(source, cells),
    )


def _evidence(true: Message, name: str, own: Counts, team: Floats, voted: int) -> Message:
    said = "On items of {true}, {part} of its votes are {name}"
    said += ", against {typical:.0%} for the team." if team.any() else "."
    return Message(said, true=true, name=name, part=Share(own[voted], own.sum()), typical=rates(team)[voted])
