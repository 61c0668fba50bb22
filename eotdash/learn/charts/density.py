"""Figures of Eq. 2: the density of ν, the votes that follow, and the paper's Figure 2."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from eotdash.arrays import Floats
from eotdash.charts.theme import BLUE, COST_SCHEME, GREY, ORANGE, RED, plotly_text
from eotdash.learn.charts.slides import FONT, LINE, for_slides
from eotdash.learn.pictures import GapCurves, Surface

VOTES = ("A", "B", "abstain")
_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_QUIET = {"showlegend": False, "hoverinfo": "skip"}
_COLOURS = {
    "colorscale": COST_SCHEME,
    "showscale": False,
    "hovertemplate": "%{z:.0%} of the peak<extra></extra>",
}


def short(names: Sequence[str], most: int = 12) -> list[str]:
    """Names that are safe for Plotly, without their middles where they are long."""
    return [
        plotly_text(name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}")
        for name in names
    ]


def figure_2(rows: Mapping[tuple[float, float], Mapping[float, Surface]]) -> go.Figure:
    """The paper's grid of triangles. Each is coloured as its surface would be, from 0 to its peak."""
    figure, labels = go.Figure(), []
    for row, ((temperature, psi), panels) in enumerate(rows.items()):
        up = -1.06 * row
        labels.append((-0.01, up + 0.58, f"<b>T = {temperature:g}<br>ψ = {psi:g}</b>"))
        for column, (share, panel) in enumerate(panels.items()):
            across, steps = 1.05 * column, np.linspace(0, 1, len(panel.energy))
            grid = {"x": across + steps, "y": up + steps * _CORNERS[2, 1]}
            height = np.where(panel.inside, panel.height, np.nan).astype(np.float32)
            figure.add_heatmap(z=height, zmin=0, zmax=1, hoverongaps=False, **grid, **_COLOURS)
            x, y = _CORNERS[[0, 1, 2, 0, 1]].T
            figure.add_scatter(x=across + x, y=up + y, mode="lines", line_color=GREY, line_width=3, **_QUIET)
            labels += [(across + 0.06, up - 0.09, "A"), (across + 0.94, up - 0.09, "B")]
            if row == 0:
                labels.append((across + 0.5, 1.15, f"<b>y = ({share:g}, {1 - share:g})</b>"))
                labels.append((across + 0.5, 0.97, VOTES[2]))
    notes = [
        {"x": x, "y": y, "text": text, "showarrow": False, "font_size": FONT - 1} for x, y, text in labels
    ]
    for_slides(figure, "The paper's grid (y and λ are our choice)").update_layout(
        annotations=notes, margin={"l": 0, "r": 0, "t": 35, "b": 0}
    )
    # No fixed aspect: Plotly would shrink the grid for good at each change of size.
    figure.update_xaxes(visible=False, range=[-0.27, 3.13])
    return figure.update_yaxes(visible=False, range=[-2.3, 1.25])


def density(surface: Surface, names: Sequence[str], mean: Floats) -> go.Figure:
    """A surface over the triangle of ν, or a curve for two vote columns. A pin marks the mean."""
    names, height = short(names, 8), surface.height
    peak = f"{np.exp(-float(surface.energy.min())):.2g}"
    title = f"<b>Density of ν</b> (unnormalised peak: {peak})"
    pin = {
        "mode": "lines+text",
        "text": ["", "mean"],
        "textfont_color": RED,
        "line": {"color": RED, "width": 6},
    } | _QUIET
    if len(names) == 2:
        figure = go.Figure(
            go.Scatter(x=surface.nu[:, 0], y=height, fill="tozeroy", line_color=BLUE, **_QUIET)
        )
        figure.add_scatter(x=[mean[0]] * 2, y=[0, 1.05], textposition="top center", cliponaxis=False, **pin)
        figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False, range=[0, 1.15])
        return for_slides(figure, title, f"ν's share for {names[0]}", "Share of the peak")

    x, y = np.moveaxis(surface.nu @ _CORNERS, -1, 0).astype(np.float32)
    matte = {"ambient": 0.85, "diffuse": 0.3, "specular": 0}
    no_crosshair = {axis: {"highlight": False} for axis in "xyz"}
    figure = go.Figure(
        go.Surface(
            x=x,
            y=y,
            z=height.astype(np.float32),
            cmin=0,
            cmax=1,
            lighting=matte,
            contours=no_crosshair,
            **_COLOURS,
        )
    )
    tops = height[0, 0], height[0, -1], height[-1, len(height) // 2]
    # One line draws the floor, and goes up and down a post at each corner.
    frame = np.array([(*_CORNERS[at], z) for at in (0, 1, 2, 0) for z in (0, tops[at], 0)]).T
    figure.add_scatter3d(
        x=frame[0], y=frame[1], z=frame[2], mode="lines", line_color=GREY, line_width=4, **_QUIET
    )
    across, up = mean @ _CORNERS
    figure.add_scatter3d(x=[across] * 2, y=[up] * 2, z=[0, 1.08], **pin)
    label = {"showarrow": False, "z": 0, "yanchor": "top"}
    corners = [
        {"x": x, "y": y, "text": f"<b>{name}</b>", **label}
        for (x, y), name in zip(_CORNERS, names, strict=True)
    ]
    for_slides(figure, title).update_layout(dragmode="turntable", margin={"l": 0, "r": 0, "t": 30, "b": 0})
    return figure.update_scenes(
        xaxis={"visible": False, "range": [1.01, -0.01]},
        yaxis={"visible": False, "range": [-0.3, 0.88]},  # So that it turns about the triangle's centre.
        zaxis={"visible": False, "range": [-0.01, 1.1]},
        annotations=corners,
        aspectratio={"x": 2.05, "y": 2.37, "z": 0.95},
        camera={
            "eye": {"x": -0.15, "y": 1.9, "z": 0.75},
            "center": {"z": -0.07},
            "projection_type": "orthographic",
        },
    )


def votes(chances: Floats, names: Sequence[str]) -> go.Figure:
    """Bars for the chances of the votes: the likeliest few, where there are many."""
    kept = np.sort(np.argsort(-chances, kind="stable")[:5])
    places = np.arange(len(kept))
    bars = go.Bar(y=places, x=chances[kept], orientation="h", marker_color=BLUE, hoverinfo="skip")
    figure = go.Figure(bars.update(texttemplate="%{x:.0%}", textposition="outside", constraintext="none"))
    figure.update_yaxes(tickvals=places, ticktext=short([names[k] for k in kept]), autorange="reversed")
    return for_slides(figure.update_xaxes(range=[0, 1.2], visible=False), "The vote: the mean of ν")


def normaliser(curves: GapCurves, true_gap: float) -> go.Figure:
    figure = go.Figure()
    for name, curve, colour, dash in (
        ("With the normaliser", curves.normalised, BLUE, "solid"),
        ("Without it", curves.bare, ORANGE, "dash"),
    ):
        line = {"color": colour, "width": LINE, "dash": dash}
        figure.add_scatter(x=curves.gaps, y=curve - curve.max(), mode="lines", line=line, name=name)
        figure.add_scatter(x=[curves.best(curve)], y=[0], marker={"color": colour, "size": 16}, **_QUIET)
    figure.add_vline(true_gap, line={"color": GREY, "dash": "dot"}, name="The true gap", showlegend=True)
    return for_slides(
        figure, "Which gap explains the votes best?", "Cost gap", "Log-likelihood, less its best"
    )
