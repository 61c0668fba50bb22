"""Where a source fails: items on which it does clearly worse than elsewhere, and than its colleagues.

Thousands of places may be searched, so the first test allows for their number. A rule can only be wrong by
firing, so its places are the words that mark its false hits.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.analysis.findings.places import Places, places_of
from eotdash.arrays import Floats, Mask, Rows
from eotdash.message import Message
from eotdash.tally.binomial import p_value, p_values, wilson
from eotdash.tally.enough import ENOUGH_ITEMS

WEAK_SPOT = Kind(
    "weak spot",
    2,
    "Read those items, and add a rule or examples for them to its instructions.",
    "You differ from the others far more often on items {place}. What makes those hard?",
)
FALSE_HITS = Kind("false hits", 2, "Read those items, and have the rule stay silent on them.")

FALSE_ALARMS = 0.01
"""Shared among all the places that are searched for one source."""
SMALLEST_EXCESS = 0.15
"""How much more often it must be wrong there than its record on the same classes elsewhere would give."""
BEHIND_BY = 3
"""In standard errors: how far it must also fall behind its colleagues there."""
MOSTLY_WRONG = 0.5
"""A rule that is right more often than this in a place should still fire there."""
MOST_NAMED, MOST_TRIED = 3, 10
"""Places for each source."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    if not inquiry.judged.any():
        return
    places = places_of(inquiry.checks.votes.items)
    if not len(places):
        return
    for source in np.flatnonzero(inquiry.checks.total >= 2 * ENOUGH_ITEMS).tolist():
        if inquiry.judged[source] or _is_a_rule(inquiry, source):
            yield from _Search.of(inquiry, places, source).findings()


def _is_a_rule(inquiry: Inquiry, source: int) -> bool:
    profiles = inquiry.checks.profiles
    return bool(profiles.one_sided[source] and not profiles.blanket[source])


