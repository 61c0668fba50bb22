"""Where there are camps, the fit holds the larger one's opinion. Either may be the one that is right."""

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.sight import Sight


def camps(sight: Sight) -> Floats | None:
    """The smaller camp's shares of the votes, less the larger's."""
    if not sight.consensus.camps:
        return None
    return _shares(sight, 1) - _shares(sight, 0)


def _shares(sight: Sight, camp: int) -> Floats:
    member = sight.consensus.camps.member[sight.by_source]
    counts = sight.patterns.tally(member[sight.patterns.source] == camp)
    return counts / counts.sum(axis=1, keepdims=True).clip(1)


BLOCKS = (Guide("camps", camps),)
