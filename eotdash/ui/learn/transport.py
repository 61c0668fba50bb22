"""The Transport page's editor and views."""

from functools import partial

import numpy as np
import streamlit as st

from eotdash.learn import solvers
from eotdash.learn.charts import transport as charts
from eotdash.learn.charts.transport import NAMES
from eotdash.learn.solvers import Problem, Solution
from eotdash.ui.learn.lesson import Lesson, log_steps, show
from eotdash.wording import count

LAMS = log_steps(1e-4, 10)
LAST_STEP = 60
_PLAYING = "sinkhorn playing"


def edit_problem(lesson: Lesson, disabled: bool) -> Problem:
    row = partial(lesson.number_row, disabled=disabled)
    y = row({f"y{name}": f"**y** at {name}" for name in NAMES})
    nu = row({f"nu{name}": f"**ν** at {name}" for name in NAMES})
    st.caption("y and ν are each rescaled to sum to 1. The **cost** of moving one unit, from 0 to 1:")
    cost = [row({start + end: f"{start} to {end}" for end in NAMES}) for start in NAMES]
    return Problem.from_weights(np.array(y), np.array(nu), np.array(cost))


def show_coupling(problem: Problem, lam: float) -> None:
    found = _solve(problem, lam)
    st.markdown(
        f"Moving y to ν this way costs **{found.cost:.3f}**. "
        f"The cheapest possible plan costs {solvers.exact(problem).cost:.3f}."
    )
    left, right = st.columns(2)
    with left:
        show(charts.coupling(found.plan, f"Coupling, λ = {lam:g}"), "Coupling as a heatmap")
    with right:
        show(charts.flow(found.plan), "Coupling as a flow")


def show_steps(lesson: Lesson, problem: Problem, lam: float, is_open: bool) -> None:
    if not is_open or lesson.preset_clicked:
        st.session_state[_PLAYING] = False
    playing = st.session_state.get(_PLAYING, False)

    def advance() -> None:
        lesson.set({"step": min(lesson.current("step") + 1, LAST_STEP)})

    def rewind_if_ended() -> None:
        if lesson.current("step") == LAST_STEP:
            lesson.set({"step": 0})

    @st.fragment(run_every=0.8 if playing else None)
    def frame() -> None:
        if playing:
            advance()
        with st.container(horizontal=True, vertical_alignment="center"):
            label, icon = ("Pause", "pause") if playing else ("Play", "play_arrow")
            pressed = st.button(
                label, icon=f":material/{icon}:", on_click=rewind_if_ended, type="primary", key="play"
            )
            st.button("One step", icon=":material/skip_next:", on_click=advance, disabled=playing)
            now = lesson.slider("Step", "step", 0, LAST_STEP, value=None, label_visibility="collapsed")
        if is_open:
            _show_step(problem, lam, now)
        if pressed or (playing and now == LAST_STEP):
            st.session_state[_PLAYING] = not playing
            st.rerun()  # Only a full run starts or stops the fragment's timer.

    frame()


def _show_step(problem: Problem, lam: float, now: int) -> None:
    steps = solvers.steps(problem, lam, LAST_STEP // 2)
    y, nu = (", ".join(f"{mass:.2f}" for mass in side) for side in (problem.y, problem.nu))
    title, sentence = (
        ("The kernel", f"Start from exp(−C / λ). Rows should sum to y ({y}), and columns to ν ({nu}).")
        if now == 0
        else ("Rows rescaled", f"The **rows** now sum to y. The columns should sum to ν ({nu}).")
        if now % 2
        else ("Columns rescaled", f"The **columns** now sum to ν. The rows should sum to y ({y}).")
    )
    st.markdown(f"{sentence} They are off by **{steps[now].error:.2g}** in all.")
    left, right = st.columns(2)
    with left:
        show(charts.coupling(steps[now].plan, f"{now}. {title}"), "A Sinkhorn step")
    with right:
        show(charts.falling_error(steps, now), "Sinkhorn error by step")


def show_sweep(problem: Problem, lam: float) -> None:
    sweep, exact, independent = (
        _sweep(problem, "entropic"),
        solvers.exact(problem),
        solvers.independent(problem),
    )
    st.markdown(
        f"As λ grows, the cost climbs from {exact.cost:.3f} (the linear program) to {independent.cost:.3f} "
        f"(independence). At λ = {lam:g} it is **{_solve(problem, lam).cost:.3f}**."
    )
    plans = {
        "Exact, λ → 0": exact.plan,
        f"λ = {lam:g}": sweep[lam].plan,
        "Independent, λ → ∞": independent.plan,
    }
    show(charts.three_plans(plans), "Plans from exact to independent")
    show(charts.cost_against_entropy(sweep, lam, exact, independent), "Cost against entropy")


def show_underflow(problem: Problem, lam: float) -> None:
    logged, plain = _sweep(problem, "entropic"), _sweep(problem, "plain")
    kernel = solvers.kernel(problem, lam)

    def verdict(found: Solution) -> str:
        after = f"after {count(found.iterations, 'iteration')}"
        if found.converged:
            return f"finds a cost of **{found.cost:.3f}** {after}"
        return f"**breaks down** {after}" if np.isnan(found.error) else f"**has not converged** {after}"

    st.markdown(
        f"In double precision, {(kernel == 0).sum()} of the kernel's {kernel.size} cells underflow to 0. "
        f"Plain Sinkhorn {verdict(plain[lam])}. The log domain {verdict(logged[lam])}."
    )
    left, right = st.columns(2)
    with left:
        show(charts.kernel(kernel, lam), "The kernel")
    with right:
        show(charts.breakdown(logged, plain, lam), "Where plain Sinkhorn fails")


def show_smooth(lam: float) -> None:
    problem = solvers.smooth_problem(centre=0.65, width=0.1)
    found, exact = _solve(problem, lam), solvers.exact(problem)
    st.markdown(
        f"Two bumps move to one, and a move costs its distance squared. The blur raises the cost from "
        f"{exact.cost:.3f} to **{found.cost:.3f}**."
    )
    show(charts.smooth(problem, found.plan, exact.plan, lam), "Coupling of two smooth histograms")


def _solve(problem: Problem, lam: float) -> Solution:
    found = solvers.entropic(problem, lam)
    if not found.converged:
        st.warning(
            f"Sinkhorn was stopped after {found.iterations:,} iterations, {found.error:.1g} short. Raise λ."
        )
    return found


@st.cache_data(max_entries=32, show_spinner=False)
def _sweep(problem: Problem, solver: str) -> dict[float, Solution]:
    solve = solvers.plain if solver == "plain" else solvers.entropic
    return {lam: solve(problem, lam) for lam in LAMS}
