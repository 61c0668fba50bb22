"""Camps, as a section of Health and of Agreement."""

import pandas as pd
import streamlit as st

from eotdash.analysis.groups.camps import Divide
from eotdash.charts.camps import camp_heatmap
from eotdash.reports.headlines import camp_name
from eotdash.ui.shell.session import go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.workspace.project import Project

_ROWS = 200


def show_ways_on(project: Project, divide: Divide) -> None:
    with st.container(horizontal=True):
        # Where they differ on many items, random ones settle it soon enough, and measure the labels too.
        often = len(divide.items) > divide.compared.sum() / 4
        if st.button(
            "Check some items" if often else "Settle some disputed items",
            type="primary",
            icon=":material/fact_check:",
        ):
            st.session_state["check aim"] = "random"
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
    st.dataframe(divide.table(divide.items[:_ROWS]), hide_index=True, column_config=config, alt="Those items")
