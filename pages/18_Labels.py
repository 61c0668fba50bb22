"""What is each item's answer, and what do they add up to?"""

import streamlit as st

from eotdash.ui.projects.new_votes import show_new_votes
from eotdash.ui.results.labels import show_labels
from eotdash.ui.results.totals import show_totals
from eotdash.ui.shell.session import require_fit
from eotdash.ui.shell.tabs import show_tabs

st.title("Labels")
shown = require_fit()
tabs = {
    "Each item": lambda: show_labels(shown),
    "Totals": lambda: show_totals(shown),
    "Label new votes": lambda: show_new_votes(shown),
}
show_tabs(tabs, "labels tab")
