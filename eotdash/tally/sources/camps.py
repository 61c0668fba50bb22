"""Camps: two sets of sources that each agree among themselves clearly more than with the other.

Where sources differ only in skill, the weaker set agrees with the stronger at least as well as with itself.
So both sets must beat the agreement between them. Agreement is kappa, with quadratic weights on a scale.

Any large team runs from one taste to its opposite, and its two ends would pass that test. So most sources
must take a side. In a crowd, whose sources seldom meet and are placed only roughly, there must also be a gap
between the camps' nearest members.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.sides import BLOCKS, Sides
from eotdash.tally.counting import tally
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.sources.habits import habits
from eotdash.votes import UNKNOWN, Votes

MOST_COMPARED = 80
"""Camps are looked for among the busiest sources. The others join the one that they side with."""
FEWEST_MEMBERS, SMALLEST_SHARE = 2, 0.08
"""A side with fewer sources, or with less of all those that have an opinion, has a habit and is no camp."""
SMALLEST_GAP, MOST_BETWEEN = 0.12, 0.8
"""Kappa between the camps is at least so much lower than within each, and at most this share of it."""
LEAST_WITHIN = 0.3
"""Sources that agree less than this among themselves are weak, and no camp."""
AGREES_WITH_NOBODY = 0.1
"""A source whose usual kappa is smaller has no opinion, and so no say in whether there are camps."""
MOST_ACROSS = 0.9
"""The thirds of the two sides that are nearest to each other may agree this well, for 1 within a side. In an
unbroken range of tastes they are neighbours, and agree as well as any."""
LEAST_TAKING_SIDES = 0.7
"""The share of the compared sources that must be in one camp or the other."""
EXCHANGED_SHARE = 0.1
"""Of the pairs of votes. If other names for one side's classes would mend fewer, nothing was exchanged."""
_STEPS = 30


@dataclass(frozen=True, eq=False)
class Camps:
    member: Codes
    """(L,) Each source's camp, the largest first. UNKNOWN where it sides clearly with none."""
    nearest: Codes
    """(L,) The same, with those in no camp put in the one that they agree with most."""
    kappa: Floats
    """(camps, camps)"""

    def __len__(self) -> int:
        return len(self.kappa)

    def names(self, sources: tuple[str, ...]) -> list[list[str]]:
        """Each camp's members."""
        members = (np.flatnonzero(self.member == camp) for camp in range(len(self)))
        return [sorted(sources[source] for source in camp) for camp in members]


def no_camps(sources: int) -> Camps:
    return Camps(np.full(sources, UNKNOWN, np.int32), np.zeros(sources, np.int32), np.eye(0))


def find_camps(votes: Votes, family: Codes, one_sided: Mask) -> Camps:
    """Copies count once, and one-sided sources not at all: both have findings of their own."""
    none = no_camps(len(family))
    items = tally(votes.weight, family.shape, votes.source)
    busiest = _busiest(votes, items, family, one_sided)
    if len(busiest) < 2 * FEWEST_MEMBERS:
        return none
    table = Sides(votes)
    panel = _Panel(busiest, *table.pair_kappa(busiest)).with_opinions(items[busiest])
    if len(panel.sources) < 2 * FEWEST_MEMBERS:
        return none
    sides = panel.sides()
    if sides is None or not _holds(table, sides, len(panel.sources)):
        return none
    camps = _with_everyone(table, sides, items, family, one_sided)
    # A source with few votes may have an opinion that they can't show.
    useless = ~np.isin(busiest, panel.sources) & (_by_chance(items[busiest]) <= 2 * AGREES_WITH_NOBODY)
    taking_sides = np.mean(camps.member[busiest[~useless]] != UNKNOWN)
    smaller = np.count_nonzero(camps.member == 1) / (np.count_nonzero(~one_sided) - useless.sum())
    if taking_sides < LEAST_TAKING_SIDES or smaller < SMALLEST_SHARE:
        return none
    return camps


def _busiest(votes: Votes, items: Floats, family: Codes, one_sided: Mask) -> Rows:
    by_name = np.argsort(np.argsort(votes.sources))
    in_order = np.lexsort((by_name, -items))
    first_of_family = np.sort(np.unique(family[in_order], return_index=True)[1])
    in_order = in_order[first_of_family]
    eligible = (items[in_order] >= ENOUGH_ITEMS) & ~one_sided[in_order]
    return in_order[eligible][:MOST_COMPARED]


