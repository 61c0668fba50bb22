"""The plainest account of some votes: each source is right at its own rate, and slips evenly otherwise.

This is the one-coin model of Dawid and Skene (1979), by expectation maximisation. It has so few parameters
that the votes pin them all down, the class balance too. Where a team does only slip, it is exact.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Mask, Rows
from eotdash.tally.patterns import Patterns

TEAM_VOTES = 5
"""What the team's accuracy is worth beside a source's own votes."""
MOST_STEPS, TOLERANCE = 200, 2e-4
"""The steps end once the share of right votes and the class balance move by less than this."""
_CELLS_COMPARED = 200_000


@dataclass(frozen=True, eq=False)
class Slips:
    """Sources and classes are in the order of the `Patterns`."""

    accuracy: Floats
    """(L,) That of guessing, for a source that is left out."""
    balance: Floats
    """(d,)"""

    def log_odds(self, patterns: Patterns) -> Floats:
        """(patterns, d) What the votes add to each class's log probability."""
        return patterns.tally(self.say[patterns.source])

    @property
    def say(self) -> Floats:
        """(L,) What one vote adds."""
        return np.log(self.accuracy * (len(self.balance) - 1) / (1 - self.accuracy))


def find_slips(patterns: Patterns, heard: Mask) -> Slips:
    """`heard` has the sources to go by, in the patterns' order."""
    classes, size = patterns.classes, len(patterns.count)
    # Class by class, since NumPy reduces over long rows far faster than along short ones.
    place = patterns.label * np.int64(size) + patterns.pattern, patterns.source
    cast = sparse.csr_array((patterns.weight * heard[patterns.source], place), (classes * size, len(heard)))
    counts = (cast @ np.ones(len(heard))).reshape(classes, size)
    items = patterns.count * counts.any(axis=0)
    given = cast.T @ np.tile(items, classes)

    chances, before = _normalised(counts), np.zeros(1 + classes)
    for _ in range(MOST_STEPS):
        right = cast.T @ (chances * items).ravel()
        team = (right.sum() + 1) / (given.sum() + 2)
        accuracy = np.where(heard, (right + TEAM_VOTES * team) / (given + TEAM_VOTES), 1 / classes)
        slips = Slips(accuracy, (chances @ items + 1) / (items.sum() + classes))
        now = np.append(slips.balance, team)
        if np.abs(now - before).max() < TOLERANCE:
            break
        chances = _normalised((cast @ slips.say).reshape(classes, size) + np.log(slips.balance)[:, None])
        before = now
    return slips


def _normalised(log_chances: Floats) -> Floats:
    chances = np.exp(log_chances - log_chances.max(axis=0))
    return chances / chances.sum(axis=0)


def misfit(slips: Slips, patterns: Patterns, heard: Mask) -> float:
    """How far the votes are from plain slips, or may be where they are few. It is about χ² per vote.

    Each vote is set beside what `slips` expects of it, given the item's other votes. The surprises are added
    up in three ways, which show a source's own habits, the whole team's confusions, and items that are hard
    for everyone.
    """
    classes, counts = patterns.classes, patterns.tally(heard[patterns.source])
    votes = np.flatnonzero(heard[patterns.source] & (counts.sum(axis=1) > 1.5)[patterns.pattern])
    votes = votes[: _CELLS_COMPARED // classes]  # The patterns are in no meaningful order.
    pattern, source, label = patterns.pattern[votes], patterns.source[votes], patterns.label[votes]
    weight = patterns.weight[votes]
    times = weight * patterns.count[pattern]
    cast = label == np.arange(classes)[:, None]

    log_chances = slips.log_odds(patterns) + np.log(slips.balance)
    by_others = _normalised(log_chances.T[:, pattern] - cast * weight * slips.say[source])
    right = slips.accuracy[source]
    expected = by_others * right + (1 - by_others) * (1 - right) / (classes - 1)
    likeliest = by_others.argmax(axis=0)

    each = np.arange(len(votes))
    agrees = label == likeliest
    dissent = counts.sum(axis=1)[pattern] - counts[pattern, likeliest] - weight * ~agrees
    chance = expected[likeliest, each]
    tests = (
        _surprise(source * classes + likeliest, cast, expected, times),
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
