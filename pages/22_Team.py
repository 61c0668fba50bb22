"""What should the guidelines fix, and what do I hand over?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.analysis.findings.review import diagnose
from eotdash.reports.team import reports_zip, team_report
from eotdash.ui.results.findings import show_team_confusions
from eotdash.ui.shell.session import changes_since_fit, per_fit, require_fit, require_project
from eotdash.ui.widgets.downloads import csv_button
from eotdash.wording import count

st.title("Team")
fit = require_fit()
project, diagnosis = require_project(), per_fit(diagnose)
decisions = project.decisions()
raised = guideline_list(project.votes(), decisions)

if len(raised):
    st.markdown(f"#### The meetings left {count(raised['item'].nunique(), 'item')} for the guidelines.")
    st.dataframe(raised.rename(columns=str.capitalize), hide_index=True, alt="Unclear items and notes")
    csv_button(
        "Download the list", lambda: guideline_list(project.votes(), project.decisions()), "guidelines.csv"
    )
else:
    st.markdown("#### No meeting has left an unclear item or a note for the guidelines yet.")
show_team_confusions(diagnosis)


def as_of_the_click(write: Callable[..., str | bytes]) -> str | bytes:
    """Another tab may hold a meeting while this page stands open."""
    return write(fit, diagnosis, project.decisions(), changes_since_fit(project))


st.subheader("Reports")
st.markdown(
    "Each is one HTML file that opens offline and prints. The team's names every source. "
    "An annotator's names no colleague."
)
with st.container(horizontal=True):
    for label, write, name in (
        ("Download the team report", team_report, "team.html"),
        ("Download every report", reports_zip, "reports.zip"),
    ):
        st.download_button(
            label,
            partial(as_of_the_click, write),
            name,
            on_click="ignore",
            icon=":material/download:",
        )
