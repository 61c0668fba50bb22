"""Pruning's second tab: which items another vote would help, and who should cast it."""

import pandas as pd
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.more_votes import Purchase, purchase
from eotdash.reports import sheets
from eotdash.reports.plans import what_it_buys
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.ui.widgets.tables import short_names, show_items
from eotdash.ui.widgets.text import markdown

USUAL_BUDGET = 100
MOST_LISTED = 500


def show_more_votes(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    finding, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    count = controls.number_input(
        "Votes to buy", 1, None, USUAL_BUDGET, step=50, key="votes to buy", width=180, persist_state="session"
    )
    bought = diagnosis.once(purchase, count)
    headline, *rest = map(markdown, what_it_buys(bought, count))
    finding.markdown(f"#### {headline}\n\n{' '.join(rest)}")
    if len(bought.item):
        with controls:
            file_button(
                "Download a sheet for each source",
                lambda: sheets.zipped(sheets.source_files([bought]).items()),
                "more-votes.zip",
                primary=True,
            )
            if st.button(
                "Add the filled sheets", icon=":material/library_add:", help="They are the next round."
            ):
                go_to("data", add="round")
        _show_votes(diagnosis, bought)
    if len(bought.for_an_expert):
        _show_for_an_expert(diagnosis, bought)


def _show_votes(diagnosis: Diagnosis, bought: Purchase) -> None:
    answers, rows = diagnosis.truth.answers, bought.item[:MOST_LISTED]
    asked, now = bought.table().head(MOST_LISTED), answers.table(rows)
    table = pd.DataFrame(
        {
            "Item": short_names(asked["item"]),
            "Ask": short_names(asked["source"]),
            "Label now": now["label"].mask(now["status"] == "tie", "(tie)"),
            "Probability": 100 * answers.chance[rows],
            "Votes so far": answers.counts[rows].sum(axis=1).round().astype(int),
        }
    )
    if "text" in diagnosis.votes.items.columns:
        table["Text"] = diagnosis.votes.items.columns["text"].to_numpy()[rows]
    config = {"Probability": st.column_config.ProgressColumn(format="%.0f%%", max_value=100, width=120)}
    st.dataframe(table, hide_index=True, column_config=config, placeholder="", alt="Each vote to buy")
    said = "The sheets show no vote and no label. Small rounds, with a refit after each, buy the most."
    if len(bought.item) > MOST_LISTED:
        said += f" The sheets go on past these {MOST_LISTED}."
    st.caption(said)


def _show_for_an_expert(diagnosis: Diagnosis, bought: Purchase) -> None:
    st.subheader("For an expert", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button("Download the expert's sheet", lambda: sheets.expert_sheet(bought), sheets.FOR_AN_EXPERT)
        st.caption("Filled, it is a file of known labels: upload it on Check.")
    show_items(diagnosis.truth.answers, bought.for_an_expert, "for an expert")
