"""What a knob does on the open project's votes."""

import streamlit as st

from eotdash.analysis.sweep import SYMBOLS, Knob, Sweep
from eotdash.charts.sweep import PICK, figure_by_value, ranks_by_value
from eotdash.reports.sweep import sweep_headline
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.shell import jobs, session
from eotdash.ui.widgets.downloads import csv_button
from eotdash.workspace.project import Project
from eotdash.workspace.sweeping import sweep_project

MOST_SOURCES = 16


def offer_sweeps(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**What does each do to my votes?**", width="content")
        for knob, symbol in SYMBOLS.items():
            args = _job(project), sweep_project, project, project.request(), knob
            st.button(f"Sweep {symbol}", on_click=jobs.start, args=args, icon=":material/show_chart:")


def show_sweep(project: Project) -> None:
    job = jobs.latest(_job(project))
    if job is None or job.args[1].votes != project.request().votes:
        return
    sweep: Sweep | None = jobs.result(_job(project))
    if sweep is None:
        return
    table, symbol, stick = sweep.table, SYMBOLS[sweep.knob], Yardstick(project.votes())
    with st.container(border=True):
        st.markdown(f"**{sweep_headline(sweep)}**")
        table = table.assign(on_known=stick.figure(table["on_known"]))
        figures = {
            "predicted": ("Chance given to held-out votes", ".1%"),
            "changed": ("Labels that change", ",d"),
            "on_known": (f"{stick.name.capitalize()} on known labels", stick.form),
        }
        shown = [name for name in figures if table[name].notna().any()]
        *columns, last = st.columns(len(shown) + 1)
        for column, name in zip(columns, shown, strict=True):
            key, (title, form) = f"sweep {name} {id(sweep)}", figures[name]
            column.caption(title)
            chart = figure_by_value(table, name, symbol, form)
            column.altair_chart(
                chart, key=key, on_select=lambda key=key: _pick(project, sweep, key), alt=title
            )
        sources = sweep.ranks["source"].unique()
        last.caption("Each source's rank" if len(sources) <= MOST_SOURCES else "Some sources' ranks")
        some = sweep.ranks[sweep.ranks["source"].isin(sources[:: len(sources) // (MOST_SOURCES + 1) + 1])]
        last.altair_chart(ranks_by_value(some, symbol), alt="Ranks")
        with st.container(horizontal=True, vertical_alignment="center"):
            best = getattr(sweep.best, sweep.knob)
            if best != getattr(project.settings(), sweep.knob):
                label = f"Fit with {symbol} = {table.loc[table['best'], 'value'].iloc[0]:.3g}"
                st.button(label, type="primary", on_click=session.start_fit, kwargs={sweep.knob: best})
            csv_button("Download the sweep", lambda: sweep.table, "sweep.csv")
            st.caption(
                "The best value is ringed, and the one swept from is dashed. Click a dot to take its value."
            )


def _pick(project: Project, sweep: Sweep, chart: str) -> None:
    if picked := st.session_state[chart]["selection"].get(PICK):
        knob: Knob = sweep.knob
        project.change_settings(**{knob: float(picked[0][PICK])})


def _job(project: Project) -> str:
    return f"sweep {project.id}"
