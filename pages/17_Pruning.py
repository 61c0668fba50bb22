"""Whom do I keep, at what price, and where do I buy more votes?"""

import streamlit as st

from eotdash.ui.results.more_votes import show_more_votes
from eotdash.ui.results.pruning import show_whom_to_keep
from eotdash.ui.shell.session import require_fit
from eotdash.ui.shell.tabs import show_tabs

st.title("Pruning")
shown = require_fit()
if shown.diagnosis.profiles.mostly_rules:  # A rule has already voted wherever it can.
    show_whom_to_keep(shown)
else:
    tabs = {"Whom to keep": lambda: show_whom_to_keep(shown), "More votes": lambda: show_more_votes(shown)}
    show_tabs(tabs, "pruning tab")
