"""What Health, Coach and a source's view all show of a finding: its words, its items, and what to do."""

from typing import Literal

import pandas as pd
import streamlit as st

from eotdash.analysis.coaching.feedback import mistake_list
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.finding import Finding
from eotdash.analysis.labels.items import item_rows
from eotdash.arrays import Rows
from eotdash.ui.shell import meeting
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count, file_stem

MOST_LISTED = 200
"""Of a finding's items. The download has them all."""
_TITLES = {"item": "Item", "voted": "It voted", "label": "Label", "text": "Text", "votes": "All the votes"}


def show_finding(finding: Finding) -> None:
    st.markdown(f"**{markdown(finding.headline)}**")
    st.markdown(markdown(finding.evidence))
    st.caption(f"Next: {finding.kind.next_step}")


def show_finding_items(
    diagnosis: Diagnosis, items: Rows, key: str, source: str | None = None, expanded: bool = False
) -> None:
    """One click away. With a source, its own vote stands beside each item's label."""
    if not len(items):
        return
    title = f"See the {count(len(items), 'item')}"
    section = st.expander(
        title, expanded, key=f"items {key} {source} {expanded}", type="compact", on_change="rerun"
    )
    if section.open:
        with section:
            table = _item_table(diagnosis, items[:MOST_LISTED], source)
            height = min(260, 36 * len(table) + 38)
            st.dataframe(
                table, hide_index=True, column_config=_TITLES, height=height, placeholder="", alt=title
            )
            csv_button(
                "Download them", lambda: _item_table(diagnosis, items, source), "items.csv", key=f"get {key}"
            )


def _item_table(diagnosis: Diagnosis, items: Rows, source: str | None) -> pd.DataFrame:
    votes, table = diagnosis.votes, item_rows(diagnosis.truth.answers, items)
    if source is not None:
        rows = diagnosis.review.checks.rows[votes.sources.index(source)]
        voted = dict(zip(votes.item[rows].tolist(), votes.label[rows].tolist(), strict=True))
        table["voted"] = [votes.classes[voted[item]] for item in items.tolist()]
    return table[[name for name in _TITLES if name in table]]


def offer_feedback(
    diagnosis: Diagnosis, source: str, key: str, label: str = "Start a meeting", primary: bool = False
) -> None:
    """A person gets a meeting. For a model or a rule, its author gets the list of mistakes."""
    if not is_person(diagnosis, source):
        name = f"mistakes-{file_stem(source)}.csv"
        review = diagnosis.review
        csv_button(
            "Download its mistakes",
            lambda: mistake_list(review, source),
            name,
            primary=primary,
            key=f"mistakes {key}",
        )
        return
    kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    if st.button(label, f"meet {key}", type=kind, icon=":material/forum:"):
        meeting.start(source)
        st.rerun()  # The whole page, even from inside a dialog.


def is_person(diagnosis: Diagnosis, source: str) -> bool:
    return diagnosis.kinds[diagnosis.votes.sources.index(source)] == "person"
