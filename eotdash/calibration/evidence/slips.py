"""What the votes would say if the sources only slipped. The prior believes it as far as they look so."""

import numpy as np
from scipy.special import softmax

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.sight import FLOOR, Sight


def slips(sight: Sight) -> Floats | None:
    if sight.consensus.useful.sum() < 3:  # It takes three to tell who slipped.
        return None
    found = sight.consensus.slips
    return np.log(softmax(found.log_odds(sight.patterns) + np.log(found.balance), axis=1) + FLOOR)


BLOCKS = (Guide("slips", slips),)
