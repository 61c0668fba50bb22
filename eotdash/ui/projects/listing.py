"""Open, rename, export, import and delete projects."""

from datetime import datetime

import streamlit as st

from eotdash.errors import InputError
from eotdash.ui.shell import jobs, session
from eotdash.ui.shell.visitors import is_shared, shelf
from eotdash.ui.widgets.text import code, literal, markdown
from eotdash.wording import count, file_stem
from eotdash.workspace.archive import SUFFIX, export_project, import_project
from eotdash.workspace.project import Project

MOST_LISTED = 4
"""The list shares its page. The older projects are one click away."""


def when(time: str) -> str:
    """A saved time in the server's time zone, which it names."""
    return f"{datetime.fromisoformat(time).astimezone():%d %b %Y, %H:%M %Z}"


def show_projects(current: Project | None) -> None:
    """A line for each project, the last opened first. `current` is the open one."""
    projects = shelf().projects()
    for project in projects[:MOST_LISTED]:
        _show_line(project, current)
    if older := projects[MOST_LISTED:]:
        more = st.expander(count(len(older), "older project"), on_change="rerun", key="older projects")
        if more.open:
            with more:
                for project in older:
                    _show_line(project, current)
    for project, reason in shelf().refused().items():
        st.warning(f"The project in the folder {code(project.id)} can't be opened. {literal(reason)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("Import a project", icon=":material/unarchive:"):
            _offer_import()
        st.caption(_where_they_are() if projects else "There are no projects yet.")


def _where_they_are() -> str:
    if is_shared():
        return "Your work is saved as you go. Only this browser can open it, so export what you want to keep."
    return f"Your work is saved as you go, in {code(str(shelf().folder))}."


def _offer_import() -> None:
    imports = st.session_state.get("imports", 0)
    upload = st.file_uploader(f"An exported project (a {SUFFIX} file)", key=f"import {imports}")
    if upload is None:
        return
    try:
        project = import_project(shelf(), upload.getvalue())
    except InputError as problem:  # Shown here, so that the rest of the page is still drawn.
        st.error(markdown(problem.message), icon=":material/error:")
        return
    st.session_state["imports"] = imports + 1  # A new key empties the uploader.
    session.open_project(project)
    st.rerun()


def _show_line(project: Project, current: Project | None) -> None:
    manifest = project.manifest()
    facts = [count(sum(len(each.fits) for each in manifest.questions.values()), "fit"), when(manifest.opened)]
    if len(manifest.questions) > 1:
        facts.insert(0, count(len(manifest.questions), "question"))
    with st.container(horizontal=True, vertical_alignment="center", key=f"project_{project.id}"):
        st.text(manifest.name)
        st.caption(" · ".join(facts))
        if current is not None and project.folder == current.folder:
            st.badge("Open now", color="blue")
        else:
            st.button(
                "Open", f"open {project.id}", on_click=session.open_project, args=[project], type="tertiary"
            )
        if st.button("Rename", f"rename {project.id}", type="tertiary"):
            _rename(project)
        st.download_button(
            "Export",
            lambda: export_project(project),
            (file_stem(manifest.name) or "project") + SUFFIX,
            "application/octet-stream",
            key=f"export {project.id}",
            help="One file with the votes, settings, fits, known labels and meetings.",
            on_click="ignore",
            type="tertiary",
        )
        if st.button("Delete", f"delete {project.id}", type="tertiary"):
            _delete(project)


@st.dialog("Rename the project")
def _rename(project: Project) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", project.name)
        if st.form_submit_button("Save", type="primary"):
            project.rename(name)
            st.rerun()


@st.dialog("Delete this project?")
def _delete(project: Project) -> None:
    st.markdown(f"{code(project.name)} will go for good, with its votes, fits, known labels and meetings.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            jobs.cancel(session.fit_job(project))
            shelf().delete(project)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
