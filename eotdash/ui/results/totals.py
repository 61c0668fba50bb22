"""Totals, as a tab of the Labels page."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.totals.slices import columns_for_totals
from eotdash.analysis.totals.totals import MOST_COMPARED, SCORE, Totals
from eotdash.analysis.totals.win_rates import win_rates
from eotdash.charts.totals import class_intervals, intervals
from eotdash.reports import totals as said
from eotdash.tally.matches import find_matches
from eotdash.ui.check.asking import AIM
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown

MOST_DRAWN = 30
_ALL, _PAIRS = "All the items", "Win rates of the systems"
_ABOUT = {False: "These items", True: "More like them"}


def show_totals(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    columns = diagnosis.once(_columns)
    ways = [_ALL, *(f"By {name}" for name in columns)]
    if diagnosis.once(_compares_systems):
        ways.insert(0, _PAIRS)

    headline, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    way = ways[0]
    if len(ways) > 1:
        way = controls.selectbox(
            "Add up", ways, key=f"totals {shown.project.id}", width=240, persist_state="session"
        )
    like_these = controls.segmented_control(
        "Intervals are about",
        list(_ABOUT),
        default=False,
        format_func=_ABOUT.__getitem__,
        required=True,
        help=(
            "A system's true rate is about more items like these. A count of this data set is about "
            "these alone."
        ),
    )
    if way == _PAIRS:
        table = _show_win_rates(diagnosis, like_these, headline)
    elif way == _ALL:
        table = _show_all(diagnosis.once(Totals.of, None, like_these), headline)
    else:
        totals = diagnosis.once(Totals.of, way.removeprefix("By "), like_these)
        table = _show_slices(diagnosis, totals, headline, controls)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(markdown(said.basis(diagnosis, like_these)), width="stretch")
        if st.button("Narrow them on Check", type="secondary" if diagnosis.truth.told.any() else "primary"):
            st.session_state[AIM] = "totals"
            go_to("check")
    numbers = {name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes("float")}
    st.dataframe(table, hide_index=True, column_config=numbers, placeholder="", alt="The totals")
    csv_button("Download the totals", lambda: table, "totals.csv")


def _columns(diagnosis: Diagnosis) -> list[str]:
    return columns_for_totals(diagnosis.votes)


def _compares_systems(diagnosis: Diagnosis) -> bool:
    return find_matches(diagnosis.votes) is not None


def _show_all(totals: Totals, headline: DeltaGenerator) -> pd.DataFrame:
    headline.markdown(f"#### {markdown(said.overall(totals, said.main_figure(totals)))}")
    table = totals.table()
    shares = table[table["class"] != SCORE] if len(table) > 2 else table
    st.altair_chart(
        class_intervals(shares.nlargest(MOST_DRAWN, "value").sort_index()), alt="Each class's true share"
    )
    return table.drop(columns="slice")


def _show_slices(
    diagnosis: Diagnosis, totals: Totals, headline: DeltaGenerator, controls: DeltaGenerator
) -> pd.DataFrame:
    figure = controls.selectbox(
        "Compare",
        totals.figures,
        totals.figures.index(said.main_figure(totals)),
        lambda name: "The mean score" if name == SCORE else f"The share of {name}",
        width=220,
    )
    ranked = totals.ranking(figure)
    pair = controls.multiselect(
        "Between",
        list(ranked["slice"]),
        max_selections=2,
        placeholder="The highest two",
        select_all=False,
        width=280,
    )
    one, other = pair if len(pair) == 2 else ranked["slice"].head(2)
    headline.markdown(f"#### {markdown(said.two_slices(diagnosis, totals, figure, one, other))}")

    drawn = ranked
    if len(ranked) > MOST_DRAWN:
        drawn = pd.concat([ranked.head(MOST_DRAWN // 2), ranked.tail(MOST_DRAWN // 2)])
    title = "Mean score" if figure == SCORE else "Share of the slice's items"
    form = said.form_of(figure, diagnosis.votes.question)
    st.altair_chart(intervals(drawn.assign(name=drawn["slice"]), title, form), alt="Each slice's true figure")
    if len(drawn) < len(ranked):
        st.caption(
            f"The highest and the lowest {MOST_DRAWN // 2} of {len(ranked):,}. The table has them all."
        )
    if len(ranked) <= MOST_COMPARED:
        with controls:
            csv_button("Every pair", totals.comparisons, "comparisons.csv")
    return ranked


def _show_win_rates(diagnosis: Diagnosis, like_these: bool, headline: DeltaGenerator) -> pd.DataFrame:
    rates = diagnosis.once(win_rates, like_these)
    headline.markdown(f"#### {markdown(said.best_system(rates))}")
    drawn = rates.head(MOST_DRAWN).rename(columns={"system": "name", "win_rate": "value"})
    st.altair_chart(
        intervals(drawn, "Win rate against the others alike", ".0%"), alt="Each system's win rate"
    )
    return rates
