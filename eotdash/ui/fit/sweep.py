"""What a knob does on the open project's votes."""

import math
from functools import partial

import streamlit as st

from eotdash.analysis.sweep import SYMBOLS, Knob, Sweep
from eotdash.charts.sweep import PICK, figure_by_value, ranks_by_value
from eotdash.reports.sweep import sweep_headline
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.shell import jobs, session
from eotdash.ui.widgets.downloads import csv_button
from eotdash.workspace.project import Project
from eotdash.workspace.sweeping import SweepOrder, sweep_project

MOST_SOURCES = 16
"""More lines than this can't be told apart in the chart of ranks."""


def offer_sweeps(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**What does each do to my votes?**", width="content")
        for knob, symbol in SYMBOLS.items():
            st.button(f"Sweep {symbol}", on_click=_start, args=(project, knob), icon=":material/show_chart:")


def _start(project: Project, knob: Knob) -> None:
    jobs.start(_job(project), sweep_project, SweepOrder.now(project, knob))


def show_sweep(project: Project) -> None:
    """The last sweep, or its progress."""
    job = jobs.latest(_job(project))
    sweep: Sweep | None = jobs.result(_job(project))
    if job is None or sweep is None:
        return
    order: SweepOrder = job.args[0]
    changes = order.changes_since()
    with st.container(border=True):
        if changes:
            st.warning(
                f"This is an older sweep. Changed since: {'; '.join(changes)}.", icon=":material/history:"
            )
        st.markdown(f"**{sweep_headline(sweep)}**")
        _show_charts(project, sweep, Yardstick(project.votes_named(order.request.votes)))
        with st.container(horizontal=True, vertical_alignment="center"):
            best = getattr(sweep.best, sweep.knob)
            if best != getattr(project.settings(), sweep.knob) and not changes:
                value = sweep.table.loc[sweep.table["best"], "value"].iloc[0]
                label = f"Fit with {SYMBOLS[sweep.knob]} = {value:.3g}"
                st.button(label, type="primary", on_click=session.start_fit, kwargs={sweep.knob: best})
            csv_button("Download the sweep", lambda: sweep.table, "sweep.csv")
            st.caption(
                "The best value is ringed, and the one swept from is dashed. Click a dot to take its value."
            )


def _show_charts(project: Project, sweep: Sweep, stick: Yardstick) -> None:
    symbol = SYMBOLS[sweep.knob]
    table = sweep.table.assign(on_known=stick.figure(sweep.table["on_known"]))
    figures = {
        "predicted": ("Chance given to held-out votes", ".1%"),
        "changed": ("Labels that change", ",d"),
        "on_known": (f"{stick.name.capitalize()} on known labels", stick.form),
    }
    shown = [name for name in figures if table[name].notna().any()]
    *columns, last = st.columns(len(shown) + 1)
    for column, name in zip(columns, shown, strict=True):
        title, form = figures[name]
        key = f"sweep {name} {id(sweep)}"
        column.caption(title)
        chart = figure_by_value(table, name, symbol, form)
        column.altair_chart(chart, key=key, on_select=partial(_pick, project, sweep.knob, key), alt=title)

    sources = sweep.ranks["source"].unique()
    drawn = sources[:: math.ceil(max(len(sources), 1) / MOST_SOURCES)]
    last.caption("Each source's rank" if len(drawn) == len(sources) else "Some sources' ranks")
    last.altair_chart(ranks_by_value(sweep.ranks[sweep.ranks["source"].isin(drawn)], symbol), alt="Ranks")


def _pick(project: Project, knob: Knob, chart: str) -> None:
    if picked := st.session_state[chart]["selection"].get(PICK):
        project.change_settings(**{knob: float(picked[0][PICK])})


def _job(project: Project) -> str:
    return f"sweep {project.id}"
