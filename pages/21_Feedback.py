"""What do I show this annotator, and what did we decide?"""

import streamlit as st

from eotdash.ui.coach import feedback as coaching
from eotdash.ui.coach.review import show_review
from eotdash.ui.shell import meeting
from eotdash.ui.shell.session import current_project, require_fit, shown_fit
from eotdash.ui.widgets.text import literal

source = meeting.current()
if source is None:
    st.title("Feedback")
    coaching.choose_source(require_fit().diagnosis)
    st.stop()

# The only way out, so it is drawn before anything that can fail.
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Feedback for {literal(source)}", anchor=False)
    st.button("End the meeting", on_click=meeting.end, icon=":material/logout:")

# A meeting skips require_fit: its notices may name colleagues.
shown = shown_fit() if current_project() else None
if shown is None or source not in shown.diagnosis.votes.sources:
    meeting.end()
    st.rerun()
feedback = coaching.meeting_bar(shown, source)
coaching.show_points(feedback)
show_review(shown.project, shown.diagnosis.votes, feedback)
