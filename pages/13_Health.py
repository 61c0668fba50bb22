"""Who is good, who is bad, and how sure are we?"""

import streamlit as st

from eotdash.ui.results import health
from eotdash.ui.results.agreement import show_agreement
from eotdash.ui.results.findings import show_findings
from eotdash.ui.shell.session import require_fit

st.title("Health")
fit = require_fit()

health.show_verdict(fit)
health.show_cautions(fit)
ranking, findings, agreement = st.tabs(["Ranking", "Findings", "Agreement"])
with ranking:
    health.show_ranking(fit)
    health.show_table(fit)
with findings:
    show_findings(fit)
with agreement:
    show_agreement(fit)
