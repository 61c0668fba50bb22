"""Findings for the sources that the fit took as copies of each other."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.arrays import Mask
from eotdash.message import Message, Share
from eotdash.tally.agreement.overall import pairwise_agreement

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
    position = {name: source for source, name in enumerate(checks.votes.sources)}
    pairs = pairwise_agreement(family.votes)
    pairs = pairs[families[pairs["source"].map(position)] == families[pairs["other"].map(position)]]
    first = _votes_first(family)
    pairs = pairs.assign(leads=first[pairs["other"].map(position)], same=pairs["shared"] * pairs["agreement"])
    closest = pairs.sort_values(["leads", "same", "other"], ascending=[False, False, True])
    return [
        Finding(
            pair.source,
            COPIES,
            Message(
                "Gives nearly the same votes as {other}, {so:s}.",
                other=pair.other,
                so="and gives them later" if pair.leads else "so one may copy the other",
            ),
            _evidence(checks, position[pair.source], pair.same, pair.shared),
        )
        for pair in closest.drop_duplicates("source").itertuples()
        if not first[position[pair.source]]
    ]


def _evidence(checks: Checks, source: int, same: float, shared: int) -> Message:
    if checks.profiles.one_sided[source]:
        counts, part = (
            "That source votes too on {part} of its items.",
            Share(shared, len(checks.items_of(source))),
        )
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
