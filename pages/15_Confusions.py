"""Where does this source go wrong?"""

import streamlit as st

from eotdash.ui.results import costs
from eotdash.ui.shell.session import require_fit
from eotdash.ui.widgets.downloads import csv_button

st.title("Confusions")
shown = require_fit()
diagnosis = shown.diagnosis
costs.require_something_to_show(diagnosis)

lead = st.container()
sources, view = costs.choose(diagnosis)
if sources:
    with lead:
        cell = costs.show_main_confusion(diagnosis, sources[0])
    cell = costs.show_heatmaps(diagnosis, sources, view, cell)
    costs.show_cell(diagnosis, cell)
else:
    lead.markdown("#### Choose a source to see what it confuses with what.")
costs.show_groups(diagnosis, view)
csv_button("Download the cost matrices", lambda: shown.diagnosis.confusions.table(), "costs.csv")
