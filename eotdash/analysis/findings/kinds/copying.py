"""Findings for the sources that the fit took as copies of each other."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.arrays import Mask
from eotdash.message import Message, Share
from eotdash.tally.agreement.pairs import overlapping_pairs

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

COPIES = Kind(
    "copies", 5, "See whether they share a tool or a file. Keep one, or have them vote apart.", blames=False
)


def find(review: "Review") -> list[Finding]:
    """Where the times show who votes first, that source is not the one copying."""
    checks, families = review.checks, review.checks.profiles.family
    related = np.bincount(families)[families] > 1
    if not related.any():
        return []
    family = checks.select(related[checks.votes.source])
    pairs, first, names = overlapping_pairs(family.votes), _votes_first(family), checks.votes.sources
    pairs = pairs.where(families[pairs.first] == families[pairs.second])
    table = pd.DataFrame(
        {
            "source": np.r_[pairs.first, pairs.second],
            "other": np.array(names, object)[np.r_[pairs.second, pairs.first]],
            "leads": first[np.r_[pairs.second, pairs.first]],
            "shared": np.tile(pairs.shared.round(), 2),
            "same": np.tile(pairs.shared - pairs.disagreed, 2),
        }
    )
    closest = table.sort_values(["leads", "same", "other"], ascending=[False, False, True])
    found = []
    for pair in closest.drop_duplicates("source").itertuples():
        if not first[pair.source]:
            so = "and gives them later" if pair.leads else "so one may copy the other"
            headline = Message("Gives nearly the same votes as {other}, {so:s}.", other=pair.other, so=so)
            evidence = _evidence(checks, pair.source, pair.same, pair.shared)
            found.append(Finding(names[pair.source], COPIES, headline, evidence))
    return found


def _evidence(checks: Checks, source: int, same: float, shared: float) -> Message:
    if checks.profiles.one_sided[source]:
        counts = "That source votes too on {part} of its items."
        part = Share(shared, len(checks.items_of(source)))
    else:
        counts = "They agree on {part} of their shared items, more than sources working apart would."
        part = Share(same, shared)
    return Message(counts + " The fit counts them as one.", part=part)


def _votes_first(checks: Checks) -> Mask:
    """(L,) Whether a source nearly always votes before the rest of its family."""
    votes = checks.votes
    times = pd.Series(votes.time).groupby([votes.item, checks.profiles.family[votes.source]])
    shared, earliest = times.transform("count") > 1, times.rank(method="max") == 1
    turns, leads = (
        np.bincount(votes.source, mask, len(votes.sources)) for mask in (shared, shared & earliest)
    )
    return leads > 0.9 * turns
