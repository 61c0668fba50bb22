"""Who sides with whom."""

import altair as alt
import pandas as pd

from eotdash.charts import theme


def camp_heatmap(pairs: pd.DataFrame) -> alt.LayerChart:
    """`pairs` is `Divide.pairs`. Each camp is a dark block on the diagonal."""
    names, known = pairs["source"].unique().tolist(), pairs.dropna(subset="kappa")
    low, high = known["kappa"].quantile([0.02, 0.98])
    step, scale = max(12, min(44, 330 // len(names))), alt.Scale(domain=names)
    axis = theme.name_axis(names, 24, title=None, labelFontSize=12 if step > 16 else 10)
    across = theme.name_axis(names, 12, title=None, labelAngle=-45, labels=len(names) <= 12)
    base = alt.Chart(known).encode(
        x=alt.X("other:N", scale=scale, axis=across),
        y=alt.Y("source:N", scale=scale, axis=axis),
        tooltip=["source:N", "other:N", alt.Tooltip("kappa:Q", format=".2f")],
    )
    colours = alt.Scale(range=theme.SHARE_RAMP, domain=[low, high], interpolate="lab", clamp=True)
    legend = alt.Legend(title="Kappa", format=".1f") if step < 30 else None
    layers = [
        base.mark_rect(stroke="white", strokeWidth=0.5).encode(
            color=alt.Color("kappa:Q", scale=colours, legend=legend)
        )
    ]
    if step >= 30:
        ink = alt.condition(
            f"datum.kappa > {low + 0.65 * (high - low)}", alt.value("white"), alt.value(theme.INK)
        )
        layers.append(base.mark_text().encode(text=alt.Text("kappa:Q", format=".2f"), color=ink))
    return alt.LayerChart(layer=layers).properties(height=alt.Step(step))
