"""Each candidate's verdict: across margins, and within questions or slices."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from eotdash.analysis.groups.stand_ins.audition import NO, NOT_YET, TENTATIVE, TOO_FEW, YES
from eotdash.analysis.groups.stand_ins.verdicts import MARGINS
from eotdash.charts.agreement import ROW_HEIGHT, columns_of, rows_of
from eotdash.charts.theme import BAD, GOOD, GREY, INK, NEUTRAL, ORANGE, SKY

_SHOWN = {False: "not shown to stand in", True: "meets every condition"}
_COLOURS = {YES: GOOD, TENTATIVE: SKY, NOT_YET: ORANGE, NO: BAD, TOO_FEW: "transparent"}


def margin_chart(margins: pd.DataFrame, sources: Sequence[str], margin: float) -> alt.LayerChart:
    """A row for each candidate, coloured at the margins where it stands in. A line marks the chosen one."""
    shown = margins[margins["source"].isin(sources)]
    step = float(MARGINS[1])
    table = shown.assign(
        verdict=shown["stands_in"].map(_SHOWN),
        start=shown["margin"] - step / 2,
        end=shown["margin"] + step / 2,
    )
    axis = alt.Axis(orient="top", format="~g", values=MARGINS[::5].tolist(), grid=False)
    colours = alt.Scale(domain=list(_SHOWN.values()), range=[NEUTRAL + "55", GOOD])
    cells = (
        alt.Chart(table)
        .mark_bar(height=ROW_HEIGHT - 8, binSpacing=0)
        .encode(
            x=alt.X("start:Q", title="Margin", axis=axis, scale=alt.Scale(nice=False, zero=False)),
            x2="end:Q",
            y=rows_of(sources, "source", grid=False),
            color=alt.Color(
                "verdict:N", scale=colours, legend=alt.Legend(title=None, orient="bottom", labelLimit=0)
            ),
            tooltip=["source", "margin", "verdict"],
        )
    )
    chosen = (
        alt.Chart(pd.DataFrame({"margin": [margin]}))
        .mark_rule(color=ORANGE, strokeWidth=3)
        .encode(x="margin:Q")
    )
    return alt.LayerChart(layer=[cells, chosen]).properties(height=alt.Step(ROW_HEIGHT))


def verdict_chart(table: pd.DataFrame, part: str, sources: Sequence[str]) -> alt.LayerChart:
    """A row for each question or slice, and a column for each candidate."""
    shown = table.loc[table["source"].isin(sources), [part, "source", "verdict", "items", "reason"]]
    base = alt.Chart(shown).encode(
        x=columns_of(sources, "source"),
        y=rows_of(table[part], part, grid=False),
        tooltip=[part, "source", "items", "reason"],
    )
    colours = alt.Scale(domain=list(_COLOURS), range=list(_COLOURS.values()))
    cells = base.mark_rect(stroke="#8884").encode(color=alt.Color("verdict:N", scale=colours, legend=None))
    words = base.mark_text(fontSize=11).encode(
        text="verdict:N",
        color=alt.when(verdict=TOO_FEW)
        .then(alt.value(GREY))
        .when(alt.FieldOneOfPredicate(field="verdict", oneOf=[NOT_YET, TENTATIVE]))
        .then(alt.value(INK))
        .otherwise(alt.value("white")),
    )
    return (cells + words).properties(height=alt.Step(ROW_HEIGHT))
