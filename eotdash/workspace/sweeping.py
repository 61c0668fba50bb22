"""Running the fits of a sweep."""

from dataclasses import replace

from eotdash.analysis.known.checking import with_verdicts
from eotdash.analysis.sweep import SYMBOLS, Knob, Sweep, Trial, candidates, held_out
from eotdash.model.size import vote_columns
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.fitting import fit_votes
from eotdash.workspace.project import Project


def sweep_votes(votes: Votes, settings: Settings, knob: Knob, progress: Progress = unwatched) -> Sweep:
    """Always by the quick method."""
    votes, settings = votes.without_sources(settings.exclude), replace(settings, exclude=(), method="quick")
    hidden = held_out(votes, settings.seed)
    rest = votes.select(~hidden)
    tried, trials = candidates(settings, knob, vote_columns(rest, settings)), []
    for place, each in enumerate(tried):
        step = f"Trying value {place + 1} of {len(tried)} for {SYMBOLS[knob]}"
        part = stretch(progress, place / len(tried), (place + 1) / len(tried), step)
        trials.append(Trial.of(knob, fit_votes(rest, each, part), votes, hidden))
    return Sweep.of(knob, trials, settings, votes)


def sweep_project(project: Project, request: Request, knob: Knob, progress: Progress = unwatched) -> Sweep:
    """The worker's job."""
    votes = with_verdicts(project.votes_named(request.votes), project.verdicts())
    return sweep_votes(votes, request.settings, knob, progress)
