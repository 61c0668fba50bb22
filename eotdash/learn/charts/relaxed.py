"""Figures of learning with relaxed supervision."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from eotdash.arrays import Floats
from eotdash.charts.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, YELLOW
from eotdash.learn.charts.slides import FONT, LINE, as_matrix, for_slides, number_grid
from eotdash.learn.relaxed.compare import ADAPT, FIXED_BETAS, method_name

_FIXED_COLOURS = dict(
    zip(map(method_name, FIXED_BETAS), (ORANGE, SKY, YELLOW, GREEN, PINK, GREY, RED), strict=True)
)


def _lines(rounds: pd.DataFrame, x: str, y: str) -> list[go.Scatter]:
    lines = []
    for method, part in rounds.groupby("method", sort=False):
        look = {"color": BLUE, "width": LINE + 1}
        if method != ADAPT:
            look = {"color": _FIXED_COLOURS[str(method)], "width": LINE - 1, "dash": "dash"}
        bounds = [f"A(β) = {bound:.3g}" for bound in part["bound"]]
        lines.append(go.Scatter(x=part[x], y=part[y], text=bounds, mode="lines", line=look, name=method))
    return lines


def accuracy_against_draws(rounds: pd.DataFrame) -> go.Figure:
    figure = go.Figure(_lines(rounds, "spent", "accuracy"))
    figure.update_xaxes(type="log", dtick=1).update_yaxes(range=[0, 1.04], tickformat=".0%")
    return for_slides(figure, "Words learned", "Draws so far")


def tractable_region(rounds: pd.DataFrame, shares: Floats, edge: Floats) -> go.Figure:
    area = {"fill": "tozeroy", "fillcolor": "rgba(138, 145, 156, 0.3)", "line_color": GREY}
    name = "Within τ, if errors are even"
    figure = go.Figure(go.Scatter(x=shares, y=edge, mode="lines", name=name, **area))
    for line in _lines(rounds, "key_share", "beta"):
        figure.add_trace(line.update(mode="lines+markers", showlegend=False))
    figure.update_xaxes(range=[0, 1], tickformat=".0%")
    figure.update_yaxes(type="log", tickvals=[0.1, 0.2, 0.5, 1, 2, 5, 10])
    return for_slides(figure, "β, as the model learns", "Probability on the key")


def audit_tables(tables: Mapping[str, Floats]) -> go.Figure:
    figure = make_subplots(
        1, len(tables), subplot_titles=list(tables), horizontal_spacing=0.03, shared_yaxes=True
    )
    for column, table in enumerate(tables.values(), 1):
        figure.add_trace(number_grid(table, "ABC", "ABC", 1), 1, column)
    for_slides(as_matrix(figure), "What a vote says of the true class", "True class")
    figure.update_annotations(font_size=FONT)
    return figure.update_yaxes(title_text="Vote", col=1).update_layout(margin_t=80)
