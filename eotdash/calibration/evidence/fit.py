"""What the transport model says of each item."""

import numpy as np

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.sight import FLOOR, Sight


def fit(sight: Sight) -> Floats:
    return np.log(sight.fitted + FLOOR)


BLOCKS = (Guide("fit", fit),)
