"""Mistakes that the whole team shares, which its agreement can't show."""

import numpy as np
from scipy import sparse

from eotdash.calibration.block import Correction
from eotdash.calibration.sight import Sight


def classes(sight: Sight) -> sparse.csr_array:
    """A class may be commoner or rarer than the votes suggest."""
    return sparse.csr_array(np.ones((sight.size, 1)))


def confusions(sight: Sight) -> sparse.csr_array:
    """Votes for one class may stand for another."""
    return sparse.csr_array(sight.support / np.maximum(sight.voters, 1))


def unvoted(sight: Sight) -> sparse.csr_array | None:
    """The items that no source voted on may be quite unlike the others."""
    return None if sight.consensus.profiles.votes.voted.all() else sparse.csr_array(1.0 * ~sight.has_votes)


BLOCKS = (
    Correction("classes", classes, per_class=True),
    Correction("confusions", confusions, per_class=True),
    Correction("unvoted", unvoted, per_class=True),
)
