"""A source's costs or vote shares as a heatmap whose cells can be clicked."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import altair as alt
import pandas as pd

from eotdash.charts import theme

Measure = Literal["share", "cost"]
CELL = "cell"
"""The name of the selection that a click makes. It holds `row` and `column`."""

_NAMES = {"share": "Share of votes", "cost": "Cost"}
_FORMATS = {"share": ".0%", "cost": ".3f"}
_CELL_WIDTH_FOR_A_VALUE, _CELL_WIDTH_FOR_AN_INTERVAL = 34, 62


def colour_range(sources: Sequence[pd.DataFrame], measure: Measure) -> tuple[float, float]:
    """One scale for all the heatmaps shown. Costs huddle near 1/K, so it spans only what is there."""
    values = pd.concat([cells[measure] for cells in sources])
    return (0.0, 1.0) if measure == "share" else (float(values.min()), float(values.max()))


def heatmap(
    cells: pd.DataFrame,
    measure: Measure,
    domain: tuple[float, float],
    width: int,
    chosen: tuple[int, int] | None = None,
) -> alt.LayerChart:
    """`width` is the room, in pixels, for text in the cells."""
    rows, columns = cells["true"].unique().tolist(), cells["voted"].unique().tolist()
    number, room = _FORMATS[measure], width / len(columns)
    height = (cells[measure] - domain[0]) / ((domain[1] - domain[0]) or 1)
    data = cells.assign(
        ink=(height < 0.55 if measure == "cost" else height > theme.PALE_UP_TO).map(
            {True: "white", False: theme.INK}
        ),
        value=cells[measure].map(f"{{:{number}}}".format),
        interval=_intervals(cells, measure),
    )
    axis = partial(theme.name_axis, columns, 20, labelFontSize=12 if len(rows) <= 20 else 9)
    slanted = max(map(len, columns)) * 7 > room
    base = alt.Chart(data).encode(
        x=alt.X(
            "voted:N",
            title="Voted",
            scale=alt.Scale(domain=columns),
            # Names lean left, over the row labels. Leaning right, the last would be cut off.
            axis=axis(orient="top", labelAngle=(45 if room > 20 else -90) if slanted else 0),
        ),
        y=alt.Y("true:N", title="True class", scale=alt.Scale(domain=rows), axis=axis()),
        tooltip=[
            alt.Tooltip("true:N", title="When the truth is"),
            alt.Tooltip("voted:N", title="it votes"),
            alt.Tooltip("share:Q", title="this often", format=".1%"),
            alt.Tooltip("cost:Q", title="Cost", format=".4f"),
            alt.Tooltip("interval:N", title=f"{_NAMES[measure]}, 90% interval"),
        ],
    )
    scale = (
        alt.Scale(scheme=theme.COST_SCHEME, domain=domain) if measure == "cost" else theme.share_scale(domain)
    )
    legend = alt.Legend(orient="bottom", format=number, gradientLength=180, gradientThickness=8, tickCount=3)
    layers = [
        base.mark_rect(cursor="pointer", stroke=theme.GREY, strokeWidth=0.3)
        .encode(color=alt.Color(f"{measure}:Q", title=_NAMES[measure], scale=scale, legend=legend))
        .add_params(_click())
    ]
    ink = alt.Fill("ink:N", scale=None)
    with_interval = room >= _CELL_WIDTH_FOR_AN_INTERVAL
    if room >= _CELL_WIDTH_FOR_A_VALUE:
        size, lift = (14, -7) if with_interval else (11, 0)
        layers.append(
            base.mark_text(fontSize=size, dy=lift, cursor="pointer").encode(text="value:N", fill=ink)
        )
    if with_interval:
        layers.append(base.mark_text(fontSize=10, dy=9, cursor="pointer").encode(text="interval:N", fill=ink))
    if chosen:
        outline = base.mark_rect(filled=False, stroke=theme.RED, strokeWidth=3)
        layers.append(outline.transform_filter(f"datum.row == {chosen[0]} && datum.column == {chosen[1]}"))
    step = 80 if len(rows) <= 3 else 48 if with_interval else max(11, min(32, room))
    return alt.LayerChart(layer=layers).resolve_scale(fill="independent").properties(height=alt.Step(step))


def speaking_bars(cells: pd.DataFrame, side: int, chosen: tuple[int, int] | None = None) -> alt.LayerChart:
    """How often a source that only votes the class `side` does so, for each true class."""
    own = cells[cells["column"] == side]
    base = alt.Chart(own.assign(vote=(own["row"] == side).map({True: "Right", False: "Wrong"}))).encode(
        y=alt.Y(
            "true:N",
            title="True class",
            scale=alt.Scale(domain=list(own["true"])),
            axis=theme.name_axis(own["true"], 20),
        ),
        tooltip=[
            alt.Tooltip("true:N", title="When the truth is"),
            alt.Tooltip("share:Q", title="it votes this often", format=".1%"),
        ],
    )
    x = alt.X(
        "share:Q", title="Share of the items that it votes on", axis=alt.Axis(format=".1~%", tickCount=4)
    )
    colours = alt.Scale(domain=["Right", "Wrong"], range=[theme.GOOD, theme.NEUTRAL])
    colour = alt.Color("vote:N", scale=colours, legend=alt.Legend(orient="bottom", title=None))
    layers = [
        base.mark_bar().encode(x=x, color=colour),
        base.mark_rule(color=theme.SKY, strokeWidth=2).encode(x="share_low:Q", x2="share_high:Q"),
        # A bar can be too short to click, so its whole row takes the click.
        base.mark_rect(color="transparent", cursor="pointer").add_params(_click()),
    ]
    if chosen:
        outline = base.mark_rect(filled=False, stroke=theme.RED, strokeWidth=2)
        layers.append(outline.transform_filter(f"datum.row == {chosen[0]}"))
    return alt.LayerChart(layer=layers).properties(height=alt.Step(34 if len(own) <= 8 else 20))


def _click() -> alt.Parameter:
    return alt.selection_point(CELL, fields=["row", "column"], toggle=False)


def _intervals(cells: pd.DataFrame, measure: Measure) -> list[str]:
    ends = zip(cells[f"{measure}_low"], cells[f"{measure}_high"], strict=True)
    if measure == "share":
        return [f"{100 * low:.0f}–{high:.0%}" for low, high in ends]
    return [f"{low:.3f}–{high:.3f}" for low, high in ends]
