"""Majority vote's accuracy as the worst sources are dropped, beside the model's."""

from typing import Any

import altair as alt
import pandas as pd

from eotdash.charts import theme

HEIGHT = 340
"""Beside the what-if, the chart still fits on the first screen."""
MOST_DOTS = 60


def accuracy_curve(
    curve: pd.DataFrame, model: float, suggested: int, majority: str, title: str, form: str
) -> theme.Spec:
    """A Vega-Lite spec for `with_choice`. Building one takes longer than the rest of a pruning change."""
    by_model, chosen = "The model", "Your choice"
    colour = alt.Color(
        "series:N",
        scale=alt.Scale(domain=[majority, by_model, chosen], range=[theme.MAJORITY, theme.MODEL, theme.RED]),
        legend=alt.Legend(orient="top", title=None, labelLimit=0, symbolType="circle", columnPadding=6),
    )
    x = alt.X(
        "dropped:Q",
        title="Sources dropped, worst first",
        scale=alt.Scale(nice=False, padding=12),
        axis=alt.Axis(format="d", tickMinStep=1, tickCount=min(len(curve), 8)),
    )
    # With nearly everyone gone accuracy collapses, which would flatten the part that matters.
    start = curve["accuracy"].iloc[0]
    is_an_error = "%" not in form
    shown = curve["accuracy"].clip(min(start, model) - 0.08, max(start, model) + 0.2 if is_an_error else None)
    low, high = min(shown.min(), model), max(shown.max(), model)
    ends = [f"max(min({low}, choice[1]) - 0.005, 0)", f"max({high}, choice[1]) + 0.005"]
    scale = alt.Scale(domain=[alt.ExprRef(end) for end in ends], zero=False)
    y = alt.Y("accuracy:Q", title=title, scale=scale, axis=alt.Axis(format=form))
    tooltip = [
        alt.Tooltip("dropped:Q", title="Dropped"),
        alt.Tooltip("accuracy:Q", title=title, format=form),
        alt.Tooltip("ties:Q", title="Ties", format=",.0f"),
        alt.Tooltip("no_votes:Q", title="Items with no vote", format=",.0f"),
    ]
    line = alt.Chart(alt.NamedData("curve"))
    here = _one_row(dropped="choice[0]", accuracy="choice[1]", series=repr(chosen))
    level = _one_row(accuracy=model, series=repr(by_model))
    layers = [
        level.mark_rule(strokeDash=[6, 4], strokeWidth=2).encode(y=y, color=colour),
        line.mark_line(point={"clip": True} if len(curve) <= MOST_DOTS else False, clip=True).encode(
            x=x, y=y, color=colour, tooltip=tooltip
        ),
        here.mark_point(size=260, strokeWidth=3, opacity=1).encode(x=x, y=y, color=colour),
    ]
    if suggested:
        mark = _one_row(dropped=suggested).encode(x=x)
        layers[:0] = [
            mark.mark_rule(color=theme.GREY, strokeDash=[2, 3]),
            mark.mark_text(text="Suggested", color=theme.GREY, align="left", dx=5, dy=-8, y="height"),
        ]
    spec = alt.LayerChart(layer=layers).properties(height=HEIGHT).to_dict()
    return spec | {"datasets": {"curve": curve.reset_index().assign(series=majority)}}


def with_choice(spec: theme.Spec, dropped: int, accuracy: float) -> theme.Spec:
    """The curve, with a ring at the number of sources dropped now and the accuracy without them."""
    return spec | {"params": [{"name": "choice", "value": [dropped, accuracy]}]}


def _one_row(**expressions: Any) -> alt.Chart:
    """Worked out in the browser, since each table sent with a chart costs a millisecond to convert."""
    fields: dict[str, Any] = {name: str(expression) for name, expression in expressions.items()}
    row: alt.Chart = alt.Chart(alt.sequence(1)).transform_calculate(**fields)
    return row
