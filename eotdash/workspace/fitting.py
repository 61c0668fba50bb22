"""Running the model. JAX is loaded here, and only once a fit is asked for."""

import os
from contextlib import suppress

from eotdash.posterior import Fit
from eotdash.progress import Progress, unwatched
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.home import compile_cache_folder
from eotdash.workspace.manifest import Request
from eotdash.workspace.project import Project
from eotdash.workspace.worker import Chore


def keep_compiled_code() -> None:
    from eotdash.model import compile_cache

    # A read-only home costs only the time to compile again.
    with suppress(OSError):
        compile_cache.use_folder(compile_cache_folder())


def fit_votes(votes: Votes, settings: Settings, progress: Progress = unwatched) -> Fit:
    from eotdash.model import engine

    keep_compiled_code()
    return engine.fit(votes, settings, progress)


def fit_project(project: Project, request: Request, progress: Progress = unwatched) -> Chore | None:
    """The worker's job: fit, and add the result to the project's history."""
    from eotdash.model import engine

    votes = project.votes_named(request.votes).with_anchors(request.corrections)
    fit = fit_votes(votes, request.settings, progress)
    progress(1.0, "Saving")
    project.add_fit(request, fit.posterior)
    if request.settings.method != "quick" or os.environ.get("EOTDASH_PRECOMPILE") == "0":
        return None
    return Chore(lambda: engine.compile_other_route(votes, request.settings))
