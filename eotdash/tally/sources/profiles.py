"""What kind of voter each source is, worked out once from the votes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from eotdash.arrays import Codes, Floats, Mask
from eotdash.tally.counting import shared_weights, tally
from eotdash.tally.patterns import Patterns, merge_patterns
from eotdash.tally.sources.camps import Camps, find_camps
from eotdash.tally.sources.copies import find_copies
from eotdash.votes import UNKNOWN, Votes

NEARLY_ALWAYS = 0.85
"""The share of its votes, or of all the items, from which a source gives one answer regardless."""
UNCONTESTED = 0.98
"""Where one class has this share of all the votes, one answer may well be right."""
SURELY_ONE_SIDED = 0.9
"""The chance that it takes to read a source as a rule, whose silence then counts."""
_STEPS = 30


@dataclass(frozen=True, eq=False)
class Profiles:
    votes: Votes
    side: Codes
    """(L,) The only class of a source that votes one class or stays silent, as rules do. Else UNKNOWN."""
    family: Codes
    """(L,) Sources that copy each other share a number."""

    @property
    def one_sided(self) -> Mask:
        return self.side != UNKNOWN

    @cached_property
    def items(self) -> Floats:
        """(L,) How many items each source votes on."""
        return tally(self.votes.weight, self.side.shape, self.votes.source)

    @cached_property
    def rule_share(self) -> float:
        """Of all votes, the share from one-sided sources."""
        return float(self.items @ self.one_sided / max(self.items.sum(), 1))

    @property
    def mostly_rules(self) -> bool:
        """Whether most of the votes, or most of the sources, are one-sided."""
        return self.rule_share > 0.5 or bool(2 * self.one_sided.sum() > np.count_nonzero(self.items))

    @cached_property
    def blanket(self) -> Mask:
        """(L,) The one-sided sources that vote on nearly every item."""
        by_class = np.bincount(self.votes.label, minlength=len(self.votes.classes))
        contested = by_class <= UNCONTESTED * len(self.votes)
        return self.one_sided & contested[self.side] & (self.items >= NEARLY_ALWAYS * len(self.votes.items))

    @cached_property
    def camps(self) -> Camps:
        return find_camps(self.votes, self.family, self.one_sided)

    @cached_property
    def weight(self) -> Floats:
        """What each vote counts for, such that a source and its copies count once on an item."""
        return shared_weights(self.votes, self.family)

    @cached_property
    def patterns(self) -> Patterns:
        return merge_patterns(self.votes, self.weight)


def profile(votes: Votes, family: Codes | None = None) -> Profiles:
    """`family` spares the search for copies, where a fit has made it."""
    side = only_class(votes)
    if family is not None:
        return Profiles(votes, side, family)
    likely, certain = (Profiles(votes, side, each) for each in find_copies(votes, side))
    # Three or more that only look like copies beside another camp are a camp of their own.
    if (likely.family != certain.family).any() and certain.camps and (certain.camps.member == 1).sum() > 2:
        return certain
    return likely


def only_class(votes: Votes) -> Codes:
    """The one class that each one-sided source votes, and UNKNOWN for every other source.

    Three votes for one class make a rule among rules, but are chance in a crowd. So the share of
    one-sided sources is estimated first, and each source is judged against it.
    """
    sources, classes = len(votes.sources), len(votes.classes)
    counts = tally(votes.weight, (sources, classes), votes.source, votes.label)
    total, favourite = counts.sum(axis=1), counts.argmax(axis=1)
    single = (total > 0) & (counts.max(axis=1) == total)
    if not single.any():
        return np.full(sources, UNKNOWN, np.int32)

    # How likely an ordinary source is to repeat its first vote every time, with its taste
    # drawn from a Dirichlet around the team's.
    shares = (counts / np.maximum(total, 1)[:, None]).sum(axis=0) + 0.1
    taste = 2 * classes * shares / shares.sum()
    own, everyone, repeats = taste[favourite] + 1, taste.sum() + 1, np.maximum(total - 1, 0)
    by_chance = np.exp(
        gammaln(own + repeats) - gammaln(own) - gammaln(everyone + repeats) + gammaln(everyone)
    )

    share, belief = 0.5, np.zeros(sources)
    for _ in range(_STEPS):
        belief = np.where(single, share / (share + (1 - share) * by_chance), 0)
        share = min(belief.sum() / (total > 0).sum(), 0.99)
    return np.where(belief > SURELY_ONE_SIDED, favourite, UNKNOWN).astype(np.int32)
