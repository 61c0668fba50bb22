"""What ways of labelling are scored against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Floats, Rows
from eotdash.calibration.calibrated import Calibrated, DrawnLabels
from eotdash.votes import Known


@dataclass(frozen=True, eq=False)
class FairTruth:
    """The calibration's labels, with no way of labelling favoured by how the known ones were chosen.

    A list of corrections reveals only the consensus's mistakes, so counting it would favour whoever dissents.
    An item whose label was not drawn at random therefore goes by the probabilities that it would have if it
    were not known. The more of the items are known, the less room there was to choose, and the more their
    own labels count.
    """

    calibrated: Calibrated
    known: Known

    @cached_property
    def probabilities(self) -> Floats:
        """(N, d)"""
        probabilities, chosen = self.calibrated.probabilities, self._chosen
        if not len(chosen):
            return probabilities
        share_known = self.calibrated.told.mean()
        unaided = self.calibrated.cross_validated()[chosen]
        fair = probabilities.copy()
        fair[chosen] = share_known * probabilities[chosen] + (1 - share_known) * unaided
        return fair

    @cached_property
    def labels(self) -> DrawnLabels:
        """(N, S) Joint draws of the true classes."""
        labels, chosen = self.calibrated.labels, self._chosen
        if not len(chosen):
            return labels
        # An exponential draw of the resampling is an even one in disguise, and owes nothing to the file.
        level = np.exp(-self.calibrated.resampling()[chosen, ::-1])
        reached = self.probabilities[chosen].cumsum(axis=1)
        fair = labels.copy()
        fair[chosen] = sum(level > each[:, None] for each in reached.T[:-1])
        return fair

    @cached_property
    def _chosen(self) -> Rows:
        return np.flatnonzero(self.known.has_label & ~self.known.drawn)
