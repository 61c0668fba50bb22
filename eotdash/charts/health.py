"""The ranking: each source as a dot, and its interval as a line. And accuracy against confidence."""

import altair as alt
import pandas as pd

from eotdash.analysis.sources.ranking import STRONGER, TYPICAL, WEAKER
from eotdash.analysis.sources.rules import ENOUGH_GOLD
from eotdash.charts import theme

PICK = "pick"
"""The name of the selection that a click makes. It holds `source`."""
ROOMY_ROWS, ROOMY, TIGHT = 10, 26, 19
"""Past so many rows they are tighter, in pixels, so that 15 fit on a laptop's first screen."""

_LEVEL_STRIP = 22
"""The pixels between the axis and the first row, where the shared level is drawn."""
_COLOURS = {STRONGER: theme.GOOD, TYPICAL: theme.NEUTRAL, WEAKER: theme.BAD}
_STANDING = alt.Scale(domain=list(_COLOURS), range=list(_COLOURS.values()))
_STACKED = "windowSize()[0] <= 640"
"""Streamlit then puts charts under each other, and each needs its own names."""


def gap_rows(ranked: pd.DataFrame, title: str) -> alt.LayerChart:
    """A row per source, for its gap to the level that all share. `ranked` has its `Ranking.gaps`."""
    y = _rows(ranked, theme.name_axis(ranked["source"], title=None, grid=True))
    scale = alt.Scale(nice=False, padding=10)
    x = alt.X("gap:Q", title=f"{title}, against the middle", scale=scale, axis=_top_axis("+~g"))
    return _sized(_dots(ranked, "gap", x, y) + _level(ranked), ranked)


def accuracy_rows(ranked: pd.DataFrame) -> alt.LayerChart:
    """The same rows, to stand beside `gap_rows`, with the count on known labels where there are some."""
    y = _rows_beside(ranked)
    x = alt.X(
        "accuracy:Q", title="Accuracy on its own items", scale=alt.Scale(zero=False), axis=_top_axis(".0%")
    )
    chart = _dots(ranked, "accuracy", x, y)
    counted = ranked.loc[ranked["gold_votes"] >= ENOUGH_GOLD, ["source", "gold_accuracy", "gold_votes"]]
    if len(counted):
        tooltip = [
            alt.Tooltip("source:N", title="Source"),
            alt.Tooltip("gold_accuracy:Q", title="On known labels", format=".0%"),
            alt.Tooltip("gold_votes:Q", title="Votes there", format=","),
        ]
        marks = alt.Chart(counted).mark_point(
            shape="diamond", size=60, strokeWidth=2, color=theme.GOLD, opacity=1
        )
        chart += marks.encode(x="gold_accuracy:Q", y=y, tooltip=tooltip)
    return _sized(chart, ranked)


def error_rows(ranked: pd.DataFrame) -> alt.LayerChart:
    x = alt.X("error:Q", title="Error in grades", axis=_top_axis("~g"))
    return _sized(_dots(ranked, "error", x, _rows_beside(ranked)), ranked)


def leniency_rows(ranked: pd.DataFrame) -> alt.LayerChart:
    """Who is harsh and who is lenient."""
    reach = max(0.5, float(ranked[["leniency_low", "leniency_high"]].abs().max(axis=None)))
    scale = alt.Scale(domain=[-reach, reach], nice=False)
    x = alt.X("leniency:Q", title="← harsh · grades · lenient →", scale=scale, axis=_top_axis("+~g"))
    middle = alt.Chart().mark_rule(color=theme.GREY).encode(x=alt.datum(0))
    return _sized(_dots(ranked, "leniency", x, _rows_beside(ranked)) + middle, ranked)


def gap_overview(ranked: pd.DataFrame, title: str) -> alt.LayerChart:
    """Hundreds of sources at once, best on the left."""
    ranks = alt.Scale(domain=[0, len(ranked) + 1], nice=False)
    x = alt.X("rank:Q", title="Rank", scale=ranks, axis=alt.Axis(tickCount=10))
    # One source's wide interval would flatten everyone else, so the widest run off the edge.
    ends = [*ranked["gap"], ranked["gap_low"].quantile(0.05), ranked["gap_high"].quantile(0.95)]
    scale = alt.Scale(domain=[float(min(ends)), float(max(ends))], nice=False, padding=10)
    y = alt.Y(
        "gap:Q", title=f"{title}, against the middle", scale=scale, axis=alt.Axis(format="+~g", tickCount=5)
    )
    base = _base(ranked).encode(x=x)
    lines = base.mark_rule(strokeWidth=min(3, 500 / len(ranked)), strokeOpacity=0.5, clip=True)
    dots = base.mark_circle(size=max(14, 2000 / len(ranked)), opacity=1, cursor="pointer")
    level = alt.Chart(_level_row(ranked)).encode(y="middle:Q")
    layers = [
        lines.encode(y="gap_low:Q", y2="gap_high:Q"),
        dots.encode(y=y).add_params(_pick()),
        level.mark_rule(color=theme.GREY),
        level.mark_text(align="right", color=theme.GREY).encode(
            x=alt.value("width"), y=alt.value(-8), text="said:N"
        ),
    ]
    return alt.LayerChart(layer=layers).properties(height=290)


