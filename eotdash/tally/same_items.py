"""Sources set beside each other on the items that they share.

    what a vote earns = its item's ease + its source's lead + luck

The leads come from least squares, with an ease of its own for each item. So a source gains only by doing
better than the others on the very same item, and sources that never meet are compared through those that meet
both.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from eotdash.arrays import Floats, Mask, Rows
from eotdash.tally.enough import ENOUGH_ITEMS

LEVEL_VOTES = 5
"""Each source starts level with the others, by as much as so many shared votes would show. Teams that hardly
meet then come out alike."""
MOST_SOLVED = 400
"""The busiest sources are solved for together. Each of the others takes its colleagues to be average."""


class SameItems:
    """All values are per vote, and each vote counts for its `weight`."""

    def __init__(self, item: Rows, source: Rows, weight: Floats, shape: tuple[int, int]) -> None:
        """`shape` has the number of sources, and of items."""
        self.item, self.source, self.weight, self.shape = item, source, weight, shape
        self.on_item = np.bincount(item, weight, shape[1]).clip(1e-12)
        self.size = np.bincount(source, weight, shape[0]).clip(1e-9)

    def leads(self, values: Floats) -> Floats:
        """(L,) How much more each source earns than the average one would on the same items."""
        return self._solve(self._by_source(self._above_the_item(values))[:, None])[:, 0]

    def ease(self, values: Floats, leads: Floats, share: Floats) -> tuple[Floats, Floats]:
        """(L,) How much more an average source would earn on each one's items than on all, and its error.

        The colleagues show that where there are any. A source's other items are as much easier as it found
        them. `share` is each vote's part of its source's voice. With too few shared items the error is
        infinite.
        """
        source, weight = self.source, self.weight
        found, own_weight = values - leads[source], weight / share
        company = self.on_item[self.item] - own_weight
        shared = (company > 1e-6) & (weight > 0)
        enough = np.bincount(source, share * shared, self.shape[0]) >= ENOUGH_ITEMS
        if not enough.any():
            return np.zeros(self.shape[0]), np.full(self.shape[0], np.inf)
        by_all = np.bincount(self.item, weight * found, self.shape[1])[self.item]
        by_colleagues = (by_all - own_weight * found) / company.clip(1e-6)
        lead = np.where(shared, values - by_colleagues, 0)

        shared_size = self._by_source(shared).clip(1e-9)
        mean, mean_lead = self._by_source(values) / self.size, self._by_source(lead) / shared_size
        ease = mean - mean_lead - weight @ found / weight.sum()

        # Each vote's pull on that difference of two means gives its variance.
        pull = (values - mean[source]) / self.size[source]
        pull -= shared * (lead - mean_lead[source]) / shared_size[source]
        # A few like items would show next to no spread, so it is at least that of a random share of them all.
        spread = np.cov(by_colleagues[shared], aweights=weight[shared] ** 2)
        at_random = spread * self._by_source(weight * shared) / shared_size**2
        error = np.sqrt(np.maximum(self._by_source(weight * pull**2), at_random))
        return np.where(enough, ease, 0), np.where(enough, error, np.inf)

    def noise_of_ease(self, values: Floats, leads: Floats, resampling: Floats) -> Floats:
        """(L, S) How a source's mean less its lead moves, with the items weighed by each column of (N, S)."""

        def moves(parts: Floats) -> Floats:
            cells = (self.weight * parts).astype(np.float32)
            return self._table(cells) @ resampling - self._by_source(parts)[:, None]

        mean = self._by_source(values) / self.size
        of_the_mean = moves(values - mean[self.source]) / self.size[:, None]
        return of_the_mean - self._solve(moves(self._above_the_item(values - leads[self.source])))

    def _above_the_item(self, values: Floats) -> Floats:
        means = np.bincount(self.item, self.weight * values, self.shape[1]) / self.on_item
        return values - means[self.item]

    def _by_source(self, values: Floats | Mask) -> Floats:
        return np.bincount(self.source, self.weight * values, self.shape[0]).astype(float, copy=False)

    def _table(self, cells: Floats) -> sparse.csr_array:
        return sparse.csr_array((cells, (self.source, self.item)), self.shape)

    def _solve(self, sums: Floats) -> Floats:
        diagonal, busiest, factor = self._equations
        solved = sums / diagonal[:, None]
        solved[busiest] = cho_solve(factor, sums[busiest], check_finite=False)
        return solved

    @cached_property
    def _equations(self) -> tuple[Floats, Rows, tuple[Floats, bool]]:
        """The normal equations with the items' ease taken out: their diagonal, and the busiest's block."""
        table = self._table(self.weight / np.sqrt(self.on_item)[self.item])
        own = self.size + LEVEL_VOTES
        diagonal = own - table.power(2).sum(axis=1)
        busiest = np.argsort(-diagonal, kind="stable")[:MOST_SOLVED]
        block = table[busiest]
        matrix = np.diag(own[busiest]) - (block @ block.T).toarray()
        return diagonal, busiest, cho_factor(matrix, check_finite=False)
