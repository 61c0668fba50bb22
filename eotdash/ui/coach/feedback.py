"""Choosing whom to meet, and what to tell them. Once a meeting starts, no colleague is named."""

import time

import streamlit as st

from eotdash.analysis.coaching.feedback import Feedback, Point, batches_of, feedback
from eotdash.analysis.coaching.meetings import batch_review, private_batch
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.reports.team import report_name
from eotdash.ui.results.findings import offer_feedback
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.text import markdown
from eotdash.workspace.reopening import reports_of

_SECONDS_FOR_A_NOTE = 0.7
"""A download is made on another thread, and would overtake a note that was typed just before the click."""


def choose_source(diagnosis: Diagnosis) -> None:
    st.markdown("#### Go through one person's votes with them.")
    st.markdown(
        "Choose them **before you share the screen**, since the list names everyone. "
        "The meeting names no colleague, and hides the menu until you end it."
    )
    flagged = dict(zip(diagnosis.votes.sources, diagnosis.review.flags, strict=True))
    faulty = {finding.source for finding in diagnosis.review.faults}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox(
            "Who is the meeting with?",
            sorted(flagged, key=lambda name: (name not in faulty, name)),
            None,
            format_func=lambda name: f"{name} ({flagged[name]})" if flagged[name] else name,
            placeholder="Those with a finding come first",
            width=440,
        )
        if source:
            offer_feedback(diagnosis.review, source, "Start the meeting", "chosen", primary=True)
        else:
            st.button("Start the meeting", type="primary", disabled=True)


def meeting_bar(shown: ShownFit, source: str) -> Feedback:
    """Draws the choice of batch and the report, and returns the feedback for that batch."""
    # Without the meetings' own labels, or each decision would reshuffle the items still to go through.
    project, diagnosis = shown.project, shown.project.diagnosis(shown.saved, meetings=False)
    batches, votes = batches_of(diagnosis.votes, source), diagnosis.votes
    with st.container(horizontal=True, vertical_alignment="center"):
        batch = None
        if len(batches) > 1:
            batch = st.selectbox(
                "Votes to go through",
                batches,
                None,
                format_func=lambda name: private_batch(votes, name),
                placeholder="All your votes",
                label_visibility="collapsed",
                width=240,
                key=f"meeting batch {project.id} {source}",
                persist_state="session",
            )
        review = diagnosis.once(batch_review, batch)

        def report() -> str:
            time.sleep(_SECONDS_FOR_A_NOTE)
            return reports_of(*shown, meetings=False).person(source, batch)

        st.download_button(
            "Download this report",
            report,
            report_name(source),
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
    return feedback(review, source)


def show_points(found: Feedback) -> None:
    if found.strengths:
        st.subheader("What is going well", anchor=False)
        _show_cards(found.strengths)
    st.subheader("Overall", anchor=False)
    st.markdown(markdown(found.summary))
    if found.confusions or found.remarks:
        st.subheader("What to work on", anchor=False)
        _show_cards(found.confusions)
        for remark in found.remarks:
            st.markdown(markdown(remark))


def _show_cards(points: list[Point]) -> None:
    for column, point in zip(st.columns(max(len(points), 2)), points, strict=False):
        with column.container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"**{markdown(point.title)}**")
            st.markdown(markdown(point.sentence))
            st.progress(point.rate, f"You: {point.rate:.0%}")
            if point.typical is not None:
                st.progress(point.typical, f"Typical for the team: {point.typical:.0%}")
