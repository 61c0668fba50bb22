"""The ranking: each source's estimate as a dot, and its interval as a line."""

from collections.abc import Collection

import altair as alt
import pandas as pd

from eotdash.analysis.sources.ranking import STRONGER, TYPICAL, WEAKER
from eotdash.analysis.sources.rules import ENOUGH_GOLD
from eotdash.charts import theme

ROW_HEIGHT = 26
PICK = "pick"
"""The name of the selection that a click makes. It holds `source`."""

_STANDING = alt.Scale(domain=[STRONGER, TYPICAL, WEAKER], range=[theme.GOOD, theme.NEUTRAL, theme.BAD])


def leniency_rows(ranked: pd.DataFrame, lit: Collection[str]) -> alt.LayerChart:
    """Who is harsh and who is lenient, to stand beside `health_rows`."""
    y = _rows(ranked, alt.Axis(title=None, labels=False, grid=True))
    reach = max(0.5, float(ranked[["leniency_low", "leniency_high"]].abs().max(axis=None)))
    scale = alt.Scale(domain=[-reach, reach], nice=False)
    x = alt.X("leniency:Q", title="← harsh · grades · lenient →", scale=scale, axis=_top_axis("+~g"))
    middle = alt.Chart().mark_rule(color=theme.GREY).encode(x=alt.datum(0))
    return (_dots(ranked, lit, "leniency", x, y, None) + middle).properties(height=alt.Step(ROW_HEIGHT))


def error_rows(ranked: pd.DataFrame, lit: Collection[str]) -> alt.LayerChart:
    y = _rows(ranked, alt.Axis(title=None, labels=False, grid=True))
    x = alt.X("error:Q", title="Error in grades", axis=_top_axis("~g"))
    return _dots(ranked, lit, "error", x, y, None).properties(height=alt.Step(ROW_HEIGHT))


def health_rows(ranked: pd.DataFrame, lit: Collection[str], title: str) -> alt.LayerChart:
    """One row per source. Those not in `lit` fade."""
    y = _rows(ranked, theme.name_axis(ranked["source"], title=None, grid=True))
    x = alt.X("health:Q", title=title, scale=alt.Scale(nice=False, padding=10), axis=_top_axis("~g"))
    # Long names leave no room for the legend in one row.
    legend = alt.Legend(
        orient="bottom",
        title=None,
        symbolType="circle",
        symbolOpacity=1,
        columns=2 if ranked["source"].str.len().max() > 16 else 3,
    )
    return _dots(ranked, lit, "health", x, y, legend).properties(height=alt.Step(ROW_HEIGHT))


def accuracy_rows(ranked: pd.DataFrame, lit: Collection[str]) -> alt.LayerChart:
    """The same rows, to stand beside `health_rows`, with accuracy on gold where there is some."""
    y = _rows(ranked, alt.Axis(title=None, labels=False, grid=True))
    x = alt.X("accuracy:Q", title="Accuracy", scale=alt.Scale(zero=False), axis=_top_axis(".0%"))
    chart = _dots(ranked, lit, "accuracy", x, y, None)
    scored = ranked.loc[ranked["gold_votes"] >= ENOUGH_GOLD, ["source", "gold_accuracy", "gold_votes"]]
    if len(scored):
        chart += (
            alt.Chart(scored.assign(kind="On known labels alone"))
            .mark_point(size=70, strokeWidth=2, color=theme.GOLD, opacity=1)
            .encode(
                x="gold_accuracy:Q",
                y=y,
                shape=alt.Shape(
                    "kind:N",
                    scale=alt.Scale(range=["diamond"]),
                    legend=alt.Legend(orient="bottom", title=None, symbolFillColor="transparent"),
                ),
                tooltip=[
                    alt.Tooltip("source:N", title="Source"),
                    alt.Tooltip("gold_accuracy:Q", title="On known labels", format=".0%"),
                    alt.Tooltip("gold_votes:Q", title="Votes there", format=","),
                ],
            )
        )
    return chart.properties(height=alt.Step(ROW_HEIGHT))


def health_overview(ranked: pd.DataFrame, lit: Collection[str], title: str) -> alt.LayerChart:
    """Hundreds of sources at once, best on the left."""
    ranks = alt.Scale(domain=[0, len(ranked) + 1], nice=False)
    x = alt.X("rank:Q", title="Rank", scale=ranks, axis=alt.Axis(tickCount=10))
    # One source's wide interval would flatten everyone else, so the widest run off the edge.
    ends = [*ranked["health"], ranked["health_low"].quantile(0.05), ranked["health_high"].quantile(0.95)]
    scale = alt.Scale(domain=[float(min(ends)), float(max(ends))], nice=False, padding=10)
    y = alt.Y("health:Q", title=title, scale=scale, axis=alt.Axis(format="~g", tickCount=5))
    base = _base(ranked, lit, alt.Legend(title=None) if "group" in ranked else None).encode(x=x)
    lines = base.mark_rule(strokeWidth=min(3, 500 / len(ranked)), strokeOpacity=0.5, clip=True).encode(
        y=alt.Y("health_low:Q", title=title), y2="health_high:Q"
    )
    dots = base.mark_circle(size=max(14, 2000 / len(ranked))).encode(y=y).add_params(_pick())
    return alt.LayerChart(layer=[lines, dots]).properties(height=240)


def _dots(
    ranked: pd.DataFrame, lit: Collection[str], field: str, x: alt.X, y: alt.Y, legend: alt.Legend | None
) -> alt.LayerChart:
    base = _base(ranked, lit, legend).encode(y=y)
    lines = base.mark_rule(strokeWidth=3, strokeCap="round", strokeOpacity=0.55).encode(
        x=f"{field}_low:Q", x2=f"{field}_high:Q"
    )
    dots = base.mark_circle(size=110, cursor="pointer").encode(x=x).add_params(_pick())
    return alt.LayerChart(layer=[lines, dots])


def _base(ranked: pd.DataFrame, lit: Collection[str], legend: alt.Legend | None) -> alt.Chart:
    data = ranked.filter(regex="^(source|votes|standing|group|health|accuracy|error|leniency)").assign(
        rank=ranked["rank"].astype(int), lit=ranked["source"].isin(lit)
    )
    colour = alt.Color("standing:N", scale=_STANDING, legend=legend)
    if "group" in data:
        colour = alt.Color("group:N", scale=theme.group_scale(data["group"]), legend=legend)
    return alt.Chart(data).encode(
        color=colour,
        opacity=alt.condition("datum.lit", alt.value(1), alt.value(0.2)),
        tooltip=[
            alt.Tooltip("source:N", title="Source"),
            alt.Tooltip("rank:Q", title="Rank"),
            alt.Tooltip("standing:N", title="Against the middle"),
            alt.Tooltip("health:Q", title="Health", format=".2~r"),
            alt.Tooltip("accuracy:Q", title="Accuracy", format=".0%"),
            alt.Tooltip("votes:Q", title="Votes", format=","),
        ],
    )


def _pick() -> alt.Parameter:
    return alt.selection_point(PICK, fields=["source"], toggle=False)


def _rows(ranked: pd.DataFrame, axis: alt.Axis) -> alt.Y:
    return alt.Y("source:N", scale=alt.Scale(domain=list(ranked["source"])), axis=axis)


def _top_axis(number_format: str) -> alt.Axis:
    return alt.Axis(orient="top", format=number_format, tickCount=5, labelOverlap="greedy", labelSeparation=6)