def confidence_curve(levels: pd.DataFrame) -> alt.LayerChart:
    """From `confidence_table`. Where the confidence reads as a probability, the diagonal is its promise."""
    is_stated = levels["stated"].notna().all()
    y = alt.Y(
        "accuracy:Q", title="Right", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format=".0%", tickCount=5)
    )
    if is_stated:
        x = alt.X(
            "stated:Q",
            title="Its confidence",
            scale=alt.Scale(zero=False),
            axis=alt.Axis(format=".0%", tickCount=6),
        )
    else:
        x = alt.X("confidence:Q", title="Its confidence", scale=alt.Scale(zero=False, padding=20))
    tooltip = [
        alt.Tooltip("confidence:Q", title="Confidence", format=".3~r"),
        alt.Tooltip("accuracy:Q", title="Right", format=".0%"),
        alt.Tooltip("votes:Q", title="Votes", format=","),
    ]
    base = alt.Chart(levels).encode(x=x, tooltip=tooltip)
    layers = [
        base.mark_rule(color=theme.GOOD, strokeWidth=3, opacity=0.4).encode(
            y="accuracy_low:Q", y2="accuracy_high:Q"
        ),
        base.mark_line(color=theme.GOOD).encode(y=y),
        base.mark_circle(color=theme.GOOD, size=90, opacity=1).encode(y=y),
    ]
    if is_stated:
        promise = alt.Chart(pd.DataFrame({"stated": [min(levels["stated"].min(), 0.5), 1]}))
        layers.append(promise.mark_line(color=theme.GREY, strokeDash=[4, 4]).encode(x=x, y="stated:Q"))
    return alt.LayerChart(layer=layers).properties(height=260)


def _level(ranked: pd.DataFrame) -> alt.LayerChart:
    """A line down the rows at the shared level, and above them its own interval."""
    level, y = alt.Chart(_level_row(ranked)), alt.value(-5)
    to_the_left = ranked["gap_high"].max() < -ranked["gap_low"].min()
    words = level.mark_text(align="right" if to_the_left else "left", dy=-9, fontSize=11, color=theme.GREY)
    layers = [
        level.mark_rule(color=theme.GREY).encode(x="middle:Q"),
        level.mark_rule(color=theme.GREY, strokeWidth=5, opacity=0.45).encode(x="low:Q", x2="high:Q", y=y),
        words.encode(x=alt.value("width" if to_the_left else 0), y=y, text="said:N"),
    ]
    return alt.LayerChart(layer=layers)


def _level_row(ranked: pd.DataFrame) -> pd.DataFrame:
    level, low, high = ranked[["level", "level_low", "level_high"]].iloc[0]
    form = "z.2f" if abs(level) >= 0.1 else "z.2g"
    said = f"The middle: {level:{form}} ({low:{form}} to {high:{form}})"
    return pd.DataFrame({"middle": [0.0], "low": [low - level], "high": [high - level], "said": [said]})


def _dots(ranked: pd.DataFrame, field: str, x: alt.X, y: alt.Y) -> alt.LayerChart:
    base = _base(ranked).encode(y=y)
    lines = base.mark_rule(strokeWidth=3, strokeCap="round", strokeOpacity=0.55)
    dots = base.mark_circle(size=100, opacity=1)
    # A dot is small to aim at, so its whole row takes the click.
    rows = base.mark_rect(fillOpacity=0, cursor="pointer").add_params(_pick())
    return alt.LayerChart(
        layer=[lines.encode(x=f"{field}_low:Q", x2=f"{field}_high:Q"), dots.encode(x=x), rows]
    )


def _base(ranked: pd.DataFrame) -> alt.Chart:
    """The page writes the legend as text, which wraps on a phone."""
    data = ranked.filter(regex="^(source|votes|standing|group|gap|health$|accuracy|error|leniency)")
    data = data.assign(rank=ranked["rank"].astype(int))
    colour = alt.Color("standing:N", scale=_STANDING, legend=None)
    if "group" in data:
        colour = alt.Color("group:N", scale=theme.group_scale(data["group"]), legend=None)
    tooltip = [
        alt.Tooltip("source:N", title="Source"),
        alt.Tooltip("rank:Q", title="Rank"),
        alt.Tooltip("standing:N", title="Against the middle"),
        alt.Tooltip("health:Q", title="Health", format=".2~r"),
        alt.Tooltip("accuracy:Q", title="Accuracy", format=".0%"),
        alt.Tooltip("votes:Q", title="Votes", format=","),
    ]
    return alt.Chart(data).encode(color=colour, tooltip=tooltip)


def legend_entries(ranked: pd.DataFrame) -> dict[str, str]:
    """The colour of each group, or else of each standing that is drawn. One grey for all needs no legend."""
    if "group" in ranked:
        return dict(zip(ranked["group"].cat.categories, theme.CATEGORIES * len(ranked), strict=False))
    drawn = set(ranked["standing"])
    if drawn == {TYPICAL}:
        return {}
    return {standing: colour for standing, colour in _COLOURS.items() if standing in drawn}


def _sized(chart: alt.LayerChart, ranked: pd.DataFrame) -> alt.LayerChart:
    return chart.properties(height=alt.Step(ROOMY if len(ranked) <= ROOMY_ROWS else TIGHT))


def _pick() -> alt.Parameter:
    return alt.selection_point(PICK, fields=["source"], toggle=False)


def _rows(ranked: pd.DataFrame, axis: alt.Axis) -> alt.Y:
    return alt.Y(
        "source:N", scale=alt.Scale(domain=list(ranked["source"]), type="band"), axis=axis, bandPosition=0.5
    )


def _rows_beside(ranked: pd.DataFrame) -> alt.Y:
    axis = theme.name_axis(ranked["source"], title=None, grid=True)
    axis.labelExpr = f"{_STACKED} ? {axis.labelExpr} : ''"
    return _rows(ranked, axis)


def _top_axis(number_format: str) -> alt.Axis:
    return alt.Axis(
        orient="top",
        format=number_format,
        labelExpr="datum.label == '+0' ? '0' : datum.label",
        tickCount=5,
        labelOverlap="greedy",
        labelSeparation=6,
        offset=_LEVEL_STRIP,
        titlePadding=4,
    )
