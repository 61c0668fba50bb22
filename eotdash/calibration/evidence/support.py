"""The share of the votes that each class has. Unlike a fit, it grows no surer as like votes pile up."""

import numpy as np

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.sight import Sight


def support(sight: Sight) -> Floats:
    """One more vote is spread as the classes are, so that no share is 0."""
    return np.log((sight.support + sight.consensus.balance[sight.by_class]) / (sight.voters + 1))


BLOCKS = (Guide("support", support),)
