"""The Transport page's editor and views."""

from itertools import count as counting

import numpy as np
import streamlit as st

from eotdash.learn import solvers
from eotdash.learn.charts import transport as charts
from eotdash.learn.charts.transport import NAMES
from eotdash.learn.solvers import Problem, Solution
from eotdash.ui.learn.lesson import Lesson, log_steps, table_row
from eotdash.ui.learn.stage import show
from eotdash.wording import count

LAMS = log_steps(1e-4, 10)
ITERATIONS = 30
LAST_STEP = 2 * ITERATIONS
"""Each iteration rescales the rows, and then the columns."""
_Y, _NU = (0.5, 0.3, 0.2), (0.15, 0.25, 0.6)
_COST = ((0.0, 0.3, 1.0), (0.3, 0.0, 0.3), (1.0, 0.3, 0.0))


def edit_problem(lesson: Lesson) -> Problem:
    """Fields for the problem, laid out as its coupling is: costs, with y down the side and ν at the foot."""
    st.markdown("**Costs**, from row to column")
    for cell, name in zip(table_row("", 4), [*NAMES, "y"], strict=True):
        cell.markdown(f"**{name}**", text_alignment="center")
    y, nu, cost = np.array(_Y), np.array(_NU), np.array(_COST)
    for row, start in enumerate(NAMES):
        cells = table_row(start, 4)
        for column, end in enumerate(NAMES):
            with cells[column]:
                cost[row, column] = lesson.share(f"{start} to {end}", start + end, _COST[row][column])
        with cells[-1]:
            y[row] = lesson.share(f"y at {start}", f"y{start}", _Y[row])
    for column, (cell, end) in enumerate(zip(table_row("ν", 4), NAMES, strict=False)):
        with cell:
            nu[column] = lesson.share(f"ν at {end}", f"nu{end}", _NU[column])
    if not np.allclose([y.sum(), nu.sum()], 1):
        st.markdown("y and ν are each rescaled to sum to 1.")
    return Problem.from_weights(y, nu, cost)


def show_coupling(problem: Problem, lam: float) -> None:
    found = _solve(problem, lam)
    st.markdown(
        f"Moving y to ν this way costs **{found.cost:.3f}**. "
        f"The cheapest plan costs {solvers.cheapest(problem).cost:.3f}."
    )
    left, right = st.columns([6, 5])
    with left:
        show(charts.coupling(found.plan, f"Coupling, λ = {lam:g}"), "Coupling as a heatmap", 470)
    with right:
        show(charts.flow(found.plan), "Coupling as a flow", 470)


def show_steps(lesson: Lesson, problem: Problem, lam: float) -> None:
    every_step = range(LAST_STEP + 1)
    steps, now = solvers.steps(problem, lam, ITERATIONS), lesson.read("step", every_step, 0)
    if st.session_state.get("play"):
        _play(lesson, problem, steps, 0 if now == LAST_STEP else now)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Play", icon=":material/play_arrow:", type="primary", key="play")
        st.button("One step", on_click=lesson.set, args=("step", min(now + 1, LAST_STEP)))
        lesson.slider("Step", "step", every_step, 0)
    _show_step(problem, steps, now)


def _play(lesson: Lesson, problem: Problem, steps: list[Solution], start: int) -> None:
    """Play the steps. Only the one where it stops goes into the URL, to keep the browser's history short."""
    shown = counting(start)

    @st.fragment(run_every=0.8)
    def frame() -> None:
        previous = next(shown)
        with st.container(height=74, border=False, vertical_alignment="center"):
            paused = st.button("Pause", icon=":material/pause:", type="primary")
        if paused or previous == LAST_STEP:
            lesson.set("step", previous if paused else LAST_STEP)
            st.rerun()
        _show_step(problem, steps, previous + 1)

    frame()


def _show_step(problem: Problem, steps: list[Solution], now: int) -> None:
    y, nu = (", ".join(f"{mass:.2f}" for mass in side) for side in (problem.y, problem.nu))
    if now == 0:
        title, sentence = "The kernel", f"Start from exp(−C / λ). The rows should sum to y ({y})."
    elif now % 2:
        title, sentence = "Rows rescaled", f"The **rows** now sum to y. The columns should sum to ν ({nu})."
    else:
        title, sentence = "Columns rescaled", f"The **columns** now sum to ν. The rows should sum to y ({y})."
    st.markdown(sentence)
    left, right = st.columns([6, 5])
    with left:
        show(charts.coupling(steps[now].plan, f"{now}. {title}"), "A Sinkhorn step", 380)
    with right:
        show(charts.falling_error(steps, now), "Sinkhorn error by step", 380)


def show_sweep(problem: Problem, lam: float) -> None:
    found, limit, independent = _solve(problem, lam), solvers.limit(problem), solvers.independent(problem)
    st.markdown(
        f"The cost runs from {limit.cost:.3f} (cheapest) to {independent.cost:.3f} (independent). "
        f"Here it is **{found.cost:.3f}**."
    )
    plans = {
        "Cheapest, λ → 0": limit.plan,
        f"λ = {lam:g}": found.plan,
        "Independent, λ → ∞": independent.plan,
    }
    show(charts.three_plans(plans), "Plans from cheapest to independent", 230)
    show(charts.cost_against_entropy(_sweep(problem), lam, limit, independent), "Cost against entropy", 240)


def show_underflow(problem: Problem, lam: float) -> None:
    kernel, in_log_domain = solvers.kernel(problem, lam), solvers.entropic(problem, lam)

    def verdict(found: Solution) -> str:
        after = f"after {count(found.iterations, 'iteration')}"
        if found.converged:
            return f"finds a cost of **{found.cost:.3f}** {after}"
        return f"**has not converged** {after}" if np.isfinite(found.error) else f"**breaks down** {after}"

    st.markdown(
        f"Plain Sinkhorn {verdict(solvers.plain(problem, lam))}.  \nThe log domain {verdict(in_log_domain)}."
    )
    left, right = st.columns(2)
    with left:
        show(charts.kernel(kernel, lam), "The kernel", 420)
    with right:
        show(charts.coupling(in_log_domain.plan, "The log domain's plan"), "Plan from the log domain", 420)


def show_smooth(lam: float) -> None:
    problem = solvers.smooth_problem()
    found, cheapest = _solve(problem, lam), solvers.cheapest(problem)
    st.markdown(f"The blur raises the cost from {cheapest.cost:.3f} to **{found.cost:.3f}**.")
    show(charts.smooth(problem, found.plan, cheapest.plan, lam), "Coupling of two smooth histograms", 470)


def _solve(problem: Problem, lam: float) -> Solution:
    found = solvers.entropic(problem, lam)
    if not found.converged:
        st.warning(
            f"Sinkhorn was stopped after {found.iterations:,} iterations, {found.error:.1g} short. Raise λ."
        )
    return found


@st.cache_data(max_entries=32, show_spinner=False)
def _sweep(problem: Problem) -> dict[float, Solution]:
    return {lam: solvers.entropic(problem, lam) for lam in LAMS}
