"""Running the fits of a sweep."""

from dataclasses import dataclass, replace
from typing import Self

from eotdash.analysis.known.given import GivenLabel, with_given
from eotdash.analysis.sweep import SYMBOLS, Knob, Sweep, SweepPoint, candidates, held_out
from eotdash.model.size import vote_columns
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.changes import what_changed
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.disk.stored import same_to_a_fit
from eotdash.workspace.fitting import fit_votes_alone
from eotdash.workspace.project import Project


def sweep_votes(votes: Votes, settings: Settings, knob: Knob, progress: Progress = unwatched) -> Sweep:
    """Fit at several values of the knob, always by the quick method."""
    votes = votes.without_sources(settings.exclude)
    settings = replace(settings, exclude=(), method="quick")
    hidden = held_out(votes, settings.seed)
    rest = votes.select(~hidden)
    tried = candidates(settings, knob, vote_columns(rest, settings))
    trials = []
    for place, each in enumerate(tried):
        step = f"Trying value {place + 1} of {len(tried)} for {SYMBOLS[knob]}"
        part = stretch(progress, place / len(tried), (place + 1) / len(tried), step)
        trials.append(SweepPoint.of(knob, fit_votes_alone(rest, each, part), votes, hidden))
    return Sweep.of(knob, trials, settings, votes)


@dataclass(frozen=True)
class SweepOrder:
    """All that a sweep of a project's votes depends on."""

    project: Project
    knob: Knob
    request: Request
    verdicts: tuple[GivenLabel, ...]

    @classmethod
    def now(cls, project: Project, knob: Knob) -> Self:
        return cls(project, knob, project.request(), tuple(project.given_labels()))

    def changes_since(self) -> list[str]:
        """What a sweep started now would differ in."""
        then, now = self.project.renamed(self.request), self.project.request()
        then = replace(then, settings=replace(then.settings, method=now.settings.method))
        changes = what_changed(then, now)
        if same_to_a_fit(then.votes, now.votes):
            known_then = self.votes().known.labels
            if (known_then != self.now(self.project, self.knob).votes().known.labels).any():
                changes.append("the known labels")
        return changes

    def votes(self) -> Votes:
        return with_given(self.project.votes_named(self.request.votes), self.verdicts)


def sweep_project(order: SweepOrder, progress: Progress = unwatched) -> Sweep:
    """The worker's job."""
    return sweep_votes(order.votes(), order.request.settings, order.knob, progress)
