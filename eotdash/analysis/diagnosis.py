"""One fit's answers, each worked out once. The dashboard, the command line, the API and reports read it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Concatenate, ParamSpec, Self, TypeVar

import numpy as np
import pandas as pd

from eotdash.analysis.findings.checks import ENOUGH_CHECKS, check_votes
from eotdash.analysis.findings.review import Review
from eotdash.analysis.gold import scoring
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.analysis.labels.answers import Answers, answers
from eotdash.analysis.labels.labelling import Labelling
from eotdash.analysis.sources.costs import Confusions
from eotdash.analysis.sources.pruning import Suggestion, suggest
from eotdash.analysis.sources.quality import Estimate, quality
from eotdash.analysis.sources.ranking import Ranking
from eotdash.analysis.sources.table import source_table
from eotdash.analysis.sources.what_if import Pruner
from eotdash.arrays import Codes, Mask
from eotdash.calibration.calibrated import Calibrated
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.layer import Layer
from eotdash.costs import health_score
from eotdash.posterior import Posterior
from eotdash.tally.overlap import Overlap
from eotdash.tally.sources.profiles import Profiles, profile
from eotdash.votes import UNKNOWN, Votes

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_ANSWERS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Diagnosis(Labelling):
    """Adds the figures about sources, which go by every known label.

    Don't change its arrays or tables in place: they are shared.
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
    def divided(self) -> bool:
        """There are camps, and nothing yet says which is right."""
        return self.divide is not None and not self.divide.settled

    @cached_property
    def camp(self) -> Codes:
        """(L,) Sources are compared only with those that have the same number."""
        return self.layer.consensus.camps.nearest * np.int32(self.divided)

    @cached_property
    def known_items(self) -> int:
        return int((self.votes.known.labels != UNKNOWN).sum())

    @cached_property
    def truth(self) -> Calibrated:
        return self._calibrated(self.votes.known.labels) if self.untaught_gold else self.taught

    @cached_property
    def overlap(self) -> Overlap:
        return self._overlap(self.truth) if self.untaught_gold else self.overlap_by_anchors

    @cached_property
    def true_answers(self) -> Answers:
        """What sources are judged against: the known label, and else the best estimate."""
        if not self.untaught_gold:
            return self.answers
        return answers(self.votes, self.truth.probabilities, self.votes.known.labels, self.overlap.assessable)

    @cached_property
    def contradiction(self) -> scoring.Rate | None:
        return (
            None if self.reference else scoring.contradiction(self.votes, self.layer.consensus.probabilities)
        )

    @cached_property
    def confusions(self) -> Confusions:
        # The fit reads a one-sided source only by when it votes, and leaves its other costs at the prior.
        misread = self.profiles.one_sided & self.settings.assumes.profiles
        unfounded = self.overlap.assessable & ~self.layer.consensus.overlap.assessable
        outranked = bool(self.contradiction or self.reference or self.divide)
        return Confusions(
            self.votes.sources, self.truth, self.overlap.assessable, misread | unfounded | outranked
        )

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        draws, value = self.posterior.health_paper_draws.T, health_score(self.confusions.best_costs)
        moved = draws + (value - np.median(draws, axis=1))[:, None]
        return quality(self.truth) | {"health_paper": Estimate(value, moved)}

    @property
    def well_seen(self) -> Mask:
        """(L,) The others may rank anywhere by luck, so none of them is held up as the best or the worst."""
        return self.profiles.items >= ENOUGH_CHECKS

    @cached_property
    def prunable_weaker(self) -> tuple[str, ...]:
        """The clearly weaker sources, worst first, without those that are never pruned."""
        prunable = set(self.pruner.order)
        return tuple(source for source in self.ranking.weaker if source in prunable)

    def ranking_by(self, figure: str) -> Ranking:
        return self.once(Diagnosis._ranking_by, figure)

    def _ranking_by(self, figure: str) -> Ranking:
        return Ranking(self.votes.sources, self.figures[figure], self.overlap.assessable, self.camp)

    @cached_property
    def ranking(self) -> Ranking:
        return self.ranking_by(self.settings.assumes.rank_by)

    @cached_property
    def review(self) -> Review:
        consensus, overturned = self.layer.consensus, np.zeros(len(self.votes.items), bool)
        if self.contradiction or self.divide:
            overturned = self.truth.probabilities.argmax(axis=1) != consensus.probabilities.argmax(axis=1)
        return Review(check_votes(self.votes, consensus, self.overlap, overturned, self.camp, self.reference))

    @cached_property
    def sources(self) -> pd.DataFrame:
        return source_table(self.figures, self.ranking, self.review, self.divide)

    @cached_property
    def stand_ins(self) -> StandIns | None:
        return StandIns.of_form({"": self.votes})

    @cached_property
    def pruner(self) -> Pruner:
        if not self.reference:
            return Pruner(self.answers, self.truth, self.ranking.worst_first)
        members, none = self.votes.roster.in_reference, np.full_like(self.votes.known.gold.labels, UNKNOWN)
        others = self.votes.without_sources(list(compress(self.votes.sources, members)))
        found = answers(others, self._cross_validated, none, self.overlap.assessable[~members])
        worst_first = tuple(
            name for name in self.ranking.worst_first if name not in self.votes.roster.reference
        )
        return Pruner(found, self.truth, worst_first)

    @cached_property
    def suggestion(self) -> Suggestion:
        return Suggestion() if self.divided else suggest(self.pruner)
