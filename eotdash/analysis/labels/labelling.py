"""The labels that some known labels lead to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eotdash.analysis.labels.answers import Answers, answers
from eotdash.arrays import Floats, Mask
from eotdash.calibration.calibrated import Calibrated
from eotdash.tally.overlap import Overlap, overlap
from eotdash.votes import UNKNOWN, Votes


@dataclass(frozen=True, eq=False)
class Labelling:
    votes: Votes
    calibrated: Calibrated
    """It has the known labels that teach this labelling, which may be only some of the votes' own."""
    by_votes_alone: Overlap

    @property
    def told(self) -> Mask:
        """(N,) The items whose label is known, or the reference's."""
        return self.calibrated.told

    @cached_property
    def answers(self) -> Answers:
        known = self.calibrated.known.labels
        return answers(self.votes, self.calibrated.probabilities, known, self.overlap.assessable, self._text)

    @cached_property
    def held_out(self) -> Answers:
        """The answers with each known item labelled as if it were not known."""
        none = np.full(len(self.votes.items), UNKNOWN, np.int32)
        return answers(self.votes, self.cross_validated, none, self.overlap.assessable, self._text)

    @cached_property
    def cross_validated(self) -> Floats:
        """(N, d) The probabilities behind `held_out`."""
        return self.calibrated.cross_validated()

    @cached_property
    def overlap(self) -> Overlap:
        """Whose quality the votes and these known labels can show."""
        if not self.told.any():
            return self.by_votes_alone
        found = overlap(self.votes, np.where(self.told, 0, UNKNOWN))
        if self.calibrated.reference is None:
            return found
        scored = np.bincount(self.calibrated.scored.votes.source, minlength=len(self.votes.sources)) > 0
        return replace(found, assessable=found.assessable & scored)

    @property
    def _text(self) -> Floats | None:
        return self.calibrated.layer.sight.text
