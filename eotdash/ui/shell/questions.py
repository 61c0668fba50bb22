"""The one control that switches every page to another question."""

import streamlit as st

from eotdash.analysis.coaching.privacy import Discretion, NameIndex
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.ui.shell import meeting
from eotdash.workspace.project import Project

OVERVIEW = "all questions"
"""The key of Health's choice between the overview and the open question."""

# In the page's top bar, where it is always in view and pushes no chart down. A meeting has no sidebar.
# A phone's bar has room only for the menu, so there the box stays at the top of the page.
_IN_THE_BAR = """<style>
@media (min-width: 769px) {
  [data-testid="stLayoutWrapper"]:has(> .st-key-question_bar) {
    position: fixed; top: .6rem; right: 9rem; width: min(26rem, 45vw); z-index: 999991;
  }
}
</style>"""


def show_selector(project: Project) -> None:
    questions = project.questions()
    if len(questions) == 1:
        return
    source = meeting.current()
    called = {name: name for name in questions} if source is None else _of_a_meeting(project, source)
    labels = {questions[name].id: label for name, label in called.items()}
    if not labels:
        return
    if project.id not in labels:
        open_question(next(iter(labels)))
        st.rerun()
    # A key for each question, so that the box follows a choice that was made elsewhere.
    key = f"question {project.id}"
    st.html(_IN_THE_BAR)
    with st.container(key="question_bar", horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown("**Question**", width="content")
        st.selectbox(
            "Question",
            list(labels),
            list(labels).index(project.id),
            labels.__getitem__,
            key,
            on_change=lambda: open_question(st.session_state[key]),
            label_visibility="collapsed",
        )


def open_question(project_id: str) -> None:
    st.session_state["project_id"] = st.query_params["project"] = project_id
    st.session_state[OVERVIEW] = False


def _of_a_meeting(project: Project, source: str) -> dict[str, str]:
    """The questions with feedback for this person, as they are shown. Another would end the meeting."""
    fits = project.shown_fits()
    fitted = {name: each.once(saved, _sources) for name, (each, saved) in fits.items()}
    called = Discretion(source, NameIndex(project.all_sources())).questions(list(fits))
    return {name: label for name, label in called.items() if source in fitted[name]}


def _sources(diagnosis: Diagnosis) -> tuple[str, ...]:
    return diagnosis.votes.sources
