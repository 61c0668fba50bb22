"""Who is good, who is bad, and how sure are we?"""

import streamlit as st

from eotdash.ui.results import health, ranking
from eotdash.ui.results.camps import show_camps
from eotdash.ui.results.findings import show_findings
from eotdash.ui.results.questions import title_or_overview
from eotdash.ui.shell.session import require_fit

title_or_overview("Health")
shown = require_fit()
diagnosis = shown.diagnosis
figure, divide = ranking.ranked_by(diagnosis), diagnosis.divide

health.show_verdict(shown, figure)
tabs = {
    "Ranking": lambda: ranking.show_ranking(shown, figure),
    health.findings_title(diagnosis): lambda: show_findings(diagnosis),
}
if divide:
    camps = {"Camps": lambda: show_camps(divide)}
    tabs = camps | tabs if diagnosis.divided else tabs | camps
if diagnosis.votes.roster.groups:
    tabs["Groups"] = lambda: health.show_groups(diagnosis)

for tab, show in zip(
    st.tabs(list(tabs), on_change="rerun", key="health tab" + " of camps" * diagnosis.divided),
    tabs.values(),
    strict=True,
):
    if tab.open:
        with tab:
            show()
