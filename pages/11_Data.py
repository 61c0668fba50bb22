"""Did it read my file right? Where is my earlier work?"""

import streamlit as st

from eotdash.ui.data import coverage, welcome
from eotdash.ui.data.preview import show_preview
from eotdash.ui.data.upload import Upload, pick_files
from eotdash.ui.projects.listing import show_projects
from eotdash.ui.shell import session

project = session.current_project()
next_round = project is not None and st.query_params.get("add") == "round"
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Add the next round" if next_round else "Data")
    if not next_round:
        with st.popover("Your projects", icon=":material/folder_open:"), st.container(width=640):
            show_projects(project)


def read_like_the_last_round(upload: Upload) -> None:
    if project and next_round and (recipe := project.manifest().recipe):
        upload.follow(recipe, project.name)


# The uploader says whether a file is being read, which decides what stands above and below it.
above, picker, preview, below = (st.container() for _ in range(4))
with picker:
    upload = pick_files(below, read_like_the_last_round)
if upload is not None:
    with preview:
        show_preview(upload, project, next_round)
if upload is not None or next_round:
    st.stop()

with above:
    if project is None:
        welcome.show_welcome()
    else:
        coverage.show_project(project)
        coverage.show_coverage(coverage.overview(project.votes()))
        st.subheader("Bring other votes", anchor=False)
welcome.show_examples()
