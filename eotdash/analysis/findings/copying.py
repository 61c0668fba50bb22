"""Findings for the sources that the fit took as copies of each other."""

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.kinds import Finding, Kind
from eotdash.tally.agreement import pairwise_agreement
from eotdash.wording import share


def copiers(checks: Checks) -> dict[int, Finding]:
    """Where the times show who votes first, that source is not the one copying."""
    related = np.bincount(checks.family)[checks.family] > 1
    if not related.any():
        return {}
    family = checks.select(related[checks.votes.source])
    position = {name: source for source, name in enumerate(checks.votes.sources)}
    pairs = pairwise_agreement(family.votes)
    pairs = pairs[checks.family[pairs["source"].map(position)] == checks.family[pairs["other"].map(position)]]
    first = _votes_first(family)
    pairs = pairs.assign(leads=first[pairs["other"].map(position)], same=pairs["shared"] * pairs["agreement"])
    closest = pairs.sort_values(["leads", "same", "other"], ascending=[False, False, True])
    return {
        position[pair.source]: Finding(
            pair.source,
            Kind.COPIES,
            f"Gives nearly the same votes as “{pair.other}”, "
            + ("and gives them later." if pair.leads else "so one may copy the other."),
            _evidence(checks, position[pair.source], pair.same, pair.shared),
        )
        for pair in closest.drop_duplicates("source").itertuples()
        if not first[position[pair.source]]
    }


def _evidence(checks: Checks, source: int, same: float, shared: int) -> str:
    if checks.one_sided[source]:
        own = len(checks.items_of(source))
        return f"That source votes too on {share(shared, own)} of its items. The fit gives them one voice."
    return (
        f"They agree on {share(same, shared)} of their shared items, more than sources working apart would. "
        "The fit gives them one voice."
    )


def _votes_first(checks: Checks) -> np.ndarray:
    """(L,) Whether a source nearly always votes before the rest of its family."""
    votes = checks.votes
    times = pd.Series(votes.time).groupby([votes.item, checks.family[votes.source]])
    shared, earliest = times.transform("count") > 1, times.rank(method="max") == 1
    turns, leads = (
        np.bincount(votes.source, mask, len(votes.sources)) for mask in (shared, shared & earliest)
    )
    return leads > 0.9 * turns
