"""What does this source confuse with what?"""

import streamlit as st

from eotdash.analysis.sources.costs import cost_table
from eotdash.ui.results import costs
from eotdash.ui.shell.session import require_fit
from eotdash.ui.widgets.downloads import csv_button

st.title("Costs")
fit = require_fit()

lead = st.container()
sources = costs.choose_sources(fit)
if sources:
    with lead:
        cell = costs.show_verdict(fit, sources[0])
    cell = costs.show_heatmaps(fit, sources, cell)
    costs.show_cell(fit, cell)
else:
    lead.markdown("#### Choose a source to see what it confuses with what.")
csv_button("Download every source's costs", lambda: cost_table(fit), "costs.csv")
