"""Sources that got worse over time, and fell behind their colleagues on the same items."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Floats, Mask, Rows
from eotdash.message import Message, Share
from eotdash.tally.enough import ENOUGH_ITEMS

WORSE = Kind(
    "got worse",
    2,
    "Ask what changed around then: the workload, the tool or the instructions.",
    "You matched the others more often earlier on than later. Did something change?",
)

SPLITS = np.array([0.25, 0.5, 0.75])
"""The shares of a source's votes after which a fall is looked for."""
SMALLEST_FALL = 0.12
"""In its match rate."""
STANDARD_ERRORS = 2.8
"""Luck passes this at one of the splits for about one source in 150."""
BEHIND_BY, BEHIND_A_STEADY_TEAM = 3, 1.5
"""The same for the fall in its lead over its colleagues. Where they fell too, that is the only real test."""
STEADY = 1.5
"""Its colleagues fell too if by more standard errors than this."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks, votes = inquiry.checks, inquiry.checks.votes
    if np.isnat(votes.time).all():
        return
    # A repeat vote shows no more of an item than the first did.
    repeat = pd.DataFrame({"item": votes.item, "source": votes.source}).duplicated().to_numpy()
    dated = ~np.isnat(votes.time) & ~repeat
    for source in np.flatnonzero(inquiry.judged).tolist():
        rows = checks.rows[source][dated[checks.rows[source]]]
        checked = rows[checks.checked[rows]]
        moment = _steepest_fall(votes.time[checked], checks.matched[checked])
        if moment is not None and (inquiry.is_alone or _fell_behind(inquiry, source, rows, moment)):
            yield _finding(inquiry, source, checked, moment)


def _steepest_fall(time: np.ndarray, matched: Floats) -> np.datetime64 | None:
    """Splitting at a time, not at a row, keeps the file's order out of it when times are equal."""
    if len(time) < 2 * ENOUGH_ITEMS:
        return None
    found, strongest = None, STANDARD_ERRORS
    for moment in np.sort(time)[(SPLITS * len(time)).astype(int)]:
        fall, strength = _fall(matched, time >= moment)
        if fall >= SMALLEST_FALL and strength > strongest:
            found, strongest = moment, strength
    return found


def _fall(values: Floats, late: Mask) -> tuple[float, float]:
    """How much lower the late values are, and by how many standard errors. Zeros with too few."""
    counts = np.bincount(late, minlength=2)
    if counts.min() < ENOUGH_ITEMS or not values.var():
        return 0, 0
    fall = values[~late].mean() - values[late].mean()
    return fall, fall / np.sqrt(values.var() * (1 / counts).sum())


def _fell_behind(inquiry: Inquiry, source: int, rows: Rows, moment: np.datetime64) -> bool:
    time, colleagues = inquiry.checks.votes.time, inquiry.colleagues
    compared = rows[~np.isnan(colleagues.lead[rows])]
    lead, late = colleagues.lead[compared], time[compared] >= moment
    _, their_fall = _fall(colleagues.agreement[compared] - lead, late)
    bar = BEHIND_BY if their_fall > STEADY or colleagues.mostly_paired(compared) else BEHIND_A_STEADY_TEAM
    # Its own leads are quick to test. Only then is everyone's change worked out.
    if _fall(lead, late)[1] < bar - 1:
        return False
    return bool(colleagues.change(time < moment, time >= moment).z[source] < -bar)


def _finding(inquiry: Inquiry, source: int, rows: Rows, moment: np.datetime64) -> Finding:
    checks, votes = inquiry.checks, inquiry.checks.votes
    late = votes.time[rows] >= moment
    evidence = Message(
        "Of its checked votes, {early} match before {day:s}, and {late} from then on.",
        early=Share(checks.matched[rows[~late]].sum(), (~late).sum()),
        late=Share(checks.matched[rows[late]].sum(), late.sum()),
        day=f"{moment.item():%Y-%m-%d}",
    )
    items = np.unique(votes.item[rows[late & checks.missed[rows]]])
    return Finding(votes.sources[source], WORSE, Message("Got worse over time."), evidence, items)
