"""Each plan's accuracy against its price."""

import altair as alt
import pandas as pd

from eotdash.charts import theme
from eotdash.charts.pruning import HEIGHT

PICK = "plan"
"""The name of the selection. It has the `row` of the plan that was clicked."""
SUGGESTED, TODAY, TRADE_OFF, OTHER = "Suggested", "Today", "Best value", "Other"
_WIDE_RANGE = 20
"""Prices that differ by more than this factor are drawn on a log scale."""
_ROOM_BELOW = 0.15
"""Plans that are worse than today's by more than this share of the scale would flatten the rest."""


def plan_chart(plans: pd.DataFrame, titles: tuple[str, str], form: str, span: float) -> theme.Spec:
    """A Vega-Lite spec for `with_plan`.

    `plans` has `row`, `plan`, `price`, `value`, `low`, `high`, `role` and `is_joined`. `titles` are those of
    the price and the value, and `span` is how far the value can range.
    """
    price, today = plans["price"], plans.loc[plans["role"].isin([TODAY, SUGGESTED]), "value"].iloc[-1]
    is_wide = price.min() > 0 and price.max() > _WIDE_RANGE * price.min()
    x = alt.X(
        "price:Q",
        title=titles[0],
        scale=alt.Scale(type="log" if is_wide else "linear", nice=False, zero=False, padding=14),
        axis=alt.Axis(format="~r", tickCount=4, labelOverlap="greedy", labelSeparation=8, grid=False),
    )
    shown = plans[plans["is_joined"] | ((plans["value"] - today).abs() <= _ROOM_BELOW * span)]
    near = shown[(shown["value"] - today).abs() <= _ROOM_BELOW * span]
    scale = alt.Scale(
        domain=[float(near["low"].min()), float(near["high"].max())], nice=False, zero=False, padding=8
    )
    y = alt.Y("value:Q", title=titles[1], scale=scale, axis=alt.Axis(format=form, tickCount=6))
    roles = [role for role in (SUGGESTED, TODAY, TRADE_OFF, OTHER) if role in set(plans["role"])]
    colours = {SUGGESTED: theme.ORANGE, TODAY: theme.PINK, TRADE_OFF: theme.BLUE, OTHER: theme.GREY}
    shapes = {SUGGESTED: "diamond", TODAY: "square", TRADE_OFF: "circle", OTHER: "circle"}
    legend = alt.Legend(orient="top", title=None, symbolOpacity=1, columnPadding=6)
    colour = alt.Color(
        "role:N", scale=alt.Scale(domain=roles, range=[colours[r] for r in roles]), legend=legend
    )
    shape = alt.Shape(
        "role:N", scale=alt.Scale(domain=roles, range=[shapes[r] for r in roles]), legend=legend
    )
    tooltip = [
        alt.Tooltip("plan:N", title="Plan"),
        alt.Tooltip("price:Q", title=titles[0], format=".3~r"),
        alt.Tooltip("value:Q", title=titles[1], format=form),
        alt.Tooltip("low:Q", title="90% interval from", format=form),
        alt.Tooltip("high:Q", title="to", format=form),
    ]
    base = alt.Chart(alt.NamedData("plans")).encode(x=x, y=y)
    is_marked = f"datum.role == '{SUGGESTED}' || datum.role == '{TODAY}'"
    layers = [
        base.mark_rule(opacity=0.25, strokeWidth=2, clip=True).encode(
            y=alt.Y("low:Q", title=titles[1], scale=scale), y2="high:Q", color=colour
        ),
        base.transform_filter("datum.is_joined").mark_line(color=theme.BLUE, strokeWidth=1.5, clip=True),
        base.transform_filter("datum.is_chosen").mark_point(
            size=420, strokeWidth=3, opacity=1, color=theme.RED, clip=True
        ),
        base.mark_point(filled=True, opacity=1, cursor="pointer", clip=True)
        .encode(
            color=colour,
            shape=shape,
            size=alt.condition(is_marked, alt.value(190), alt.value(80)),
            order=alt.Order("is_marked:Q"),
            tooltip=tooltip,
        )
        .transform_calculate(is_marked=f"{is_marked} ? 1 : 0")
        .add_params(alt.selection_point(PICK, fields=["row"], toggle=False)),
    ]
    return alt.LayerChart(layer=layers).properties(height=HEIGHT).to_dict() | {"datasets": {"plans": shown}}


def with_plan(spec: theme.Spec, row: int | None) -> theme.Spec:
    """The chart, with a ring around the plan that is on show."""
    plans = spec["datasets"]["plans"]
    return spec | {"datasets": {"plans": plans.assign(is_chosen=plans["row"] == row)}}
