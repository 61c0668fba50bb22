"""Every measure, as a paragraph and a table to paste."""

import pandas as pd
import streamlit as st

from eotdash.analysis.groups.stacking import by_question
from eotdash.reports.agreement import files
from eotdash.reports.agreement.paragraph import paragraph
from eotdash.reports.agreement.table import TableMarkup, marked_up, measure_rows
from eotdash.ui.agreement.opened import opened
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.workspace.project import Project

_MARKUPS: dict[str, TableMarkup | None] = {"Table": None, "Markdown": "markdown", "LaTeX": "latex"}


def show_for_a_paper(project: Project) -> None:
    with st.container(horizontal=True):
        level = st.segmented_control(
            "Intervals",
            [0.9, 0.95, 0.99],
            default=0.95,
            required=True,
            format_func="{:.0%}".format,
            key="paper level",
            persist_state="session",
        )
        markup = _MARKUPS[st.segmented_control("Table as", list(_MARKUPS), default="Table", required=True)]
    studies, stand_ins = opened(project, level).studies, opened(project).form_stand_ins
    st.code(paragraph(studies), None, wrap_lines=True)
    if markup:
        st.code(marked_up(studies, markup), markup)
    else:
        header, *rows = measure_rows(studies)
        st.dataframe(
            pd.DataFrame(rows, columns=header), height="content", hide_index=True, alt="Every measure"
        )
    with st.container(horizontal=True):
        csv_button(
            "Download every measure",
            lambda: by_question({name: study.measures for name, study in studies.items()}),
            "agreement.csv",
        )
        file_button("Download the report", lambda: files.report(studies, stand_ins), "agreement.html")
