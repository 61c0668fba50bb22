"""Whom do I meet, what did the team decide, and did the next round get better?"""

import streamlit as st

from eotdash.ui.coach.choosing import show_whom_to_meet
from eotdash.ui.coach.meeting import show_meeting
from eotdash.ui.coach.rounds import show_rounds
from eotdash.ui.coach.team import show_team
from eotdash.ui.shell import meeting
from eotdash.ui.shell.session import require_fit
from eotdash.ui.shell.tabs import show_tabs

if (source := meeting.current()) is not None:
    show_meeting(source)
    st.stop()

st.title("Coach")
shown = require_fit()
tabs = {
    "Meeting": lambda: show_whom_to_meet(shown),
    "Team": lambda: show_team(shown),
    "Rounds": lambda: show_rounds(shown),
}
show_tabs(tabs, "coach tab")
