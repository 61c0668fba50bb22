"""A vote that its source was sure of counts for more, by as much as that source's confidence has earned."""

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.block import Correction, Guide
from eotdash.calibration.sight import Sight


def confidence(sight: Sight) -> Floats | None:
    if (sure := _sureness(sight)) is None:
        return None
    return sight.patterns.tally(sure * sight.confidences.earned[sight.by_source][sight.patterns.source])


def confidences(sight: Sight) -> sparse.csr_array | None:
    """Agreement is not truth, so known labels may show a source's confidence to be worth more or less."""
    return None if (sure := _sureness(sight)) is None else sight.by_vote(sure)


def _sureness(sight: Sight) -> Floats | None:
    """For each vote of a pattern: the rank of its confidence, over the root of the item's voters."""
    if not sight.consensus.profiles.votes.has_confidence:
        return None
    votes, vote = sight.votes, sight.patterns.vote
    rank = sight.confidences.ranks(votes.source[vote], votes.confidence[vote])
    return rank / np.sqrt(np.maximum(sight.voters[sight.patterns.pattern, 0], 1))


BLOCKS = Guide("confidence", confidence, from_votes=False), Correction("confidences", confidences)
