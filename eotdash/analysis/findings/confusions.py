"""Faults with particular classes: two swapped, two merged, or one over-used.

A count is held against the rest of the team's rate and against the source's own rate on other classes.
So a pair that everyone confuses is nobody's fault, and even errors single out no class.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.kinds import Finding, Kind
from eotdash.analysis.findings.luck import luck
from eotdash.arrays import Counts, Floats
from eotdash.wording import share

FALSE_ALARMS = 0.02
"""Shared among all the pairs, or all the classes, of one source."""
LEEWAY = 0.04
"""Sound sources differ from the expected rate by about this much."""
PAIR_EXCESS = 0.18
CLASS_EXCESS = 0.12


@dataclass(frozen=True, eq=False)
class Team:
    """The checked votes of the sources that set the team's typical figures."""

    checks: Checks
    counted: np.ndarray

    @classmethod
    def without(cls, checks: Checks, blind: Collection[int]) -> Self:
        counted = ~checks.one_sided
        counted[list(blind)] = False
        return cls(checks, counted)

    @cached_property
    def _total(self) -> Counts:
        return self.checks.table[self.counted].sum(axis=0)

    def beside(self, source: int) -> Counts:
        """(d, d) The table of everyone but this source and its copies."""
        own = self.counted & (self.checks.family == self.checks.family[source])
        return self._total - self.checks.table[own].sum(axis=0)


def confusions(source: str, classes: Sequence[str], own: Counts, team: Counts) -> list[Finding]:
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


def _expected(own: Counts, team: Counts, suspect: np.ndarray) -> Floats:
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
        and luck(count, trials, expected / trials + LEEWAY) < FALSE_ALARMS / tests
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
    return both_ways and luck(crossed, kept + crossed, 0.5) < FALSE_ALARMS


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
    names = classes[first], classes[second]
    evidence = " ".join(
        f"Where the others settled on “{classes[true]}”, {share(own[true, voted], own[true].sum())} "
        f"of the votes are “{classes[voted]}”{_against(team[true, voted], team[true].sum())}."
        for true, voted in ((first, second), (second, first))
        if true == first or rates(own)[true, voted] > rates(team)[true, voted] + LEEWAY
    )
    if _is_swap(own, first, second):
        return Finding(source, Kind.SWAPS, "Swaps “{}” and “{}”.".format(*names), evidence, names)
    sentence = "Merges “{}” and “{}”: often does not tell them apart.".format(*names)
    return Finding(source, Kind.MERGES, sentence, evidence, names)


def _overuse_finding(
    source: str, classes: Sequence[str], own: Counts, team: Counts, favourite: int
) -> Finding:
    name = classes[favourite]
    mine, theirs = np.delete(own, favourite, axis=0), np.delete(team, favourite, axis=0)
    evidence = (
        f"Where the others settled on another class, {share(mine[:, favourite].sum(), mine.sum())} "
        f"of the votes are “{name}”{_against(theirs[:, favourite].sum(), theirs.sum())}."
    )
    return Finding(source, Kind.OVERUSES, f"Over-uses “{name}”.", evidence, (name,))


def _against(part: int, whole: int) -> str:
    return f", against {part / whole:.0%} for the team" if whole else ""
