"""The alternative annotator test (Calderon, Reichart and Dror, ACL 2025).

Each member of the reference is left out in turn. On each item, whichever of the member and the candidate is
closer to the other members wins, and a tie is a win for both. A one-sided t-test asks whether the member's
lead is below the margin. The candidate passes if, after the Benjamini–Yekutieli correction, it is for at
least half of the members. One addition: a source's repeat votes on an item share one voice.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import digamma, stdtr

from eotdash.arrays import Floats
from eotdash.tally.agreement.pairing import Pairing, unit_scores
from eotdash.votes import Votes

FEWEST_ITEMS = 30
FALSE_DISCOVERY_RATE = 0.05
PASS_MARK = 0.5
COUNTS = ["items", "won", "lost"]


def duels(votes: Votes) -> pd.DataFrame:
    """Each `source` and `member` that meet, their `items`, and those the source `won` or `lost` outright."""
    inside = votes.roster.in_reference[votes.source]
    members, candidates = votes.select(inside), votes.select(~inside)
    pairing, scores = Pairing(members), unit_scores(votes)

    # Candidates that give an item the same answer fare alike, so a member meets each answer once.
    cell = candidates.item.astype(np.int64) * len(votes.classes) + candidates.label
    answers, answer = np.unique(cell, return_inverse=True)
    item, label = np.divmod(answers, len(votes.classes))
    on_item = sparse.csr_array(
        (pairing.shared[item], (item, np.arange(len(item)))), (len(votes.items), len(item))
    )
    vote, met = on_item[members.item].nonzero()
    member_off = pairing.from_others(vote, members.label[vote], scores)
    lead = member_off - pairing.from_others(vote, label[met], scores)

    shape = len(votes.sources), len(answers)
    given = sparse.csr_array((candidates.weight, (answer, candidates.source)), shape[::-1])
    items, won, lost = (
        sparse.csr_array((members.weight[vote] * counted, (members.source[vote], met)), shape) @ given
        for counted in (1, lead > 1e-9, lead < -1e-9)
    )
    member, source = items.nonzero()
    counts = (
        table.sorted_indices()[member, source] if len(member) else np.zeros(0) for table in (items, won, lost)
    )
    names = pd.Index(votes.sources, dtype="str")
    table = {"source": names[source], "member": names[member], **dict(zip(COUNTS, counts, strict=True))}
    return pd.DataFrame(table).round({"items": 6})


class AltTest:
    """Its arrays follow `sources`, the candidates that share enough items with some member."""

    def __init__(self, met: pd.DataFrame) -> None:
        met = met[met["items"] >= FEWEST_ITEMS]
        self._source, self.sources = pd.factorize(met["source"])
        self._items, won, lost = met[COUNTS].to_numpy(float).T
        self._lead = (lost - won) / self._items
        self._variance = np.maximum((lost + won) / self._items - self._lead**2, 1e-30)
        self.members = np.bincount(self._source)
        self.advantage = np.bincount(self._source, 1 - lost / self._items) / self.members

    def winning_rate(self, margin: float, growth: float = 1) -> Floats:
        """With `growth`, what it would be on so many times the items, if they went as these did."""
        freedom = growth * self._items - 1
        p_values = stdtr(freedom, (self._lead - margin) * np.sqrt(freedom / self._variance))
        order = np.lexsort((p_values, self._source))
        source, tests = self._source[order], self.members[self._source[order]]
        rank = np.arange(len(order)) + 1 - (self.members.cumsum() - self.members)[source]
        harmonic = digamma(tests + 1) + np.euler_gamma
        rejected = np.zeros(len(self.members), int)
        below = p_values[order] <= FALSE_DISCOVERY_RATE * rank / (tests * harmonic)
        np.maximum.at(rejected, source, rank * below)
        return rejected / self.members
