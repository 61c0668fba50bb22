"""What the calibration's weights multiply, and the same as a sparse design matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats, Rows


@dataclass(frozen=True, eq=False)
class Features:
    logs: Floats
    """(2, patterns, d) What g and h multiply. A scale has two more, and camps one."""
    shares: Floats
    """(patterns, d)"""
    votes: sparse.csr_array
    """(patterns, L × d)"""

    def design(self, patterns: Rows | slice) -> sparse.csr_array:
        """A row for each class of each of these patterns, and a column for each weight."""
        logs, shares, votes = self.logs[:, patterns], self.shares[patterns], self.votes[patterns].tocoo()
        size, classes = shares.shape
        row, label = np.arange(size * classes).reshape(size, classes), np.arange(classes)
        pattern, voted = np.nonzero(shares)
        source, vote = np.divmod(votes.col, classes)
        first = len(logs)
        # The values, rows and columns of the first weights, and then those of k, W and u.
        blocks = (
            (logs, row, np.arange(first)[:, None, None]),
            (1, row, first + label),
            (shares[pattern, voted, None], row[pattern], first + classes * (1 + voted[:, None]) + label),
            (votes.data, row[votes.row, vote], first + classes + classes**2 + source),
        )
        columns = zip(*(np.broadcast_arrays(*block) for block in blocks), strict=True)
        value, *place = (np.concatenate([part.ravel() for part in column]) for column in columns)
        width = first + classes + classes**2 + votes.shape[1] // classes
        return sparse.csr_array((value.astype(np.float32), tuple(place)), (row.size, width))

    def chances(self, patterns: Rows | slice, weights: Floats) -> Floats:
        """(patterns, d, S) The probability of each class, under each draw of the weights."""
        chances = (self.design(patterns) @ weights).reshape(-1, self.shares.shape[1], weights.shape[1])
        chances -= chances.max(axis=1, keepdims=True)
        np.exp(chances, out=chances)
        chances /= chances.sum(axis=1, keepdims=True)
        return chances
