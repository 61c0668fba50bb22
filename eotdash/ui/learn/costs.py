"""Whose costs the Density page draws: the paper's, as edited, or those of a fitted source."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.learn.charts.density import VOTES
from eotdash.learn.pictures import FIGURE_2_COST, Section, rows_summing_to_one
from eotdash.transport.density import Knobs
from eotdash.ui.learn.density_text import COSTS
from eotdash.ui.learn.lesson import Lesson, table_row
from eotdash.ui.shell import session
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import code
from eotdash.workspace.project import Project

_SOURCE = "d.source"


class ChosenCosts(NamedTuple):
    part: Section
    """The costs, with the T, ψ and λ that the sliders start from."""
    names: Sequence[str]
    """The names of all the vote columns."""
    owner: str


def choose_costs(lesson: Lesson, editing: bool) -> ChosenCosts:
    """The costs to draw. A source is looked up only in the project that the address names."""
    asked = st.query_params.get(_SOURCE)
    linked = shelf().find(st.query_params.get("project", "")) if asked else None
    project = linked or session.current_project()
    saved = project.shown_fit() if project else None
    fit = project.diagnosis(saved) if project and saved else None
    source = asked if linked and fit and asked in fit.votes.sources else None
    if asked and source is None:
        st.warning(f"This link's source, {code(asked)}, is not in a fit here. These costs are not its own.")
    if editing and project and fit:
        # A key for each source, so that the box follows the address.
        key, label = f"source {project.id} {source}", f"Costs of a source fitted in {code(project.name)}"
        options = [None, *fit.votes.sources]
        st.selectbox(
            label,
            options,
            options.index(source),
            lambda name: name or "None",
            key,
            on_change=_link,
            args=[project, key],
        )
    if fit and source is not None:
        return _fitted_costs(lesson, fit, source, editing)
    if editing:
        _edit_own_costs(lesson)
    cost = np.array(
        [lesson.read_share(f"C{row}{at}", paper) for (row, at), paper in np.ndenumerate(FIGURE_2_COST)]
    ).reshape(2, 3)
    owner = "The paper's source" if np.array_equal(cost, FIGURE_2_COST) else "Your source"
    return ChosenCosts(Section(rows_summing_to_one(cost), 1.0, Knobs(0.1, 0.0, 0.1)), VOTES, owner)


def _link(project: Project, key: str) -> None:
    """Put the chosen source in the address. The other controls go, so they start from its fit's values."""
    source = st.session_state[key]
    address = {"d.tab": COSTS}
    if source:
        address |= {"project": project.id, _SOURCE: source}
    st.query_params.from_dict(address)


def _edit_own_costs(lesson: Lesson) -> None:
    st.markdown("Each vote's **cost**, by true class. Rows are rescaled to sum to 1.")
    for cell, vote in zip(table_row("", 3), VOTES, strict=True):
        cell.markdown(f"**{vote}**")
    for row, truth in enumerate(VOTES[:2]):
        for at, cell in enumerate(table_row(truth, 3)):
            with cell:
                lesson.share(f"{truth} to {VOTES[at]}", f"C{row}{at}", float(FIGURE_2_COST[row, at]))


def _fitted_costs(lesson: Lesson, fit: Diagnosis, source: str, editing: bool) -> ChosenCosts:
    cost = fit.posterior.cost[0, fit.votes.sources.index(source)]
    classes = fit.votes.classes
    names = classes if cost.shape[1] == len(classes) else (*classes, "(abstain)")
    picked: list[int] = []
    with st.container(horizontal=True):
        for corner in ("first", "second", "third")[: len(names)]:
            # The first two are also y's classes, so only the third may be the abstention.
            allowed = names if corner == "third" else classes
            left = [name for at, name in enumerate(allowed) if at not in picked]
            if editing:
                lesson.menu(f"{corner.title()} corner", corner, left)
            picked.append(names.index(lesson.read(corner, left, left[0])))
    if editing and len(names) > 3:
        st.markdown("The triangle holds the ν that use only these three votes. The bars count every ν.")
    knobs = Knobs(fit.posterior.temperature, fit.settings.psi, fit.settings.lam_for(cost.shape[1]))
    return ChosenCosts(Section(cost, 1.0, knobs, tuple(picked[:2]), tuple(picked)), names, code(source))
