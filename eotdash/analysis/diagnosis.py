"""One fit's answers, each worked out once. The dashboard, the command line, the API and reports read it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
import pandas as pd

from eotdash.analysis.findings.review import Review
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.analysis.known.measures import Measures
from eotdash.analysis.labels.answers import answers
from eotdash.analysis.labels.labelling import Labelling
from eotdash.analysis.sources.costs import Confusions
from eotdash.analysis.sources.figures import Figures
from eotdash.analysis.sources.pruning import Suggestion, suggest
from eotdash.analysis.sources.ranking import Ranking
from eotdash.analysis.sources.standard import Standard
from eotdash.analysis.sources.table import source_table
from eotdash.analysis.sources.what_if import Pruner
from eotdash.arrays import Mask
from eotdash.calibration.calibrated import Calibrated
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.fitted import Fitted
from eotdash.posterior import Posterior
from eotdash.settings import Settings
from eotdash.tally.jury import Jury, jury
from eotdash.tally.sources.profiles import Profiles, profile
from eotdash.threads import one_blas_thread
from eotdash.votes import UNKNOWN, Known, SourceKind, Votes

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_ANSWERS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A fit with the labels that are known now. Don't change its arrays or tables in place: they are shared.

    | Part | What it answers |
    |---|---|
    | `labelling` | What is each item's label? `measures` says how good those are |
    | `standard` | What is each vote held to? |
    | `figures` | How good is each source? `ranking` orders them |
    | `confusions` | What does each take for what? |
    | `review` | What is wrong with each, and with the team? |
    | `divide` | Do they fall into camps? |
    """

    votes: Votes
    """Without the excluded sources, and with the labels that are known now."""
    fitted: Fitted
    """Owes nothing to known labels, so `replace(diagnosis, votes=…)` takes it over."""
    _answers: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, votes: Votes, posterior: Posterior, profiles: Profiles | None = None) -> Self:
        return cls(votes, Fitted(Consensus(posterior, profiles or profile(votes, posterior.family))))

    def once(
        self,
        question: Callable[Concatenate[Self, Arguments], Answer],
        *args: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Answer:
        """`question(self, …)`, for what only some ask. The latest answers are kept."""
        key = question, args, frozenset(keywords.items())
        answer = self._answers.get(key, self)
        if answer is self:
            answer = self._answers[key] = question(self, *args, **keywords)
            for old in list(self._answers)[:-_ANSWERS_KEPT]:
                self._answers.pop(old, None)
        return cast(Answer, answer)

    # The fit.

    @property
    def consensus(self) -> Consensus:
        return self.fitted.consensus

    @property
    def posterior(self) -> Posterior:
        return self.consensus.posterior

    @property
    def settings(self) -> Settings:
        return self.posterior.settings

    @property
    def profiles(self) -> Profiles:
        return self.consensus.profiles

    @property
    def kinds(self) -> tuple[SourceKind, ...]:
        """Each source's, as given or guessed."""
        return self.fitted.layer(self.votes.roster).kinds

    # The labels.

    @cached_property
    def labelling(self) -> Labelling:
        """The labels that the user gets. Anchors teach them, and gold does not."""
        return self._taught_by(self.votes.known.anchors)

    @cached_property
    def truth(self) -> Labelling:
        """The labels that sources are judged by, which gold teaches too."""
        return self._taught_by(self.votes.known) if self.votes.known.untaught else self.labelling

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.labelling, self.consensus.probabilities)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """labels.csv"""
        table = self.labelling.answers.table()
        return table.assign(**self.divide.label_columns()) if self.divide else table

    @cached_property
    def reference(self) -> Jury | None:
        members = self.votes.roster.in_reference
        return jury(self.votes, members) if members.any() else None

    def _taught_by(self, known: Known) -> Labelling:
        calibrated = Calibrated(self.fitted.layer(self.votes.roster), known, self.reference)
        return Labelling(self.votes, calibrated, self.consensus.overlap)

    # The sources.

    @cached_property
    def divide(self) -> Divide | None:
        """What divides the camps, if there are any."""
        camps = self.consensus.camps
        return Divide(self.votes, camps) if camps else None

    @property
    def divided(self) -> bool:
        """Whether there are camps, and nothing yet says which is right."""
        return self.divide is not None and not self.divide.settled

    @cached_property
    def standard(self) -> Standard:
        """What each vote is held to. Until it is known which camp is right, each is a league of its own."""
        league = self.consensus.camps.nearest if self.divided else np.zeros(len(self.votes.sources), np.int32)
        doubted = bool(self.divide or self.measures.contradiction)
        return Standard(self.truth, self.consensus, league, doubted)

    @cached_property
    def confusions(self) -> Confusions:
        return Confusions(self.standard)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.standard, self.confusions, self.review.inquiry)

    @cached_property
    def review(self) -> Review:
        """The findings."""
        return Review(self.standard.checks)

    @cached_property
    @one_blas_thread()
    def sources(self) -> pd.DataFrame:
        """sources.csv"""
        reported = self.divide.source_columns() if self.divide else {}
        return source_table(self.figures, self.ranking, self.review, reported)

    @property
    def assessable(self) -> Mask:
        return self.standard.assessable

    @property
    def well_seen(self) -> Mask:
        return self.standard.well_seen

    @property
    def ranking(self) -> Ranking:
        """By the figure that the preset ranks by."""
        return self.figures.ranking(self.settings.assumes.rank_by)

    # What to do about them.

    @cached_property
    def prunable_weaker(self) -> tuple[str, ...]:
        """The clearly weaker sources, worst first, without those that are never pruned."""
        prunable = set(self.pruner.order)
        return tuple(source for source in self.ranking.weaker if source in prunable)

    @cached_property
    def stand_ins(self) -> StandIns | None:
        return StandIns.of_form({"": self.votes})

    @cached_property
    def pruner(self) -> Pruner:
        if not self.reference:
            return Pruner(self.labelling.answers, self.truth.calibrated, self.ranking.worst_first)
        # The reference is what the vote is scored by, so its members are no part of that vote.
        members, none = self.votes.roster.in_reference, np.full_like(self.votes.known.gold.labels, UNKNOWN)
        others = self.votes.without_sources(list(compress(self.votes.sources, members)))
        found = answers(others, self.labelling.cross_validated, none, self.assessable[~members])
        worst_first = tuple(
            name for name in self.ranking.worst_first if name not in self.votes.roster.reference
        )
        return Pruner(found, self.truth.calibrated, worst_first)

    @cached_property
    def suggestion(self) -> Suggestion:
        return Suggestion() if self.divided else suggest(self.pruner)
