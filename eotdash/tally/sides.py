"""Which sources can only ever vote one class, as most rules do."""

import numpy as np
from scipy.special import gammaln

from eotdash.arrays import Codes
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN, Votes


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
    for _ in range(100):
        belief = single * share / (share + (1 - share) * by_chance)
        share = min(belief.sum() / (total > 0).sum(), 0.99)
    return np.where(belief > 0.9, favourite, UNKNOWN).astype(np.int32)
