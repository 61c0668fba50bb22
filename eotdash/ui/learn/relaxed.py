"""The Relaxed supervision page's two views."""

from typing import get_args

import pandas as pd
import streamlit as st

from eotdash.learn.charts import relaxed as charts
from eotdash.learn.relaxed.audit import BATCH_SIZE, Mix, audit, mean_errors
from eotdash.learn.relaxed.compare import ADAPT, FIXED_BETAS, compare, summary
from eotdash.learn.relaxed.learn import BUDGET
from eotdash.ui.learn.lesson import Lesson
from eotdash.ui.learn.relaxed_text import TASK_STORIES
from eotdash.ui.learn.runs import run_for
from eotdash.ui.learn.stage import show


def show_tasks(lesson: Lesson) -> None:
    controls, view = st.columns([1, 3], gap="medium")
    with controls:
        task = lesson.choice("Task", "task", list(TASK_STORIES))
        st.markdown(TASK_STORIES[task])
        budget = lesson.slider("**τ**: draws an example", "budget", (10, 20, 50, 100, 200), BUDGET)
        betas = lesson.several("Compare with FIXED at β", "fixed", FIXED_BETAS, [0.1, 0.4])
    with view:
        found = run_for(
            "relaxed", compare, (task, betas, budget), controls, lesson.preset_clicked, eager=True
        )
        if found is None:
            return
        st.markdown(_verdict(found.rounds))
        left, right = st.columns(2)
        with left:
            show(charts.accuracy_against_draws(found.rounds), "Accuracy against draws spent", 440)
        with right:
            show(charts.tractable_region(found.rounds, *found.edge), "The tractable region", 440)


def _verdict(rounds: pd.DataFrame) -> str:
    table, betas = summary(rounds), rounds[rounds["method"] == ADAPT]["beta"]
    adapt, fixed = table.loc[ADAPT], table.drop(ADAPT)
    said = (
        f"ADAPT learned **{adapt['accuracy']:.0%}** of the words in {adapt['spent']:,.0f} draws, "
        f"as β went from {betas.iloc[0]:.3f} to {betas.iloc[-1]:.2f}."
    )
    matched = fixed[fixed["accuracy"] >= adapt["accuracy"]]["spent"]
    if len(matched):
        return f"{said} {matched.idxmin()} did as well in {matched.min():,.0f} draws."
    return f"{said} The best FIXED here learned {fixed['accuracy'].max():.0%}." if len(fixed) else said


def show_audit(lesson: Lesson) -> None:
    controls, view = st.columns([1, 3], gap="medium")
    with controls:
        st.markdown(
            f"An audit gives only the **true class totals** of each batch of {BATCH_SIZE} simulated items. "
            "What do one source's votes mean?"
        )
        batches = lesson.slider("Audited batches", "batches", (10, 20, 50, 100, 200), 100)
        mix = lesson.menu("Class mix of the batches", "mix", get_args(Mix))
    tables = _audit(batches, mix, seed=0)
    adapt, squares, believing = mean_errors(tables).values()
    with view:
        st.markdown(
            f"The mean error in a cell is **{adapt:.3f}** for ADAPT and **{squares:.3f}** for least squares. "
            f"Taking the votes at face value gives {believing:.3f}."
        )
        shown = {name: tables[name] for name in ("Truth", ADAPT, "Least squares")}
        show(charts.audit_tables(shown), "What a vote says of the true class", 400)


_audit = st.cache_data(max_entries=64, show_spinner=False)(audit)
