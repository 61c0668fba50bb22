"""Running the model. JAX is loaded here, and only once a fit is asked for."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.calibration.text_witness import TextWitness
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.changes import shared
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.home import compile_cache_folder
from eotdash.workspace.project import Project

Fitted = TypeVar("Fitted")


@dataclass(frozen=True)
class DueFit:
    """One question's part of the worker's job."""

    project: Project
    request: Request
    changes: Mapping[str, object]
    """The settings in which the request departs from the project's. They are saved only with the fit."""

    def is_still_asked_of(self, project: Project) -> bool:
        """Whether it is this question's, whose votes and settings have not been changed since."""
        return project == self.project and project.request(self.changes) == self.request


def keep_compiled_code() -> None:
    from eotdash.model import compile_cache

    # A read-only home costs only the time to compile again.
    with suppress(OSError):
        compile_cache.use_folder(compile_cache_folder())


def fit_votes(votes: Votes, settings: Settings, progress: Progress = unwatched) -> Diagnosis:
    """A fit of the votes, and of the items' text if they have any."""
    if not (settings.text and "text" in votes.items.columns):
        return fit_votes_alone(votes, settings, progress)
    fit = fit_votes_alone(votes, settings, stretch(progress, 0, 0.7))
    scores = TextWitness(fit.consensus).scores(progress=stretch(progress, 0.7, 1))
    return Diagnosis.of(fit.votes, replace(fit.posterior, text_scores=scores), fit.profiles)


def fit_votes_alone(votes: Votes, settings: Settings, progress: Progress = unwatched) -> Diagnosis:
    from eotdash.model import engine

    keep_compiled_code()
    posterior, profiles = engine.fit(votes, settings, progress)
    return Diagnosis.of(profiles.votes, posterior, profiles)


def fit_project(
    project: Project, request: Request, progress: Progress = unwatched, keep: Collection[str] = ()
) -> None:
    """Fit the open question, and add the result to its history. `keep` is as in `Project.add_fit`."""
    posterior = fit_votes(project.votes_named(request.votes), request.settings, progress).posterior
    progress(1.0, "Saving")
    project.add_fit(request, posterior, keep)


def fit_in_turn(
    questions: Collection[str], fit: Callable[[str, Progress], Fitted], progress: Progress
) -> tuple[dict[str, Fitted], list[Message]]:
    """The fits, and why each other question has none. One that is refused doesn't stop the rest."""
    fits, refusals = {}, []
    for place, name in enumerate(questions):
        step = f"Question {place + 1} of {len(questions)}: {{step}}" if len(questions) > 1 else "{step}"
        part = stretch(progress, place / len(questions), (place + 1) / len(questions), step)
        try:
            fits[name] = fit(name, part)
        except InputError as problem:
            if not name:
                raise
            refusals.append(Message("{name} was not fitted. {why:s}", name=name, why=problem.message))
    return fits, refusals


def due_fits(project: Project, changes: Mapping[str, object] | None = None) -> dict[str, DueFit]:
    """The questions whose fit is missing, or old after these changes to the settings. The open one is first.

    Where none is due, the open one is fitted again.
    """
    changes = changes or {}
    own, others = {}, {}
    for name, each in project.questions().items():
        if each == project:
            own[name] = DueFit(each, each.request(changes), changes)
        elif (shared(changes) or each.needs_a_fit()) and len(each.votes().classes) > 1:
            others[name] = DueFit(each, each.request(shared(changes)), shared(changes))
    if others and not changes and not project.needs_a_fit():
        return others
    return own | others


def fit_due(due: Mapping[str, DueFit], progress: Progress = unwatched) -> None:
    """The worker's job. Each fit is saved as it ends."""

    def fit(name: str, progress: Progress) -> None:
        each = due[name]
        each.project.mark_unfinished(True)
        fit_project(each.project, each.request, progress, keep=each.changes)

    _, refusals = fit_in_turn(due, fit, progress)
    if refusals:
        raise InputError(Message("{refusals}", refusals=refusals))
