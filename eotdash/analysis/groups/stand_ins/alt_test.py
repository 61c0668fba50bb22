"""The alternative annotator test (Calderon, Reichart and Dror, ACL 2025).

Each member of the reference is left out in turn. On each item, whichever of the member and the candidate is
closer to the other members wins, and a tie is a win for both. A one-sided t-test asks whether the member's
lead is below the margin. The candidate passes if, after the Benjamini–Yekutieli correction, it is for at
least half of the members. One addition: a source's repeat votes on an item share one voice.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import digamma, stdtr

from eotdash.analysis.groups.stand_ins.evidence import LEVEL, MOST_GROWTH
from eotdash.analysis.groups.stand_ins.panel import Panel
from eotdash.arrays import Codes, Floats, Mask, Rows
from eotdash.tally.agreement.distances import by_value

FEWEST_ITEMS = 30
"""The authors skip a member who shares fewer with the candidate."""
PASS_MARK = 0.5
TIE = 1e-9
"""A smaller lead is rounding error."""
_GROWTHS = np.r_[1, np.geomspace(1.1, MOST_GROWTH, 25)]


def leads(panel: Panel, vote: Rows, label: Codes) -> Floats:
    """How much closer each label is to the other members than a member's vote is."""
    members, distance = panel.members, by_value(panel.votes.question)
    own = members.votes.label[vote]
    return members.from_others(vote, own, distance) - members.from_others(vote, label, distance)


def duels(panel: Panel) -> pd.DataFrame:
    """A row for each `source` and `member` that meet.

    It has their `items`, those that the source `won` and `lost` outright, and `squares`: the sum over the
    items of (lost − won)².
    """
    members, candidates = panel.members.votes, panel.contested
    sources, classes = len(panel.votes.sources), len(panel.votes.classes)

    # Candidates that give an item the same answer fare alike, so a member meets each answer once.
    cell = candidates.item.astype(np.int64) * classes + candidates.label
    answers, answer = np.unique(cell, return_inverse=True)
    item, label = np.divmod(answers, classes)
    given = sparse.csr_array((candidates.weight, (answer, candidates.source)), (len(answers), sources))
    shape = len(panel.votes.items), len(answers)
    on_item = sparse.csr_array((np.ones(len(answers)), (item, np.arange(len(answers)))), shape)
    vote, met = on_item[members.item].nonzero()
    lead = leads(panel, vote, label[met])

    def count(counted: Mask) -> pd.Series:
        cells = members.weight[vote][counted], (members.source[vote][counted], met[counted])
        table = (sparse.csr_array(cells, (sources, len(answers))) @ given).tocoo()
        return pd.Series(table.data, table.col.astype(np.int64) * sources + table.row)

    counts = pd.DataFrame({"items": count(np.ones(len(lead), bool))})
    counts = counts.assign(won=count(lead > TIE), lost=count(lead < -TIE)).fillna(0)
    source, member = np.divmod(counts.index.to_numpy(), sources)
    return counts.reset_index(drop=True).assign(
        source=panel.source_number[source],
        member=panel.source_number[member],
        squares=(counts["won"] + counts["lost"]).to_numpy(),
    )


def added_up(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Several tables of duels as one."""
    return pd.concat(tables).groupby(["source", "member"], as_index=False).sum()


class AltTest:
    """The test on a table of duels. Its arrays have an entry for each of the form's `sources`."""

    def __init__(self, met: pd.DataFrame, sources: int) -> None:
        met = met.assign(items=met["items"].round(6))
        self.most_shared = np.zeros(sources)
        """The most items that a source shares with any one member."""
        np.maximum.at(self.most_shared, met["source"], met["items"])

        met = met[met["items"] >= FEWEST_ITEMS]
        self._source, self._items = met["source"].to_numpy(), met["items"].to_numpy()
        self._lead = (met["lost"] - met["won"]).to_numpy() / self._items
        # Above 0, so that a duel whose items all went alike has an outcome.
        self._variance = np.maximum(met["squares"].to_numpy() / self._items - self._lead**2, 1e-30)
        self.members = np.bincount(self._source, minlength=sources)
        """How many members share enough items with it to count."""
        self.advantage = self._mean_over_members(1 - met["lost"].to_numpy() / self._items)

    def matched(self, margin: float, level: float = LEVEL, growth: float = 1) -> Rows:
        """How many members a source matches. With `growth`, on so many times these items."""
        p_values = self._p_values(margin, growth)
        order = np.lexsort((p_values, self._source))
        source = self._source[order]
        tests = self.members[source]
        first_of_source = self.members.cumsum() - self.members
        rank = np.arange(len(order)) + 1 - first_of_source[source]
        harmonic = digamma(tests + 1) + np.euler_gamma
        below = p_values[order] <= level * rank / (tests * harmonic)
        rejected = np.zeros(len(self.members), int)
        np.maximum.at(rejected, source[below], rank[below])
        return rejected

    def winning_rate(self, margin: float, level: float = LEVEL, growth: float = 1) -> Floats:
        """The share of the members that a source matches. NaN where none counts."""
        return self.matched(margin, level, growth) / np.where(self.members, self.members, np.nan)

    def passes(self, margin: float, level: float = LEVEL, growth: float = 1) -> Mask:
        return self.winning_rate(margin, level, growth) >= PASS_MARK

    def growth_to_pass(self, margin: float, level: float) -> Floats:
        """How many times the items it takes to pass, or infinity."""
        growth = np.full(len(self.members), np.inf)
        for times in _GROWTHS[::-1]:
            growth[self.passes(margin, level, times)] = times
        return growth

    def clearly_behind(self, level: float) -> Mask:
        """Whether half of the members or more lead the source by more than luck would."""
        behind = 1 - self._p_values(margin=0) <= level
        return self._mean_over_members(behind.astype(float)) >= PASS_MARK

    def _p_values(self, margin: float, growth: float = 1) -> Floats:
        freedom = growth * self._items - 1
        return stdtr(freedom, (self._lead - margin) * np.sqrt(freedom / self._variance))

    def _mean_over_members(self, values: Floats) -> Floats:
        total = np.bincount(self._source, values, len(self.members))
        return total / np.where(self.members, self.members, np.nan)
