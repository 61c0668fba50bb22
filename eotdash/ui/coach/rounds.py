"""Coach's third tab: whether the next round got better."""

from datetime import date

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision, under_names
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.charts.rounds import change_chart
from eotdash.readers.batches import round_names
from eotdash.readers.forms import without_round
from eotdash.ui.agreement.slices import MATCH_RATE
from eotdash.ui.results.source_view import show_clickable
from eotdash.ui.shell.session import ShownFit, go_to, start_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import code_list
from eotdash.wording import points
from eotdash.workspace.project import Project

Split = tuple[str, str] | date
"""What is compared: two rounds by name, or the votes before and from a day."""

MOST_DRAWN = 30
PERCENT = "%.0f%%"  # Streamlit's own "percent" cuts digits off without rounding.
_BY_BATCH, _BY_DATE = "Two batches", "Before and after a date"


def show_rounds(shown: ShownFit) -> None:
    project, diagnosis = shown.project, shown.diagnosis
    headline = st.container(gap="xsmall")
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    # An older fit would compare the wrong rounds.
    is_current = diagnosis.votes.batches == project.votes().batches
    with controls:
        split = _choose_split(diagnosis) if is_current else None
        if st.button("Add the next round", icon=":material/library_add:"):
            go_to("data", add="round")
        if len(round_names(project.votes().batches)) > 1 and st.button(
            "Remove a round", icon=":material/delete:"
        ):
            _remove(project)
    if not is_current:
        return
    if split is None:
        headline.markdown("#### There is only one round so far. Add the next to see who got better.")
    else:
        _show_comparison(diagnosis, split, under_names(project.decisions(), diagnosis.votes), headline)
    if not diagnosis.profiles.mostly_rules and st.button("Which items need another vote?"):
        go_to("pruning", tab="More votes")


def _choose_split(fit: Diagnosis) -> Split | None:
    batches, days = round_names(fit.votes.batches), fit.once(_date_span)
    by_batch = len(batches) > 1
    if by_batch and days:
        by_batch = (
            st.segmented_control("Compare", [_BY_BATCH, _BY_DATE], default=_BY_BATCH, required=True)
            == _BY_BATCH
        )
    if by_batch:
        first = st.selectbox("Before", batches, len(batches) - 2, width=150)
        rest = [batch for batch in batches if batch != first]
        return first, st.selectbox("After", rest, len(rest) - 1, width=150)
    if days is None:
        return None
    earliest, likeliest, latest = days
    day = st.date_input("The second round starts on (UTC)", likeliest, earliest, latest, width=240)
    if day == likeliest:
        st.caption("A guess, from the pauses between votes. Set it to the day of the feedback.")
    return day


def _show_comparison(
    fit: Diagnosis, split: Split, decisions: list[Decision], headline: DeltaGenerator
) -> None:
    changes = fit.once(_source_changes, split)
    headline.markdown(f"#### {rounds.headline(changes)}")
    compared = changes[changes["outcome"] != rounds.TOO_FEW]
    if compared.empty:
        return
    confusions = rounds.confusion_changes(fit.once(_rounds, split), decisions)
    headline.markdown(" ".join([*_who_changed(changes, confusions), rounds.team_move(changes)]))

    drawn = compared.loc[rounds.most_telling(compared, MOST_DRAWN)]
    show_clickable(change_chart(drawn), "Each source's change, with its interval", "rounds")
    caption = (
        f"{MATCH_RATE} A change is called a source's own only if it also shows against its colleagues on the "
        "same items, and beyond the luck of looking at many sources."
    )
    if len(drawn) < len(compared):
        caption += f" The chart shows {len(drawn)} sources, clear changes first."
    st.caption(caption)
    _show_table(changes, {"source": "Source"})
    csv_button("Download the changes", lambda: changes, "rounds.csv")

    if len(confusions):
        st.subheader("The confusions", anchor=False)
        st.caption(
            "Those that stood out in the first round, and those that a meeting found. Lower is better."
        )
        names = {
            "source": "Source",
            "true": "On items of",
            "voted": "It voted",
            "discussed": "Discussed",
        }
        _show_table(confusions, names)


def _who_changed(changes: pd.DataFrame, confusions: pd.DataFrame) -> list[str]:
    said = []
    for outcome in (rounds.BETTER, rounds.WORSE, *rounds.MAYBE.values()):
        if names := list(changes.loc[changes["outcome"] == outcome, "source"]):
            luck = " That may be luck." if outcome in rounds.MAYBE.values() else ""
            said.append(f"**{outcome.capitalize()}:** {code_list(names)}.{luck}")
    # One mended confusion is often too small a part of a source's votes to show in its match rate.
    if mended := list(confusions.loc[confusions["outcome"] == rounds.BETTER, "source"].unique()):
        said.append(f"**A confusion clearly shrank:** {code_list(mended)}.")
    return said


def _show_table(changes: pd.DataFrame, names: dict[str, str]) -> None:
    """`names` has a title for each column that says what a row is about."""
    figures = {
        "Before": 100 * changes["before"],
        "After": 100 * changes["after"],
        "Change": (100 * changes["change"]).round() + 0.0,  # No minus before a zero.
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
    st.dataframe(
        table,
        height="content" if len(table) <= MOST_DRAWN else "auto",
        hide_index=True,
        column_config=config,
        placeholder="",
    )


@st.dialog("Remove a round")
def _remove(project: Project) -> None:
    names = round_names(project.votes().batches)
    name = st.selectbox("Round", names, len(names) - 1)
    lost = "items, sources and questions" if project.question else "items and sources"
    st.markdown(
        f"Its votes leave the project, with the {lost} that have no others. "
        "So do the meetings' labels and notes on those items."
    )
    if st.button("Remove and fit", type="primary"):
        project.change_all_votes(lambda votes: without_round(votes, name))
        start_fit()
        st.rerun()


def _date_span(fit: Diagnosis) -> tuple[date, date, date] | None:
    return rounds.date_span(fit.votes)


def _rounds(fit: Diagnosis, split: Split) -> rounds.Rounds:
    checks = fit.review.checks
    if isinstance(split, date):
        return rounds.Rounds.around(checks, split)
    return rounds.Rounds.of_batches(checks, *split)


def _source_changes(fit: Diagnosis, split: Split) -> pd.DataFrame:
    return rounds.source_changes(fit.once(_rounds, split))
