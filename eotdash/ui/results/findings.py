"""Findings, as a section of a page."""

import streamlit as st

from eotdash.analysis.findings.kinds import Finding
from eotdash.analysis.findings.review import Diagnosis, diagnose, finding_table
from eotdash.analysis.sources.ranking import ranking
from eotdash.analysis.sources.rules import ENOUGH_GOLD, mostly_rules
from eotdash.posterior import Fit
from eotdash.ui.shell import meeting
from eotdash.ui.shell.session import per_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code, code_list, literal
from eotdash.wording import count, share

A_PAGE = 8


def show_findings(fit: Fit) -> None:
    diagnosis = per_fit(diagnose)
    show_diagnosis(diagnosis, "all")
    if diagnosis.findings:
        csv_button("Download the findings", lambda: finding_table(diagnosis.findings), "findings.csv")


def show_diagnosis(diagnosis: Diagnosis, key: str) -> None:
    faults, sources = diagnosis.faults, len(diagnosis.checks.votes.sources)
    faulty = len({finding.source for finding in faults})
    unjudged = [finding for finding in diagnosis.findings if not finding.is_fault]
    if faulty:
        st.markdown(
            f"Something stands out in **{faulty:,} of {count(sources, 'source')}**, judged by the others."
        )
    elif len(unjudged) < sources:
        st.markdown("Nothing stands out in the sources that could be judged.")
    rules = per_fit(mostly_rules)
    if faulty and rules:
        st.caption("A good rule also stands out when a broad, wrong one keeps voting against it.")
    show_team_confusions(diagnosis)

    if len(faults) > A_PAGE:
        faults = _narrowed(faults, key)
    cards, pages = st.container(), -(-len(faults) // A_PAGE)
    page = st.pagination(pages, key=f"findings {key} {pages}") if pages > 1 else 1
    for place, finding in enumerate(faults[(page - 1) * A_PAGE : page * A_PAGE]):
        if place % 2 == 0:
            row = cards.columns(2)
        with row[place % 2].container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"{code(finding.source)} :orange-badge[{finding.kind}]")
            st.markdown(f"**{literal(finding.sentence)}**")
            st.markdown(literal(finding.evidence))
            if key == "all":
                _show_gold(finding.source)
            st.caption(f"Next: {finding.next_step}")
            if not rules:
                st.button(
                    "Start a meeting",
                    f"meet {key} {place}",
                    on_click=meeting.start,
                    args=(finding.source,),
                    type="tertiary",
                    icon=":material/forum:",
                )

    for kind in dict.fromkeys(finding.kind for finding in unjudged):
        alike = [finding for finding in unjudged if finding.kind is kind]
        same_reason = len({finding.evidence for finding in alike}) == 1
        st.markdown(
            f"**{kind.capitalize()}:** {code_list([finding.source for finding in alike])}. "
            f"{alike[0].evidence if same_reason else ''} {alike[0].next_step}"
        )


def _narrowed(faults: list[Finding], key: str) -> list[Finding]:
    matches: dict[str, list[Finding]] = {}
    for finding in faults:
        matches.setdefault(f"Finding: {finding.kind}", []).append(finding)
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


def _show_gold(source: str) -> None:
    """The other sources can be the ones at fault, and gold shows when they are."""
    scored = per_fit(ranking).set_index("source").loc[source]
    if (votes := scored["gold_votes"]) >= ENOUGH_GOLD:
        st.markdown(f"Accuracy on gold: {share(scored['gold_accuracy'] * votes, votes)}.")


def show_team_confusions(diagnosis: Diagnosis) -> None:
    for confusion in diagnosis.team_confusions:
        st.info(
            f"**{literal(confusion.sentence)}** That is a fault of the guidelines, not of one source. "
            f"{confusion.evidence} {confusion.next_step}",
            icon=":material/groups:",
        )
