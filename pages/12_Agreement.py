"""How well do they agree, who sides with whom, and could a model stand in?"""

import streamlit as st

from eotdash.ui.agreement.breakdowns import show_finding
from eotdash.ui.agreement.opened import opened
from eotdash.ui.agreement.tabs import tabs_for
from eotdash.ui.data.about import choose_reference
from eotdash.ui.shell.session import require_project
from eotdash.ui.shell.tabs import show_tabs

st.title("Agreement")
project = require_project()
shown = opened(project)

show_finding(project, shown.study)
if project.votes().roster.groups or shown.stand_ins:
    choose_reference(project)
if tabs := tabs_for(project, shown):
    show_tabs(tabs, "agreement tab")
