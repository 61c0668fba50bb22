"""Findings, as a section of a page."""

import math

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.findings.review import Review
from eotdash.message import PROSE
from eotdash.ui.results.finding_parts import offer_feedback, show_finding, show_finding_items
from eotdash.ui.results.source_view import open_source
from eotdash.ui.shell.session import shown_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.wording import count

A_PAGE = 8


def show_findings(diagnosis: Diagnosis) -> None:
    show_review(diagnosis.review, "all")
    if diagnosis.review.findings:
        csv_button("Download the findings", lambda: diagnosis.review.table(PROSE), "findings.csv")


def show_review(review: Review, key: str) -> None:
    """The findings in some or all of the votes of the fit on show."""
    if (shown := shown_fit()) is None:
        return
    diagnosis, faults = shown.diagnosis, review.faults
    if lead := _lead(review):
        st.markdown(lead)
    if faults and review.checks.profiles.mostly_rules:
        st.caption("A good rule also stands out when a broad, wrong one keeps voting against it.")

    if len(faults) > A_PAGE:
        faults = _narrowed(faults, key)
    cards, pages = st.container(), math.ceil(len(faults) / A_PAGE)
    page = st.pagination(pages, key=f"findings {key} {pages}") if pages > 1 else 1
    for place, finding in enumerate(faults[(page - 1) * A_PAGE : page * A_PAGE]):
        if place % 2 == 0:
            row = cards.columns(2)
        with row[place % 2].container(border=True, height="stretch", gap="xsmall"):
            _show_card(diagnosis, finding, f"{key} {place}")
    show_guidelines(diagnosis, review, key)
    _show_the_unjudged(review)


def show_guidelines(diagnosis: Diagnosis, review: Review, key: str) -> None:
    """What the whole team gets wrong."""
    for place, finding in enumerate(review.for_the_guidelines):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":blue-badge[:material/groups: for the guidelines] **{markdown(finding.headline)}**")
            st.markdown(f"{markdown(finding.evidence)} {finding.next_step}")
            show_finding_items(diagnosis, finding.items, f"team {key} {place}")


def _lead(review: Review) -> str:
    inquiry, faulty, sources = review.inquiry, len(review.faulty), len(review.checks.votes.sources)
    if not faulty:
        if inquiry.is_alone:
            return "Nothing stands out on the known labels." if inquiry.judged.any() else ""
        return "Nothing stands out in the sources that could be judged." if inquiry.judged.any() else ""
    if inquiry.is_alone:
        return "This stands out on the known labels."
    judges = inquiry.judges
    if review.checks.votes.known.drawn.any():
        judges = f"the known labels and {judges}"
    return f"Something stands out in **{faulty:,} of {count(sources, 'source')}**, each judged by {judges}."


def _show_card(diagnosis: Diagnosis, finding: Finding, key: str) -> None:
    name = f"{code(finding.source)} :orange-badge[{finding.kind.flag}]"
    st.button(name, f"source {key}", on_click=open_source, args=(finding.source,), type="tertiary")
    show_finding(finding)
    with st.container(horizontal=True):
        if len(finding.items):
            label = f"See the {count(len(finding.items), 'item')}"
            st.button(label, f"items {key}", on_click=open_source, args=(finding.source, finding))
        offer_feedback(diagnosis, finding.source, key)


def _show_the_unjudged(review: Review) -> None:
    unjudged = [finding for finding in review.findings if not finding.is_fault]
    for kind in dict.fromkeys(finding.kind for finding in unjudged):
        alike = [finding for finding in unjudged if finding.kind is kind]
        names = code_list([finding.source for finding in alike])
        why = markdown(alike[0].evidence) if len({finding.evidence for finding in alike}) == 1 else ""
        st.markdown(f"**{kind.flag.capitalize()}:** {names}. {why} {kind.next_step}")


def _narrowed(faults: list[Finding], key: str) -> list[Finding]:
    matches: dict[str, list[Finding]] = {}
    for finding in faults:
        matches.setdefault(f"Finding: {finding.kind.flag}", []).append(finding)
    for finding in faults:
        matches.setdefault(f"Source: {finding.source}", []).append(finding)
    chosen = st.selectbox(
        "Search the findings",
        list(matches),
        None,
        key=f"search {key}",
        placeholder="Type a source or a kind of finding",
        label_visibility="collapsed",
        width=360,
    )
    return faults if chosen is None else matches[chosen]
