"""Intraclass correlations and their F intervals, as Shrout and Fleiss (1979) define them.

The one-way forms allow missing votes, by the analysis of variance for unequal groups. A source's repeat votes
on an item are averaged.
"""

import numpy as np
from scipy import sparse
from scipy.special import fdtri

from eotdash.arrays import Floats
from eotdash.tally.agreement.coefficients import Figure
from eotdash.votes import Votes

_TINY = 1e-12
"""Keeps F finite when the sources always agree."""


def intraclass(votes: Votes, level: float) -> dict[str, Figure]:
    """ICC(1,1) and ICC(1,k). Where every source graded every shared item, ICC(2,1) and ICC(3,1) too."""
    grades = _shared_grades(votes)
    items, total = grades.shape[0], grades.nnz
    if items < 2 or np.ptp(grades.data) < _TINY:
        return {"icc": Figure(), "icc_mean": Figure()}
    grades.data -= grades.data.mean()
    voters = np.diff(grades.indptr).astype(float)

    # Sums of squares, and then their means.
    between_items = (grades.sum(axis=1) ** 2 / voters).sum()
    within_items = grades.data @ grades.data - between_items
    between = max(between_items / (items - 1), _TINY)
    within = max(within_items / (total - items), _TINY)

    typical_voters = (total - voters @ voters / total) / (items - 1)
    f = _f(between / within, items - 1, total - items, level)
    figures = {"icc": _figure((f - 1) / (f + typical_voters - 1))}
    figures["icc_mean"] = _figure(1 - 1 / f) if between > _TINY else Figure()

    sources = len(np.unique(grades.indices))
    if total == items * sources:
        between_sources = (grades.sum(axis=0) ** 2).sum() / items
        freedom = (items - 1) * (sources - 1)
        error = max((within_items - between_sources) / freedom, _TINY)
        by_source = between_sources / (sources - 1)
        figures["icc_agreement"] = _absolute_agreement(between, by_source, error, items, sources, level)
        f = _f(between / error, items - 1, freedom, level)
        figures["icc_consistency"] = _figure((f - 1) / (f + sources - 1))
    return figures


def _shared_grades(votes: Votes) -> sparse.csr_array:
    """(shared items, L) Each source's mean grade. A grade of 0 is stored too."""
    values = votes.weight * votes.question.positions[votes.label]
    grades = sparse.csr_array((values, (votes.item, votes.source)), (len(votes.items), len(votes.sources)))
    return grades[np.diff(grades.indptr) > 1]


def _f(ratio: float, above: float, below: float, level: float) -> Floats:
    """A ratio of mean squares with these degrees of freedom, and the ends of its interval."""
    return ratio / np.r_[1, fdtri(above, below, [(1 + level) / 2, (1 - level) / 2])]


def _absolute_agreement(
    between: float, by_source: float, error: float, n: int, k: int, level: float
) -> Figure:
    """ICC(2,1) of n items and k sources, from their mean squares, with Satterthwaite's degrees of freedom."""

    def icc(square: Floats) -> Floats:
        return n * (square - error) / (n * square + k * by_source + (k * n - k - n) * error)

    value = float(icc(np.array(between)))
    of_sources = k * value * by_source
    of_error = (n * (1 + (k - 1) * value) - k * value) * error
    spread = of_sources**2 / (k - 1) + of_error**2 / ((n - 1) * (k - 1))
    freedom = (of_sources + of_error) ** 2 / spread if spread else np.nan
    return _figure(icc(_f(between, n - 1, freedom, level)))


def _figure(value_and_ends: Floats) -> Figure:
    return Figure(*value_and_ends.tolist())
