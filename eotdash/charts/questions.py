"""Sources against questions, with each question's agreement beside them."""

import altair as alt
import pandas as pd

from eotdash.analysis.questions import MARKS, SLIGHT, QuestionGrid
from eotdash.analysis.sources.ranking import WEAKER
from eotdash.charts import theme

PICK = "pick"
"""The name of the selection that a click makes. It holds `question`."""
_ROW_HEIGHT, _LETTERS = 22, 32
_HEALTH = alt.Scale(domain=[0, 0.5, 1], range=theme.SHARE_RAMP, clamp=True, interpolate="lab")
_PALE_UP_TO = 0.62
_WEAK = "#f0a04b"


def overview_chart(overview: QuestionGrid, sources: list[str]) -> alt.HConcatChart:
    """The questions with the least agreement come first."""
    alphas = overview.alphas.sort_values()
    questions = list(alphas.index)
    rows = alt.Scale(domain=questions, paddingInner=0, paddingOuter=0)
    pick = alt.selection_point(PICK, fields=["question"], toggle=False)
    height = alt.Step(_ROW_HEIGHT if len(questions) > 8 else 34)

    shown = pd.DataFrame({"alpha": alphas, "end": alphas.clip(lower=0)}).reset_index()
    base = alt.Chart(shown).encode(
        y=alt.Y("question:N", title=None, scale=rows, axis=theme.name_axis(questions, _LETTERS)),
        tooltip=["question", alt.Tooltip("alpha:Q", format=".2f")],
    )
    x = alt.X(
        "end:Q",
        title="Agreement (alpha)",
        scale=alt.Scale(domain=[0, 1.25], nice=False),
        axis=alt.Axis(orient="top", values=[0, 0.5, 1], format="~g"),
    )
    colour = alt.when(alt.datum.alpha < SLIGHT).then(alt.value(theme.BAD)).otherwise(alt.value(theme.NEUTRAL))
    bars = base.mark_bar(height=12).encode(x=x, color=colour)
    figures = base.mark_text(align="left", dx=4, fontSize=12, fontWeight="bold").encode(
        x=x, text=alt.Text("alpha:Q", format=".2f"), color=colour
    )

    table = overview.table[overview.table["source"].isin(sources)].dropna(subset="health")
    text = table["standing"].map(MARKS).fillna("") + table["health"].map("{:z.2f}".format).astype("str")
    width = min(96, (790 - 6 * min(max(map(len, questions)), _LETTERS)) // len(sources))
    slant = 45 if max(map(len, sources)) * 7 > width else 0
    grid = alt.Chart(table.assign(text=text)).encode(
        x=alt.X(
            "source:N",
            title=None,
            scale=alt.Scale(domain=sources, paddingInner=0, paddingOuter=0),
            axis=theme.name_axis(sources, 18, orient="top", labelAngle=slant),
        ),
        y=alt.Y("question:N", scale=rows, axis=None),
        tooltip=[
            "question",
            "source",
            "standing",
            *(alt.Tooltip(f"health{end}:Q", format=".2f") for end in ("", "_low", "_high")),
            alt.Tooltip("votes:Q", format=","),
        ],
    )
    weaker = alt.datum.standing == WEAKER
    cells = grid.mark_rect(stroke="white", cursor="pointer").encode(
        color=alt.when(weaker)
        .then(alt.value(_WEAK))
        .otherwise(alt.Color("health:Q", scale=_HEALTH, legend=None))
    )
    ink = alt.when(~weaker & (alt.datum.health > _PALE_UP_TO)).then(alt.value("white"))
    numbers = grid.mark_text(fontSize=12 if width > 44 else 10, cursor="pointer").encode(
        text="text:N", fill=ink.otherwise(alt.value(theme.INK))
    )
    return alt.hconcat(
        (bars + figures).properties(width=130, height=height),
        (cells.add_params(pick) + numbers)
        .resolve_scale(fill="independent")
        .properties(width=alt.Step(width), height=height),
        spacing=6,
    )
