"""A fit that was saved earlier, however it was saved, with the decisions of its meetings."""

import tempfile
from pathlib import Path

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.reports.questions import together
from eotdash.reports.team import Reports, ReportSet
from eotdash.workspace.archive import SUFFIX, import_project
from eotdash.workspace.disk.manifest import SavedFit
from eotdash.workspace.disk.stored import same_to_a_fit
from eotdash.workspace.fit_folder import at_rest, load_fit, question_folders
from eotdash.workspace.home import projects_folder
from eotdash.workspace.project import Project
from eotdash.workspace.shelf import Shelf


def is_file_of_votes(path: Path) -> bool:
    return path.exists() and not path.is_dir() and path.suffix.lower() != SUFFIX


def reopen(path: Path) -> ReportSet:
    """The reports on a folder that `eotdash fit` wrote, an exported project, or a saved project's name."""
    if path.is_dir():
        with at_rest(path):
            places = question_folders(path) or {"": ""}
            return together({name: Reports(load_fit(path, within)) for name, within in places.items()})
    if path.exists():
        with tempfile.TemporaryDirectory() as folder:
            return _shown(import_project(Shelf(Path(folder)), path.read_bytes()))
    for project in Shelf(projects_folder()).projects():
        if path in (Path(project.name), Path(project.id)):
            return _shown(project)
    raise InputError(Message("There is no file, folder or saved project called {name}.", name=str(path)))


def reports_of(project: Project, saved: SavedFit, meetings: bool = True) -> ReportSet:
    """The reports on this fit and the other questions' shown ones, with the decisions that stand now."""
    reports, unfitted, everyone = {}, [], list(project.all_sources())
    for name, each in project.questions().items():
        fit = saved if each == project else each.shown_fit()
        if fit is None:
            unfitted.append(name)
        else:
            diagnosis = each.diagnosis(fit, meetings)
            reports[name] = Reports(diagnosis, each.decisions(), each.changes_since(fit), everyone)
    return together(reports, unfitted)


def _shown(project: Project) -> ReportSet:
    """The fits that the dashboard shows, so that the reports say what the meetings saw."""
    if not (fits := list(project.shown_fits().values())):
        said = "The project {name} has not been fitted. Fit it in the dashboard first."
        raise InputError(Message(said, name=project.name))
    if not all(same_to_a_fit(saved.request.votes, each.entry().votes) for each, saved in fits):
        said = "The votes of {name} changed after its last fit. Fit it again first."
        raise InputError(Message(said, name=project.name))
    return reports_of(*fits[0])
