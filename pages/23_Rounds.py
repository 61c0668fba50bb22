"""Did the feedback help, and which items should the next round look at?"""

import streamlit as st

from eotdash.ui.coach import rounds
from eotdash.ui.shell.session import go_to, require_fit

header = st.container(horizontal=True, vertical_alignment="center")
header.title("Rounds")
shown = require_fit()
project, diagnosis = shown.project, shown.diagnosis
if header.button("Add the next round", icon=":material/library_add:"):
    go_to("data", add="round")
with header:
    rounds.offer_removal(project)
if diagnosis.votes.batches != project.votes().batches:
    st.stop()  # The older fit would compare the wrong rounds.

rounds.show_comparison(diagnosis, project.decisions())
rounds.show_second_look(shown)
