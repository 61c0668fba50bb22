"""One fit's answers, each worked out once.

The dashboard, the command line, the API and reports all read it.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Concatenate, ParamSpec, Self, TypeVar

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import check_votes
from eotdash.analysis.findings.review import Review
from eotdash.analysis.gold import scoring
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.analysis.labels.answers import Answers, answers
from eotdash.analysis.sources.costs import Confusions
from eotdash.analysis.sources.pruning import Suggestion, suggest
from eotdash.analysis.sources.quality import Estimate, quality
from eotdash.analysis.sources.ranking import Ranking
from eotdash.analysis.sources.what_if import Pruner
from eotdash.arrays import Codes
from eotdash.calibration.calibrated import Calibrated
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.layer import Layer
from eotdash.costs import health_score
from eotdash.posterior import Posterior
from eotdash.settings import Settings
from eotdash.tally.agreement.overall import consistency
from eotdash.tally.jury import Jury, jury
from eotdash.tally.overlap import Overlap, overlap
from eotdash.tally.sources.profiles import Profiles, profile
from eotdash.votes import UNKNOWN, Votes

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_ANSWERS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Don't change its arrays or tables in place: they are shared."""

    votes: Votes
    """Without the excluded sources, and with the labels that are known now."""
    layer: Layer
    """Owes nothing to known labels, so a diagnosis with others takes it over:

    `replace(diagnosis, votes=…)`.
    """
    _answers: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, votes: Votes, posterior: Posterior, profiles: Profiles | None = None) -> Self:
        return cls(votes, Layer(Consensus(posterior, profiles or profile(votes, posterior.family))))

    def once(
        self,
        question: Callable[Concatenate[Self, Arguments], Answer],
        *args: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Answer:
        """`question(self, *args)`, for what only some ask. The latest answers are kept."""
        key = question, args
        answer = self._answers.get(key, self)
        if answer is self:
            answer = self._answers[key] = question(self, *args, **_)
            for old in list(self._answers)[:-_ANSWERS_KEPT]:
                self._answers.pop(old, None)
        return answer  # type: ignore[return-value]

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
        return jury(self.votes, self.votes.in_reference) if self.votes.in_reference.any() else None

    @cached_property
    def divide(self) -> Divide | None:
        camps = self.layer.consensus.camps
        return Divide(self.votes, camps) if camps else None

    @property
    def divided(self) -> bool:
        """There are camps, and nothing yet says which is right."""
        return self.divide is not None and not self.divide.settled

    @cached_property
    def camp(self) -> Codes:
        """(L,) Sources are compared only with those that have the same number."""
        return self.layer.consensus.camps.nearest * np.int32(self.divided)

    def _calibrated(self, known: Codes) -> Calibrated:
        return Calibrated(self.layer.without(self.votes.in_reference), known, self.reference)

    def _overlap(self, calibrated: Calibrated) -> Overlap:
        if not calibrated.told.any():
            return self.layer.consensus.overlap
        found = overlap(self.votes, np.where(calibrated.told, 0, UNKNOWN))
        scored = (
            np.bincount(calibrated.scored.votes.source, minlength=len(self.votes.sources)) > 0
            if self.reference
            else True
        )
        return replace(found, assessable=found.assessable & scored)

    # The labels, which only anchors and a reference teach.

    @cached_property
    def taught(self) -> Calibrated:
        return self._calibrated(self.votes.anchor)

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
            self.votes, self.taught.probabilities, self.votes.anchor, self.overlap_by_anchors.assessable
        )

    @cached_property
    def held_out(self) -> Answers:
        """Each anchored item labelled as if it were not, by cross-validation."""
        none = np.full_like(self.votes.anchor, UNKNOWN)
        return answers(self.votes, self.taught.cross_validated(), none, self.overlap_by_anchors.assessable)

    @cached_property
    def gold_score(self) -> scoring.GoldScore | None:
        """On the gold that is no anchor. With none, on the anchors, cross-validated."""
        if self.untaught_gold:
            return scoring.gold_score(
                self.answers, np.where(self.answers.told, UNKNOWN, self.votes.gold), False
            )
        if (self.votes.scoring == UNKNOWN).all():
            return None
        return scoring.gold_score(self.held_out, self.votes.scoring, True)

    @cached_property
    def label_accuracy(self) -> scoring.Rate | None:
        """On the random sample."""
        return scoring.Rate.of(scoring.credit(self.held_out.shares, self._sample)) if self._measured else None

    @cached_property
    def label_error(self) -> scoring.Rate | None:
        """The same in grades, on a scale."""
        measured = self._measured and self.votes.ordered
        return (
            scoring.mean_error(self.held_out.shares @ self.votes.distance, self._sample) if measured else None
        )

    @cached_property
    def _sample(self) -> Codes:
        return np.where(self.votes.among(self.votes.sample), self.votes.anchor, UNKNOWN)

    @property
    def _measured(self) -> bool:
        return bool((self._sample != UNKNOWN).any())

    # The sources, whose figures go by every known label.

    @cached_property
    def known_items(self) -> int:
        return int((self.votes.known != UNKNOWN).sum())

    @cached_property
    def untaught_gold(self) -> int:
        return int((self.votes.known != self.votes.anchor).sum())

    @cached_property
    def truth(self) -> Calibrated:
        return self._calibrated(self.votes.known) if self.untaught_gold else self.taught

    @cached_property
    def overlap(self) -> Overlap:
        return self._overlap(self.truth) if self.untaught_gold else self.overlap_by_anchors

    @cached_property
    def true_answers(self) -> Answers:
        """What sources are judged against: the known label, and else the best estimate."""
        if not self.untaught_gold:
            return self.answers
        return answers(self.votes, self.truth.probabilities, self.votes.known, self.overlap.assessable)

    @cached_property
    def contradiction(self) -> scoring.Rate | None:
        voted = np.bincount(self.votes.item, minlength=len(self.votes.items)) > 0
        return (
            None
            if self.reference
            else scoring.contradiction(self.votes, self.layer.consensus.probabilities, voted)
        )

    @cached_property
    def confusions(self) -> Confusions:
        # The fit reads a one-sided source only by when it votes, and leaves its other costs at the prior.
        misread = self.profiles.one_sided & self.settings.assumes.profiles
        unfounded = self.overlap.assessable & ~self.layer.consensus.overlap.assessable
        return Confusions(
            self.truth,
            self.overlap.assessable,
            misread | unfounded | bool(self.contradiction or self.reference or self.divide),
        )

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        draws, value = self.posterior.health_paper_draws.T, health_score(self.confusions.best_costs)
        moved = draws + (value - np.median(draws, axis=1))[:, None]
        return quality(self.truth) | {"health_paper": Estimate(value, moved)}

    def ranking_by(self, figure: str) -> Ranking:
        return Ranking(self.votes.sources, self.figures[figure], self.overlap.assessable, self.camp)

    @cached_property
    def ranking(self) -> Ranking:
        return self.ranking_by(self.settings.assumes.rank_by)

    @cached_property
    def review(self) -> Review:
        overturned = np.zeros(len(self.votes.items), bool)
        if self.contradiction or self.divide:
            overturned = self.truth.probabilities.argmax(axis=1) != self.layer.consensus.probabilities.argmax(
                axis=1
            )
        return Review(
            check_votes(self.votes, self.layer.consensus, self.overlap, overturned, self.camp, self.reference)
        )

    @cached_property
    def sources(self) -> pd.DataFrame:
        """sources.csv, in the votes' order. A source that can't be assessed has no estimates."""
        votes, figures = self.votes, self.figures
        estimates = figures["health"].columns("health") | {"health_paper": figures["health_paper"].value}
        estimates |= figures["accuracy"].columns("accuracy")
        columns = {
            "source": pd.Index(votes.sources, dtype="str"),
            "votes": np.bincount(votes.source, minlength=len(votes.sources)),
            **{
                name: np.where(self.overlap.assessable, each.astype(float), np.nan)
                for name, each in estimates.items()
            },
            "flags": self.review.flags,
            **self.ranking.columns(),
            **scoring.gold_columns(votes, self.profiles.side),
        }
        if self.divide:
            columns["camp"] = pd.Series(self.divide.camps.member + 1, dtype="Int64").replace(0, pd.NA)
        about = {"group": votes.groups, "kind": votes.kinds}
        columns |= {
            name: pd.array([each.get(source) for source in votes.sources], "str")
            for name, each in about.items()
            if each
        }
        if self.reference:
            columns["reference"] = votes.in_reference
        if votes.ordered:
            error = figures["error"].columns("error")
            columns |= {name: np.where(self.overlap.assessable, each, np.nan) for name, each in error.items()}
            columns |= self.review.habits.columns()
        return pd.DataFrame(
            columns | ({"consistency": consistency(votes)} if (votes.weight < 1).any() else {})
        )

    @cached_property
    def stand_ins(self) -> StandIns | None:
        return StandIns.of_form({"": self.votes})

    @cached_property
    def pruner(self) -> Pruner:
        if not self.reference:
            return Pruner(self.answers, self.truth, self.ranking.worst_first)
        others, none = (
            self.votes.without_sources(np.array(self.votes.sources)[self.votes.in_reference].tolist()),
            np.full_like(self.votes.gold, UNKNOWN),
        )
        found = answers(
            others, self.taught.cross_validated(), none, self.overlap.assessable[~self.votes.in_reference]
        )
        return Pruner(
            found, self.truth, tuple(name for name in self.ranking.worst_first if name in others.sources)
        )

    @cached_property
    def suggestion(self) -> Suggestion:
        return Suggestion() if self.divided else suggest(self.pruner)
