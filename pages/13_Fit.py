"""Which settings, how far along, and can I trust this fit?"""

import streamlit as st

from eotdash.model.size import vote_columns
from eotdash.ui.fit.settings import show_model_choices
from eotdash.ui.fit.sweep import offer_sweeps, show_sweep
from eotdash.ui.fit.verdict import show_fit_button, show_verdict
from eotdash.ui.shell import session
from eotdash.workspace.fitting import keep_compiled_code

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

st.subheader("Settings")
shared = " A change holds for every question, except one of the class balance." * bool(project.question)
st.caption("The defaults suit most data. The Density page shows what T, ψ and λ do." + shared)
offer_sweeps(project)
show_sweep(project)
knobs = st.container()
st.divider()
show_model_choices(project)

# Last, so that the rest of the page works while JAX loads.
with knobs, st.spinner("Drawing what T, ψ and λ do..."):
    from eotdash.ui.fit.knobs import show_knobs

    keep_compiled_code()
    show_knobs(project, vote_columns(project.votes(), project.settings()))
