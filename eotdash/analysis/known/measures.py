"""What known labels show of the labels' own accuracy. No label is scored by what taught it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.analysis.known import scoring
from eotdash.analysis.labels.labelling import Labelling
from eotdash.arrays import Floats, Mask
from eotdash.votes import UNKNOWN, Known


@dataclass(frozen=True, eq=False)
class Measures:
    labelling: Labelling
    """Taught by the anchors alone."""
    consensus: Floats
    """(N, d) The fit's own probabilities."""

    @cached_property
    def accuracy(self) -> scoring.Rate | None:
        """The share of all the labels that is right, from the items that were drawn blind."""
        return self._over_the_sample(np.eye(len(self.labelling.votes.classes)), scoring.Rate.of)

    @cached_property
    def error(self) -> scoring.Rate | None:
        """The same in grades, on a scale."""
        question = self.labelling.votes.question
        if not question.ordered:
            return None
        worst = len(question.classes) / 2
        return self._over_the_sample(
            question.distance, lambda off, weight: scoring.mean_error(off, weight, worst)
        )

    @cached_property
    def against_majority(self) -> scoring.GoldScore | None:
        """The labels beside majority vote, on gold that is no anchor, or else on anchors by cross-validation.

        Unless it says that they are `drawn`, the figures hold for those items alone.
        """
        known = self._known
        untaught = known.has_label & ~known.anchors.has_label & self._has_an_answer
        scored = untaught if untaught.any() else known.unpicked.has_label & self._has_an_answer
        if not scored.any():
            return None
        answers = self.labelling.answers if untaught.any() else self.labelling.held_out
        truth = np.where(scored, known.unpicked.labels, UNKNOWN)
        drawn = bool((known.weight[scored] == 1).all())
        return scoring.gold_score(answers, truth, cross_validated=not untaught.any(), drawn=drawn)

    @cached_property
    def contradiction(self) -> scoring.Rate | None:
        """How often the fit's consensus is right on the drawn items, if clearly less than it gives out to
        be."""
        if self.labelling.calibrated.reference:
            return None
        return scoring.contradiction(self.labelling.votes, self.consensus)

    @property
    def _known(self) -> Known:
        return self.labelling.votes.known

    @property
    def _has_an_answer(self) -> Mask:
        """(N,) An item with no vote has no label to score, unless there is a default class."""
        votes = self.labelling.votes
        return votes.voted | (votes.question.default_class is not None)

    def _over_the_sample(self, by_class: Floats, mean: scoring.Mean) -> scoring.Rate | None:
        """The mean of `by_class[label, true class]`."""
        known, answers = self._known, self.labelling.answers
        rows = np.flatnonzero(known.drawn & self._has_an_answer)
        if not len(rows):
            return None
        if known.anchors.has_label[rows].any():
            answers = self.labelling.held_out
        values = (answers.shares[rows] @ by_class)[np.arange(len(rows)), known.labels[rows]]
        return mean(values, known.weight[rows])
