"""Running the model. JAX is loaded here, and only once a fit is asked for."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import TypeVar

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.progress import Progress, stretch, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.home import compile_cache_folder
from eotdash.workspace.project import Project

Fitted = TypeVar("Fitted")
Due = Mapping[str, tuple[Project, Request]]


def keep_compiled_code() -> None:
    from eotdash.model import compile_cache

    # A read-only home costs only the time to compile again.
    with suppress(OSError):
        compile_cache.use_folder(compile_cache_folder())


def fit_votes(votes: Votes, settings: Settings, progress: Progress = unwatched) -> Diagnosis:
    from eotdash.model import engine

    keep_compiled_code()
    posterior, profiles = engine.fit(votes, settings, progress)
    return Diagnosis.of(profiles.votes, posterior, profiles)


def fit_project(project: Project, request: Request, progress: Progress = unwatched) -> None:
    """Fit the open question, and add the result to its history."""
    posterior = fit_votes(project.votes_named(request.votes), request.settings, progress).posterior
    progress(1.0, "Saving")
    project.add_fit(request, posterior)


def fit_in_turn(
    questions: Collection[str], fit: Callable[[str, Progress], Fitted], progress: Progress
) -> tuple[dict[str, Fitted], list[Message]]:
    """The fits, and why each other question has none. One that is refused doesn't stop the rest."""
    fits, refusals = {}, []
    for place, name in enumerate(questions):
        step = f"Question {place + 1} of {len(questions)}: {{step}}" if len(questions) > 1 else "{step}"
        try:
            fits[name] = fit(
                name, stretch(progress, place / len(questions), (place + 1) / len(questions), step)
            )
        except InputError as problem:
            if not name:
                raise
            refusals.append(Message("{name} was not fitted. {why:s}", name=name, why=problem.message))
    return fits, refusals


def due_fits(project: Project) -> Due:
    """The questions whose fit is missing or old, the open one first. With none, the open one."""
    every = dict(sorted(project.questions().items(), key=lambda pair: pair[1] != project))
    due = [
        name
        for name, each in every.items()
        if each.needs_a_fit() and (each == project or len(each.votes().classes) > 1)
    ]
    return {name: (every[name], every[name].request()) for name in due or list(every)[:1]}


def fit_due(due: Due, progress: Progress = unwatched) -> None:
    """The worker's job. Each fit is saved as it ends."""

    def fit(name: str, progress: Progress) -> None:
        due[name][0].mark_unfinished(True)
        fit_project(*due[name], progress)

    if refusals := fit_in_turn(due, fit, progress)[1]:
        raise InputError(Message("{refusals}", refusals=refusals))
