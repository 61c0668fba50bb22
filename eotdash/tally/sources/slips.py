"""The plainest account of some votes: each source is right at its own rate, and otherwise slips.

This is the one-coin model of Dawid and Skene (1979), by expectation maximisation. It has so few parameters
that the votes pin them all down, the class balance too. Where a team does only slip, it is exact. Some
classes draw more of the team's slips than others, so a class that hardly anyone uses changes nothing.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logit, softmax

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.counting import tally, voices
from eotdash.tally.patterns import Patterns

TEAM_VOTES = 5
"""What the team's accuracy is worth beside a source's own votes."""
MOST_STEPS, TOLERANCE = 200, 2e-4
"""The steps end once the share of right votes and the class balance move by less than this."""
_CELLS_COMPARED = 200_000


@dataclass(frozen=True, eq=False)
class Slips:
    """Sources and classes are in the order of the `Patterns`."""

    heard: Mask
    """(L,) The sources to go by."""
    accuracy: Floats
    """(L,)"""
    balance: Floats
    """(d,)"""
    draw: Floats
    """(d,) Each class's share of the slips. Those from one class are shared out among the others."""

    def log_odds(self, patterns: Patterns) -> Floats:
        """(patterns, d) What the votes add to each class's log probability."""
        weight = patterns.weight * self.heard[patterns.source]
        return self.added(patterns.pattern, len(patterns.count), patterns.source, patterns.label, weight)

    def added(self, row: Rows, rows: int, source: Codes, label: Codes, weight: Floats) -> Floats:
        """(rows, d) The same for any votes, each in a row."""
        say = self.source_say[source] + self.class_say[label]
        for_own_class = tally(weight * say, (rows, len(self.draw)), row, label)
        return for_own_class + np.bincount(row, weight, rows)[:, None] * self.for_every_class

    @property
    def source_say(self) -> Floats:
        """(L,) With `class_say`, what one vote adds to its own class."""
        return logit(self.accuracy)

    @property
    def class_say(self) -> Floats:
        """(d,)"""
        return -logit(self.draw)

    @property
    def for_every_class(self) -> Floats:
        """(d,) What any vote adds. A class that draws many slips shares its own among fewer."""
        return -np.log1p(-self.draw)

    def expected(self, chances: Floats, source: Codes) -> Floats:
        """(d, votes) The chance of each class being voted, from (d, votes) chances of the true class."""
        slipping = chances / (1 - self.draw[:, None])
        drawn = self.draw[:, None] * (slipping.sum(axis=0) - slipping)
        return chances * self.accuracy[source] + drawn * (1 - self.accuracy[source])


def find_slips(patterns: Patterns, heard: Mask) -> Slips:
    """`heard` has the sources to go by, in the patterns' order."""
    classes, size = patterns.classes, len(patterns.count)
    # Class by class, since NumPy reduces over long rows far faster than along short ones.
    place = patterns.label * np.int64(size) + patterns.pattern, patterns.source
    cast = sparse.csr_array((patterns.weight * heard[patterns.source], place), (classes * size, len(heard)))
    counts = (cast @ np.ones(len(heard))).reshape(classes, size)
    voters = counts.sum(axis=0)
    items = patterns.count * (voters > 0)
    given = cast.T @ np.tile(items, classes)

    chances, before, draw = softmax(counts, axis=0), np.zeros(1 + classes), np.full(classes, 1 / classes)
    for _ in range(MOST_STEPS):
        of_class = chances * items
        right = cast.T @ of_class.ravel()
        team = (right.sum() + 1) / (given.sum() + 2)
        accuracy = (right + TEAM_VOTES * team) / (given + TEAM_VOTES)
        hits = np.einsum("cp,cp->c", of_class, counts)
        draw = _next_draw(draw, into=counts @ items - hits, out_of=of_class @ voters - hits)
        slips = Slips(heard, accuracy, (of_class.sum(axis=1) + 1) / (items.sum() + classes), draw)
        now = np.append(slips.balance, team)
        if np.abs(now - before).max() < TOLERANCE:
            break
        added = (cast @ slips.source_say).reshape(classes, size) + counts * slips.class_say[:, None]
        added += np.outer(slips.for_every_class, voters)
        chances, before = softmax(added + np.log(slips.balance)[:, None], axis=0), now
    return slips


def _next_draw(draw: Floats, into: Floats, out_of: Floats) -> Floats:
    """A step towards the shares under which so many slips go into each class (Hunter, 2004)."""
    pressure = (out_of + 1) / (1 - draw)
    shares = (into + 1) / (pressure.sum() - pressure)
    return shares / shares.sum()


def misfit(slips: Slips, patterns: Patterns, family: Codes) -> float:
    """How far the votes are from plain slips, or may be where they are few. It is about χ² per vote.

    Each vote is set beside what `slips` expects of it, given the item's votes from outside its source's
    `family`. The surprises are added up in three ways, which show a source's own habits, the whole team's
    confusions, and items that are hard for everyone.
    """
    classes, counts = patterns.classes, patterns.tally(slips.heard[patterns.source])
    votes = np.flatnonzero(slips.heard[patterns.source] & (counts.sum(axis=1) > 1.5)[patterns.pattern])
    votes = votes[: _CELLS_COMPARED // classes]  # The patterns are in no meaningful order.
    pattern, source, label = patterns.pattern[votes], patterns.source[votes], patterns.label[votes]
    weight, voice = patterns.weight[votes], voices(pattern.astype(np.int32), family[source])
    times = weight * patterns.count[pattern]
    cast = label == np.arange(classes)[:, None]

    log_chances = slips.log_odds(patterns) + np.log(slips.balance)
    own = slips.added(voice, len(votes), source, label, weight)
    by_others = softmax(np.ascontiguousarray((log_chances[pattern] - own[voice]).T), axis=0)
    expected, likeliest = slips.expected(by_others, source), by_others.argmax(axis=0)

    each = np.arange(len(votes))
    agrees = label == likeliest
    own_dissent = np.bincount(voice, weight * ~agrees)[voice]
    dissent = counts.sum(axis=1)[pattern] - counts[pattern, likeliest] - own_dissent
    chance = expected[likeliest, each]
    tests = (
        _surprise(family[source] * classes + likeliest, cast, expected, times),
        _surprise(likeliest, cast, expected, times),
        _surprise(
            dissent.round().astype(int), np.array([agrees, ~agrees]), np.array([chance, 1 - chance]), times
        ),
    )
    excess, variance = np.sum(tests, axis=0)
    return float((max(excess, 0) + np.sqrt(variance) + 1) / (times.sum() + 1))


def _surprise(row: Rows, seen: Mask, expected: Floats, times: Floats) -> tuple[float, float]:
    """Pearson's χ² less what chance gives, and its variance, for a table of `row` by (outcomes, votes)."""
    by_row = sparse.csr_array((times, (row, np.arange(len(row)))), (row.max(initial=0) + 1, len(row)))
    observed, mean, spread = (by_row @ each.T for each in (seen, expected, expected * (1 - expected)))
    excess = ((observed - mean) ** 2 - spread) / (mean + 1)
    return excess.sum(), 2 * ((spread / (mean + 1)) ** 2).sum()
