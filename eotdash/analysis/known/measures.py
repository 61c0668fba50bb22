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
        untaught = known.has_label & ~known.anchors.has_label & self._has_a_vote
        scored = untaught if untaught.any() else known.unpicked.has_label & self._has_a_vote
        if not scored.any():
            return None
        answers = self.labelling.answers if untaught.any() else self.labelling.held_out
        drawn = scored & known.drawn
        truth = np.where(drawn if drawn.any() else scored, known.unpicked.labels, UNKNOWN)
        return scoring.gold_score(answers, truth, not untaught.any(), known.weight if drawn.any() else None)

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
    def _has_a_vote(self) -> Mask:
        """(N,) Or a default class. Majority vote has no label for the others."""
        votes = self.labelling.votes
        return votes.voted | (votes.question.default_class is not None)

    def _over_the_sample(self, by_class: Floats, mean: scoring.Mean) -> scoring.Rate | None:
        """The mean of `by_class[label, true class]`, over the items that have a label or a guess."""
        known = self._known
        if not known.drawn.any():
            return None
        answers = (
            self.labelling.held_out if known.anchors.has_label[known.drawn].any() else self.labelling.answers
        )
        rows = np.flatnonzero(known.drawn & answers.answered)
        if not len(rows):
            return None
        values = (answers.best_shares[rows] @ by_class)[np.arange(len(rows)), known.labels[rows]]
        return mean(values, known.weight[rows])
