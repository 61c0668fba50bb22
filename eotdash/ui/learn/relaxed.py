"""The Relaxed supervision page's two views."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from eotdash.learn.charts import relaxed as charts
from eotdash.learn.relaxed.audit import BATCH_SIZE, Mix, audit, mean_errors
from eotdash.learn.relaxed.compare import ADAPT, FIXED_BETAS, compare, summary
from eotdash.ui.learn.lesson import Lesson, show
from eotdash.ui.learn.relaxed_text import TASK_STORIES
from eotdash.ui.learn.runs import run_for

SEED = 0
_COLUMNS = {
    "accuracy": ("Words learned", "{:.0%}"),
    "spent": ("Draws in all", "{:,.0f}"),
    "spent_to_key": ("Draws to find the key", "{:,.0f}"),
    "beta": ("Last β", "{:.2f}"),
    "bound": ("Its bound A(β)", "{:.3g}"),
    "peak_draws": ("Draws an example, at most", "{:.0f}"),
}


def show_tasks(lesson: Lesson, is_open: bool) -> None:
    controls, view = st.columns([1, 3], gap="medium")
    with controls:
        task = lesson.choice("Task", "task", list(TASK_STORIES))
        budget = lesson.steps("**τ**: draws an example", "budget", (10, 20, 50, 100, 200))
        betas = lesson.several("Compare with FIXED at β", "fixed", FIXED_BETAS, format_func="{:g}".format)
        large = lesson.toggle("Larger task", "large", help="1,000 examples, with more words to learn.")
        bar = st.container()
    if is_open:
        with view:
            st.markdown(TASK_STORIES[task])
            args = (task, sorted(betas), budget, SEED, large)
            found = run_for("relaxed", compare, args, bar, lesson.preset_clicked, eager=True)
            if found is not None:
                _show_comparison(found, budget)


def _show_comparison(found: dict[str, Any], budget: int) -> None:
    rounds = pd.DataFrame(found["rounds"])
    table = summary(rounds)
    adapt, fixed = table.loc[ADAPT], table.drop(ADAPT)
    sentence = f"ADAPT learned **{adapt['accuracy']:.0%}** of the words in {adapt['spent']:,.0f} draws."
    matched = fixed[fixed["accuracy"] >= adapt["accuracy"]]["spent"]
    if len(matched):
        sentence += f" {matched.idxmin()} did as well in {matched.min():,.0f}."
    elif len(fixed):
        sentence += f" The best FIXED here learned {fixed['accuracy'].max():.0%}."
    st.markdown(
        f"{sentence} ADAPT's gain is that β needs no tuning: "
        "a well-chosen FIXED is as accurate, and often cheaper."
    )
    show(charts.accuracy_against_draws(rounds), "Accuracy against draws spent")
    left, right = st.columns(2)
    with left:
        show(charts.beta_by_round(rounds, budget), "Beta by round")
    with right:
        show(charts.tractable_region(rounds, found["edge"]), "The tractable region")
    st.caption(
        "τ is a target, not a limit. The shaded region is worked out for a model whose errors are spread "
        "evenly, so a real path can stray over its edge. ADAPT finds the key but not the noise: it ends with "
        f"{rounds[rounds['method'] == ADAPT]['key_share'].iloc[-1]:.0%} on the key, where the truth is 90% "
        "for translation and 100% for parsing."
    )
    text = {name: table[column].map(form.format, "ignore") for column, (name, form) in _COLUMNS.items()}
    st.table(pd.DataFrame(text).fillna("never").rename_axis("Method"))


def show_audit(lesson: Lesson, is_open: bool) -> None:
    controls, view = st.columns([1, 3], gap="medium")
    with controls:
        batches = lesson.steps("Audited batches", "batches", (10, 20, 50, 100, 200))
        mix = lesson.menu("Class mix of the batches", "mix", get_args(Mix), 0)
        missing = lesson.slider("Share with no vote", "missing", 0.0, 0.6, 0.1)
    if is_open:
        tables = _audit(batches, mix, missing, SEED)
        errors = mean_errors(tables)
        with view:
            st.markdown(
                f"An audit gives only the true class totals of each batch of {BATCH_SIZE} simulated items. "
                "From those and one source's votes, ADAPT learns what a vote means with a mean error of "
                f"**{errors[ADAPT]:.3f}** a cell. Least squares has **{errors['Least squares']:.3f}**."
            )
            shown = {name: tables[name] for name in ("Truth", ADAPT, "Least squares")}
            show(charts.audit_tables(shown), "What a vote says of the true class")
            show(charts.audit_errors(errors), "Error of each estimate")


_audit = st.cache_data(max_entries=64, show_spinner=False)(audit)
