"""What is the answer for each item, and which need another look?"""

import streamlit as st

from eotdash.analysis.coaching.decisions import corrected_labels
from eotdash.analysis.labels.answers import label_table
from eotdash.analysis.labels.items import label_overview
from eotdash.ui.results import labels
from eotdash.ui.shell.session import per_fit, require_fit, require_project, shown_fit

st.title("Labels")
fit = require_fit()
project = require_project()
corrected = corrected_labels(project.decisions())
overview = per_fit(label_overview, tuple(corrected.items()))

labels.show_verdict(overview)
labels.show_doubt(overview, hedged=fit.posterior.hedge > 0)
labels.show_certainty(overview)
saved = shown_fit().saved  # type: ignore[union-attr]
labels.show_lists(
    overview, lambda: label_table(project.load_fit(saved), corrected_labels(project.decisions()))
)
