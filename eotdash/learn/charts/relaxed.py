"""Figures of learning with relaxed supervision."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from eotdash.arrays import Floats
from eotdash.charts.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, YELLOW
from eotdash.learn.charts.slides import LINE, as_matrix, for_slides, number_grid
from eotdash.learn.relaxed.compare import ADAPT, FIXED_BETAS, method_name

_FIXED_COLOURS = dict(
    zip(map(method_name, FIXED_BETAS), (ORANGE, SKY, YELLOW, GREEN, PINK, GREY, RED), strict=True)
)


def _lines(rounds: pd.DataFrame, x: str, y: str, legend: bool = True) -> list[go.Scatter]:
    lines = []
    for method, part in rounds.groupby("method", sort=False):
        look = {"color": BLUE, "width": LINE + 1}
        if method != ADAPT:
            look = {"color": _FIXED_COLOURS[str(method)], "width": LINE - 1, "dash": "dash"}
        lines.append(
            go.Scatter(x=part[x], y=part[y], mode="lines", line=look, name=method, showlegend=legend)
        )
    return lines


def accuracy_against_draws(rounds: pd.DataFrame) -> go.Figure:
    figure = go.Figure(_lines(rounds, "spent", "accuracy"))
    figure.update_xaxes(type="log", dtick=1).update_yaxes(range=[0, 1.04], tickformat=".0%")
    return for_slides(figure, "Accuracy against draws spent", 380, "Draws so far", "Words learned")


def beta_by_round(rounds: pd.DataFrame, budget: int) -> go.Figure:
    adapt = rounds[rounds["method"] == ADAPT]
    figure = make_subplots(2, 1, shared_xaxes=True, vertical_spacing=0.08, row_heights=[3, 2])
    figure.add_traces(_lines(adapt, "round", "beta", legend=False), 1, 1)
    figure.add_traces(_lines(adapt, "round", "draws", legend=False), 2, 1)
    figure.add_hline(budget, line={"color": GREY, "dash": "dot"}, row=2)
    for_slides(figure, "ADAPT's β rises as it learns", 420).update_yaxes(rangemode="tozero")
    figure.update_yaxes(title_text="β", row=1).update_yaxes(title_text="Draws", row=2)
    return figure.update_xaxes(title_text=f"Round (dotted: τ = {budget})", row=2)


def tractable_region(rounds: pd.DataFrame, edge: Mapping[str, Sequence[float]]) -> go.Figure:
    area = {"fill": "tozeroy", "fillcolor": "rgba(138, 145, 156, 0.3)", "line_color": GREY}
    figure = go.Figure(
        go.Scatter(x=edge["key_share"], y=edge["beta"], mode="lines", name="Within budget", **area)
    )
    figure.add_traces(_lines(rounds, "key_share", "beta", legend=False))
    figure.update_traces(mode="lines+markers", marker_size=6, selector={"showlegend": False})
    figure.update_xaxes(range=[0, 1], tickformat=".0%")
    figure.update_yaxes(type="log", tickvals=[0.1, 0.2, 0.5, 1, 2, 5, 10])
    return for_slides(figure, "The tractable region", 420, "Probability on the key", "β")


def audit_tables(tables: Mapping[str, Floats]) -> go.Figure:
    figure = make_subplots(
        1, len(tables), subplot_titles=list(tables), horizontal_spacing=0.03, shared_yaxes=True
    )
    for column, table in enumerate(tables.values(), 1):
        figure.add_trace(number_grid(table, ["A", "B", "C", "none"][: len(table)], "ABC", 1), 1, column)
    for_slides(as_matrix(figure), "What a vote says of the true class", 330, "True class")
    return figure.update_yaxes(title_text="Vote", col=1).update_layout(margin_t=80)


def audit_errors(errors: Mapping[str, float]) -> go.Figure:
    values = np.array(list(errors.values()))
    bars = go.Bar(
        x=values, y=list(errors), orientation="h", marker_color=[BLUE, ORANGE, GREEN], hoverinfo="skip"
    )
    figure = go.Figure(bars.update(texttemplate="%{x:.3f}", textposition="outside", cliponaxis=False))
    figure.update_xaxes(range=[0, 1.2 * values.max()]).update_yaxes(autorange="reversed")
    return for_slides(figure, "Mean error in a cell (lower is better)", 230)
