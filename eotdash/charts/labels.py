"""How certain the labels are."""

import altair as alt
import pandas as pd

from eotdash.analysis.labels.items import SURE
from eotdash.charts import theme


def certainty_bars(certainty: pd.DataFrame) -> alt.Chart:
    tenths = alt.Axis(format=".0%", values=[tenth / 10 for tenth in range(11)])
    return (
        alt.Chart(certainty, height=220)
        .mark_bar(binSpacing=2)
        .encode(
            x=alt.X("low:Q", bin="binned", title="Probability of the label", axis=tenths),
            x2="high:Q",
            y=alt.Y("items:Q", title="Items", axis=alt.Axis(tickMinStep=1, tickCount=4)),
            color=alt.condition(f"datum.low >= {SURE}", alt.value(theme.MODEL), alt.value(theme.NEUTRAL)),
            tooltip=[
                alt.Tooltip("low:Q", title="From", format=".0%"),
                alt.Tooltip("high:Q", title="To", format=".0%"),
                alt.Tooltip("items:Q", title="Items", format=","),
            ],
        )
    )
