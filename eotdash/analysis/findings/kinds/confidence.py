"""Sources whose confidence can't be believed: it is too high, or it says nothing of when they are right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import Checks
from eotdash.analysis.findings.confidence import rated_rows, stated_chances
from eotdash.analysis.findings.finding import Finding, Kind
from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.arrays import Rows
from eotdash.message import Message, Share
from eotdash.tally.binomial import p_value
from eotdash.tally.enough import ENOUGH_ITEMS

OVERCONFIDENT = Kind(
    "overconfident",
    1,
    "Don't take its confidence for a probability. Set any threshold by its accuracy at each level.",
    "You are right less often than your confidence says. What makes you sure of an item?",
    blames=False,
)
EMPTY = Kind(
    "confidence means nothing",
    1,
    "Don't filter or route items by its confidence.",
    "You are no more often right when you say that you are sure. How do you choose your confidence?",
    blames=False,
)

SMALLEST_EXCESS = 0.1
"""How far the stated chance must be above the share that is right."""
BY_LUCK = 0.005
"""The most chance that a source which is as right as it says misses so often."""
NO_BETTER_THAN, STANDARD_ERRORS = 0.6, 2.5
"""The chance that a right vote is surer than a wrong one, a half for a coin, must be clearly under this."""
NEXT_TO_A_COIN = 0.54
"""And its estimate under this."""


def find(inquiry: Inquiry) -> Iterator[Finding]:
    checks = inquiry.checks
    if not checks.votes.has_confidence:
        return
    for source in np.flatnonzero(inquiry.judged).tolist():
        rows = rated_rows(checks, source)
        # The others settle only the easier items, which flatter it. So known labels are also asked alone.
        by_known_labels = _overconfident(checks, source, rows[checks.given[rows]])
        overconfident = by_known_labels or _overconfident(checks, source, rows)
        yield from filter(None, (overconfident, _empty(checks, source, rows)))


def _overconfident(checks: Checks, source: int, rows: Rows) -> Finding | None:
    if len(rows) < ENOUGH_ITEMS:
        return None
    stated = stated_chances(checks.votes.confidence[checks.rows[source]], checks.votes.confidence[rows])
    if stated is None:
        return None
    # Some of its misses are the others' own mistakes.
    excusable = 1 - (stated * checks.sureness[rows]).mean()
    weight = checks.votes.weight[rows]
    total, missed = weight.sum(), float(weight @ (1 - checks.matched[rows]))
    if missed / total < excusable + SMALLEST_EXCESS or p_value(missed, total, excusable) > BY_LUCK:
        return None
    counts = "It gives its checked votes {stated:.0%} on average, and {part} of them are right."
    evidence = Message(counts, stated=stated.mean(), part=Share(weight[~checks.missed[rows]].sum(), total))
    headline = Message("Overconfident: it is right less often than it says.")
    return Finding(
        checks.votes.sources[source], OVERCONFIDENT, headline, evidence, _surest_misses(checks, rows)
    )


def _empty(checks: Checks, source: int, rows: Rows) -> Finding | None:
    """By the area under the ROC curve, which is Mann and Whitney's statistic."""
    confidence, missed = checks.votes.confidence[rows], checks.missed[rows]
    wrong, right = missed.sum(), (~missed).sum()
    if min(wrong, right) < ENOUGH_ITEMS:
        return None
    rank = pd.Series(confidence).rank().to_numpy() / len(rows)
    area = 0.5 + rank[~missed].mean() - rank[missed].mean()
    error = rank.std() * np.sqrt(1 / wrong + 1 / right)
    if area > NEXT_TO_A_COIN or area + STANDARD_ERRORS * error > NO_BETTER_THAN:
        return None

    # The surer votes are those above the cut that comes nearest to halving them.
    values, counts = np.unique(confidence, return_counts=True)
    surer = confidence > values[np.abs(counts.cumsum() - len(rows) / 2 + 0.25).argmin()]
    if surer.any():
        counts_said = "Of its surer votes, {surer} are right. Of the rest, {rest}."
        parts = [Share((side & ~missed).sum(), side.sum()) for side in (surer, ~surer)]
        evidence = Message(counts_said, surer=parts[0], rest=parts[1])
    else:
        said = "It gives the same confidence to all its checked votes, of which {part} are wrong."
        evidence = Message(said, part=Share(wrong, len(rows)))
    is_reversed = area + STANDARD_ERRORS * error < 0.5
    headline = "It is more often wrong when it is surer." if is_reversed else "Its confidence means nothing."
    return Finding(
        checks.votes.sources[source], EMPTY, Message(headline), evidence, _surest_misses(checks, rows)
    )


def _surest_misses(checks: Checks, rows: Rows) -> Rows:
    votes, rows = checks.votes, rows[checks.missed[rows]]
    return pd.unique(votes.item[rows[np.lexsort((votes.item[rows], -votes.confidence[rows]))]])
