"""Whether more votes were called for where the first ones disagreed, and who was called.

That turns plain counts upside down. Every item with a third vote is then a disputed one, so whoever is judged
only where two others voted looks wrong nearly always.
"""

from dataclasses import dataclass

import numpy as np

from eotdash.arrays import Floats, Mask
from eotdash.tally.enough import ENOUGH_ITEMS
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes

TIMES_THE_ODDS = 50
"""How much likelier a dispute must be on the items that got more votes. One more vote doubles the odds by
itself, and hard items may make them ten times that."""
MOSTLY = 0.75
"""The share of a tie-breaker's items on which the others disagree. It may spot-check some of the rest."""


@dataclass(frozen=True, eq=False)
class TieBreaks:
    agreed: Mask
    """(N,) The items that got no further vote because the first ones agreed."""
    breakers: Mask
    """(L,) The sources that vote mostly where the others disagree."""


def tie_breaks(votes: Votes) -> TieBreaks:
    none = TieBreaks(np.zeros(len(votes.items), bool), np.zeros(len(votes.sources), bool))
    voters = np.rint(np.bincount(votes.item, votes.weight, len(votes.items))).astype(int)
    if len(_common_sizes(voters)) < 2:
        return none
    counts = vote_counts(votes)
    classes_voted = np.count_nonzero(counts, axis=1)
    first_pass = _first_pass(voters, disputed=classes_voted > 1)
    if first_pass is None:
        return none

    alone_in_class = counts[votes.item, votes.label] <= 1
    others_disagree = classes_voted[votes.item] - alone_in_class > 1
    called = others_disagree & (voters[votes.item] > first_pass)
    sources = len(votes.sources)
    share = np.bincount(votes.source, called, sources) / np.bincount(votes.source, None, sources).clip(1)
    breakers = share >= MOSTLY
    # Where nearly all items are disputed, everyone would pass for one.
    if breakers[votes.source].mean() > 0.5:
        breakers = none.breakers
    return TieBreaks((voters == first_pass) & (classes_voted == 1), breakers)


def _common_sizes(voters: np.ndarray) -> np.ndarray:
    """The numbers of votes, from two up, that enough items have."""
    sizes = np.flatnonzero(np.bincount(voters) >= ENOUGH_ITEMS)
    return sizes[sizes >= 2]


def _first_pass(voters: np.ndarray, disputed: Mask) -> int | None:
    """The number of votes that an item keeps if they agree."""
    items, disputes = np.bincount(voters), np.bincount(voters, disputed)
    odds: Floats = (disputes + 0.5) / (items - disputes + 0.5)
    fewer, more = _common_sizes(voters)[:2]
    # An item that a whole team labels is nearly always disputed by somebody.
    is_a_step = more <= 2 * fewer + 1
    if is_a_step and odds[fewer] < 1 < odds[more] and odds[more] >= TIMES_THE_ODDS * odds[fewer]:
        return int(fewer)
    return None
