"""Sources that got worse over time, by more than the rest of the team did."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import ENOUGH_CHECKS
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.message import Message, Share

if TYPE_CHECKING:
    from eotdash.analysis.findings.review import Review

WORSE = Kind(
    "got worse",
    2,
    "Ask what changed around then: the workload, the tool or the instructions.",
    "You matched the others more often earlier on than later. Did something change?",
)

SPLITS = (0.25, 0.5, 0.75)
SMALLEST_FALL = 0.12
STANDARD_ERRORS = 2.8


def find(review: "Review") -> Iterable[Finding]:
    checks = review.checks
    if np.isnat(checks.votes.time).all():
        return []
    # A repeat vote shows no more of an item than the first did.
    repeat = pd.DataFrame({"item": checks.votes.item, "source": checks.votes.source}).duplicated().to_numpy()
    dated = checks.checked & ~np.isnat(checks.votes.time) & ~repeat
    order = np.flatnonzero(dated)[np.argsort(checks.votes.time[dated], kind="stable")]
    all_times, all_matched = checks.votes.time[order], np.append(0, checks.matched[order].cumsum())
    found = {}
    for source, rows in enumerate(checks.rows):
        time, matched = checks.votes.time[rows[dated[rows]]], checks.matched[rows[dated[rows]]]
        if len(time) < 2 * ENOUGH_CHECKS or not review.judged[source]:
            continue
        strongest = STANDARD_ERRORS
        # Splitting at a time, not at a row, keeps the file's order out of it when times are equal.
        for moment in np.sort(time)[(np.array(SPLITS) * len(time)).astype(int)]:
            late = time >= moment
            counts, hits = np.bincount(late, minlength=2), np.bincount(late, matched, 2)
            if counts.min() < ENOUGH_CHECKS:
                continue
            edges = np.searchsorted(all_times, [time.min(), moment, time.max() + np.timedelta64(1, "s")])
            team_counts, team_hits = np.diff(edges) - counts, np.diff(all_matched[edges]) - hits
            fall = -np.diff(hits / counts)[0]
            if team_counts.min() >= ENOUGH_CHECKS:
                fall -= max(-np.diff(team_hits / team_counts)[0], 0)
            if fall < SMALLEST_FALL:
                continue
            strength = fall / np.sqrt(matched.var() * (1 / counts).sum())
            if strength > strongest:
                strongest = strength
                evidence = Message(
                    "Of its checked votes, {early} match before {day:s}, and {late} from then on.",
                    early=Share(hits[0], counts[0]),
                    late=Share(hits[1], counts[1]),
                    day=f"{moment.item():%Y-%m-%d}",
                )
                found[source] = Finding(
                    checks.votes.sources[source], WORSE, Message("Got worse over time."), evidence
                )
    return found.values()
