"""Camps: sets of sources that each agree among themselves clearly more than with the other.

Where sources differ only in skill, the weaker set agrees with the stronger at least as well as with itself.
So both sets must beat the agreement between them. Agreement is kappa, with quadratic weights on a scale.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.sides import BLOCKS, Sides
from eotdash.tally.sources.habits import habits
from eotdash.votes import UNKNOWN, Votes

MOST_COMPARED, FEWEST_ITEMS = 80, 30
"""Camps are looked for among the busiest sources. The others join the one that they side with."""
SMALLEST_SHARE = 0.08
"""Of the sources compared. Fewer than that, or than two, have a habit and are no camp."""
SMALLEST_GAP, MOST_BETWEEN = 0.08, 0.8
"""Kappa between the camps is at least so much lower than within each, and at most this share of it."""
LEAST_WITHIN = 0.3
"""Sources that agree less than this among themselves are weak, and no camp."""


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
        return [
            sorted(sources[each] for each in np.flatnonzero(self.member == camp)) for camp in range(len(self))
        ]


def no_camps(sources: int) -> Camps:
    return Camps(np.full(sources, UNKNOWN, np.int32), np.zeros(sources, np.int32), np.eye(0))


def find_camps(votes: Votes, family: Codes, one_sided: Mask) -> Camps:
    """Copies count once, and one-sided sources not at all: both have names of their own."""
    items = np.bincount(votes.source, votes.weight, len(family))
    busiest = np.lexsort((np.argsort(np.argsort(votes.sources)), -items))
    busiest = busiest[np.sort(np.unique(family[busiest], return_index=True)[1])]
    compared = busiest[(items[busiest] >= FEWEST_ITEMS) & ~one_sided[busiest]][:MOST_COMPARED]
    if len(compared) < 4:
        return no_camps(len(family))
    table = Sides(votes)
    sides = _split(table, *table.pair_kappa(compared), compared)
    if sides is None:
        return no_camps(len(family))

    counts = table.on_shared_items(sides)
    kappa = np.array([[table.kappa(one, other)[0] for other in counts] for one in counts])
    toward = np.array([table.source_kappa(table.counts(side)) for side in sides])
    nearest = toward.argmax(axis=0)
    gap = kappa.diagonal().min() - kappa[0, 1]
    clear = np.ptp(toward, axis=0) > np.maximum(gap / 2, 2 / np.sqrt(items + 1))
    for camp, side in enumerate(sides):
        joined = np.isin(family, family[side])
        nearest[joined], clear[joined] = camp, True
    clear &= ~one_sided
    if items[clear].sum() < items[~one_sided].sum() / 2:
        return no_camps(len(family))
    first = [min(votes.sources[each] for each in side) for side in sides]
    order = np.lexsort((first, -np.bincount(nearest[clear], minlength=2)))
    nearest = order[nearest].astype(np.int32)
    return Camps(np.where(clear, nearest, UNKNOWN).astype(np.int32), nearest, kappa[np.ix_(order, order)])


def _split(table: Sides, kappa: Floats, shared: Floats, sources: Rows) -> list[Rows] | None:
    """Skill alone makes kappa a product of two sources' skills. What that leaves over proposes the sides."""
    weight = np.sqrt(shared / max(shared.max(), 1)) * (1 - np.eye(len(kappa)))
    skill = np.full(len(kappa), 0.5)
    for _ in range(30):
        skill = (skill + (weight * kappa) @ skill / (weight @ skill**2 + 1e-6)) / 2
    order = np.argsort(np.linalg.eigh(weight * (kappa - np.outer(skill, skill)))[1][:, -1])
    fewest = max(2, round(SMALLEST_SHARE * len(kappa)))

    def gaps(side: Mask, kept: Mask) -> tuple[Floats, float]:
        """Each source's lead for its own side, and the smaller of the sides' leads."""
        sides = np.array([~side & kept, side & kept], float)
        sums, pairs = sides @ (weight**2 * kappa), sides @ weight**2 + 1e-9
        mean = (sums @ sides.T) / (pairs @ sides.T + 1e-9)
        return np.diff(sums / pairs, axis=0)[0] * (2 * side - 1), mean.diagonal().min() - mean[0, 1]

    kept, place = np.ones(len(kappa), bool), np.argsort(order)
    cuts = range(fewest, len(kappa) - fewest + 1)
    best = max(cuts, key=lambda cut: gaps(place >= cut, kept)[1] * np.sqrt(min(cut, len(kappa) - cut)))
    side = place >= best
    # A guesser, or one who stands between, would water a camp down.
    for _ in range(len(kappa)):
        lead, gap = gaps(side, kept)
        spare = kept & (np.bincount(side[kept])[side * 1] > fewest) & (lead < max(gap, SMALLEST_GAP) / 3)
        if not spare.any():
            break
        kept[np.where(spare, lead, np.inf).argmin()] = False
    sides = [sources[kept & ~side], sources[kept & side]]
    return sides if gaps(side, kept)[1] > SMALLEST_GAP / 2 and _holds(table, sides, len(kappa)) else None


def _holds(table: Sides, sides: list[Rows], compared: int) -> bool:
    one, other = table.on_shared_items(sides)
    if min((each.sum(axis=1) > 1.5).sum() for each in (one, other)) < FEWEST_ITEMS:
        return False
    between, within = table.kappa(one, other), np.array([table.kappa(one, one), table.kappa(other, other)])
    gaps = within - between
    error = gaps[:, 1:].std(axis=1) * np.sqrt(BLOCKS - 1)
    # The sides were the best of many, so the bar rises with the number of sources.
    clear = (gaps[:, 0] > np.maximum(SMALLEST_GAP, (1.5 + 0.5 * np.sqrt(compared)) * error)).all()
    if not clear or within[:, 0].min() < LEAST_WITHIN or between[0] > MOST_BETWEEN * within[:, 0].min():
        return False
    return not _exchanges_classes(table.votes, sides, one.T @ other, between[0])


def _exchanges_classes(votes: Votes, sides: list[Rows], met: Floats, between: float) -> bool:
    """Whether one side votes the other's classes under other names. `met` is their (d, d) table.

    A swap or a reversed scale is a fault. To merge two classes, or to grade everything higher, is an opinion.
    """
    matched = linear_sum_assignment(met, maximize=True)
    if met[matched].sum() - met.trace() < 0.1 * met.sum():
        return False
    if votes.question.ordered:
        return between <= 0 or not _grade_apart(votes, sides)
    return bool((met[matched] >= met.diagonal()[np.array(matched)]).all())


def _grade_apart(votes: Votes, sides: list[Rows]) -> bool:
    """Any team runs from harsh to lenient. Between camps the gap is wider than both of them together."""
    leniency = habits(votes.with_roster(votes.roster.with_reference(()))).leniency
    harsh, lenient = sorted((leniency[side] for side in sides), key=np.mean)
    return bool(lenient.min() - harsh.max() > np.ptp(harsh) + np.ptp(lenient))
