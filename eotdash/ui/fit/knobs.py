"""T, ψ and λ on the Fit page: a sentence, a slider and a live picture each. This loads JAX."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.charts.knobs import effect_chart
from eotdash.learn import effects
from eotdash.settings import auto_temperature
from eotdash.transport import ranges
from eotdash.transport.density import Knobs
from eotdash.transport.ranges import is_tight
from eotdash.ui.fit.settings import bound
from eotdash.workspace.project import Project

STOPS = 41


def show_knobs(project: Project, columns: int) -> None:
    settings = project.settings()
    knobs = Knobs(*map(float, (settings.temperature_for(columns), settings.psi, settings.lam_for(columns))))
    for show, column in zip((_temperature, _psi, _lam), st.columns(3, gap="medium"), strict=True):
        with column:
            show(project, columns, knobs)
    if settings.psi or not is_tight(settings.temperature_for(columns), settings.lam_for(columns)):
        st.caption("At these values a fit is several times slower than at the defaults.")


def _temperature(project: Project, columns: int, knobs: Knobs) -> None:
    auto, chosen = auto_temperature(columns), project.settings().temperature_for(columns)
    stops = _stops(np.geomspace(*ranges.temperature_range(columns), STOPS), auto, chosen)
    st.select_slider(
        "**T**: noise",
        stops,
        format_func=lambda value: f"auto ({value:.3g})" if value == auto else f"{value:g}",
        **bound(project, "temperature", chosen, lambda value: None if value == auto else value),
    )
    ceilings = pd.Series(np.asarray(effects.ceilings(columns, np.array(stops))), stops)
    st.altair_chart(effect_chart(ceilings, chosen, "T", "Ceiling on accuracy", log=True))
    ceiling = ceilings[chosen]
    st.markdown(
        f"T is a floor on error. At this T **no source can be right more than {ceiling:.1%}** of the time."
    )
    if ceiling < 0.9:
        st.warning("Sources that are better than this ceiling can't be fitted well. Auto is safe.")


def _psi(project: Project, columns: int, knobs: Knobs) -> None:
    chosen = project.settings().psi
    # Half of the stops go to the narrow window in which ψ reaches a typical source's costs.
    shares = np.union1d(np.linspace(0, 1, STOPS // 2 + 1), np.linspace(0.72, 0.88, STOPS // 2))
    stops = _stops(shares * ranges.psi_range(columns)[1], chosen, digits=3)
    st.select_slider("**ψ**: tolerance", stops, format_func="{:g}".format, **bound(project, "psi", chosen))
    good = pd.Series(np.asarray(effects.accuracy_by_psi(columns, np.array(stops), knobs)), stops)
    st.altair_chart(effect_chart(good, chosen, "ψ", "A good source's accuracy", log=False))
    effect = (
        "At 0 nothing is forgiven."
        if chosen == 0
        else f"Here, costs that would make a source {good[0.0]:.0%} accurate make it **{good[chosen]:.0%}**."
    )
    st.markdown(
        f"ψ forgives mistakes that cost little. Past a point, good sources look like guessers. {effect}"
    )


def _lam(project: Project, columns: int, knobs: Knobs) -> None:
    chosen, auto = project.settings().lam_for(columns), replace(project.settings(), lam=None).lam_for(columns)
    stops = _stops(np.geomspace(*ranges.lam_range(columns), STOPS), auto, chosen)
    st.select_slider(
        "**λ**: blur",
        stops,
        format_func=lambda value: f"auto ({value:.3g})" if value == auto else f"{value:g}",
        **bound(project, "lam", chosen, lambda value: None if value == auto else value),
    )
    lean = pd.Series(np.asarray(effects.lean_by_lam(columns, np.array(stops), knobs)), stops)
    st.altair_chart(effect_chart(lean, chosen, "λ", "Votes for A", log=True))
    st.markdown(
        "λ matters only on ambiguous items. On one that is half A and half B, a source that leans "
        f"towards A picks it over B **{lean[chosen]:.0%}** of the time."
    )


def _stops(spaced: np.ndarray, *exact: float, digits: int = 2) -> list[float]:
    """Round values, with each exact one in place of its nearest.

    Their number stays the same, so that a value set elsewhere does not wait on the compiler.
    """
    stops = [float(f"{value:.{digits}g}") for value in spaced]
    for value in exact:
        free = [stop for stop in stops if stop not in (0, *exact)]
        if value not in stops:
            stops[stops.index(min(free, key=lambda stop: abs(stop - value)))] = value
    return sorted(set(stops))
