"""A fit that was saved earlier, however it was saved, with the decisions of its meetings."""

import tempfile
from pathlib import Path

from eotdash.analysis.coaching.decisions import Decision
from eotdash.errors import InputError
from eotdash.posterior import Fit
from eotdash.workspace.archive import SUFFIX, import_project
from eotdash.workspace.fit_folder import load_fit
from eotdash.workspace.home import projects_folder
from eotdash.workspace.project import Project
from eotdash.workspace.shelf import Shelf
from eotdash.workspace.stored import same_to_a_fit


def is_file_of_votes(path: Path) -> bool:
    return path.exists() and not path.is_dir() and path.suffix.lower() != SUFFIX


def reopen(path: Path) -> tuple[Fit, list[Decision], list[str]]:
    """From a folder that `eotdash fit` wrote, an exported project, or the name of a saved project.

    The last is what has changed in the project since that fit.
    """
    if path.is_dir():
        return load_fit(path), [], []
    if path.exists():
        with tempfile.TemporaryDirectory() as folder:
            return _fit_and_decisions(import_project(Shelf(Path(folder)), path.read_bytes()))
    for project in Shelf(projects_folder()).projects():
        if path in (Path(project.name), Path(project.id)):
            return _fit_and_decisions(project)
    raise InputError(f"There is no file, folder or saved project called {str(path)!r}.")


def _fit_and_decisions(project: Project) -> tuple[Fit, list[Decision], list[str]]:
    """The fit that the dashboard shows, so that the reports say what the meetings saw."""
    saved = project.shown_fit()
    if saved is None:
        raise InputError(f"The project {project.name!r} has not been fitted. Fit it in the dashboard first.")
    if not same_to_a_fit(saved.request.votes, project.manifest().votes):
        raise InputError(f"The votes of {project.name!r} changed after its last fit. Fit it again first.")
    return project.load_fit(saved), project.decisions(), project.changes_since(saved)
