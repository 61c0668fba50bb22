"""Totals with their intervals, and the contest for the best source."""

import altair as alt
import pandas as pd

from eotdash.analysis.totals.totals import SCORE
from eotdash.charts import theme

_ESTIMATE, _RAW = "True, with its 90% interval", "By the raw votes"
_ROW_HEIGHT = 26


def class_intervals(table: pd.DataFrame) -> alt.LayerChart:
    """From one slice's rows of the totals."""
    return _intervals(table.assign(name=table["class"]), "Share of the items", ".0%")


def slice_intervals(ranked: pd.DataFrame, figure: str) -> alt.LayerChart:
    """From rows of the slices' ranking by one figure."""
    named = ranked.assign(name=ranked["slice"])
    if figure == SCORE:
        return _intervals(named, "Mean score", ".2f")
    return _intervals(named, "Share of the slice's items", ".0%")


def win_rate_intervals(rates: pd.DataFrame) -> alt.LayerChart:
    named = rates.assign(name=rates["system"], value=rates["win_rate"])
    return _intervals(named, "Win rate against an opponent picked at random", ".0%")


def _intervals(table: pd.DataFrame, title: str, form: str) -> alt.LayerChart:
    """A row for each `name`, in the table's order, with its `value`, `low`, `high` and `raw`."""
    names = list(table["name"])
    table = table[["name", "value", "low", "high", "raw"]].assign(estimate=_ESTIMATE, votes=_RAW)
    colours = alt.Scale(domain=[_ESTIMATE, _RAW], range=[theme.MODEL, theme.MAJORITY])
    legend = alt.Legend(title=None, orient="top", labelLimit=0)
    titles = {"value": "True", "low": "From", "high": "To", "raw": _RAW}
    rows = alt.Chart(table).encode(
        y=alt.Y("name:N", sort=names, title=None, axis=theme.name_axis(names)),
        tooltip=[
            alt.Tooltip("name:N", title="Name"),
            *(alt.Tooltip(f"{name}:Q", title=said, format=form) for name, said in titles.items()),
        ],
    )
    x = alt.X(
        "low:Q", title=title, axis=alt.Axis(format=form, tickCount=6), scale=alt.Scale(zero=False, padding=10)
    )
    line = rows.mark_rule(strokeWidth=2.5, color=theme.MODEL).encode(x=x, x2="high:Q")
    raw = rows.mark_tick(thickness=3, size=16).encode(
        x="raw:Q", color=alt.Color("votes:N", scale=colours, legend=legend)
    )
    dot = rows.mark_circle(size=90, opacity=1).encode(
        x="value:Q", color=alt.Color("estimate:N", scale=colours)
    )
    return alt.LayerChart(layer=[line, raw, dot], height=alt.Step(_ROW_HEIGHT))


def contender_bars(table: pd.DataFrame) -> alt.Chart:
    """From `source` and `chance`."""
    names = list(table["source"])
    return (
        alt.Chart(table, height=alt.Step(_ROW_HEIGHT))
        .mark_bar(color=theme.MODEL)
        .encode(
            y=alt.Y("source:N", sort=names, title=None, axis=theme.name_axis(names, 22)),
            x=alt.X(
                "chance:Q",
                title="Chance of being the best",
                axis=alt.Axis(format=".0%", tickCount=4),
                scale=alt.Scale(domain=[0, 1]),
            ),
            tooltip=[
                alt.Tooltip("source:N", title="Source"),
                alt.Tooltip("chance:Q", title="Chance", format=".0%"),
            ],
        )
    )