@dataclass(frozen=True, eq=False)
class _Search:
    """One source's checked votes, beside the places of their items."""

    inquiry: Inquiry
    places: Places
    source: int
    rows: Rows
    table: sparse.csr_array
    """Those votes by places."""

    @classmethod
    def of(cls, inquiry: Inquiry, places: Places, source: int) -> "_Search":
        checks = inquiry.checks
        rows = checks.rows[source][checks.checked[checks.rows[source]]]
        return cls(inquiry, places, source, rows, places.table[checks.votes.item[rows]])

    def findings(self) -> list[Finding]:
        """One for each place. A rule's places are one finding."""
        found = [self._finding(place) for place in self._places()]
        if not found or not _is_a_rule(self.inquiry, self.source):
            return found
        evidence = Message("{parts}", parts=[each.evidence for each in found])
        items = pd.unique(np.concatenate([each.items for each in found]))
        return [replace(found[0], evidence=evidence, items=items)]

    def _places(self) -> Iterator[int]:
        """Once a place is named, its items are set aside. So words that go together are named once."""
        item, left = self.inquiry.checks.votes.item[self.rows], np.ones(len(self.rows), bool)
        for _ in range(MOST_NAMED):
            suspects, searched = self._suspects(left)
            for place in suspects[:MOST_TRIED].tolist():
                there = self.places.holds(place)
                if self._fails(there[item], left, searched) and self._is_its_own(there):
                    yield place
                    left &= ~there[item]
                    break
            else:
                return

    @property
    def _wrong(self) -> Floats:
        return 1 - self.inquiry.checks.matched[self.rows]

    @property
    def _weight(self) -> Floats:
        return self.inquiry.checks.votes.weight[self.rows]

    def _suspects(self, left: Mask) -> tuple[Rows, int]:
        """The places where it is wrong clearly more often, the likeliest first, and the number searched."""
        weight = self._weight * left
        size, wrong = weight @ self.table, (weight * self._wrong) @ self.table
        rest = weight.sum() - size
        elsewhere = (weight @ self._wrong - wrong + 1) / (rest + 2)
        searched = (size >= ENOUGH_ITEMS) & (rest >= ENOUGH_ITEMS)
        found = np.flatnonzero(searched & (wrong >= size * (elsewhere + SMALLEST_EXCESS)))
        found = found[p_values(wrong[found], size[found], elsewhere[found]) * searched.sum() < FALSE_ALARMS]
        if len(found) < 2:
            return found, int(searched.sum())
        if _is_a_rule(self.inquiry, self.source):
            # Its author wants a word on which it is nearly always wrong, and not one as common as "the".
            strength = wilson(wrong[found] / size[found], size[found])[0]
        else:
            excess = (weight * (self._wrong - self._by_class(left))) @ self.table[:, found]
            strength = excess / np.sqrt(size[found] * rest[found])
        return found[np.argsort(-strength, kind="stable")], int(searched.sum())

    def _by_class(self, among: Mask) -> Floats:
        """For each vote, how often the source is wrong on that class, among these votes.

        A word that only marks a class which it confuses is no finding of its own. For a rule, that is the
        point.
        """
        checks, weight, wrong = self.inquiry.checks, self._weight, self._wrong
        due = np.zeros_like(self.rows) if checks.profiles.one_sided[self.source] else checks.others[self.rows]
        overall = np.bincount(due, weight * wrong)[due] / np.bincount(due, weight)[due]
        missed, seen = np.bincount(due, weight * among * wrong)[due], np.bincount(due, weight * among)[due]
        return (missed + overall) / (seen + 1)

    def _fails(self, inside: Mask, left: Mask, searched: int) -> bool:
        there = inside & left
        weight = self._weight[there]
        size, wrong = weight.sum(), weight @ self._wrong[there]
        expected = weight @ self._by_class(left & ~inside)[there] / size
        if wrong < size * (expected + SMALLEST_EXCESS):
            return False
        if _is_a_rule(self.inquiry, self.source) and wrong < size * MOSTLY_WRONG:
            return False
        # The rate elsewhere is a count too, and its doubt leaves the votes there worth fewer.
        worth = 1 - size / self._weight[left].sum()
        return p_value(worth * wrong, worth * size, expected) * searched < FALSE_ALARMS

    def _is_its_own(self, there: Mask) -> bool:
        """Whether its colleagues don't fail there too. `there` is (N,)."""
        inquiry = self.inquiry
        if inquiry.is_alone or _is_a_rule(inquiry, self.source):
            return True
        inside = there[inquiry.checks.votes.item]
        return bool(inquiry.colleagues.change(~inside, inside).z[self.source] < -BEHIND_BY)

    def _finding(self, place: int) -> Finding:
        checks, name = self.inquiry.checks, self.places.names[place]
        missed, inside = checks.missed[self.rows], self.places.holds(place)[checks.votes.item[self.rows]]
        values = {
            "place": name,
            "items": self._weight[inside].sum(),
            "there": np.average(missed[inside], weights=self._weight[inside]),
            "elsewhere": np.average(missed[~inside], weights=self._weight[~inside]),
        }
        counts = "It is wrong on {there:.0%} of the {items:checked item} {place}, "
        counts += "against {elsewhere:.0%} elsewhere."
        if _is_a_rule(self.inquiry, self.source):
            kind, headline = FALSE_HITS, "Fires wrongly on items {place}."
        else:
            kind, headline = WEAK_SPOT, "Fails on items {place}."
            if (colleagues := self._colleagues_there(place)) is not None:
                counts += " Its colleagues are wrong on {colleagues:.0%} there."
                values["colleagues"] = colleagues
        items = np.unique(checks.votes.item[self.rows[inside & missed]])
        source = checks.votes.sources[self.source]
        return Finding(source, kind, Message(headline, place=name), Message(counts, **values), items)

    def _colleagues_there(self, place: int) -> float | None:
        checks, votes = self.inquiry.checks, self.inquiry.checks.votes
        family = checks.profiles.family
        others = self.inquiry.colleagues.sources & (family != family[self.source])
        counted = others[votes.source] & checks.checked & self.places.holds(place)[votes.item]
        return float(checks.missed[counted].mean()) if counted.sum() >= ENOUGH_ITEMS else None
