"""What do T, ψ and λ change, can I trust this fit, and how do my fits compare?"""

import streamlit as st

from eotdash.ui.fit.history import show_history
from eotdash.ui.fit.knobs import show_knobs
from eotdash.ui.fit.settings import show_model_choices
from eotdash.ui.fit.sweep import offer_sweeps, show_sweep
from eotdash.ui.fit.verdict import show_fit_button, show_verdict
from eotdash.ui.shell import session
from eotdash.ui.shell.tabs import show_tabs

st.title("Fit")
project = session.require_project()
if len(project.votes().classes) < 2:
    st.info("Only one class has votes. Declare the other classes before you fit.")
    if st.button("Go to Data", type="primary"):
        session.go_to("data")
    st.stop()

verdict, button = st.container(), st.container()
# First, so that a fit that ends while the page is being drawn draws it again.
session.show_fit_progress(project)
with verdict:
    session.mark_older_results(project, offer_fit=False)
    show_verdict()
with button:
    show_fit_button(project)


def show_settings() -> None:
    show_knobs(project)
    offer_sweeps(project)
    show_sweep(project)
    st.divider()
    show_model_choices(project)


show_tabs({"Settings": show_settings, "History": lambda: show_history(project)}, "fit tab")
