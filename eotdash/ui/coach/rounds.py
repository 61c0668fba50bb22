"""The parts of the Rounds page."""

from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels.second_look import second_look
from eotdash.charts.rounds import change_chart
from eotdash.readers.batches import round_names
from eotdash.readers.forms import without_round
from eotdash.ui.agreement.slices import MATCH_RATE
from eotdash.ui.shell.session import ShownFit, start_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import code_list
from eotdash.wording import points
from eotdash.workspace.project import Project

Split = tuple[str, str] | date

MOST_DRAWN = 30
MOST_LISTED = 500
PERCENT = "%.0f%%"  # Streamlit's own "percent" cuts digits off without rounding.


def show_comparison(fit: Diagnosis, decisions: list[Decision]) -> None:
    headline = st.container(gap="xsmall")
    split = _choose_split(fit)
    if split is None:
        return
    changes = fit.once(_source_changes, split)
    headline.markdown(f"#### {rounds.headline(changes)}")
    compared = changes[changes["outcome"] != rounds.TOO_FEW]
    if not len(compared):
        return
    for outcome in (rounds.BETTER, rounds.WORSE, *rounds.MAYBE.values()):
        if names := list(changes.loc[changes["outcome"] == outcome, "source"]):
            luck = " That may be luck." if outcome in rounds.MAYBE.values() else ""
            headline.markdown(f"**{outcome.capitalize()}:** {code_list(names)}.{luck}")
    confusions = rounds.confusion_changes(fit.once(_rounds, split), decisions)
    # One mended confusion is often too small a part of a source's votes to show in its match rate.
    if mended := list(confusions.loc[confusions["outcome"] == rounds.BETTER, "source"].unique()):
        headline.markdown(f"**A confusion clearly shrank:** {code_list(mended)}.")
    st.subheader("Change in match rate")
    drawn = compared.loc[rounds.most_telling(compared, MOST_DRAWN)]
    st.altair_chart(change_chart(drawn), alt="Each source's change, with its interval")
    st.caption(
        f"{MATCH_RATE} Among many sources some intervals miss zero by luck, so a change is called clear "
        "only beyond that."
        + (
            f" The chart shows {len(drawn)} sources, clear changes first."
            if len(drawn) < len(compared)
            else ""
        )
    )
    _show_table(changes, {"source": "Source"})
    csv_button("Download the changes", lambda: changes, "rounds.csv")

    if len(confusions):
        st.subheader("The confusions")
        st.caption(
            "Those that stood out in the first round, and those that a meeting found. Lower is better."
        )
        columns = {
            "source": "Source",
            "true": "The others chose",
            "voted": "It voted",
            "discussed": "Discussed",
        }
        _show_table(confusions, columns)


def _choose_split(fit: Diagnosis) -> Split | None:
    batches, span = round_names(fit.votes.batches), fit.once(_date_span)
    ways = [
        way
        for way, possible in (("Two batches", len(batches) > 1), ("Before and after a date", span))
        if possible
    ]
    if not ways:
        st.markdown("#### There is only one round so far. Add the next to see who got better.")
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = (
            st.segmented_control("Compare", ways, default=ways[0], required=True)
            if len(ways) > 1
            else ways[0]
        )
        if span and way != "Two batches":
            day = st.date_input("The second round starts on (UTC)", span[1], span[0], span[2], width=240)
            if day == span[1]:
                st.caption("A guess, from the pauses between votes. Set it to the day of the feedback.")
            return day
        first = st.selectbox("Before", batches, len(batches) - 2, width=240)
        rest = [batch for batch in batches if batch != first]
        return first, st.selectbox("After", rest, len(rest) - 1, width=240)


def _show_table(changes: pd.DataFrame, names: dict[str, str]) -> None:
    figures = {
        "Before": 100 * changes["before"],
        "After": 100 * changes["after"],
        "Change": (100 * changes["change"]).round() + 0.0,
        "90% interval": [
            "" if pd.isna(low) else f"{points(low)} to {points(high)}"
            for low, high in zip(changes["change_low"], changes["change_high"], strict=True)
        ],
        "Outcome": changes["outcome"],
        "Checked votes": [
            f"{before:,} and {after:,}"
            for before, after in zip(changes["checked_before"], changes["checked_after"], strict=True)
        ],
    }
    short = {name: short_names(changes[name], 30) for name in ("source", "true", "voted") if name in names}
    table = changes.assign(**short)[list(names)].rename(columns=names).assign(**figures)
    percent = st.column_config.NumberColumn(format=PERCENT)
    config = {
        "Source": source_column(),
        "Before": percent,
        "After": percent,
        "Change": st.column_config.NumberColumn(format="%+.0f points"),
    }
    height: Any = "content" if len(table) <= MOST_DRAWN else "auto"
    st.dataframe(table, height=height, hide_index=True, column_config=config, placeholder="")


def show_second_look(shown: ShownFit) -> None:
    st.subheader("Worth another look")
    table = second_look(shown.diagnosis.labelling.answers)
    st.markdown(
        "These labels are the likeliest to be wrong, so start the next round at the top. "
        "Items that you have labelled are left out."
        + (f" The download goes on past these {MOST_LISTED}." if len(table) > MOST_LISTED else "")
    )
    config: dict[str, Any] = {
        "item": "Item",
        "label": "Label",
        "majority": "Majority vote",
        "probability": st.column_config.NumberColumn("Probability", format=PERCENT),
        "votes": "Votes",
        "next_step": "Needs",
        "text": "Text",
    }
    listed = table.head(MOST_LISTED).assign(probability=lambda top: 100 * top["probability"])
    for name in ("label", "majority"):
        listed[name] = listed[name].mask((listed[name].fillna("") == "") & (listed["votes"] > 0), "(tie)")
    st.dataframe(listed, hide_index=True, column_config=config, placeholder="")
    csv_button(
        "Download the items", lambda: second_look(shown.diagnosis.labelling.answers), "second-look.csv"
    )


def offer_removal(project: Project) -> None:
    if len(round_names(project.votes().batches)) > 1 and st.button(
        "Remove a round", icon=":material/delete:"
    ):
        _remove(project)


@st.dialog("Remove a round")
def _remove(project: Project) -> None:
    names = round_names(project.votes().batches)
    name = st.selectbox("Round", names, len(names) - 1)
    lost = "items, sources and questions" if project.question else "items and sources"
    st.markdown(f"Its votes leave the project, with the {lost} that have no others.")
    if st.button("Remove and fit", type="primary"):
        project.change_all_votes(lambda votes: without_round(votes, name))
        start_fit()
        st.rerun()


def _date_span(fit: Diagnosis) -> tuple[date, date, date] | None:
    return rounds.date_span(fit.votes)


def _rounds(fit: Diagnosis, split: Split) -> rounds.Rounds:
    checks = fit.review.checks
    return (
        rounds.Rounds.around(checks, split)
        if isinstance(split, date)
        else rounds.Rounds.of_batches(checks, *split)
    )


def _source_changes(fit: Diagnosis, split: Split) -> pd.DataFrame:
    return rounds.source_changes(fit.once(_rounds, split))
