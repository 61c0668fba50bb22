"""What is each item's answer, and what do they add up to?"""

import streamlit as st

from eotdash.ui.check.following import ask_for_totals, compares_systems, wants_totals
from eotdash.ui.projects.new_votes import show_new_votes
from eotdash.ui.results.labels import show_labels
from eotdash.ui.results.totals import show_totals
from eotdash.ui.shell.session import require_fit
from eotdash.ui.shell.tabs import show_tabs

st.title("Labels")
shown = require_fit()
if st.query_params.get("tab") == "Totals":
    ask_for_totals(shown)
tabs = {"Each item": lambda: show_labels(shown)}
if shown.diagnosis.once(compares_systems):  # Whoever compares systems came to see which is the better.
    tabs = {"Totals": lambda: show_totals(shown), **tabs}
elif wants_totals(shown):
    tabs["Totals"] = lambda: show_totals(shown)
tabs["Label new votes"] = lambda: show_new_votes(shown)
show_tabs(tabs, "labels tab")
