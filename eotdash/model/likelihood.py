"""Figure 1 of the paper, with ν integrated out and y summed over its nodes:

p(votes | C) = Π_items Σ_g w_g Π_votes π(vote | y_g, C_source)
"""

from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy import sparse

from eotdash.arrays import Codes, Floats
from eotdash.model.prior import Prior, Tables
from eotdash.model.size import pad, padded, padded_sources
from eotdash.tally.sources.profiles import Profiles

RULE_ITEMS = 30
"""The items that only rules check each other on are together worth this many, as evidence about the sources.

Rules are far from independent. At full worth their overlaps cost 5 points of accuracy on real rule sets.
"""


class Observed(NamedTuple):
    """The votes in arrays of a few fixed sizes, so that data of about the same size shares compiled code."""

    worth: Floats
    """(patterns,) How many items have each pattern."""
    pattern: Codes
    cell: Codes
    """source × d + class"""
    weight: Floats
    table: Floats | None
    """(patterns, L × d) The same weights, where they fill enough of it for a matrix product to be quicker."""

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        patterns = profiles.patterns
        worth = patterns.count.astype(float)
        if profiles.one_sided.any():
            choosing = ~profiles.one_sided[np.argsort(patterns.order.source)]
            voters = patterns.tally().sum(axis=1)
            unchecked = patterns.tally(choosing[patterns.source]).sum(axis=1) < 1.5
            worth[unchecked] /= 1 + worth @ (unchecked & (voters > 0)) / RULE_ITEMS
        rows, votes = padded(len(worth)), padded(len(patterns.pattern))
        cells = padded_sources(len(profiles.side)) * patterns.classes
        columns = pad(patterns.pattern, votes, rows - 1), pad(patterns.cell, votes, 0)
        weight, table = pad(patterns.weight, votes, 0.0), None
        if rows * cells <= 16 * votes:
            table = sparse.coo_array((weight, columns), (rows, cells)).toarray()
        return cls(pad(worth, rows, 0.0), *columns, weight, table)

    def log_joint(self, tables: Tables) -> Array:
        """(patterns, G) The log probability of each pattern's votes together with each node."""
        evidence = tables.evidence.reshape(-1, len(tables.nodes))
        if self.table is not None:
            said = jnp.dot(self.table, evidence)
        else:
            each = evidence[self.cell] * self.weight[:, None]
            said = jax.ops.segment_sum(each, self.pattern, len(self.worth), indices_are_sorted=True)
        return said + tables.log_weights + tables.silence.sum(axis=0)


def log_posterior(latent: Array, prior: Prior, observed: Observed) -> tuple[Array, Tables]:
    """Up to a constant."""
    log_prior, tables = prior(latent)
    return log_prior + observed.worth @ jax.nn.logsumexp(observed.log_joint(tables), axis=1), tables
