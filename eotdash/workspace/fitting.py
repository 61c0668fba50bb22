"""Running the model. JAX is loaded here, and only once a fit is asked for."""

from contextlib import suppress

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.progress import Progress, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.home import compile_cache_folder
from eotdash.workspace.manifest import Request
from eotdash.workspace.project import Project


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
    """The worker's job: fit, and add the result to the project's history."""
    posterior = fit_votes(project.votes_named(request.votes), request.settings, progress).posterior
    progress(1.0, "Saving")
    project.add_fit(request, posterior)
