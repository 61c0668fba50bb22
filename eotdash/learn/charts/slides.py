"""The look of the Learn pages' figures: titled and large enough to stand alone on a slide."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from eotdash.arrays import Floats
from eotdash.charts.theme import SHARE_SCHEME

FONT = 18
LINE = 4


def for_slides(figure: go.Figure, title: str, x: str | None = None, y: str | None = None) -> go.Figure:
    figure.update_layout(
        title={"text": title, "font_size": FONT, "y": 1, "yanchor": "top", "pad_t": 10},
        font_size=FONT,
        margin={"l": 10, "r": 10, "t": 45, "b": 10},
        legend={"font_size": FONT - 1, "orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        dragmode=False,
    )
    axis = {"tickfont_size": FONT - 1, "title_font_size": FONT, "automargin": True}
    return figure.update_xaxes(title_text=x, **axis).update_yaxes(title_text=y, **axis)


def number_grid(
    values: Floats, rows: Sequence[str], columns: Sequence[str], top: float | None = None
) -> go.Heatmap:
    """A heatmap with each cell's value written in it. Draw it on axes set by `as_matrix`."""
    return go.Heatmap(
        z=values,
        x=list(columns),
        y=list(rows),
        zmin=0,
        # Only the pale half of the scale, so that the numbers keep their contrast.
        zmax=1.8 * (top or float(np.max(values)) or 1),
        text=[[f"{value:.2f}" for value in row] for row in values],
        texttemplate="%{text}",
        textfont={"size": FONT + 2, "color": "black"},
        colorscale=SHARE_SCHEME,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )


def as_matrix(figure: go.Figure) -> go.Figure:
    figure.update_xaxes(type="category", showgrid=False, tickangle=0)
    return figure.update_yaxes(type="category", showgrid=False, autorange="reversed")
