"""The Density page's three views."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from eotdash.arrays import Floats
from eotdash.learn import pictures
from eotdash.learn.charts import density as charts
from eotdash.learn.charts.density import VOTES
from eotdash.learn.charts.plates import plate_diagram
from eotdash.learn.charts.transport import coupling
from eotdash.learn.pictures import Slice
from eotdash.posterior import Posterior
from eotdash.transport.density import Knobs
from eotdash.ui.learn.density_text import SURFACES, VIEWS
from eotdash.ui.learn.lesson import Lesson, log_steps, show
from eotdash.ui.shell import session
from eotdash.ui.widgets.text import code

LAMS = log_steps(0.005, 100)


def show_figure_2(lesson: Lesson, is_open: bool) -> None:
    controls, view = st.columns([1, 3], gap="medium")
    with controls:
        solid = lesson.choice("View", "view", VIEWS) == SURFACES
        lam = lesson.steps("**λ**: blur", "figure_lam", LAMS)
        st.markdown(
            "Each point of a triangle is a ν: the chances of voting A, voting B and abstaining. "
            "**Lowering T** sharpens the density (second row), and **ψ** cuts its top off flat (third row)."
        )
        st.caption(
            "The costs are the paper's: 0.1 for the right vote, and 0.45 for the wrong one or abstaining. "
            "It states neither λ nor the values of y, so those are our choice."
        )
    if is_open:
        with view:
            name = "Figure 2 in 3-D" if solid else "Figure 2"
            show(charts.figure_2(pictures.figure_2(lam), lam, solid), name, tall=True)


def show_path_to_vote(lesson: Lesson, is_open: bool) -> None:
    sliders, figures = st.columns(5, gap="medium"), st.container()
    map_column, cost_column = st.columns(2, gap="medium")
    with cost_column:
        part, names, fitted = _choose_costs(lesson)
    with sliders[0]:
        share = lesson.slider("① **y**: the label", "y", 0.0, 1.0, 0.05, help="The first class's share.")
    with sliders[1]:
        cuts = lesson.slider(
            "**ν** to inspect", "nu", 0.0, 1.0, 0.05, help="The handles cut the bar into ν's parts."
        )
    # Disabled and never hidden: a control that is drawn anew leaves its value out of the link.
    meanings = (
        [f"the fit's {value:.3g}" for value in part.knobs] if fitted else ["noise", "tolerance", "blur"]
    )
    with sliders[2]:
        temperature = lesson.steps(f"**T**: {meanings[0]}", "T", log_steps(1e-5, 3), disabled=fitted)
    with sliders[3]:
        psi = lesson.slider(f"**ψ**: {meanings[1]}", "psi", 0.0, 0.8, 0.01, disabled=fitted)
    with sliders[4]:
        lam = lesson.steps(f"**λ**: {meanings[2]}", "lam", LAMS, disabled=fitted)
    if is_open:
        part = replace(part, share=share, knobs=part.knobs if fitted else Knobs(temperature, psi, lam))
        with figures:
            _show_path(part, names, pictures.split_at(cuts, len(part.columns)))
        with map_column:
            show(plate_diagram(), "Plate diagram")


def _choose_costs(lesson: Lesson) -> tuple[Slice, Sequence[str], bool]:
    """The costs, the names of their columns, and whether the fit's own T, ψ and λ apply."""
    posterior = _shown_posterior()
    source = lesson.menu(
        "Costs of a fitted source",
        "source",
        posterior.sources if posterior else (),
        None,
        placeholder="None: use the costs below" if posterior else "Fit some votes to choose one",
        disabled=posterior is None,
    )
    own = source is None
    choices = st.container()
    with st.expander("Your own costs", expanded=own):
        labels = [
            {f"C{row}{at}": f"{VOTES[row]} to {vote}" for at, vote in enumerate(VOTES)} for row in range(2)
        ]
        rows = [lesson.number_row(row, disabled=not own) for row in labels]
        st.caption("The cost of each vote, by true class. Each row is rescaled to sum to 1.")
    if posterior is None or source is None:
        return Slice(pictures.rows_summing_to_one(np.array(rows))), VOTES, False
    with choices:
        return _fitted_costs(lesson, posterior, source)


def _fitted_costs(lesson: Lesson, posterior: Posterior, source: str) -> tuple[Slice, Sequence[str], bool]:
    cost = posterior.cost[0, posterior.sources.index(source)]
    classes = posterior.classes
    names = classes if cost.shape[1] == len(classes) else (*classes, "(abstain)")
    picked: list[int] = []
    for column, role in zip(
        st.columns(3), ["First class", "Second class", "Third corner"][: len(names)], strict=False
    ):
        left = [name for at, name in enumerate(names if len(picked) == 2 else classes) if at not in picked]
        with column:
            picked.append(names.index(lesson.menu(role, role.split()[0].lower(), left, 0)))
    knobs = Knobs(posterior.temperature, posterior.settings.psi, posterior.settings.lam_for(cost.shape[1]))
    fitted = lesson.toggle("Use the fit's T, ψ and λ", "fitted_knobs")
    if len(names) > 3:
        st.caption("The triangle holds the ν that use only these three votes. Step ④ counts every ν.")
    return Slice(cost, knobs=knobs, rows=tuple(picked[:2]), columns=tuple(picked)), names, fitted


def _shown_posterior() -> Posterior | None:
    project = session.current_project()
    saved = project.shown_fit() if project else None
    return project.diagnosis(saved).posterior if project and saved else None


def _show_path(part: Slice, names: Sequence[str], nu: Floats) -> None:
    surface, moved, chances = pictures.surface(part), part.coupling(nu), part.vote_probabilities()
    corners = [names[column] for column in part.columns]
    sentence = (
        f"This source votes {code(corners[0])} **{chances[part.columns[0]]:.0%}** of the time. "
        f"Moving y to your ν (the red dot) costs {moved.cost:.3f}, "
        f"an energy of {float(part.energy(nu)):,.1f}."
    )
    if part.free_cost:
        sentence += (
            f" ψ forgives {part.free_cost:.3f}, which makes {surface.flat_share:.0%} of the picture flat."
        )
    st.markdown(sentence)
    left, middle, right = st.columns([4, 4, 3])
    with left:
        labels = charts.short(corners, 8)
        show(coupling(moved.plan, "② Coupling", labels[:2], labels, 340), "Coupling of y and nu")
    with middle:
        show(charts.density(surface, corners, nu), "Density of nu")
    with right:
        show(charts.votes(chances, names), "Vote probabilities")


def show_normaliser(lesson: Lesson, is_open: bool) -> None:
    controls, view = st.columns([3, 7], gap="medium")
    with controls:
        health = lesson.slider("The source's true health", "health", 0.0, 1.0, 0.05)
        temperature = lesson.steps("**T**: noise", "health_T", log_steps(0.02, 1))
        st.markdown(
            "The paper writes Eq. 2 with ∝. The constant that it leaves out depends on the costs, so it "
            "can't be ignored when the costs are what is being inferred. eotdash keeps it."
        )
    if is_open:
        curves = pictures.with_and_without_normaliser(health, temperature)
        with view:
            st.markdown(
                f"With two classes, this source is right {curves.accuracy:.0%} of the time. The normalised "
                f"model infers a health of **{curves.best(curves.normalised):.2f}**. "
                f"Without the normaliser it infers **{curves.best(curves.bare):.2f}**."
            )
            show(charts.normaliser(curves, health), "Likelihood with and without the normaliser")
