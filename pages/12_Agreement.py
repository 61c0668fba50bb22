"""How well do they agree, who sides with whom, and could a model stand in?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from eotdash.analysis.groups.agreement import MOST_SOURCES
from eotdash.analysis.groups.slices import slice_columns
from eotdash.ui.agreement import breakdowns
from eotdash.ui.agreement.opened import opened
from eotdash.ui.agreement.paper import show_for_a_paper
from eotdash.ui.agreement.slices import show_slices
from eotdash.ui.agreement.stand_ins import show_stand_ins
from eotdash.ui.data.about import choose_reference
from eotdash.ui.results.camps import show_camps, show_ways_on
from eotdash.ui.shell.session import require_project

st.title("Agreement")
project = require_project()
shown = opened(project)
study, stand_ins = shown.study, shown.stand_ins

breakdowns.show_finding(study)
divide = study.divide
if divide and not divide.settled:
    show_ways_on(project, divide)
if project.votes().roster.groups or stand_ins:
    choose_reference(project)

# The first is the one that opens.
tabs: dict[str, Callable[[], None]] = {}
if stand_ins:
    tabs["Stand-ins"] = partial(show_stand_ins, project, shown, stand_ins)
if divide:
    tabs["Camps"] = partial(show_camps, divide)
if study.items:
    if len(set(study.group_of)) > 1:
        tabs["Groups"] = lambda: breakdowns.show_groups(study)
    if 2 < study.voting <= MOST_SOURCES:
        tabs["Pairs"] = lambda: breakdowns.show_pairs(study)
    tabs["Classes"] = lambda: breakdowns.show_classes(study)
    if study.voting > 2:
        tabs.setdefault("Pairs", lambda: breakdowns.show_pairs(study))
        tabs["Sources"] = lambda: breakdowns.show_sources(study)
    if slice_columns(study.votes):
        tabs["Slices"] = lambda: show_slices(study)
if len(shown.questions) > 1:
    tabs["Questions"] = lambda: breakdowns.show_questions(shown.studies)
if not tabs:
    st.stop()
tabs["For a paper"] = lambda: show_for_a_paper(project)

for tab, show in zip(st.tabs(list(tabs), on_change="rerun", key="agreement tab"), tabs.values(), strict=True):
    if tab.open:
        with tab:
            show()
