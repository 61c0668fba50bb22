"""Where is my work, what moved between two fits, and what does a saved fit say about new votes?"""

import streamlit as st

from eotdash.ui.projects.history import show_history
from eotdash.ui.projects.listing import show_projects
from eotdash.ui.projects.new_votes import show_new_votes
from eotdash.ui.shell import session
from eotdash.ui.shell.visitors import is_shared, shelf
from eotdash.ui.widgets.text import code

st.title("Projects")
if is_shared():
    st.markdown(
        "Your work is saved as you go. Only this browser can open it, so export what you want to keep."
    )
else:
    st.markdown(f"Your work is saved as you go, in {code(str(shelf().folder))}.")

project = session.current_project()
projects, history, new_votes = st.tabs(
    ["All projects", "History of fits", "Label new votes"], key="projects_tab", on_change="rerun"
)
if history.open:
    with history:
        session.require_fit()
        show_history(session.require_project())
elif new_votes.open:
    with new_votes:
        show_new_votes(session.require_fit())
else:
    with projects:
        if project is None:
            st.info("There are no projects yet. Each file or example that you load on Data becomes one.")
            if st.button("Go to Data", type="primary"):
                session.go_to("data")
        show_projects(project)
