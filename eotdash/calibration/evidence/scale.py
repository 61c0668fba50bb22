"""On a scale: a grade near the votes is likelier, and a whole team may be lenient or avoid the ends."""

import numpy as np
from scipy import sparse

from eotdash.arrays import Floats
from eotdash.calibration.block import Correction, Guide
from eotdash.calibration.sight import Sight


def nearness(sight: Sight) -> Floats | None:
    """Minus the votes' mean distance from each grade, against that between any two grades."""
    question = sight.votes.question
    if not question.ordered:
        return None
    distance = question.distance[np.ix_(sight.by_class, sight.by_class)]
    return -sight.support @ distance / distance.mean() / (sight.voters + 1)


def leniency(sight: Sight) -> sparse.csr_array | None:
    question = sight.votes.question
    if not question.ordered:
        return None
    return sparse.csr_array(np.tile(question.curves[:, sight.by_class].T, (sight.size, 1)))


BLOCKS = Guide("nearness", nearness), Correction("leniency", leniency)
