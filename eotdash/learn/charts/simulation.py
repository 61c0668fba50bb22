"""A simulated team's truth, beside what a fit made of it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from eotdash.charts.theme import BAD, GOOD, MAJORITY, NEUTRAL, PINK
from eotdash.learn.charts.slides import for_slides

ROLE_LOOKS = {
    "good": (GOOD, "circle"),
    "bad": (BAD, "x"),
    "guessing": (NEUTRAL, "square"),
    "copying": (PINK, "diamond"),
}


def _marker(role: str) -> dict[str, object]:
    colour, symbol = ROLE_LOOKS[role]
    return {"color": colour, "symbol": symbol, "size": 14}


def team(accuracy: pd.Series, roles: Sequence[str], majority: float) -> go.Figure:
    """Each source's accuracy on gold."""
    figure = go.Figure()
    for role, part in accuracy.groupby(np.array(roles), sort=False):
        figure.add_scatter(x=part.index, y=part, mode="markers", marker=_marker(str(role)), name=role)
    line = {"color": MAJORITY, "width": 3, "dash": "dash"}
    figure.add_hline(majority, line=line, name="majority vote", showlegend=True)
    figure.update_xaxes(showticklabels=False).update_yaxes(range=[-0.04, 1.04], tickformat=".0%")
    return for_slides(figure, "How often each source is right")


def ranking(table: pd.DataFrame) -> go.Figure:
    """Each source's inferred health, from `source_table` with a `role` column."""
    figure = go.Figure()
    for role, part in table.groupby("role", sort=False):
        above, below = part["health_high"] - part["health"], part["health"] - part["health_low"]
        bars = {"array": above, "arrayminus": below, "color": ROLE_LOOKS[str(role)][0], "width": 0}
        marker = _marker(str(role))
        figure.add_scatter(
            x=part["source"], y=part["health"], error_y=bars, mode="markers", marker=marker, name=role
        )
    order = table.sort_values("health", ascending=False)["source"].tolist()
    figure.update_xaxes(categoryorder="array", categoryarray=order, showticklabels=False)
    for_slides(figure, "Inferred health, best first, with its 90% interval")
    return figure.update_layout(showlegend=True, legend={"orientation": "v", "yref": "paper"})
