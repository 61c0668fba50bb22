"""The totals that the user last looked at on Labels, if any, so that Check can show them firming up."""

from dataclasses import dataclass

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.totals.slices import columns_for_totals
from eotdash.analysis.totals.totals import Totals
from eotdash.analysis.totals.win_rates import win_rates
from eotdash.charts.totals import slice_intervals, win_rate_intervals
from eotdash.reports import totals as said
from eotdash.tally.matches import find_matches
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.text import markdown

_MOST_SYSTEMS = 6


@dataclass(frozen=True)
class TwoSlices:
    by: str
    figure: str
    one: str
    other: str
    like_these: bool


def follow(shown: ShownFit, slices: TwoSlices | None) -> None:
    st.session_state[_key(shown)] = slices


def show_comparison(shown: ShownFit) -> bool:
    """Two slices, or else the systems' win rates. It says whether there was either to show."""
    diagnosis, followed = shown.diagnosis, st.session_state.get(_key(shown))
    if followed and followed.by in diagnosis.once(sliceable_columns):
        totals = diagnosis.once(Totals.of, followed.by, followed.like_these)
        if followed.figure in totals.figures and {followed.one, followed.other} <= set(totals.slices):
            _show_two(diagnosis, totals, followed)
            return True
    if not diagnosis.once(compares_systems):
        return False
    rates = diagnosis.once(win_rates, False)
    st.altair_chart(win_rate_intervals(rates.head(_MOST_SYSTEMS)), alt="Each system's win rate")
    st.markdown(markdown(said.best_system(rates)))
    return True


def wants_totals(shown: ShownFit) -> bool:
    """Whether the pages offer totals: when asked, or where there is more to add up than a team's classes."""
    diagnosis = shown.diagnosis
    if st.session_state.get(_asked_key(shown)):
        return True
    if diagnosis.votes.question.ordered or "model" in diagnosis.kinds:
        return True
    return bool(diagnosis.once(sliceable_columns)) or diagnosis.once(compares_systems)


def ask_for_totals(shown: ShownFit) -> None:
    st.session_state[_asked_key(shown)] = True


def sliceable_columns(diagnosis: Diagnosis) -> list[str]:
    return columns_for_totals(diagnosis.votes)


def compares_systems(diagnosis: Diagnosis) -> bool:
    return find_matches(diagnosis.votes) is not None


def _show_two(diagnosis: Diagnosis, totals: Totals, followed: TwoSlices) -> None:
    ranked = totals.ranking(followed.figure)
    both = ranked[ranked["slice"].isin([followed.one, followed.other])]
    st.altair_chart(slice_intervals(both, followed.figure), alt="The true figure of both slices")
    st.markdown(markdown(said.two_slices(diagnosis, totals, followed.figure, followed.one, followed.other)))


def _asked_key(shown: ShownFit) -> str:
    return f"asked for totals {shown.project.id}"


def _key(shown: ShownFit) -> str:
    return f"followed totals {shown.project.id} {shown.project.question}"
