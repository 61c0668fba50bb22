"""The project that this tab has open, and what a page needs from it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.verdict import judge
from eotdash.errors import InputError
from eotdash.settings import Settings
from eotdash.ui.shell import jobs
from eotdash.ui.shell.page_files import go_to as go_to
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import code_list, markdown
from eotdash.votes import Votes
from eotdash.workspace.disk.manifest import SavedFit
from eotdash.workspace.fitting import due_fits, fit_due
from eotdash.workspace.project import Project


class ShownFit(NamedTuple):
    project: Project
    saved: SavedFit

    @property
    def diagnosis(self) -> Diagnosis:
        """The fit with the labels that are known now. A download may ask for it, from its own thread."""
        return self.project.diagnosis(self.saved)


def current_project() -> Project | None:
    """The project that this tab opened, else the one in its address, else the last one opened anywhere."""
    for project_id in (st.session_state.get("project_id"), st.query_params.get("project")):
        if project_id and (project := shelf().find(project_id)):
            with suppress(InputError):  # The list of projects says why it can't be opened.
                project.manifest()
                st.session_state["project_id"] = project.id
                return project
    project = next(iter(shelf().projects()), None)
    st.session_state["project_id"] = project.id if project else None
    return project


def open_project(project: Project) -> None:
    project.mark_opened()
    st.session_state["project_id"] = st.query_params["project"] = project.id


def open_votes(votes: Votes | Mapping[str, Votes], name: str, settings: Settings | None = None) -> Project:
    """Save these votes as a new project, and open it."""
    project = shelf().create(votes, name, settings)
    open_project(project)
    return project


def leave_notice(message: str) -> None:
    """Leave a few words for the next page that is drawn."""
    st.session_state["notice"] = message


def show_notice() -> None:
    if message := st.session_state.pop("notice", None):
        st.toast(message, icon=":material/check:", duration="long")


def require_project() -> Project:
    project = current_project()
    if project is None:
        st.info("There are no votes yet. Upload a file, or load an example.", icon=":material/upload_file:")
        if st.button("Go to Data", type="primary"):
            go_to("data")
        st.stop()
    return project


def require_fit(alerts: bool = True) -> ShownFit:
    """The fit on show, after any notices that bear on it. With none, the page stops at the button for one."""
    project = require_project()
    show_fit_progress(project)
    shown = shown_fit()
    if shown is None:
        if is_fitting(project):
            st.caption(
                "The results will appear here, and you can use other pages meanwhile. "
                "A first fit spends some seconds preparing."
            )
        else:
            st.info("These votes have not been fitted yet.", icon=":material/tune:")
            st.button(fit_label(project, "Fit now"), type="primary", on_click=start_fit)
        st.stop()
    mark_older_results(project)
    name_the_left_out(shown)
    if not shown.diagnosis.posterior.diagnostics.converged:
        st.warning(
            "This fit did not converge, so treat it as rough. Fit says more.", icon=":material/warning:"
        )
    if alerts:
        for alert in shown.diagnosis.once(judge).alerts:
            st.warning(markdown(alert), icon=":material/priority_high:")
    return shown


def name_the_left_out(shown: ShownFit) -> None:
    project = shown.project
    sources = project.left_out_of(shown.saved)
    if not sources:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"This fit leaves out {code_list(sources)}.", icon=":material/content_cut:")
        with st.popover("Bring back", key=f"bring back {hash(sources)}"):
            back = st.multiselect("Sources to bring back", sources, sources if len(sources) == 1 else None)
            if st.button("Refit with them", type="primary", disabled=not back):
                start_fit(exclude=tuple(set(project.settings().exclude) - set(back)))
                st.rerun()


def begin_run() -> None:
    st.session_state.pop("shown_fit", None)


def shown_fit() -> ShownFit | None:
    """The fit on show. It is the same until the page is drawn again, whoever saves a newer."""
    project = require_project()
    shown: ShownFit | None = st.session_state.get("shown_fit")
    if shown is None or shown.project != project:
        shown = ShownFit(project, saved) if (saved := project.shown_fit()) else None
        st.session_state["shown_fit"] = shown
    return shown


def start_fit(**changes: object) -> None:
    """Fit the open question in the worker, and all that need it.

    Any changes to the settings are saved with the fit, so one that is cancelled or fails leaves none behind.
    """
    project = require_project()
    due = due_fits(project, changes)
    running = jobs.latest(fit_job(project))
    if running is None or not running.active or running.args != (due,):
        project.mark_unfinished(True)
        jobs.start(fit_job(project), fit_due, due)


def fit_label(project: Project, otherwise: str) -> str:
    """The label of a button that calls `start_fit`. It says how many questions that fits, if several."""
    due = len(due_fits(project))
    if due == 1:
        return otherwise
    return f"Fit all {due:,} questions" if due == len(project.questions()) else f"Fit {due:,} questions"


def fit_job(project: Project) -> str:
    return f"fit {project.folder.name}"


def is_fitting(project: Project) -> bool:
    return jobs.is_active(fit_job(project))


def show_fit_progress(project: Project) -> None:
    """A running fit's progress, or why the last one left no result."""
    # One container, whatever it holds, so that the rest of the page stays put when a fit ends.
    with st.container():
        job = jobs.latest(fit_job(project))
        if job is not None:
            ended = not job.active
            # Why a fit failed stops being news once its votes or settings have been changed.
            if not ended or any(each.is_still_asked_of(project) for each in job.args[0].values()):
                jobs.result(fit_job(project))
            if ended and project.manifest().unfinished:
                project.mark_unfinished(False)
        elif project.manifest().unfinished:
            st.warning(
                "The dashboard stopped before the last fit finished. Everything else was saved.",
                icon=":material/power_off:",
            )


def changes_since_fit(project: Project) -> list[str]:
    saved = project.shown_fit()
    return project.changes_since(saved) if saved else []


def mark_older_results(project: Project, offer_fit: bool = True) -> None:
    changes = changes_since_fit(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if changes:
            st.warning(
                f"These results are from an older fit. Changed since: {'; '.join(changes)}.",
                icon=":material/history:",
            )
            if offer_fit and not is_fitting(project):
                st.button(fit_label(project, "Fit again"), on_click=start_fit)
