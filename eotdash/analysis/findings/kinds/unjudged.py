"""Why a source was not judged."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from eotdash.analysis.findings.checks import ENOUGH_CHECKS
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.message import Message

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

FEW_VOTES = Kind(
    "too few votes", 0, "Give the source more items that at least two others also vote on.", blames=False
)
UNSETTLED = Kind("others unsure", 0, "Have more sources vote on its items.", blames=False)
ALONE = Kind(
    "can't be assessed",
    0,
    "Have a third source vote on 30 or more of the same items, or give known labels for as many.",
    blames=False,
)


def find(review: "Review") -> Iterator[Finding]:
    checks, parts = review.checks, review.checks.overlap
    checked, cast = checks.table.sum(axis=(1, 2)).tolist(), checks.voted.sum(axis=1).tolist()
    partnered = np.bincount(parts.part)[parts.part] > 1
    for source, name in enumerate(checks.votes.sources):
        if not parts.assessable[source]:
            why = "Too few of its items have another source's vote." if cast[source] else "It has no votes."
            if checks.votes.roster.in_reference[source]:
                why = "It is the only member of the reference on its items."
            elif partnered[source]:
                why = "Its items have one other vote at most, and when two disagree, either may be wrong."
            yield Finding(name, ALONE, Message("Can't be assessed."), Message(why))
        elif checked[source] < ENOUGH_CHECKS and source not in review.blind:
            counts = "{checked} of its {cast:vote} could be checked. It takes {enough}."
            evidence = Message(counts, checked=checked[source], cast=cast[source], enough=ENOUGH_CHECKS)
            if cast[source] < 3 * ENOUGH_CHECKS:
                yield Finding(name, FEW_VOTES, Message("Too few votes to judge."), evidence)
            else:
                yield Finding(name, UNSETTLED, Message("The others are too unsure to check it."), evidence)
