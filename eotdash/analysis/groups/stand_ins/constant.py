"""Whether a candidate beats the best constant answer.

Where one class is common, or the members often differ, always giving that class or the middle grade is about
as close to them as they are to each other. That passes the published test, and tells nothing about any item.

A candidate must beat the constant in two ways:

- With every class counted equally, it must clearly be closer to the members.
- With every item counted equally, it may not clearly be further from them. Where a class is rare, a few slips
  leave even a good member below the constant, so there it is enough to do as well as the members.
"""

import numpy as np
import pandas as pd

from eotdash.analysis.groups.stand_ins import evidence
from eotdash.analysis.groups.stand_ins.evidence import FEWEST_CASES, MOST_GROWTH, Hurdle
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.analysis.groups.stand_ins.rare import rare_kinds
from eotdash.arrays import Floats
from eotdash.tally.agreement.distances import by_value
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN

CONSTANT, NO_VARIETY = "no better than a constant", "too few exceptions"


def gains(panel: Panel) -> pd.DataFrame:
    """A row for each vote of a candidate on an item that a member saw.

    | Column | Meaning |
    |---|---|
    | `by_class` | How much closer to the members it is than the best constant, if classes count equally |
    | `by_item` | The same, if items do |
    | `over_members` | With a rare class, how much closer to them it is than they are. Else `by_item` |
    | `exceptions` | The share of the members who did not give the commonest class |
    """
    members, classes = panel.members, np.arange(len(panel.votes.classes))
    votes = panel.candidates.select(members.voters[panel.candidates.item] > 0)
    distance = by_value(votes.question)

    # Each vote beside each class that the members gave its item.
    beside = (members.counts * members.per_voter[:, None]).tocsr()[votes.item].tocoo()
    vote, given, source = beside.row, beside.col, votes.source[beside.row]
    share = beside.data * votes.weight[vote]
    missed_by = distance.between(votes.label[vote], given)
    cases = tally(share, (len(votes.sources), len(classes)), source, given)

    def of_each_vote(values: Floats) -> Floats:
        return np.bincount(vote, values, len(votes)).astype(float)

    def over_the_constant(worth: Floats) -> Floats:
        """Each candidate has a best constant of its own, since it may have had other items."""
        loss = (cases * worth) @ distance.between(classes[:, None], classes)
        constant = np.lexsort((-cases, loss.round(9)))[:, 0]
        nearer = distance.between(constant[source], given) - missed_by
        return of_each_vote(share * worth[source, given] * nearer)

    by_item = over_members = over_the_constant(np.ones_like(cases))
    if (rare_kinds(members) != UNKNOWN).any():
        of_members = votes.weight * members.disagreement(distance)[votes.item]
        over_members = np.where(members.shared[votes.item], of_members - of_each_vote(share * missed_by), 0)
    return panel.table(
        votes,
        # A class with only a few cases can't count as much as the others: luck would decide.
        by_class=over_the_constant(1 / np.maximum(cases, FEWEST_CASES)),
        by_item=by_item,
        over_members=over_members,
        exceptions=of_each_vote(beside.data * (given != cases.argmax(axis=1)[source])),
    )


class ConstantTest:
    """The test on a table of gains. Its arrays have an entry for each of the form's `sources`."""

    def __init__(self, table: pd.DataFrame, sources: int) -> None:
        strength = evidence.strength(table, table[["by_class", "by_item", "over_members"]])
        self._by_class = evidence.for_each(strength["by_class"], sources)
        self._by_item = evidence.for_each(strength["by_item"], sources)
        self._over_members = evidence.for_each(strength["over_members"], sources)
        self._exceptions = evidence.for_each(evidence.counted_once(table, table["exceptions"]), sources)

    def by_class(self, level: float) -> list[Hurdle]:
        """There must be enough exceptions to tell a candidate from a constant, and then it must be better."""
        with np.errstate(divide="ignore"):
            to_enough = FEWEST_CASES / self._exceptions.round(9)
        to_beat = evidence.growth_to_clear(self._by_class, level)
        return [
            Hurdle(NO_VARIETY, to_enough, failed=np.zeros(len(to_enough), bool)),
            Hurdle(CONSTANT, to_beat, failed=(to_beat > MOST_GROWTH) & (to_enough <= 1)),
        ]

    def by_item(self, level: float) -> Hurdle:
        failed = (self._by_item <= 0) & (-self._over_members > evidence.clear_from(level))
        return Hurdle(CONSTANT, np.where(failed, np.inf, 0), failed)
