"""How good each source is: its figures, and the ranking by any of them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.analysis.sources.costs import Confusions
from eotdash.analysis.sources.credit import Credit
from eotdash.analysis.sources.estimate import Estimate, median
from eotdash.analysis.sources.ranking import SMALLEST_GAP, Ranking
from eotdash.analysis.sources.same_work import SameWork, on_the_same_work
from eotdash.analysis.sources.standard import Standard
from eotdash.costs import health_score
from eotdash.tally.enough import ENOUGH_ITEMS


@dataclass(frozen=True, eq=False)
class Quality:
    standard: Standard
    confusions: Confusions
    inquiry: Inquiry
    """It knows whose votes ignore the items."""
    _rankings: dict[str, Ranking] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        """`health` on the same work, `health_paper`, and of its own votes `accuracy` and on a scale `error`."""
        question, near = self.standard.votes.question, self._near.mean()
        figures = {"health": self._same_work.health, "health_paper": self._eq_3(), "accuracy": near}
        if question.ordered:
            length = len(question.classes) - 1
            figures["accuracy"] = Credit(self.standard, np.eye(length + 1)).mean()
            figures["error"] = Estimate(length * (1 - near.value), length * (1 - near.draws))
        return figures

    @property
    def work(self) -> np.ndarray:
        """(L,) How each source's items differ from the team's, in words. Empty where they don't."""
        return self._same_work.work

    def ranking(self, figure: str) -> Ranking:
        """By `health` or by `health_paper`."""
        if figure not in self._rankings:
            standard, estimate = self.standard, self.figures[figure]
            judged, smallest = standard.consensus.profiles.items >= ENOUGH_ITEMS, SMALLEST_GAP
            if figure == "health_paper":
                # Eq. 3 makes no allowance for the work, and its size follows T.
                judged = judged & (self.work == "")
                smallest *= float(np.abs(estimate.value).max())
            self._rankings[figure] = Ranking(
                standard.votes.sources, estimate, standard.assessable, standard.league, judged, smallest
            )
        return self._rankings[figure]

    @cached_property
    def _near(self) -> Credit:
        return Credit(self.standard, self.standard.votes.question.closeness)

    @cached_property
    def _same_work(self) -> SameWork:
        return on_the_same_work(self._near.health(), self.standard, self.inquiry.is_blind)

    def _eq_3(self) -> Estimate:
        """The fit's draws, moved to the costs that are shown."""
        draws = self.standard.consensus.posterior.health_paper_draws.T
        value = health_score(self.confusions.best_costs)
        return Estimate(value, draws + (value - median(draws))[:, None])
