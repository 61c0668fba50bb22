"""Why a source was not judged."""

from collections.abc import Iterator

import numpy as np

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.message import Message
from eotdash.tally.enough import ENOUGH_ITEMS

FEW_VOTES = Kind(
    "too few votes", 0, "Give the source more items that at least two others also vote on.", blames=False
)
UNSETTLED = Kind(
    "others unsure",
    0,
    "Have more sources vote on its items, or label some random ones on Check.",
    blames=False,
)
ALONE = Kind(
    "can't be assessed",
    0,
    f"Have a third source vote on {ENOUGH_ITEMS} or more of its items, or give known labels for as many.",
    blames=False,
)
BREAKS_TIES = Kind(
    "breaks ties",
    0,
    "To compare it with the others, also give it some items on which they agree.",
    blames=False,
)
FEW_KNOWN = Kind("too few known labels", 0, "Label more random items on Check.", blames=False)

PLENTY = 3 * ENOUGH_ITEMS
"""With so many votes, it is not for lack of them that too few could be checked."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks = inquiry.checks
    unjudged = ~(inquiry.judged | inquiry.is_blind | checks.cleared) | ~checks.assessable | checks.breaks_ties
    if not unjudged.any():
        return
    votes, cast = checks.votes, checks.voted.sum(axis=1)
    has_company = np.bincount(votes.item, votes.weight)[votes.item] > 1.5
    shared = np.bincount(votes.source, has_company, len(cast))
    for source in np.flatnonzero(unjudged).tolist():
        kind, headline, evidence = _why(inquiry, source, int(cast[source]), int(shared[source]))
        items = np.sort(votes.item[checks.rows[source]])
        yield Finding(votes.sources[source], kind, Message(headline), evidence, items)


def _why(inquiry: Inquiry, source: int, cast: int, shared: int) -> tuple[Kind, str, Message]:
    checks = inquiry.checks
    checked = int(checks.total[source])
    if inquiry.is_alone:
        counts = "{checked} of its items have a known label that was drawn at random. It takes {enough}."
        return (
            FEW_KNOWN,
            "It takes known labels to judge it.",
            Message(counts, checked=checked, enough=ENOUGH_ITEMS),
        )
    if checks.breaks_ties[source]:
        why = "It votes mostly where the others disagree, so one of them is always against it."
        return BREAKS_TIES, "Breaks ties.", Message(why)
    if not checks.assessable[source]:
        return ALONE, "Can't be assessed.", Message(_why_unassessed(checks, source, cast, shared))
    counts = "{checked} of its {cast:vote} could be checked. It takes {enough}."
    evidence = Message(counts, checked=checked, cast=cast, enough=ENOUGH_ITEMS)
    if cast < PLENTY:
        return FEW_VOTES, "Too few votes to judge.", evidence
    return UNSETTLED, "The others are too unsure to check it.", evidence


def _why_unassessed(checks: Checks, source: int, cast: int, shared: int) -> str:
    if checks.votes.roster.in_reference[source]:
        return "It is the only member of the reference on its items."
    if not cast:
        return "It has no votes."
    if shared < min(ENOUGH_ITEMS, cast):
        return "Too few of its items have another source's vote."
    return "Its items have one other vote at most, and when two disagree, either may be wrong."
