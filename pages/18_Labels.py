"""What is the answer for each item, and which need another look?"""

import streamlit as st

from eotdash.ui.projects.new_votes import show_new_votes
from eotdash.ui.results import labels
from eotdash.ui.results.questions import offer_all_labels
from eotdash.ui.shell.session import require_fit

st.title("Labels")
shown = require_fit()
overview = shown.diagnosis.once(labels.overview_of)

labels.show_verdict(shown.diagnosis, overview)
labels.show_certainty(shown, overview)
labels.show_lists(shown, overview)
offer_all_labels(shown.project)
show_new_votes(shown)
