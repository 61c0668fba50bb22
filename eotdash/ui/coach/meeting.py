"""A meeting with one person, who is looking at the screen. Nothing here names a colleague."""

import time

import streamlit as st

from eotdash.analysis.coaching.feedback import Feedback, Point, batches_of, feedback
from eotdash.analysis.coaching.meetings import batch_review
from eotdash.analysis.coaching.privacy import Discretion, NameIndex
from eotdash.reports.team import report_name
from eotdash.ui.coach.mistakes import show_mistakes
from eotdash.ui.shell import meeting
from eotdash.ui.shell.session import ShownFit, current_project, shown_fit
from eotdash.ui.widgets.downloads import file_button
from eotdash.ui.widgets.text import literal, markdown
from eotdash.votes import Votes
from eotdash.workspace.reopening import reports_of

_SECONDS_FOR_A_NOTE = 0.7
"""A download is made on another thread, and would overtake a note that was typed just before the click."""
# The meeting takes the place of a page that may have been scrolled. The script runs once, as it appears.
_TO_THE_TOP = """<script>document.querySelector('[data-testid="stMain"]').scrollTo(0, 0)</script>"""


def show_meeting(source: str) -> None:
    # The only way out, so it is drawn before anything that can fail.
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"Feedback for {literal(source)}", anchor=False)
        st.button("End the meeting", on_click=meeting.end, icon=":material/logout:")
        st.html(_TO_THE_TOP, width="content", unsafe_allow_javascript=True)

    # Not `require_fit`, whose notices may name colleagues.
    shown = shown_fit() if current_project() else None
    if shown is None:
        meeting.end()
        st.rerun()
    # Without the meetings' own labels, or each decision would reshuffle the items still to go through.
    diagnosis = shown.project.diagnosis(shown.saved, meetings=False)
    votes = diagnosis.votes
    if source not in votes.sources:
        if source in votes.roster.former:  # Renamed in another tab.
            meeting.start(votes.roster.former[source])
        else:
            meeting.end()
        st.rerun()

    discretion = Discretion(source, NameIndex({*shown.project.all_sources(), *votes.roster.members}))
    with st.container(horizontal=True, vertical_alignment="center"):
        batch = _choose_batch(shown, votes, source, discretion)
        _offer_report(shown, source, batch)
    found = feedback(diagnosis.once(batch_review, batch), source, discretion.names)
    _show_points(found)
    show_mistakes(shown.project, votes, found, discretion)


def _choose_batch(shown: ShownFit, votes: Votes, source: str, discretion: Discretion) -> str | None:
    batches = {discretion.batch(votes, name): name for name in batches_of(votes, source)}
    if len(batches) < 2:
        return None
    chosen = st.selectbox(
        "Votes to go through",
        list(batches),
        None,
        placeholder="All your votes",
        label_visibility="collapsed",
        width=240,
        key=f"meeting batch {shown.project.id} {source}",
        persist_state="session",
    )
    return None if chosen is None else batches[chosen]


def _offer_report(shown: ShownFit, source: str, batch: str | None) -> None:
    def report() -> str:
        time.sleep(_SECONDS_FOR_A_NOTE)
        return reports_of(*shown, meetings=False).person(source, batch)

    file_button("Download this report", report, report_name(source))


def _show_points(found: Feedback) -> None:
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
                st.progress(point.typical, f"Others, on such items: {point.typical:.0%}")
