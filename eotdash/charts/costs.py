"""A source's costs or vote shares as a heatmap whose cells can be clicked."""

from functools import partial
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from eotdash.charts import theme

View = Literal["share", "cost", "lead"]
CELL = "cell"
"""The name of the selection that a click makes. It holds `row` and `column`."""
UNSURE = 0.4
"""A cell whose share has a wider interval than this is dashed."""

_CELL_WIDTH_FOR_A_VALUE = 34
# Right votes go one way and wrong ones the other. So a guesser is pale all over, and a fault is a strong
# patch.
_COLOURS = alt.Scale(
    domain=[-1, -0.45, 0, 0.45, 1],
    range=["#8c3500", "#f0a04b", "#f7f7f5", "#7db5dc", "#08407f"],
    interpolate="lab",
)


def heatmap(
    cells: pd.DataFrame, view: View, width: int, chosen: tuple[int, int] | None = None
) -> alt.LayerChart:
    """`cells` is `Confusions.cells`. `width` is the room, in pixels, for text in the cells."""
    rows, columns = cells["true"].unique().tolist(), cells["voted"].unique().tolist()
    room, lead = width / len(columns), cells["share"] - cells["team"]
    size = {"share": cells["share"], "cost": cells["cheap"], "lead": 2 * lead}[view]
    # With many classes a real confusion has a small share, so small ones are stretched.
    strength = np.sign(size) * np.minimum(size.abs(), 1) ** np.interp(len(rows), [2, 20], [1.3, 0.5])
    colour = strength * np.where(cells["row"] == cells["column"], 1, -1)
    figures = {
        "share": (cells["share"], "{:.0%}"),
        "cost": (cells["cost"], "{:.3f}"),
        "lead": (100 * lead, "{:+z.0f}"),
    }
    data = cells.assign(
        colour=colour,
        ink=np.where(colour.abs() > 0.7, "white", theme.INK),
        value=figures[view][0].map(figures[view][1].format),
    )
    axis = partial(
        theme.name_axis, columns, 14 if width < 300 else 20, labelFontSize=12 if len(rows) <= 20 else 9
    )
    slanted = max(map(len, columns)) * 7 > room
    of_the_team = [alt.Tooltip("team:Q", title="and the team", format=".1%")] if lead.any() else []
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
            *_with_interval("share", "this often", ".1%"),
            *of_the_team,
            *_with_interval("cost", "Cost", ".4f"),
        ],
    )
    unsure = base.transform_filter(f"datum.share_high - datum.share_low > {UNSURE}")
    layers = [
        base.mark_rect(cursor="pointer", stroke="white", strokeWidth=0.5)
        .encode(color=alt.Color("colour:Q", scale=_COLOURS, legend=None))
        .add_params(_click()),
        unsure.mark_rect(filled=False, stroke=theme.INK, strokeWidth=1, strokeDash=[3, 3]),
    ]
    if room >= _CELL_WIDTH_FOR_A_VALUE:
        text = base.mark_text(fontSize=14 if room > 60 else 11, cursor="pointer")
        layers.append(text.encode(text="value:N", fill=alt.Fill("ink:N", scale=None)))
    if chosen:
        outline = base.mark_rect(filled=False, stroke=theme.PINK, strokeWidth=3)
        layers.append(outline.transform_filter(f"datum.row == {chosen[0]} && datum.column == {chosen[1]}"))
    step = 64 if len(rows) <= 3 else max(11, min(36, room))
    return alt.LayerChart(layer=layers).resolve_scale(fill="independent").properties(height=alt.Step(step))


def _with_interval(name: str, title: str, form: str) -> list[alt.Tooltip]:
    ends = {"": title, "_low": f"{name} from", "_high": f"{name} to"}
    return [alt.Tooltip(f"{name}{end}:Q", title=said, format=form) for end, said in ends.items()]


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
    colours = alt.Scale(domain=["Right", "Wrong"], range=[theme.GOOD, theme.ORANGE])
    colour = alt.Color("vote:N", scale=colours, legend=alt.Legend(orient="bottom", title=None))
    layers = [
        base.mark_bar().encode(x=x, color=colour),
        base.mark_rule(color=theme.GREY, strokeWidth=2).encode(x="share_low:Q", x2="share_high:Q"),
        # A bar can be too short to click, so its whole row takes the click.
        base.mark_rect(color="transparent", cursor="pointer").add_params(_click()),
    ]
    if chosen:
        outline = base.mark_rect(filled=False, stroke=theme.PINK, strokeWidth=2)
        layers.append(outline.transform_filter(f"datum.row == {chosen[0]}"))
    return alt.LayerChart(layer=layers).properties(height=alt.Step(34 if len(own) <= 8 else 20))


def _click() -> alt.Parameter:
    return alt.selection_point(CELL, fields=["row", "column"], toggle=False)
