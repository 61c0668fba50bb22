"""Camps, as a section of Health and of Agreement."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.camps import Divide
from eotdash.charts.camps import camp_heatmap
from eotdash.reports.headlines import camp_name
from eotdash.ui.shell.session import go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.workspace.project import Project

Tabs = dict[str, Callable[[], None]]

OFTEN = 0.25
"""Camps that differ on this share of the items do so on enough of any 50 to settle it."""
MOST_LISTED = 200


def with_their_tab(diagnosis: Diagnosis, tabs: Tabs) -> Tabs:
    """Health's tabs, with one for any camps. It comes first until it is known which is right."""
    if diagnosis.divide is None:
        return tabs
    own: Tabs = {"Camps": partial(show_camps, diagnosis.divide)}
    return own | tabs if diagnosis.divided else tabs | own


def show_ways_on(project: Project, divide: Divide) -> None:
    """The buttons that settle which camp is right."""
    with st.container(horizontal=True, gap="xsmall"):
        # Where they differ on many items, random ones settle it soon enough, and measure the labels too.
        often = len(divide.items) > OFTEN * divide.compared.sum()
        label = "Check some items" if often else "Check the disputed items"
        if st.button(label, type="primary", icon=":material/fact_check:"):
            st.session_state["check aim"] = "random" if often else "labels"
            go_to("check")
        for title, members in zip(divide.titles, divide.members, strict=True):
            label = f"Take {markdown(camp_name(title))} as the reference"
            st.button(label, on_click=set_reference, args=(project, tuple(members)))


def set_reference(project: Project, members: tuple[str, ...]) -> None:
    project.change_all_votes(lambda votes: votes.with_roster(votes.roster.with_reference(members)))


def show_camps(divide: Divide) -> None:
    picture, classes = st.columns([3, 2], gap="large")
    picture.altair_chart(camp_heatmap(divide.pairs()), alt="Kappa of each pair of sources, camp by camp")
    first, second = (f"{title[0].upper()}{title[1:]} says" for title in divide.titles)
    config = {"camp_1": first, "camp_2": second, "items": "Items", "item": "Item", "text": "Text"}
    with classes:
        st.markdown("**What divides them**")
        table = pd.DataFrame(divide.classes[:8], columns=["camp_1", "camp_2", "items"])
        st.dataframe(table, hide_index=True, column_config=config, alt="The classes that divide the camps")
        csv_button("Download each camp's labels", divide.table, "camps.csv")
    st.markdown("**The items that divide them**, the sharpest first")
    st.dataframe(
        divide.table(divide.items[:MOST_LISTED]), hide_index=True, column_config=config, alt="Those items"
    )
