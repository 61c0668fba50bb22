"""How good each source is: its figures by name, each worked out when it is asked for, and their rankings."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from eotdash.analysis.findings.inquiry import Inquiry
from eotdash.analysis.sources.costs import Confusions
from eotdash.analysis.sources.credit import Credit, near_and_exact
from eotdash.analysis.sources.estimate import Estimate, median
from eotdash.analysis.sources.ranking import SMALLEST_GAP, Ranking
from eotdash.analysis.sources.same_work import SameWork, on_the_same_work
from eotdash.analysis.sources.standard import Standard
from eotdash.costs import health_score


class Figures(Mapping[str, Estimate]):
    """`health`, `health_paper`, `accuracy`, and on a scale `error`."""

    def __init__(self, standard: Standard, confusions: Confusions, inquiry: Inquiry) -> None:
        self.standard, self._confusions, self._inquiry = standard, confusions, inquiry
        self._names = ["health", "health_paper", "accuracy"]
        if standard.votes.question.ordered:
            self._names.append("error")
        self._rankings: dict[str, Ranking] = {}

    def __getitem__(self, name: str) -> Estimate:
        if name not in self._names:
            raise KeyError(name)
        figure: Estimate = getattr(self, name)
        return figure

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    @property
    def health(self) -> Estimate:
        """0 for guessing and 1 for perfect, as if all had been given the same work."""
        return self._same_work.health

    @cached_property
    def health_paper(self) -> Estimate:
        """Eq. 3 of the costs that are shown, with the fit's draws around it."""
        draws = self.standard.consensus.posterior.health_paper_draws.T
        value = health_score(self._confusions.best_costs)
        return Estimate(value, draws + (value - median(draws))[:, None])

    @cached_property
    def accuracy(self) -> Estimate:
        """The share of its own votes that are right."""
        return self._credits[1].mean()

    @cached_property
    def error(self) -> Estimate:
        """How many grades its own votes are off, on average."""
        length, closeness = len(self.standard.votes.classes) - 1, self._near.mean()
        return Estimate(length * (1 - closeness.value), length * (1 - closeness.draws))

    @property
    def work(self) -> np.ndarray:
        """(L,) How each source's items differ from the team's, in words. Empty where they don't."""
        return self._same_work.work

    def ranking(self, figure: str) -> Ranking:
        """By `health` or by `health_paper`."""
        if figure not in self._rankings:
            standard, estimate = self.standard, self[figure]
            judged, smallest = standard.well_seen, SMALLEST_GAP
            if figure == "health_paper":
                # Eq. 3 makes no allowance for the work, and its size follows T.
                judged = judged & (self.work == "")
                smallest *= float(np.abs(estimate.value).max())
            self._rankings[figure] = Ranking(
                standard.votes.sources, estimate, standard.assessable, standard.league, judged, smallest
            )
        return self._rankings[figure]

    @cached_property
    def _credits(self) -> tuple[Credit, Credit]:
        return near_and_exact(self.standard)

    @property
    def _near(self) -> Credit:
        return self._credits[0]

    @cached_property
    def _same_work(self) -> SameWork:
        return on_the_same_work(self._near.health(), self.standard, self._inquiry.is_blind)
