"""A sweep's figures against its knob. A click picks a value."""

import altair as alt
import pandas as pd

from eotdash.charts import theme

PICK = "value"
"""The name of the selection, and of the field that it holds."""
_HEIGHT = 220
_LEAST_RANGE = 0.02
"""A narrower axis would draw noise as a trend."""


def figure_by_value(table: pd.DataFrame, figure: str, knob: str, form: str) -> alt.LayerChart:
    """A figure at each of the knob's values. The best is ringed, and a dashed line marks the one in use."""
    base = alt.Chart(table).encode(x=_values(knob))
    if pd.api.types.is_integer_dtype(table[figure]):
        scale, step = alt.Scale(), 1
    else:
        scale, step = _around(table[figure]), 0
    y = alt.Y(
        f"{figure}:Q", title=None, scale=scale, axis=alt.Axis(format=form, tickCount=4, tickMinStep=step)
    )
    tooltip = [alt.Tooltip("value:Q", title=knob), alt.Tooltip(f"{figure}:Q", format=form)]
    dots = base.mark_circle(size=110, opacity=1, color=theme.BLUE, cursor="pointer").encode(
        y=y, tooltip=tooltip
    )
    layers = [
        base.transform_filter("datum.in_use").mark_rule(color=theme.GREY, strokeDash=[3, 3]),
        base.mark_line(color=theme.BLUE).encode(y=y),
        base.transform_filter("datum.best")
        .mark_point(size=380, color=theme.ORANGE, strokeWidth=3, opacity=1)
        .encode(y=y),
        dots.add_params(alt.selection_point(PICK, fields=[PICK], toggle=False)),
    ]
    return alt.LayerChart(layer=layers, height=_HEIGHT)


def ranks_by_value(ranks: pd.DataFrame, knob: str) -> alt.Chart:
    """A line for each source, through its rank at each value."""
    chart: alt.Chart = (
        alt.Chart(ranks, height=_HEIGHT)
        .mark_line(point=True)
        .encode(
            x=_values(knob),
            y=alt.Y(
                "rank:Q",
                title=None,
                scale=alt.Scale(reverse=True, zero=False, nice=False),
                axis=alt.Axis(format="d", tickMinStep=1),
            ),
            color=alt.Color("source:N", scale=alt.Scale(range=list(theme.CATEGORIES)), legend=None),
            tooltip=["source:N", "rank:Q", alt.Tooltip("value:Q", title=knob)],
        )
    )
    return chart


def _around(values: pd.Series) -> alt.Scale:
    middle = (values.max() + values.min()) / 2
    reach = 0.6 * max(values.max() - values.min(), _LEAST_RANGE)
    return alt.Scale(domain=[middle - reach, middle + reach])


def _values(knob: str) -> alt.X:
    return alt.X(
        "value:O", title=knob, axis=alt.Axis(labelExpr="format(datum.value, '.2~g')", labelAngle=-45)
    )
