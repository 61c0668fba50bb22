"""Figures of a coupling, and of how Sinkhorn reaches it."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from eotdash.arrays import Floats
from eotdash.charts.theme import BLUE, CATEGORIES, COST_SCHEME, GREEN, GREY, ORANGE, RED
from eotdash.learn.charts.slides import FONT, LINE, as_matrix, for_slides, number_grid
from eotdash.learn.solvers import Problem, Solution

NAMES = "ABC"


def coupling(
    plan: Floats, title: str, rows: Sequence[str] = NAMES, columns: Sequence[str] = NAMES
) -> go.Figure:
    """The plan, with its row and column sums beside the names."""
    rows = [f"{name}<br><b>{total:.2f}</b>" for name, total in zip(rows, plan.sum(axis=1), strict=True)]
    columns = [f"{name}<br><b>{total:.2f}</b>" for name, total in zip(columns, plan.sum(axis=0), strict=True)]
    # Placed by number, since two shortened names may be the same.
    down, across = ([str(at) for at in range(size)] for size in plan.shape)
    figure = as_matrix(go.Figure(number_grid(plan, down, across)))
    figure.update_xaxes(tickvals=across, ticktext=columns).update_yaxes(tickvals=down, ticktext=rows)
    return for_slides(figure, title, "to ν", "from y")


def flow(plan: Floats) -> go.Figure:
    start, end = np.nonzero(plan > 1e-4)
    colours = CATEGORIES[: len(NAMES)]
    see_through = ["rgba({}, {}, {}, 0.5)".format(*bytes.fromhex(colour[1:])) for colour in colours]
    # Sankey centres each node at the given height, and leaves out those that have no flow.
    mass = np.concatenate([plan.sum(axis=1), plan.sum(axis=0)])
    heights = np.concatenate([side.cumsum() - side / 2 for side in np.split(mass, 2)])
    used = np.unique(np.concatenate([start, end + len(NAMES)]))
    side, name = np.divmod(used, len(NAMES))
    nodes = {
        "label": [f"{'yν'[s]}: {NAMES[n]}" for s, n in zip(side, name, strict=True)],
        "color": [colours[n] for n in name],
        "x": (0.01 + 0.98 * side).tolist(),
        "y": (0.88 * heights[used] + 0.06 * name).tolist(),
        "pad": 14,
    }
    links = {
        "source": np.searchsorted(used, start),
        "target": np.searchsorted(used, end + len(NAMES)),
        "value": plan[start, end],
        "color": [see_through[row] for row in start],
    }
    sankey = go.Sankey(
        node=nodes,
        link=links,
        arrangement="fixed",
        valueformat=".2f",
        textfont={"size": FONT, "shadow": "none", "weight": "bold"},
    )
    return for_slides(go.Figure(sankey), "The same, as a flow").update_layout(margin_b=30)


def falling_error(steps: Sequence[Solution], now: int) -> go.Figure:
    errors = np.maximum([step.error for step in steps], 1e-12)
    figure = go.Figure(go.Scatter(y=errors, mode="lines", line={"color": GREY, "width": 2, "dash": "dot"}))
    figure.add_scatter(y=errors[: now + 1], mode="lines", line={"color": BLUE, "width": LINE})
    figure.add_scatter(x=[now], y=[errors[now]], mode="markers", marker={"color": ORANGE, "size": 16})
    figure.update_traces(showlegend=False, hovertemplate="step %{x}: %{y:.2g}<extra></extra>")
    figure.update_yaxes(type="log", exponentformat="power", minorloglabels="none")
    return for_slides(figure, "Error in the sums", "Step")


def cost_against_entropy(
    sweep: Mapping[float, Solution], lam: float, limit: Solution, independent: Solution
) -> go.Figure:
    figure = go.Figure()
    figure.add_scatter(
        x=[found.entropy for found in sweep.values()],
        y=[found.cost for found in sweep.values()],
        text=[f"λ = {value:g}" for value in sweep],
        mode="lines+markers",
        line={"color": BLUE, "width": LINE},
        showlegend=False,
        name="",
    )
    for name, found, colour, symbol in (
        ("λ → 0", limit, GREEN, "square"),
        ("λ → ∞", independent, RED, "diamond"),
        (f"λ = {lam:g}", sweep[lam], ORANGE, "circle"),
    ):
        marker = {"color": colour, "size": 17, "symbol": symbol}
        figure.add_scatter(x=[found.entropy], y=[found.cost], mode="markers", marker=marker, name=name)
    for_slides(figure, "Entropy is bought with cost", "Entropy H(P)", "Cost ⟨P, C⟩")
    return figure.update_layout(legend={"orientation": "v", "yref": "paper"})


def three_plans(plans: Mapping[str, Floats]) -> go.Figure:
    figure = make_subplots(
        1, len(plans), subplot_titles=list(plans), horizontal_spacing=0.04, shared_yaxes=True
    )
    top = max(float(plan.max()) for plan in plans.values())
    for column, plan in enumerate(plans.values(), 1):
        figure.add_trace(number_grid(plan, NAMES, NAMES, top), 1, column)
    return for_slides(as_matrix(figure), "").update_annotations(font_size=FONT).update_layout(margin_t=30)


def kernel(values: Floats, lam: float) -> go.Figure:
    grid = number_grid(values, NAMES, NAMES, 1)
    grid.text = [["<b>0</b>" if value == 0 else f"{value:.1g}" for value in row] for row in values]
    return for_slides(as_matrix(go.Figure(grid)), f"exp(−C / λ), λ = {lam:g}")


def smooth(problem: Problem, plan: Floats, cheapest: Floats, lam: float) -> go.Figure:
    """The plan between its two margins, with the cheapest plan's route drawn over it."""
    place = np.linspace(0, 1, len(plan))
    figure = make_subplots(
        2,
        2,
        column_widths=[1, 5],
        row_heights=[1, 5],
        shared_xaxes=True,
        shared_yaxes=True,
        horizontal_spacing=0.01,
        vertical_spacing=0.01,
    )
    figure.add_scatter(x=problem.y, y=place, fill="tozerox", line_color=BLUE, name="y", row=2, col=1)
    figure.add_scatter(x=place, y=problem.nu, fill="tozeroy", line_color=ORANGE, name="ν", row=1, col=2)
    figure.add_heatmap(
        z=plan, x=place, y=place, colorscale=COST_SCHEME, showscale=False, name="P", row=2, col=2
    )
    moved = cheapest.sum(axis=1) > 1e-4
    route = (cheapest @ place)[moved] / cheapest.sum(axis=1)[moved]
    line = {"color": RED, "width": LINE - 1}
    figure.add_scatter(x=route, y=place[moved], mode="lines", line=line, name="Cheapest plan", row=2, col=2)
    for_slides(figure, f"The coupling at λ = {lam:g}")
    figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False)
    figure.update_xaxes(visible=False, autorange="reversed", row=2, col=1).update_yaxes(
        visible=False, row=1, col=2
    )
    figure.update_xaxes(title_text="Where the mass arrives", range=[0, 1], row=2, col=2)
    return figure.update_yaxes(title_text="Where it starts", range=[0, 1], row=2, col=1)
