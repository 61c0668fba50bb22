"""The Health page: the answer in three parts, and then its tabs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.confidence import confidence_table
from eotdash.analysis.groups.comparison import group_ranking, group_table
from eotdash.analysis.verdict import judge
from eotdash.charts.costs import heatmap
from eotdash.charts.health import gap_rows
from eotdash.message import Message
from eotdash.reports import headlines, known, one_source
from eotdash.reports.labels import how_good
from eotdash.reports.next_step import next_step
from eotdash.ui.results import camps, ranking
from eotdash.ui.results.finding_parts import offer_feedback
from eotdash.ui.results.findings import show_findings
from eotdash.ui.results.source_view import open_source, show_confidence
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.shell.tabs import show_tabs
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count

_SMALL_PRINT = """<style>
.st-key-answer p { font-size: 0.92rem; line-height: 1.45; }
.st-key-answer [data-testid="stCaptionContainer"] p { font-size: 0.8rem; }
</style>"""


def show_health(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    if len(diagnosis.votes.sources) == 1:
        _show_one_source(diagnosis)
        return
    figure = ranking.ranked_by(diagnosis)
    _show_answer(shown, figure)
    if not diagnosis.assessable.all():
        show_cautions(diagnosis)

    faulty = len(diagnosis.review.faulty)
    tabs: dict[str, Callable[[], None]] = {
        "Ranking": partial(_show_ranking, shown, figure),
        f"Findings ({faulty:,})" if faulty else "Findings": partial(show_findings, diagnosis),
    }
    if diagnosis.votes.roster.groups:
        tabs["Groups"] = partial(_show_groups, diagnosis)
    # Which tab comes first depends on it, so the open one is forgotten when that changes.
    key = "health tab, split" if diagnosis.ranking.is_split else "health tab"
    show_tabs(camps.with_their_tab(diagnosis, tabs), key)


def show_cautions(diagnosis: Diagnosis) -> None:
    if cautions := diagnosis.once(judge).cautions:
        unassessed = not diagnosis.assessable.all()
        with st.expander(f"The fit has {count(len(cautions), 'caution')}", unassessed, type="compact"):
            st.markdown("\n".join(f"- {markdown(caution)}" for caution in cautions))


def _show_answer(shown: ShownFit, figure: str) -> None:
    diagnosis = shown.diagnosis
    headline, how_sure = headlines.ranking_headline(diagnosis, figure)
    st.html(_SMALL_PRINT)
    with st.container(key="answer"):
        trust, labels, step = st.columns([9, 5, 5], border=True, gap="xsmall")
    with trust.container(gap="xxsmall"):
        _show_part("Whom to trust", headline, how_sure, headlines.uneven_work(diagnosis))
    with labels.container(gap="xxsmall"):
        _show_part("How good the labels are", how_good(diagnosis), _how_known(diagnosis))
    with step.container(gap="xxsmall"):
        if diagnosis.divide and diagnosis.ranking.is_split:
            st.caption("What to do next")
            camps.show_ways_on(shown.project, diagnosis.divide)
        else:
            _show_next_step(diagnosis)


def _show_part(title: str, lead: Message, *rest: Message | None) -> None:
    st.caption(title)
    st.markdown(" ".join([f"**{markdown(lead)}**", *(markdown(each) for each in rest if each)]))


def _how_known(diagnosis: Diagnosis) -> Message | None:
    if diagnosis.measures.accuracy or diagnosis.reference or diagnosis.labelling.told.all():
        return None
    return Message("That is an estimate: votes can't show a mistake that most sources share.")


def _show_next_step(diagnosis: Diagnosis) -> None:
    step = next_step(diagnosis)
    st.caption("What to do next")
    st.markdown(markdown(step.why))
    st.space("xxsmall")
    if step.place == "meeting":
        offer_feedback(diagnosis, step.source, "next step", step.action, primary=True)
    elif step.place == "source":
        st.button(step.action, type="primary", on_click=open_source, args=(step.source,))
    elif st.button(step.action, type="primary"):
        go_to(step.place)


def _show_ranking(shown: ShownFit, figure: str) -> None:
    diagnosis = shown.diagnosis
    ranking.show_charts(diagnosis, figure)
    # With only the votes to go by, the answer above has already said so.
    if diagnosis.reference or diagnosis.divided or len(diagnosis.votes.known):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(known.basis(diagnosis)), width="stretch")
            if diagnosis.reference:
                st.button("Drop the reference", on_click=camps.set_reference, args=(shown.project, ()))
    if diagnosis.assessable.all():
        show_cautions(diagnosis)
    ranking.show_table(shown, figure)


def _show_groups(diagnosis: Diagnosis) -> None:
    if said := headlines.groups(diagnosis):
        st.markdown(markdown(said))
    table = diagnosis.once(group_table).drop(columns="without", errors="ignore")
    if table.empty:
        return
    groups = diagnosis.once(group_ranking)
    ranked = table.assign(source=table["group"], group=table["group"].astype("category"), **groups.columns())
    for _, rows in ranked.join(groups.gaps()).sort_values("rank").groupby(groups.league):
        st.altair_chart(gap_rows(rows, "Health"), alt="Health of each group")
    st.caption(
        "A group's health is the mean of its sources', weighed by their votes. Lines are 90% intervals."
    )
    csv_button("Download the groups", lambda: table, "by_group.csv")


def _show_one_source(diagnosis: Diagnosis) -> None:
    """There is nobody to rank it against, so the page is about its mistakes."""
    headline, rests_on = one_source.headline(diagnosis)
    st.html(_SMALL_PRINT)
    with st.container(key="answer"):
        trust, step = st.columns([2, 1], border=True, gap="xsmall")
    with trust.container(gap="xxsmall"):
        _show_part("How far to trust it", headline, rests_on, one_source.main_mistake(diagnosis))
    with step.container(gap="xxsmall"):
        _show_next_step(diagnosis)
    show_cautions(diagnosis)
    if not one_source.is_measured(diagnosis):
        return

    faults = len(diagnosis.review.faults)
    tabs: dict[str, Callable[[], None]] = {
        "Confusions": partial(_show_its_votes, diagnosis),
        f"Findings ({faults:,})" if faults else "Findings": partial(show_findings, diagnosis),
    }
    if len(levels := confidence_table(diagnosis.review.checks, 0)):
        tabs["Confidence"] = partial(show_confidence, levels)
    show_tabs(tabs, "health tab, alone")


def _show_its_votes(diagnosis: Diagnosis) -> None:
    chart = heatmap(diagnosis.confusions.cells(np.array([0])), "share", 500)
    st.altair_chart(chart, width=640, alt="Its votes, by true class and vote")
    with st.container(horizontal=True):
        st.button("See its likely mistakes", on_click=open_source, args=diagnosis.votes.sources)
        csv_button("Download its figures", lambda: diagnosis.sources, "sources.csv")
