"""Who is good, who is bad, and how sure are we?"""

import streamlit as st

from eotdash.ui.results import health
from eotdash.ui.results.findings import show_findings
from eotdash.ui.shell.session import require_fit

st.title("Health")
shown = require_fit()
diagnosis = shown.diagnosis
figure = health.ranked_by(diagnosis)

health.show_verdict(diagnosis, figure)
ranking, findings = st.tabs(
    ["Ranking", health.findings_title(diagnosis)], on_change="rerun", key="health tab"
)
if findings.open:
    with findings:
        show_findings(diagnosis)
else:
    with ranking:
        health.show_ranking(diagnosis, figure)
        health.show_table(shown, figure)
