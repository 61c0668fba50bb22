"""The paper's Figure 1: the model as a plate diagram."""

import numpy as np
import plotly.graph_objects as go

from eotdash.charts.theme import BLUE, GREY, RED
from eotdash.learn.charts.slides import for_slides


def plate_diagram() -> go.Figure:
    nodes = {"y": (0.9, 1), "ν": (3.3, 1), "ỹ": (5.7, 1), "C": (3.3, 2.7)}
    figure = go.Figure()
    for (x0, y0, x1, y1), colour, label, at in (
        ((0, 0.15, 6.9, 1.8), BLUE, "items, N", (0.8, 1.6)),
        ((2.3, -0.1, 6.6, 3.35), RED, "sources, L", (5.6, 3.1)),
    ):
        figure.add_shape(type="rect", x0=x0, y0=y0, x1=x1, y1=y1, line={"color": colour, "width": 3})
        figure.add_annotation(text=label, x=at[0], y=at[1], font_color=colour, showarrow=False)
    for start, end in (("y", "ν"), ("C", "ν"), ("ν", "ỹ")):
        (ax, ay), (x, y) = nodes[start], nodes[end]
        arrow = {"arrowhead": 2, "arrowwidth": 2, "arrowcolor": GREY, "standoff": 23, "startstandoff": 23}
        figure.add_annotation(x=x, y=y, ax=ax, ay=ay, axref="x", ayref="y", **arrow)
    x, y = np.transpose(list(nodes.values()))
    fill = [
        "rgba(138, 145, 156, 0.5)" if node == "ỹ" else "rgba(0, 0, 0, 0)" for node in nodes
    ]  # It is seen.
    marker = {"size": 42, "color": fill, "line": {"color": GREY, "width": 2}}
    figure.add_scatter(
        x=x, y=y, text=list(nodes), mode="markers+text", marker=marker, textfont_size=22, hoverinfo="skip"
    )
    for text, at in {
        "label": (0.9, 0.4),
        "chances": (3.3, 0.4),
        "vote": (5.7, 0.4),
        "costs": (4.2, 2.7),
    }.items():
        figure.add_annotation(text=text, x=at[0], y=at[1], showarrow=False)
    figure.update_xaxes(visible=False, range=[-0.1, 7]).update_yaxes(visible=False, range=[-0.2, 3.45])
    return for_slides(figure, "Figure 1")
