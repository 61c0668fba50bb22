"""A sweep's figures against its knob. A click picks a value."""

import altair as alt
import pandas as pd

from eotdash.charts import theme

PICK = "value"
"""The name of the selection, and of the field that it holds."""
_HEIGHT = 220


def figure_by_value(table: pd.DataFrame, figure: str, knob: str, form: str) -> alt.LayerChart:
    """The best value is ringed, and a dashed line stands at the one in use."""
    base = alt.Chart(table).encode(x=_values(knob))
    reach = max(float(table[figure].max() - table[figure].min()), 0.02 if "%" in form else 0)
    middle = (table[figure].max() + table[figure].min()) / 2
    scale = alt.Scale(domain=[middle - 0.6 * reach, middle + 0.6 * reach]) if "." in form else alt.Scale()
    y = alt.Y(
        f"{figure}:Q",
        title=None,
        scale=scale,
        axis=alt.Axis(format=form, tickCount=4, tickMinStep=0 if "." in form else 1),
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


def _values(knob: str) -> alt.X:
    return alt.X(
        "value:O", title=knob, axis=alt.Axis(labelExpr="format(datum.value, '.2~g')", labelAngle=-45)
    )
