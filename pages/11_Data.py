"""Did it read my file right?"""

import streamlit as st

from eotdash.ui.data import coverage, welcome
from eotdash.ui.data.preview import show_preview
from eotdash.ui.data.upload import pick_files
from eotdash.ui.shell import session

project = session.current_project()
next_round = project is not None and st.query_params.get("add") == "round"
st.title("Add the next round" if next_round else "Data")

# The uploader says whether a file is being read, which decides what stands above it.
above = st.container()
upload = pick_files()
if upload is not None:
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
