"""Findings, as a section of a page."""

from typing import Literal

import streamlit as st

from eotdash.analysis.coaching.feedback import mistake_list
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.findings.review import Review
from eotdash.message import PROSE
from eotdash.ui.shell import meeting
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.wording import count, file_stem

A_PAGE = 8


def show_findings(diagnosis: Diagnosis) -> None:
    show_review(diagnosis.review, "all")
    if diagnosis.review.findings:
        csv_button("Download the findings", lambda: diagnosis.review.table(PROSE), "findings.csv")


def show_review(review: Review, key: str) -> None:
    faults, sources = review.faults, len(review.checks.votes.sources)
    faulty = len({finding.source for finding in faults})
    unjudged = [finding for finding in review.findings if not finding.is_fault]
    if faulty:
        judges = (
            "the reference"
            if review.checks.votes.roster.in_reference.any()
            else "their own camps"
            if review.checks.camp.any()
            else "the others"
        )
        judges = f"the known labels and {judges}" if review.checks.known.any() else judges
        st.markdown(
            f"Something stands out in **{faulty:,} of {count(sources, 'source')}**, judged by {judges}."
        )
    elif len(unjudged) < sources:
        st.markdown("Nothing stands out in the sources that could be judged.")
    rules = review.checks.profiles.mostly_rules
    if faulty and rules:
        st.caption("A good rule also stands out when a broad, wrong one keeps voting against it.")
    show_team_confusions(review)

    if len(faults) > A_PAGE:
        faults = _narrowed(faults, key)
    cards, pages = st.container(), -(-len(faults) // A_PAGE)
    page = st.pagination(pages, key=f"findings {key} {pages}") if pages > 1 else 1
    for place, finding in enumerate(faults[(page - 1) * A_PAGE : page * A_PAGE]):
        if place % 2 == 0:
            row = cards.columns(2)
        with row[place % 2].container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"{code(finding.source)} :orange-badge[{finding.kind.flag}]")
            st.markdown(f"**{markdown(finding.headline)}**")
            st.markdown(markdown(finding.evidence))
            st.caption(f"Next: {finding.kind.next_step}")
            offer_feedback(review, finding.source, "Start a meeting", f"{key} {place}")

    for kind in dict.fromkeys(finding.kind for finding in unjudged):
        alike = [finding for finding in unjudged if finding.kind is kind]
        same_reason = len({finding.evidence for finding in alike}) == 1
        st.markdown(
            f"**{kind.flag.capitalize()}:** {code_list([finding.source for finding in alike])}. "
            f"{markdown(alike[0].evidence) if same_reason else ''} {kind.next_step}"
        )


def offer_feedback(review: Review, source: str, label: str, key: str, primary: bool = False) -> None:
    """A person gets a meeting. For a model or a rule, its author gets the list of mistakes."""
    profiles, votes = review.checks.profiles, review.checks.votes
    is_rule = profiles.mostly_rules and profiles.one_sided[votes.sources.index(source)]
    if votes.roster.kinds.get(source, "rule" if is_rule else "person") == "person":
        kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
        st.button(
            label, f"meet {key}", on_click=meeting.start, args=(source,), type=kind, icon=":material/forum:"
        )
    else:
        name = f"mistakes-{file_stem(source)}.csv"
        csv_button(
            "Download its mistakes",
            lambda: mistake_list(review, source),
            name,
            primary=primary,
            key=f"mistakes {key}",
        )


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


def show_team_confusions(review: Review) -> None:
    for confusion in review.team_confusions:
        st.info(
            f"**{markdown(confusion.headline)}** That is a fault of the guidelines, not of one source. "
            f"{markdown(confusion.evidence)} {confusion.next_step}",
            icon=":material/groups:",
        )
