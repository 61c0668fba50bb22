"""Totals, as a tab of the Labels page."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.totals.totals import MOST_COMPARED, SCORE, Totals
from eotdash.analysis.totals.win_rates import win_rates
from eotdash.charts.totals import class_intervals, slice_intervals, win_rate_intervals
from eotdash.reports import totals as said
from eotdash.ui.check.asking import AIM
from eotdash.ui.check.following import TwoSlices, compares_systems, follow, sliceable_columns
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown

MOST_DRAWN = 30
_ALL, _PAIRS = "All the items", "Win rates of the systems"
_TITLES = {
    "slice": "Slice",
    "system": "System",
    "class": "Class",
    "value": "Estimate",
    "win_rate": "Win rate",
    "low": "From",
    "high": "To",
    "raw": "By the raw votes",
    "items": "Items",
    "known": "Known labels",
    "rank": "Rank",
    "rank_low": "At best",
    "rank_high": "At worst",
}
_ABOUT = {False: "These items", True: "More like them"}


def show_totals(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    columns = diagnosis.once(sliceable_columns)
    ways = [_ALL, *(f"By {name}" for name in columns)]
    if diagnosis.once(compares_systems):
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
    follow(shown, None)
    if way == _PAIRS:
        table = _show_win_rates(diagnosis, like_these, headline)
    elif way == _ALL:
        table = _show_all(diagnosis.once(Totals.of, None, like_these), headline)
    else:
        table = _show_slices(shown, way.removeprefix("By "), like_these, headline, controls)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(markdown(said.basis(diagnosis, like_these)), width="stretch")
        if st.button("Narrow them on Check", type="secondary" if diagnosis.truth.told.any() else "primary"):
            st.session_state[AIM] = "totals"
            go_to("check")
    _show_table(table, are_shares=not diagnosis.votes.question.ordered)
    csv_button("Download the totals", lambda: table, "totals.csv")


def _show_table(table: pd.DataFrame, are_shares: bool) -> None:
    """Shares are in percent, as in the sentences. A scale's table also has its mean, in grades."""
    figures = table.select_dtypes("float")
    config = {name: st.column_config.Column(title) for name, title in _TITLES.items()}
    for name in figures:
        config[name] = st.column_config.NumberColumn(_TITLES[name], format="%.1f%%" if are_shares else "%.3f")
    if are_shares:
        table = table.assign(**{name: 100 * table[name] for name in figures})
    st.dataframe(table, hide_index=True, column_config=config, placeholder="", alt="The totals")


def _show_all(totals: Totals, headline: DeltaGenerator) -> pd.DataFrame:
    headline.markdown(f"#### {markdown(said.overall(totals, said.main_figure(totals)))}")
    table = totals.table()
    shares = table[table["class"] != SCORE] if len(table) > 2 else table
    st.altair_chart(
        class_intervals(shares.nlargest(MOST_DRAWN, "value").sort_index()), alt="Each class's true share"
    )
    return table.drop(columns="slice")


def _show_slices(
    shown: ShownFit, by: str, like_these: bool, headline: DeltaGenerator, controls: DeltaGenerator
) -> pd.DataFrame:
    diagnosis = shown.diagnosis
    totals = diagnosis.once(Totals.of, by, like_these)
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
    follow(shown, TwoSlices(by, figure, one, other, like_these))
    headline.markdown(f"#### {markdown(said.two_slices(diagnosis, totals, figure, one, other))}")

    drawn = ranked
    if len(ranked) > MOST_DRAWN:
        drawn = pd.concat([ranked.head(MOST_DRAWN // 2), ranked.tail(MOST_DRAWN // 2)])
    st.altair_chart(slice_intervals(drawn, figure), alt="Each slice's true figure")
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
    st.altair_chart(win_rate_intervals(rates.head(MOST_DRAWN)), alt="Each system's win rate")
    return rates
