"""Coach's second tab: what the guidelines should fix, and the reports to hand over."""

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.stacking import by_question
from eotdash.tally.agreement.pairing import Pairing
from eotdash.ui.results.findings import show_guidelines
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.ui.widgets.text import code_list, markdown
from eotdash.wording import count
from eotdash.workspace.project import Project
from eotdash.workspace.reopening import reports_of


def show_team(shown: ShownFit) -> None:
    project, diagnosis = shown.project, shown.diagnosis
    raised = _raised(project)
    if len(raised):
        st.markdown(f"#### The meetings left {count(raised['item'].nunique(), 'item')} for the guidelines.")
        st.dataframe(
            raised.rename(columns={"decision": "outcome"}).rename(columns=str.capitalize),
            hide_index=True,
            alt="Unclear items and notes",
        )
        csv_button("Download the list", lambda: _raised(project), "guidelines.csv")
    else:
        st.markdown(f"#### {diagnosis.once(_where_to_start)}")
        st.markdown("The items that a meeting finds unclear, and its notes, will collect here.")
    show_guidelines(diagnosis, diagnosis.review, "team")

    st.subheader("Reports", anchor=False)
    st.markdown(
        "Each is one HTML file that opens offline and prints. The team's names every source. "
        "An annotator's names no colleague."
    )
    with st.container(horizontal=True):
        file_button("Download the team report", lambda: reports_of(*shown).team(), "team.html")
        file_button("Download every report", lambda: reports_of(*shown).zipped(), "reports.zip")


def _raised(project: Project) -> pd.DataFrame:
    """The list for the guidelines, of every question. The question comes last, as in the reports."""
    votes = project.all_votes()
    lists = {
        name: guideline_list(votes[name], each.decisions()) for name, each in project.questions().items()
    }
    table = by_question(lists)
    return table[sorted(table, key=lambda column: column == "question")]


def _where_to_start(diagnosis: Diagnosis) -> str:
    """A fault of the guidelines if there is one, and else the two classes behind the most disagreement."""
    if confusions := diagnosis.review.team_confusions:
        return f"The guidelines need to set {code_list(confusions[0].classes)} apart."
    if weak_spots := diagnosis.review.for_the_guidelines:
        return markdown(weak_spots[0].headline)
    classes = diagnosis.votes.classes
    splits = np.triu(Pairing(diagnosis.votes).coincidences(), 1)
    if len(classes) < 3 or not splits.any():
        return "No meeting has left anything for the guidelines yet."
    one, other = np.unravel_index(splits.argmax(), splits.shape)
    share = splits.max() / splits.sum()
    pair = code_list([classes[one], classes[other]])
    return f"The team differs most often between {pair}: {share:.0%} of its disagreements."
