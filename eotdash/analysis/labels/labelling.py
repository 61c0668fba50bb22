"""The half of a `Diagnosis` that is about the labels, which only anchors and a reference teach."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.gold import scoring
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.labels.answers import Answers, answers
from eotdash.arrays import Codes, Floats
from eotdash.calibration.calibrated import Calibrated
from eotdash.calibration.layer import Layer
from eotdash.posterior import Posterior
from eotdash.settings import Settings
from eotdash.tally.jury import Jury, jury
from eotdash.tally.overlap import Overlap, overlap
from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import UNKNOWN, Votes


@dataclass(frozen=True, eq=False)
class Labelling:
    votes: Votes
    """Without the excluded sources, and with the labels that are known now."""
    layer: Layer
    """Owes nothing to known labels, so `replace(diagnosis, votes=…)` takes it over."""

    @property
    def posterior(self) -> Posterior:
        return self.layer.consensus.posterior

    @property
    def settings(self) -> Settings:
        return self.posterior.settings

    @property
    def profiles(self) -> Profiles:
        return self.layer.consensus.profiles

    @cached_property
    def reference(self) -> Jury | None:
        return (
            jury(self.votes, self.votes.roster.in_reference) if self.votes.roster.in_reference.any() else None
        )

    @cached_property
    def divide(self) -> Divide | None:
        camps = self.layer.consensus.camps
        return Divide(self.votes, camps) if camps else None

    @cached_property
    def taught(self) -> Calibrated:
        return self._calibrated(self.votes.known.anchors.labels)

    @cached_property
    def overlap_by_anchors(self) -> Overlap:
        return self._overlap(self.taught)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """labels.csv"""
        return self.answers.table().assign(**(self.divide.label_columns() if self.divide else {}))

    @cached_property
    def answers(self) -> Answers:
        return answers(
            self.votes,
            self.taught.probabilities,
            self.votes.known.anchors.labels,
            self.overlap_by_anchors.assessable,
        )

    @cached_property
    def held_out(self) -> Answers:
        """Each anchored item labelled as if it were not, by cross-validation."""
        none = np.full_like(self.votes.known.anchors.labels, UNKNOWN)
        return answers(self.votes, self._cross_validated, none, self.overlap_by_anchors.assessable)

    @cached_property
    def untaught_gold(self) -> int:
        return int((self.votes.known.labels != self.votes.known.anchors.labels).sum())

    @cached_property
    def gold_score(self) -> scoring.GoldScore | None:
        """On the gold that is no anchor. With none, on the anchors, cross-validated."""
        if self.untaught_gold:
            gold = np.where(self.answers.told, UNKNOWN, self.votes.known.gold.labels)
            return scoring.gold_score(self.answers, gold, cross_validated=False)
        if (self.votes.known.unpicked.labels == UNKNOWN).all():
            return None
        return scoring.gold_score(self.held_out, self.votes.known.unpicked.labels, cross_validated=True)

    @cached_property
    def label_accuracy(self) -> scoring.Rate | None:
        """On the random sample."""
        return scoring.Rate.of(scoring.credit(self.held_out.shares, self._sample)) if self._measured else None

    @cached_property
    def label_error(self) -> scoring.Rate | None:
        """The same in grades, on a scale."""
        if not (self._measured and self.votes.question.ordered):
            return None
        return scoring.mean_error(self.held_out.shares @ self.votes.question.distance, self._sample)

    @cached_property
    def _cross_validated(self) -> Floats:
        return self.taught.cross_validated()

    @cached_property
    def _sample(self) -> Codes:
        return np.where(self.votes.known.anchors.drawn, self.votes.known.anchors.labels, UNKNOWN)

    @property
    def _measured(self) -> bool:
        return bool((self._sample != UNKNOWN).any())

    def _calibrated(self, known: Codes) -> Calibrated:
        return Calibrated(self.layer.without(self.votes.roster.in_reference), known, self.reference)

    def _overlap(self, calibrated: Calibrated) -> Overlap:
        if not calibrated.told.any():
            return self.layer.consensus.overlap
        found = overlap(self.votes, np.where(calibrated.told, 0, UNKNOWN))
        if not self.reference:
            return found
        scored = np.bincount(calibrated.scored.votes.source, minlength=len(self.votes.sources)) > 0
        return replace(found, assessable=found.assessable & scored)
