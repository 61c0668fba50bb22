"""A simulated team's truth, beside what a fit made of it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from eotdash.arrays import Floats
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
    return {"color": colour, "symbol": symbol, "size": 12}


def _bars(middle: Floats, low: Floats, high: Floats, role: str) -> dict[str, object]:
    return {"array": high - middle, "arrayminus": middle - low, "color": ROLE_LOOKS[role][0], "width": 0}


def team(accuracy: pd.Series, roles: Sequence[str], majority: float) -> go.Figure:
    """Each source's accuracy on gold."""
    figure = go.Figure()
    for role, part in accuracy.groupby(np.array(roles), sort=False):
        figure.add_scatter(x=part.index, y=part, mode="markers", marker=_marker(str(role)), name=role)
    line = {"color": MAJORITY, "width": 3, "dash": "dash"}
    figure.add_hline(majority, line=line, name="majority vote", showlegend=True)
    figure.update_xaxes(showticklabels=False).update_yaxes(range=[-0.04, 1.04], tickformat=".0%")
    return for_slides(figure, "How often each source is right", 300)


def ranking(table: pd.DataFrame) -> go.Figure:
    """From `source_table` with a `role` column."""
    figure = go.Figure()
    for role, part in table.groupby("role", sort=False):
        bars = _bars(part["health"], part["health_low"], part["health_high"], str(role))
        figure.add_scatter(
            x=part["health"],
            y=part["source"],
            error_x=bars,
            mode="markers",
            marker=_marker(str(role)),
            name=role,
        )
    order = table.sort_values("health")["source"].tolist()
    figure.update_yaxes(categoryorder="array", categoryarray=order, dtick=1).update_layout(showlegend=False)
    return for_slides(
        figure, "Inferred ranking", max(420, 120 + 22 * len(table)), "Health, with its 90% interval"
    )


def recovery(true: Floats, inferred: Floats, sources: Sequence[str], roles: Sequence[str]) -> go.Figure:
    """Every cell of every cost matrix. `inferred` is the mean and the ends of its interval."""
    figure = go.Figure()
    for role in dict.fromkeys(roles):
        own = np.array(roles) == role
        middle, low, high = inferred[:, own].reshape(3, -1)
        figure.add_scatter(
            x=true[own].ravel(),
            y=middle,
            error_y=_bars(middle, low, high, role),
            text=np.array(sources)[own].repeat(true[0].size),
            mode="markers",
            marker=_marker(role) | {"size": 9},
            name=role,
        )
    top = max(true.max(), inferred.max())
    figure.add_shape(type="line", x0=0, y0=0, x1=top, y1=top, line={"color": NEUTRAL, "dash": "dot"})
    return for_slides(figure, "Every cost", 420, "True", "Inferred")
