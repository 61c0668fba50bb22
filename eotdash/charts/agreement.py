"""Heatmaps of agreement: between pairs of sources, and of each source in each slice."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from eotdash.charts.theme import GREY, INK, PALE_UP_TO, name_axis, share_scale

FEW_ITEMS = 10
"""A figure from fewer items than this gets no colour."""
_ROW_HEIGHT = 26


def pairwise_chart(pairs: pd.DataFrame, sources: Sequence[str]) -> alt.LayerChart:
    return _shares(pairs, "other", sources, sources, "agreement", "shared")


def slice_chart(table: pd.DataFrame, sources: Sequence[str], slices: Sequence[str]) -> alt.LayerChart:
    return _shares(table, "slice", slices, sources, "matched", "checked")


def _shares(
    table: pd.DataFrame,
    across: str,
    columns: Sequence[str],
    sources: Sequence[str],
    value: str,
    size: str,
) -> alt.LayerChart:
    axis = name_axis(columns, 20, orient="top", labelAngle=45 if len(columns) > 5 else 0)
    base = alt.Chart(table).encode(
        x=alt.X(f"{across}:N", title=None, scale=alt.Scale(type="band", domain=list(columns)), axis=axis),
        y=alt.Y(
            "source:N",
            title=None,
            scale=alt.Scale(type="band", domain=list(sources)),
            axis=name_axis(sources),
        ),
        tooltip=["source", across, alt.Tooltip(value, format=".0%"), alt.Tooltip(size, title="items")],
    )
    few = alt.datum[size] < FEW_ITEMS
    cells = (
        base.transform_filter(~few)
        .mark_rect()
        .encode(color=alt.Color(f"{value}:Q", scale=share_scale(), legend=None))
    )
    figures = base.mark_text(fontSize=11).encode(
        text=alt.Text(f"{value}:Q", format=".0%"),
        color=alt.when(few)
        .then(alt.value(GREY))
        .when(alt.datum[value] > PALE_UP_TO)
        .then(alt.value("white"))
        .otherwise(alt.value(INK)),
    )
    return (cells + figures).properties(height=alt.Step(_ROW_HEIGHT))
