"""What should the guidelines fix, and what do I hand over?"""

import streamlit as st

from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.ui.results.findings import show_team_confusions
from eotdash.ui.shell.session import require_fit
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.wording import count
from eotdash.workspace.reopening import reports_of

st.title("Team")
shown = require_fit()
project = shown.project
raised = guideline_list(project.votes(), project.decisions())

if len(raised):
    st.markdown(f"#### The meetings left {count(raised['item'].nunique(), 'item')} for the guidelines.")
    st.dataframe(raised.rename(columns=str.capitalize), hide_index=True, alt="Unclear items and notes")
    csv_button(
        "Download the list", lambda: guideline_list(project.votes(), project.decisions()), "guidelines.csv"
    )
else:
    st.markdown("#### No meeting has left an unclear item or a note for the guidelines yet.")
show_team_confusions(shown.diagnosis.review)

st.subheader("Reports")
st.markdown(
    "Each is one HTML file that opens offline and prints. The team's names every source. "
    "An annotator's names no colleague."
)
with st.container(horizontal=True):
    file_button("Download the team report", lambda: reports_of(*shown).team(), "team.html")
    file_button("Download every report", lambda: reports_of(*shown).zipped(), "reports.zip")
