"""Who is good, who is bad, and how sure are we?"""

import streamlit as st

from eotdash.ui.results import health
from eotdash.ui.results.agreement import show_agreement
from eotdash.ui.results.findings import show_findings
from eotdash.ui.results.questions import title_or_overview
from eotdash.ui.shell.session import require_fit

title_or_overview("Health")
shown = require_fit()
diagnosis = shown.diagnosis
figure = health.ranked_by(diagnosis)

health.show_verdict(diagnosis, figure)
ranking, findings, agreement = st.tabs(
    ["Ranking", health.findings_title(diagnosis), "Agreement"], on_change="rerun", key="health tab"
)
if findings.open:
    with findings:
        show_findings(diagnosis)
elif agreement.open:
    with agreement:
        show_agreement(diagnosis)
else:
    with ranking:
        health.show_ranking(diagnosis, figure)
        health.show_table(shown, figure)
