"""The Density page's views."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from eotdash.learn import pictures
from eotdash.learn.charts import density as charts
from eotdash.learn.charts.transport import coupling
from eotdash.learn.pictures import Section, Surface
from eotdash.transport.density import Knobs
from eotdash.ui.learn.costs import choose_costs
from eotdash.ui.learn.density_text import COSTS, FIGURE_2
from eotdash.ui.learn.lesson import Lesson, even_steps, log_steps
from eotdash.ui.learn.stage import show, show_in_place
from eotdash.ui.widgets.text import code

_KNOBS = (
    ("**T**: noise", "T", log_steps(1e-4, 3)),
    ("**ψ**: tolerance", "psi", even_steps(0.8, 0.01)),
    ("**λ**: blur", "lam", log_steps(0.005, 100)),
)


def show_surface(lesson: Lesson) -> None:
    """The density, beside the paper's grid, or the coupling and the vote, or the costs."""
    left, right = st.columns(2)
    with right:
        part, names, owner = choose_costs(lesson, editing=lesson.tab == COSTS)
    with left:
        part = _turn_knobs(lesson, part)
        surface, chances = pictures.surface(part), part.vote_probabilities()
        corners, mean = [names[column] for column in part.columns], chances[list(part.columns)]
        st.markdown(f"{owner} votes {code(corners[0])} **{mean[0]:.0%}** of the time.")
        show_in_place(charts.density(surface, corners, mean / mean.sum()), "Density of nu", 405)
    with right:
        if lesson.tab == FIGURE_2:
            show(_figure_2(float(np.asarray(part.knobs.lam))), "Figure 2", 520)
        elif lesson.tab == COSTS:
            show(charts.votes(chances, names), "Vote probabilities", 220)
        else:
            labels = charts.short(corners, 8)
            plan = part.coupling(mean).plan
            show(coupling(plan, "The coupling of y with the mean ν", labels[:2], labels), "Coupling", 255)
            show(charts.votes(chances, names), "Vote probabilities", 170)
            st.markdown(_flat_region(part, surface))


def _turn_knobs(lesson: Lesson, part: Section) -> Section:
    first, *others = st.columns(4)
    with first:
        share = lesson.slider("**y**: first class", "y", even_steps(1, 0.05), part.share)
    knobs = []
    for column, (label, name, steps), start in zip(others, _KNOBS, part.knobs, strict=True):
        rounded = float(f"{start:.3g}")
        with column:
            knobs.append(lesson.slider(label, name, sorted({*steps, rounded}), rounded))
    return replace(part, share=share, knobs=Knobs(*knobs))


def _flat_region(part: Section, surface: Surface) -> str:
    low, high, flat = surface.cost.min(), surface.cost.max(), surface.flat_share
    covered = "under 1%" if 0 < flat < 0.01 else f"{flat:.0%}"
    said = f"Moving y costs from {low:.3f} to {high:.3f}, and H(C) = {part.entropy:.3f}."
    if part.entropy < 1e-6:
        return f"{said} So ψ forgives nothing."
    return (
        f"{said} So a flat region appears at ψ = {low / part.entropy:.3f} and covers all at "
        f"ψ = {high / part.entropy:.3f}. It now covers **{covered}**."
    )


@st.cache_resource(max_entries=8, show_spinner=False)
def _figure_2(lam: float) -> go.Figure:
    return charts.figure_2(pictures.figure_2(lam))


def show_normaliser(lesson: Lesson) -> None:
    controls, view = st.columns([3, 7], gap="medium")
    with controls:
        gap = lesson.slider("The true **cost gap**", "health", even_steps(1, 0.05), 0.2)
        temperature = lesson.slider("**T**: noise", "health_T", log_steps(0.02, 1), 0.1)
        st.markdown("The gap is a wrong vote's cost less a right vote's: the paper's Eq. 3.")
    curves = pictures.with_and_without_normaliser(gap, temperature)
    with view:
        st.markdown(
            f"With two classes, this source is right **{curves.accuracy:.0%}** of the time. The normalised "
            f"model infers a gap of **{curves.best(curves.normalised):.2f}**. "
            f"Without the normaliser it infers **{curves.best(curves.bare):.2f}**."
        )
        show(charts.normaliser(curves, gap), "Likelihood with and without the normaliser", 450)
