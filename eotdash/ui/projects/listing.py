"""Open, rename, export, import and delete projects."""

from datetime import datetime

import streamlit as st

from eotdash.ui.shell import jobs, session
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import code, literal
from eotdash.wording import count, file_stem
from eotdash.workspace.archive import SUFFIX, export_project, import_project
from eotdash.workspace.project import Project


def when(time: str) -> str:
    """In the server's time zone, which it names."""
    return f"{datetime.fromisoformat(time).astimezone():%d %b %Y, %H:%M %Z}"


def show_projects(current: Project | None) -> None:
    for project in shelf().projects():
        _project_row(project, current is not None and project.folder == current.folder)
    for project, reason in shelf().refused().items():
        st.warning(f"The project in the folder {code(project.id)} can't be opened. {literal(reason)}")
    imports = st.session_state.get("imports", 0)
    upload = st.file_uploader(f"Import a project (a {SUFFIX} file)", key=f"import {imports}")
    if upload is not None:
        project = import_project(shelf(), upload.getvalue())
        st.session_state["imports"] = imports + 1  # A new key empties the uploader.
        session.open_project(project)
        st.rerun()


def _project_row(project: Project, is_open: bool) -> None:
    manifest = project.manifest()
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"project_{project.id}"):
        with st.container(gap=None):
            st.text(manifest.name)
            every = manifest.questions.values()
            questions = f"{len(every):,} questions · " * (len(every) > 1)
            st.caption(
                f"{questions}{count(sum(len(each.fits) for each in every), 'fit')} · last opened "
                f"{when(manifest.opened)}"
            )
        if is_open:
            st.badge("Current", color="blue")
        else:
            st.button("Open", key=f"open {project.id}", on_click=session.open_project, args=[project])
        if st.button("Rename", key=f"rename {project.id}"):
            _rename(project)
        st.download_button(
            "Export",
            lambda: export_project(project),
            (file_stem(manifest.name) or "project") + SUFFIX,
            "application/octet-stream",
            key=f"export {project.id}",
            help="One file with the votes, settings, fits and decisions.",
            on_click="ignore",
        )
        if st.button("Delete", key=f"delete {project.id}"):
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
    st.markdown(f"{code(project.name)} will go for good, with its votes, fits and decisions.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            jobs.cancel(session.fit_job(project))
            shelf().delete(project)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
