"""Findings for the sources that the fit took as copies of each other."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Mask, Rows
from eotdash.message import Message, Share
from eotdash.tally.agreement.pairs import overlapping_pairs

COPIES = Kind(
    "copies", 5, "See whether they share a tool or a file. Keep one, or have them vote apart.", blames=False
)
NEARLY_ALWAYS_FIRST = 0.9
"""A source that votes before the rest of its family on this share of their items is not the one copying."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks, family = inquiry.checks, inquiry.checks.profiles.family
    related = np.bincount(family)[family] > 1
    if not related.any():
        return
    names, copies = checks.votes.sources, checks.select(related[checks.votes.source])
    first = _votes_first(copies)
    for pair in _closest_pairs(copies, first).itertuples():
        if not first[pair.source]:
            so = "and gives them later" if first[pair.other] else "so one may copy the other"
            headline = Message("Gives nearly the same votes as {other}, {so:s}.", other=pair.name, so=so)
            evidence = _evidence(checks, pair.source, pair.same, pair.shared)
            yield Finding(
                names[pair.source], COPIES, headline, evidence, _alike(checks, pair.source, pair.other)
            )


def _closest_pairs(checks: Checks, first: Mask) -> pd.DataFrame:
    """For each source, the `other` of its family that it most likely copies."""
    family, pairs = checks.profiles.family, overlapping_pairs(checks.votes)
    pairs = pairs.where(family[pairs.first] == family[pairs.second])
    other = np.concatenate([pairs.second, pairs.first])
    table = pd.DataFrame(
        {
            "source": np.concatenate([pairs.first, pairs.second]),
            "other": other,
            "name": np.array(checks.votes.sources, object)[other],
            "leads": first[other],
            "shared": np.tile(pairs.shared.round(), 2),
            "same": np.tile(pairs.shared - pairs.disagreed, 2),
        }
    )
    return table.sort_values(["leads", "same", "name"], ascending=[False, False, True]).drop_duplicates(
        "source"
    )


def _alike(checks: Checks, source: int, other: int) -> Rows:
    """The items on which the two cast the same vote, their shared mistakes first."""
    votes, classes = checks.votes, len(checks.votes.classes)
    own, theirs = (
        votes.item[rows] * np.int64(classes) + votes.label[rows]
        for rows in (checks.rows[source], checks.rows[other])
    )
    alike = checks.items_of(source, np.isin(own, theirs))
    return alike[np.argsort(~np.isin(alike, checks.misses_of(source)), kind="stable")]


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
    votes, sources = checks.votes, len(checks.votes.sources)
    if np.isnat(votes.time).all():
        return np.zeros(sources, bool)
    times = pd.Series(votes.time).groupby([votes.item, checks.profiles.family[votes.source]])
    shared, earliest = times.transform("count") > 1, times.rank(method="max") == 1
    turns = np.bincount(votes.source, shared, sources)
    return np.bincount(votes.source, shared & earliest, sources) > NEARLY_ALWAYS_FIRST * turns
