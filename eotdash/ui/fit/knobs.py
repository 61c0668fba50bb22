"""T, ψ and λ on the Fit page: a slider, a live picture and a sentence each."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.charts.knobs import effect_chart
from eotdash.learn import effects
from eotdash.model.size import vote_columns
from eotdash.settings import auto_temperature
from eotdash.transport import ranges
from eotdash.ui.fit.settings import bound
from eotdash.workspace.project import Project

STOPS = 41
_LOW_CEILING = 0.9
"""Good sources are often better than this."""
_PSI_WINDOW = (0.72, 0.88)
"""The narrow part of its range in which ψ reaches a typical source's costs. Half of the stops go there."""


def show_knobs(project: Project) -> None:
    settings = project.settings()
    columns = vote_columns(project.votes(), settings)
    for show, place in zip((_temperature, _psi, _lam), st.columns(3, gap="medium"), strict=True):
        with place:
            show(project, columns)
    said = "The defaults suit most data. The Density page shows more of what T, ψ and λ do."
    if settings.psi or not ranges.is_tight(settings.temperature_for(columns), settings.lam_for(columns)):
        said += " At these values a fit is several times slower than at the defaults."
    if project.question:
        said += " A change holds for every question, except one of the class balance."
    st.caption(said)


def _temperature(project: Project, columns: int) -> None:
    auto, chosen = auto_temperature(columns), project.settings().temperature_for(columns)
    stops = _stops(np.geomspace(*ranges.temperature_range(columns), STOPS), auto, chosen)
    _slider_with_auto(project, "temperature", "**T**: noise", stops, chosen, auto)
    ceilings = pd.Series(effects.ceilings(columns, np.array(stops)), stops)
    st.altair_chart(effect_chart(ceilings, chosen, "T", "Ceiling on accuracy", log=True))
    ceiling = ceilings[chosen]
    st.markdown(
        f"T is a floor on error. At this T **no source can be right more than {ceiling:.1%}** of the time."
    )
    if ceiling < _LOW_CEILING:
        st.warning("Sources that are better than this ceiling can't be fitted well. Auto is safe.")


def _psi(project: Project, columns: int) -> None:
    settings = project.settings()
    chosen = settings.psi
    shares = np.union1d(np.linspace(0, 1, STOPS // 2 + 1), np.linspace(*_PSI_WINDOW, STOPS // 2))
    stops = _stops(shares * ranges.psi_range(columns)[1], chosen, digits=3)
    st.select_slider("**ψ**: tolerance", stops, format_func="{:g}".format, **bound(project, "psi", chosen))
    good = pd.Series(
        effects.accuracy_by_psi(columns, np.array(stops), settings.temperature_for(columns)), stops
    )
    st.altair_chart(effect_chart(good, chosen, "ψ", "A good source's accuracy", log=False))
    if chosen == 0:
        effect = "At 0 nothing is forgiven."
    else:
        effect = (
            f"Here, costs that would make a source {good[0.0]:.0%} accurate make it **{good[chosen]:.0%}**."
        )
    st.markdown(
        f"ψ forgives mistakes that cost little. Past a point, good sources look like guessers. {effect}"
    )


def _lam(project: Project, columns: int) -> None:
    settings = project.settings()
    auto, chosen = replace(settings, lam=None).lam_for(columns), settings.lam_for(columns)
    stops = _stops(np.geomspace(*ranges.lam_range(columns), STOPS), auto, chosen)
    _slider_with_auto(project, "lam", "**λ**: blur", stops, chosen, auto)
    lean = _lean(columns, tuple(stops), settings.temperature_for(columns), settings.psi)
    st.altair_chart(effect_chart(lean, chosen, "λ", "Votes for A", log=True))
    st.markdown(
        "λ matters only on ambiguous items. On one that is half A and half B, a source that leans "
        f"towards A picks it over B **{lean[chosen]:.0%}** of the time."
    )


@lru_cache(maxsize=64)
def _lean(columns: int, lams: tuple[float, ...], temperature: float, psi: float) -> pd.Series:
    return pd.Series(effects.lean_by_lam(columns, np.array(lams), temperature, psi), lams)


def _slider_with_auto(
    project: Project, setting: str, label: str, stops: list[float], chosen: float, auto: float
) -> None:
    """The stop at `auto` is saved as None, so that the setting follows the votes."""
    st.select_slider(
        label,
        stops,
        format_func=lambda value: f"auto ({value:.3g})" if value == auto else f"{value:g}",
        **bound(project, setting, chosen, lambda value: None if value == auto else value),
    )


def _stops(spaced: np.ndarray, *exact: float, digits: int = 2) -> list[float]:
    """A slider's stops: round values, with each exact one in place of its nearest."""
    stops = [float(f"{value:.{digits}g}") for value in spaced]
    for value in exact:
        free = [stop for stop in stops if stop not in (0, *exact)]
        if value not in stops:
            stops[stops.index(min(free, key=lambda stop: abs(stop - value)))] = value
    return sorted(set(stops))
