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
    grades = (votes.question.grades - votes.question.grades.min()) / (np.ptp(votes.question.grades) or 1)
    shape = len(votes.items), len(votes.sources)
    graded = sparse.csr_array((votes.weight * grades[votes.label], (votes.item, votes.source)), shape)
    graded = graded[np.diff(graded.indptr) > 1]
    voters, items, total = np.diff(graded.indptr).astype(float), graded.shape[0], graded.nnz
    if items < 2 or np.ptp(graded.data) < _TINY:
        return {"icc": Figure(), "icc_mean": Figure()}
    graded.data -= graded.data.mean()
    between_items = (graded.sum(axis=1) ** 2 / voters).sum()
    within_items = graded.data @ graded.data - between_items
    between = max(between_items / (items - 1), _TINY)
    each = (total - voters @ voters / total) / (items - 1)
    f = _f(between / max(within_items / (total - items), _TINY), items - 1, total - items, level)
    figures = {"icc": (f - 1) / (f + each - 1), "icc_mean": 1 - 1 / (f if between > _TINY else f * np.nan)}

    if total == items * (sources := len(np.unique(graded.indices))):
        between_sources, freedom = (graded.sum(axis=0) ** 2).sum() / items, (items - 1) * (sources - 1)
        error = max((within_items - between_sources) / freedom, _TINY)
        figures["icc_agreement"] = _two_way(
            between, between_sources / (sources - 1), error, items, sources, level
        )
        f = _f(between / error, items - 1, freedom, level)
        figures["icc_consistency"] = (f - 1) / (f + sources - 1)
    return {name: Figure(*figure.tolist()) for name, figure in figures.items()}


def _f(ratio: float, above: float, below: float, level: float) -> Floats:
    """A ratio of mean squares with these degrees of freedom, and the ends of its interval."""
    return ratio / np.r_[1, fdtri(above, below, [(1 + level) / 2, (1 - level) / 2])]


def _two_way(between: float, by_source: float, error: float, n: int, k: int, level: float) -> Floats:
    """ICC(2,1) of n items and k sources, with Satterthwaite's degrees of freedom."""

    def icc(square: Floats) -> Floats:
        return n * (square - error) / (n * square + k * by_source + (k * n - k - n) * error)

    value = float(icc(np.array(between)))
    first, second = k * value * by_source, (n * (1 + (k - 1) * value) - k * value) * error
    spread = first**2 / (k - 1) + second**2 / ((n - 1) * (k - 1))
    return icc(_f(between, n - 1, (first + second) ** 2 / spread if spread else np.nan, level))
