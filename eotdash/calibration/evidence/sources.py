"""A source may be better or worse than its agreement with the others suggests."""

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.block import Correction
from eotdash.calibration.sight import Sight


def sources(sight: Sight) -> sparse.csr_array:
    """It may share its mistakes, or be right alone. Any number of votes on an item add the same doubt."""
    heard = ~sight.consensus.profiles.blanket[sight.by_source][sight.patterns.source]
    return sight.by_vote(heard / np.sqrt(np.maximum(sight.voters[sight.patterns.pattern, 0], 1)))


def luck(sight: Sight) -> sparse.csr_array:
    """It may have had a lucky run, or an unlucky one."""
    doubt: Floats = sight.consensus.doubt * sight.consensus.useful
    return sight.by_vote(doubt[sight.by_source][sight.patterns.source])


BLOCKS = Correction("sources", sources), Correction("luck", luck)
