"""What Health and Labels show of all the questions together."""

import pandas as pd
import streamlit as st

from eotdash.analysis.questions import QuestionGrid, all_labels, label_sets, sets_as_text, stacked, standings
from eotdash.charts.questions import PICK, overview_chart
from eotdash.reports.questions import overview_headline
from eotdash.ui.shell import session
from eotdash.ui.shell.questions import OVERVIEW, open_question
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code_list, markdown
from eotdash.workspace.project import Project

MOST_SOURCES = 16
_VIEWS = {True: "All questions", False: "This question"}


def title_or_overview(title: str) -> None:
    """With several questions, the page may end here, at the overview."""
    project = session.current_project()
    if project is None or len(project.questions()) == 1 or not project.shown_fits():
        st.title(title)
        return
    st.session_state.setdefault(OVERVIEW, True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title)
        of_all = st.segmented_control(
            "Show",
            list(_VIEWS),
            format_func=_VIEWS.__getitem__,
            required=True,
            key=OVERVIEW,
            label_visibility="collapsed",
            persist_state="session",
        )
    if of_all:
        session.show_fit_progress(project)
        _name_the_unfitted(project)
        _show_overview(project)
        st.stop()


def _name_the_unfitted(project: Project) -> None:
    waiting = {name: each for name, each in project.questions().items() if each.needs_a_fit()}
    if not waiting or session.is_fitting(project):
        return
    due = [name for name, each in waiting.items() if len(each.votes().classes) > 1]
    if lone := [name for name in waiting if name not in due]:
        st.caption(f"With only one class, {code_list(lone)} can't be fitted.")
    if due:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                f"There is no fit, or only an older one, of {code_list(due)}.", icon=":material/history:"
            )
            st.button(session.fit_label(project, "Fit now"), on_click=session.start_fit)


def _show_overview(project: Project) -> None:
    fits = project.shown_fits()
    overview = QuestionGrid(
        stacked({name: each.once(saved, standings) for name, (each, saved) in fits.items()})
    )
    first, *rest = map(markdown, overview_headline(overview))
    st.markdown(f"#### {first}")
    st.markdown("  \n".join(rest))

    def open_clicked() -> None:
        if picked := st.session_state["questions chart"]["selection"].get(PICK):
            open_question(fits[picked[0]["question"]][0].id)

    sources, everyone = overview.sources(MOST_SOURCES), overview.table["source"].nunique()
    st.altair_chart(
        overview_chart(overview, sources),
        width="content",
        key="questions chart",
        on_select=open_clicked,
        alt="Each source's health on each question",
    )
    st.caption(
        "A cell is a source's **health**: 0 for guessing and 1 for perfect. ▲ is clearly stronger than the "
        "middle source on that question, and ▼ clearly weaker. Click a cell to open its question. "
        "**Alpha** is 0 for chance agreement and 1 for perfect."
    )
    if everyone > len(sources):
        st.caption(
            f"These are the {len(sources)} sources with the most votes. The download has all {everyone:,}."
        )
    csv_button("Download the overview", lambda: overview.table, "overview.csv")


def offer_all_labels(project: Project) -> None:
    if len(project.questions()) == 1:
        return

    def labels() -> dict[str, pd.DataFrame]:
        return {
            name: each.diagnosis(fit).labelling.answers.table()
            for name, (each, fit) in project.shown_fits().items()
        }

    st.subheader("All the questions", anchor=False)
    _name_the_unfitted(project)
    with st.container(horizontal=True):
        csv_button("Download every question's labels", lambda: all_labels(labels()), "all_labels.csv")
        if any(votes.question.option for votes in project.all_votes().values()):
            csv_button(
                "Download the labels as sets",
                lambda: sets_as_text(label_sets(labels(), project.all_votes())),
                "sets.csv",
                help="For each item, the options of a multi-label answer that apply.",
            )
