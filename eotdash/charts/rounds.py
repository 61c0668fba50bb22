"""Each source's change between two rounds, with its interval."""

import altair as alt
import pandas as pd

from eotdash.analysis.coaching.rounds import BETTER, MAYBE, UNCLEAR, WORSE
from eotdash.charts.health import PICK
from eotdash.charts.theme import BAD, GOOD, NEUTRAL, name_axis


def change_chart(changes: pd.DataFrame) -> alt.LayerChart:
    """From `source_changes`. A marginal change is drawn as no clear one."""
    outcomes = [BETTER, UNCLEAR, WORSE]
    legend = alt.Legend(title=None, orient="top")
    base = alt.Chart(changes.replace({"outcome": dict.fromkeys(MAYBE.values(), UNCLEAR)})).encode(
        y=alt.Y(
            "source:N",
            sort=None,
            bandPosition=0.5,
            title=None,
            axis=name_axis(changes["source"]),
        ),
        color=alt.Color(
            "outcome:N", scale=alt.Scale(domain=outcomes, range=[GOOD, NEUTRAL, BAD]), legend=legend
        ),
        tooltip=[
            "source",
            "outcome",
            alt.Tooltip("before", format=".0%"),
            alt.Tooltip("after", format=".0%"),
        ],
    )
    axis = alt.Axis(labelExpr="datum.value ? format(100 * datum.value, '+.3~r') : '0'", tickCount=8)
    title = "Change in match rate, in percentage points, with its 90% interval"
    intervals = base.mark_rule(strokeWidth=2).encode(
        x=alt.X("change_low:Q", title=title, axis=axis), x2="change_high"
    )
    shapes = alt.Scale(domain=outcomes, range=["triangle-right", "circle", "triangle-left"])
    points = base.mark_point(filled=True, size=130, opacity=1).encode(
        x="change:Q", shape=alt.Shape("outcome:N", scale=shapes, legend=legend)
    )
    zero = alt.Chart().mark_rule(color=NEUTRAL, strokeDash=[4, 4]).encode(x=alt.datum(0))
    pick = alt.selection_point(PICK, fields=["source"], toggle=False)
    rows = base.mark_rect(fillOpacity=0, cursor="pointer").add_params(pick)
    return alt.LayerChart(layer=[intervals, points, zero, rows]).properties(height=alt.Step(26))
