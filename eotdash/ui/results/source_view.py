"""One view of a source, over any page: its figures, findings, cost matrix and likely mistakes."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from altair import LayerChart

from eotdash.analysis.coaching.feedback import likely_mistakes
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.confidence import confidence_table
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.sources import same_work
from eotdash.charts.costs import heatmap, speaking_bars
from eotdash.charts.health import PICK, confidence_curve
from eotdash.reports import one_source
from eotdash.ui.results.finding_parts import offer_feedback, show_finding, show_finding_items
from eotdash.ui.shell.session import shown_fit
from eotdash.ui.shell.tabs import show_tabs
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.wording import count, shortened

MOST_LISTED = 200
"""Of the likely mistakes. A meeting, or the download, has them all."""
_WIDTH = 980
_CLICKS = "source clicks"
_WORK = {
    same_work.HARDER: "Its items were harder than the team's. That lowers its accuracy, and not its health.",
    same_work.EASIER: "Its items were easier than the team's. That raises its accuracy, and not its health.",
    same_work.BREAKS_TIES: "It breaks ties, so only known labels can judge it.",
}


def open_source(source: str, finding: Finding | None = None) -> None:
    """Open the view. Call it from any widget's callback, or when a button has been pressed.

    With a finding, the view starts at that one's items.
    """
    st.session_state.pop("source tab", None)
    title = code(shortened([source], 60)[source])
    st.dialog(title, width=_WIDTH)(_show)(source, finding)


def show_clickable(chart: LayerChart, alt: str, key: str) -> None:
    """Draw a chart whose `PICK` selection opens the view of the source that it holds."""
    # A new key after each click forgets the selection, so that the same source can be clicked again.
    name = f"{alt} {key} {st.session_state.get(_CLICKS, 0)}"

    def open_clicked() -> None:
        if picked := st.session_state[name]["selection"].get(PICK):
            st.session_state[_CLICKS] = st.session_state.get(_CLICKS, 0) + 1
            open_source(picked[0]["source"])

    st.altair_chart(chart, key=name, on_select=open_clicked, alt=alt)


def _show(source: str, first: Finding | None) -> None:
    shown = shown_fit()
    if shown is None or source not in shown.diagnosis.votes.sources:
        st.markdown("This source is no longer in the fit.")
        return
    diagnosis = shown.diagnosis
    index = diagnosis.votes.sources.index(source)
    _show_figures(diagnosis, index)

    findings = [first] if first else []
    findings += [each for each in diagnosis.review.about(source) if each != first]
    tabs: dict[str, Callable[[], None]] = {}
    if findings:
        tabs["Findings"] = partial(_show_findings, diagnosis, findings, first)
    if diagnosis.assessable[index]:
        tabs["Cost matrix"] = partial(_show_costs, diagnosis, index)
    if len(levels := confidence_table(diagnosis.review.checks, index)):
        tabs["Confidence"] = partial(show_confidence, levels)
    tabs["Likely mistakes"] = partial(_show_mistakes, diagnosis, source)
    show_tabs(tabs, "source tab")


def _show_figures(diagnosis: Diagnosis, index: int) -> None:
    row, has_team = diagnosis.sources.iloc[index], len(diagnosis.votes.sources) > 1
    figures = {
        "health": ("Health", "z.2f"),
        "accuracy": ("Accuracy", ".0%"),
        "error": ("Error in grades", ".2f"),
    }
    if has_team:
        figures["rank"] = "Rank", "d"
    elif not one_source.is_measured(diagnosis):
        figures = {}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        for name, (title, form) in figures.items():
            if name in row and pd.notna(row[name]):
                value, low, high = (format(row[name + end], form) for end in ("", "_low", "_high"))
                st.markdown(f"{title} **{value}**  \n:small[:gray[{low} to {high}]]", width="content")
        st.markdown(f"Votes **{row['votes']:,}**", width="stretch")
        offer_feedback(diagnosis, row["source"], "view")
    said = [_WORK.get(diagnosis.figures.work[index], "")]
    if has_team and diagnosis.assessable[index]:
        said.insert(0, _against_the_rest(diagnosis, row["source"]))
    if any(said):
        st.markdown(" ".join(said))


def _against_the_rest(diagnosis: Diagnosis, source: str) -> str:
    seen = diagnosis.ranking.contrast(source)
    beaten = count(len(seen.worse), "source")
    said = f"It is clearly better than {beaten} and clearly worse than {len(seen.better):,}."
    return f"{said} It can't be told from {code_list(seen.alike, 4)}." if seen.alike else said


def _show_findings(diagnosis: Diagnosis, findings: list[Finding], first: Finding | None) -> None:
    for place, finding in enumerate(findings):
        with st.container(border=True, gap="xsmall"):
            show_finding(finding)
            if finding.is_fault:
                show_finding_items(
                    diagnosis, finding.items, f"view {place}", finding.source, finding is first
                )


def _show_costs(diagnosis: Diagnosis, index: int) -> None:
    cells, profiles = diagnosis.confusions.cells(np.array([index])), diagnosis.profiles
    side_by_side = len(diagnosis.confusions.columns) <= 10
    left, right = st.columns(2) if side_by_side else (st.container(), st.container())
    room = (_WIDTH // 2 if side_by_side else _WIDTH) - 130
    left.markdown("**Posterior cost matrix**: how reluctant it is to cast each vote")
    left.altair_chart(heatmap(cells, "cost", room), alt="Its costs, by true class and vote")
    right.markdown("**Its votes**: how they split on each true class")
    if profiles.one_sided[index] and not profiles.blanket[index]:
        right.altair_chart(speaking_bars(cells, int(profiles.side[index])), alt="How often it votes")
    else:
        right.altair_chart(heatmap(cells, "share", room), alt="Its votes, by true class and vote")


def show_confidence(levels: pd.DataFrame) -> None:
    """From `confidence_table`."""
    st.altair_chart(confidence_curve(levels), alt="Its accuracy at each level of its confidence")
    votes = count(levels["votes"].sum(), "checked vote")
    said = f"How often it is right at each level of its confidence, on {votes}."
    if levels["stated"].notna().all():
        said += " Below the dashed line, it is right less often than it says."
    st.caption(said)


def _show_mistakes(diagnosis: Diagnosis, source: str) -> None:
    mistakes = likely_mistakes(diagnosis.review, source)
    if mistakes.empty:
        st.markdown("None of its votes is clearly wrong.")
        return
    listed, columns = mistakes.head(MOST_LISTED), diagnosis.votes.items.columns
    table = pd.DataFrame(
        {
            "Item": listed["item"],
            "It voted": listed["voted"],
            "Likely class": listed["other"],
            "Going by": listed["reason"].mask(listed["known"], "the known label"),
        }
    )
    if "text" in columns:
        table["Text"] = columns["text"].to_numpy()[listed["code"]]
    shown = f" These are the first {len(listed)}." if len(listed) < len(mistakes) else ""
    st.caption(markdown(f"{count(len(mistakes), 'item')}, the clearest first.{shown}"))
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        height=min(300, 36 * len(table) + 38),
        alt="Its likely mistakes",
    )
