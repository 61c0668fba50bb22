"""Figures of Eq. 2: the density of ν, the votes that follow, and the paper's Figure 2."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go
from plotly.basedatatypes import BaseTraceType
from plotly.subplots import make_subplots

from eotdash.arrays import Floats
from eotdash.charts.theme import BLUE, COST_SCHEME, GREY, ORANGE, RED, plotly_text
from eotdash.learn.charts.slides import FONT, LINE, for_slides

if TYPE_CHECKING:
    from eotdash.learn.pictures import HealthCurves, Surface

VOTES = ("A", "B", "abstain")
_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_PICKED = {"color": RED, "size": 15, "line": {"color": "white", "width": 2}}


def short(names: Sequence[str], most: int = 12) -> list[str]:
    return [
        plotly_text(name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}")
        for name in names
    ]


def figure_2(
    rows: Mapping[tuple[float, float], Mapping[float, "Surface"]], lam: float, solid: bool
) -> go.Figure:
    """exp(−energy), not normalised, as in the paper. A row shares its colour scale."""
    figure = make_subplots(
        3,
        3,
        specs=[[{"type": "scene" if solid else "xy"}] * 3] * 3,
        column_titles=[f"y = ({share:g}, {1 - share:g})" for share in next(iter(rows.values()))],
        horizontal_spacing=0.01,
        vertical_spacing=0.01,
    )
    for row, ((temperature, psi), panels) in enumerate(rows.items(), 1):
        heights = [np.exp(-panel.energy) for panel in panels.values()]
        axis, middle = f"coloraxis{row + 1}", (3.5 - row) / 3
        bar = {"len": 0.28, "y": middle, "thickness": 14, "tickfont_size": FONT - 2}
        scale = {"colorscale": COST_SCHEME, "cmin": float(np.min(heights)), "cmax": float(np.max(heights))}
        figure.update_layout({axis: scale | {"colorbar": bar}})
        label = f"<b>T = {temperature:g}<br>ψ = {psi:g}</b>"
        figure.add_annotation(
            text=label, x=0, y=middle, xref="paper", yref="paper", xanchor="right", showarrow=False
        )
        for column, (panel, height) in enumerate(zip(panels.values(), heights, strict=True), 1):
            traces = _solid(panel, height, axis) if solid else _triangle(panel, height, axis, VOTES)
            figure.add_traces(traces, row, column)
    for_slides(figure, f"Figure 2: the density of ν before normalising, λ = {lam:g}", 720)
    figure.update_layout(margin={"l": 80, "t": 75})
    if not solid:
        return _bare_axes(figure)
    hidden = {"visible": False}
    return figure.update_layout(dragmode="turntable").update_scenes(
        xaxis=hidden | {"range": [1.05, -0.05]},
        yaxis=hidden,
        zaxis=hidden | {"range": [0, 1.15]},
        aspectratio={"x": 1.2, "y": 1.05, "z": 0.6},
        camera={"eye": {"x": -0.35, "y": 1.5, "z": 0.8}, "center": {"z": -0.1}},
    )


def density(surface: "Surface", names: Sequence[str], picked: Floats) -> go.Figure:
    """The density as a share of its peak, over a triangle, or over a line for two vote columns."""
    height, names = np.exp(surface.energy.min() - surface.energy), short(names)
    title = "③ Density of ν"
    if len(names) == 2:
        figure = go.Figure(go.Scatter(x=surface.nu[:, 0], y=height, fill="tozeroy", line_color=BLUE, name=""))
        dot = np.interp(picked[:1], surface.nu[:, 0], height)
        figure.add_scatter(x=picked[:1], y=dot, mode="markers", marker=_PICKED, name="your ν")
        figure.update_layout(showlegend=False)
        return for_slides(figure, title, 340, f"ν's share for {names[0]}", "Share of the peak")
    figure = go.Figure(_triangle(surface, height, "coloraxis", names))
    bar = {"thickness": 12, "len": 0.7, "tickvals": [0, 0.5, 1], "ticktext": ["0", "½", "peak"]}
    figure.update_layout(coloraxis={"colorscale": COST_SCHEME, "cmin": 0, "cmax": 1, "colorbar": bar})
    x, y = picked @ _CORNERS
    figure.add_scatter(x=[x], y=[y], mode="markers", marker=_PICKED, name="your ν", showlegend=False)
    return _bare_axes(for_slides(figure, title, 340))


def _triangle(surface: "Surface", height: Floats, colours: str, names: Sequence[str]) -> list[BaseTraceType]:
    steps = np.linspace(0, 1, len(height))
    grid = {"x": steps, "y": steps * _CORNERS[2, 1]}
    hover = "%{z:.3g}<extra></extra>"
    shown = np.where(surface.inside, height, np.nan).astype(np.float32)
    traces = [go.Heatmap(z=shown, coloraxis=colours, hovertemplate=hover, hoverongaps=False, **grid)]
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    x, y = _CORNERS[[0, 1, 2, 0, 1]].T
    traces.append(go.Scatter(x=x, y=y, mode="lines", line={"color": GREY, "width": 4}, **quiet))
    corners = {"text": list(names), "textposition": ["bottom right", "bottom left", "top center"]}
    traces.append(
        go.Scatter(x=x[:3], y=y[:3] + np.array([-0.02, -0.02, 0.02]), mode="text", **corners, **quiet)
    )
    if 0 < surface.flat_share < 1:
        flat = np.where(surface.inside, surface.excess, np.nan).astype(np.float32)
        level = {"start": 0, "end": 0, "coloring": "none"}
        traces.append(
            go.Contour(z=flat, contours=level, line={"color": "black", "width": 2}, **grid, **quiet)
        )
    return traces


def _solid(surface: "Surface", height: Floats, colours: str) -> list[BaseTraceType]:
    x, y = np.moveaxis(surface.nu[::3, ::3] @ _CORNERS, -1, 0)
    tops = height[0, 0], height[0, -1], height[-1, len(height) // 2]
    hover = "%{z:.3g}<extra></extra>"
    quiet = {"line": {"color": GREY, "width": 3}, "showlegend": False, "hoverinfo": "skip"}
    corners = {"text": VOTES, "textposition": ["top right", "top left", "middle right"]}
    base = _CORNERS[[0, 1, 2, 0]].T
    posts = np.array([(*at, z) for at, top in zip(_CORNERS, tops, strict=True) for z in (0, top, np.nan)]).T
    return [
        go.Surface(x=x, y=y, z=height[::3, ::3], coloraxis=colours, hovertemplate=hover),
        go.Scatter3d(x=base[0], y=base[1], z=[0] * 4, mode="lines", **quiet),
        go.Scatter3d(x=base[0, :3], y=base[1, :3], z=[*tops[:2], 0], mode="text", **corners, **quiet),
        go.Scatter3d(x=posts[0], y=posts[1], z=posts[2], mode="lines", **quiet),
    ]


def _bare_axes(figure: go.Figure) -> go.Figure:
    figure.update_xaxes(visible=False, range=[-0.04, 1.04], constrain="domain")
    figure.update_yaxes(visible=False, range=[-0.16, 1.02], constrain="domain")
    return figure.for_each_yaxis(lambda axis: axis.update(scaleanchor=axis.anchor or "x"))


def votes(chances: Floats, names: Sequence[str]) -> go.Figure:
    """The likeliest few, where there are many."""
    kept = np.sort(np.argsort(-chances, kind="stable")[:6])
    bars = go.Bar(
        y=np.arange(len(kept)), x=chances[kept], orientation="h", marker_color=BLUE, hoverinfo="skip"
    )
    figure = go.Figure(bars.update(texttemplate="%{x:.0%}", textposition="auto", textangle=0))
    figure.update_yaxes(
        tickvals=np.arange(len(kept)), ticktext=short([names[k] for k in kept]), autorange="reversed"
    )
    figure.update_xaxes(range=[0, 1.05], tickformat=".0%", dtick=0.5)
    return for_slides(figure, "④ The vote", 340, "Probability")


def normaliser(curves: "HealthCurves", true_health: float) -> go.Figure:
    figure = go.Figure()
    for name, curve, colour, dash in (
        ("With the normaliser", curves.normalised, BLUE, "solid"),
        ("Without it", curves.bare, ORANGE, "dash"),
    ):
        line = {"color": colour, "width": LINE, "dash": dash}
        figure.add_scatter(x=curves.health, y=curve - curve.max(), mode="lines", line=line, name=name)
        peak = {"color": colour, "size": 16}
        figure.add_scatter(
            x=[curves.best(curve)], y=[0], mode="markers", marker=peak, showlegend=False, name="best"
        )
    figure.add_vline(true_health, line={"color": GREY, "dash": "dot"})
    figure.add_annotation(
        text="true health", x=true_health, y=1, yref="paper", yanchor="bottom", showarrow=False
    )
    for_slides(
        figure,
        "Which health explains the votes best?",
        440,
        "Health (Eq. 3)",
        "Log-likelihood a vote, less its best",
    )
    return figure.update_layout(margin_t=70)