def _by_chance(items: Floats) -> Floats:
    """The kappa that a guesser may reach on so many items: two standard errors."""
    return 2 / np.sqrt(items + 1)


@dataclass(frozen=True, eq=False)
class _Panel:
    """The sources that are compared, pair by pair. A *side* here is 0 or 1 for each of them."""

    sources: Rows
    kappa: Floats
    shared: Floats
    """The items that each pair shares."""

    @cached_property
    def weight(self) -> Floats:
        """What each pair counts for."""
        return self.shared / max(self.shared.max(), 1) * (1 - np.eye(len(self.sources)))

    @cached_property
    def _weighed(self) -> Floats:
        return self.weight * self.kappa

    def with_opinions(self, items: Floats) -> "_Panel":
        """Without the sources that neither agree nor disagree with anyone, beyond chance."""
        squares = self.kappa**2 - 1 / self.shared.clip(1)
        bar = np.maximum(AGREES_WITH_NOBODY, _by_chance(items))
        kept = np.ones(len(items), bool)
        # The second time, a source's kappa is not watered down by colleagues who have no opinion.
        for _ in range(2):
            weight = self.weight * kept
            kept = (weight * squares).sum(axis=1) > bar**2 * weight.sum(axis=1)
        pairs = np.ix_(kept, kept)
        return _Panel(self.sources[kept], self.kappa[pairs], self.shared[pairs])

    def sides(self) -> list[Rows] | None:
        """The cores of the two likeliest camps, unless they are plainly none."""
        fewest = max(FEWEST_MEMBERS, round(SMALLEST_SHARE * len(self.sources)))
        side = self._best_cut(fewest)
        kept = self._cores(side, fewest)
        leaning, gap = self._leanings(side, kept)
        is_a_crowd = self.shared.mean() < self.shared.diagonal().mean() / 2
        if gap <= SMALLEST_GAP / 2 or (is_a_crowd and not self._has_a_gap(leaning)):
            return None
        return [self.sources[kept & (side == number)] for number in (0, 1)]

    def _best_cut(self, fewest: int) -> Rows:
        """Skill alone makes kappa a product of two sources' skills. What that leaves over lines them up."""
        weight, size = np.sqrt(self.weight), len(self.sources)
        skill = np.full(size, 0.5)
        for _ in range(_STEPS):
            best_fit = (weight * self.kappa) @ skill / (weight @ skill**2 + 1e-6)
            skill = (skill + best_fit) / 2
        left_over = weight * (self.kappa - np.outer(skill, skill))
        place = np.linalg.eigh(left_over)[1][:, -1].argsort().argsort()

        def strength(cut: int) -> float:
            _, gap = self._leanings((place >= cut).astype(int), np.ones(size, bool))
            return gap * np.sqrt(min(cut, size - cut))

        return (place >= max(range(fewest, size - fewest + 1), key=strength)).astype(int)

    def _cores(self, side: Rows, fewest: int) -> Mask:
        """Each side without those who stand between, and would water it down."""
        kept = np.ones(len(side), bool)
        while True:
            leaning, gap = self._leanings(side, kept)
            loyalty = np.where(side == 1, leaning, -leaning)
            can_spare = np.bincount(side[kept])[side] > fewest
            wavering = kept & can_spare & (loyalty < max(gap, SMALLEST_GAP) / 3)
            if not wavering.any():
                return kept
            kept[np.where(wavering, loyalty, np.inf).argmin()] = False

    def _leanings(self, side: Rows, kept: Mask) -> tuple[Floats, float]:
        """Each source's kappa with side 1 less that with side 0. Then the smaller of the sides' own kappas,
        less that between them."""
        members = np.array([kept & (side == 0), kept & (side == 1)], float)
        sums, pairs = members @ self._weighed, members @ self.weight + 1e-9
        with_side = sums / pairs
        by_side = (sums @ members.T) / (pairs @ members.T)
        return with_side[1] - with_side[0], by_side.diagonal().min() - by_side[0, 1]

    def _has_a_gap(self, leaning: Floats) -> bool:
        """Whether kappa drops between those who only just lean one way, and only just the other."""
        inmost_first = np.argsort(np.abs(leaning))
        one, other = inmost_first[leaning[inmost_first] <= 0], inmost_first[leaning[inmost_first] > 0]
        within = min(self._mean_kappa(one, one), self._mean_kappa(other, other))
        across = self._mean_kappa(one[: max(len(one) // 3, 1)], other[: max(len(other) // 3, 1)])
        return across < MOST_ACROSS * within

    def _mean_kappa(self, one: Rows, other: Rows) -> float:
        pairs = np.ix_(one, other)
        return float(self._weighed[pairs].sum() / max(self.weight[pairs].sum(), 1e-9))


def _holds(table: Sides, sides: list[Rows], compared: int) -> bool:
    """Whether the sides are camps, going by the items that both voted on."""
    one, other = table.on_shared_items(sides)
    with_a_pair = [np.count_nonzero(counts.sum(axis=1) > 1.5) for counts in (one, other)]
    if min(with_a_pair) < ENOUGH_ITEMS:
        return False
    between = table.kappa(one, other)
    within = np.array([table.kappa(one, one), table.kappa(other, other)])
    gaps = within - between
    error = gaps[:, 1:].std(axis=1) * np.sqrt(BLOCKS - 1)
    # The sides were the best of many, so the bar rises with the number of sources.
    bar = (1.5 + 0.5 * np.sqrt(compared)) * error
    if (gaps[:, 0] <= np.maximum(SMALLEST_GAP, bar)).any():
        return False
    weaker = within[:, 0].min()
    if weaker < LEAST_WITHIN or between[0] > MOST_BETWEEN * weaker:
        return False
    return not _exchanges_classes(table.votes, sides, one.T @ other, between[0])


def _exchanges_classes(votes: Votes, sides: list[Rows], met: Floats, between: float) -> bool:
    """Whether one side votes the other's classes under other names. `met` is their (d, d) table.

    A swap or a reversed scale is a fault. To merge two classes, or to grade everything higher, is an opinion.
    """
    matched = linear_sum_assignment(met, maximize=True)
    if met[matched].sum() - met.trace() < EXCHANGED_SHARE * met.sum():
        return False
    if votes.question.ordered:
        return between <= 0 or not _grade_apart(votes, sides)
    return bool((met[matched] >= met.diagonal()[np.array(matched)]).all())


def _grade_apart(votes: Votes, sides: list[Rows]) -> bool:
    """Any team runs from harsh to lenient. Between camps the gap is wider than both of them together."""
    leniency = habits(votes.with_roster(votes.roster.with_reference(()))).leniency
    harsh, lenient = sorted((leniency[side] for side in sides), key=np.mean)
    return bool(lenient.min() - harsh.max() > np.ptp(harsh) + np.ptp(lenient))


def _with_everyone(table: Sides, sides: list[Rows], items: Floats, family: Codes, one_sided: Mask) -> Camps:
    """The camps, once each other source has joined the one that it clearly sides with, if any."""
    counts = table.on_shared_items(sides)
    kappa = np.array([[table.kappa(one, other)[0] for other in counts] for one in counts])
    gap = kappa.diagonal().min() - kappa[0, 1]
    toward = np.array([table.source_kappa(table.counts(side)) for side in sides])
    nearest = toward.argmax(axis=0)
    has_opinion = toward.max(axis=0) > np.maximum(AGREES_WITH_NOBODY, _by_chance(items))
    clear = has_opinion & (np.ptp(toward, axis=0) > np.maximum(gap / 2, _by_chance(items)))
    for camp, side in enumerate(sides):
        with_copies = np.isin(family, family[side])
        nearest[with_copies], clear[with_copies] = camp, True
    clear &= ~one_sided

    first_name = [min(table.votes.sources[source] for source in side) for side in sides]
    order = np.lexsort((first_name, -np.bincount(nearest[clear], minlength=2)))
    nearest = order[nearest].astype(np.int32)
    return Camps(np.where(clear, nearest, UNKNOWN).astype(np.int32), nearest, kappa[np.ix_(order, order)])
