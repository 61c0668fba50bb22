"""Agreement between pairs of sources, in each part of the votes, and without each source."""

from collections.abc import Iterable, Mapping, Sequence

import altair as alt
import pandas as pd

from eotdash.charts.theme import BLUE, CATEGORIES, GREY, INK, PALE_UP_TO, name_axis, share_scale

FEW_ITEMS = 10
"""A figure from fewer items than this gets no colour."""
ROW_HEIGHT = 24
_TOP = alt.Axis(orient="top", format="~g", tickCount=6)


def pairwise_chart(
    pairs: pd.DataFrame, sources: Sequence[str], value: str, groups: Mapping[str, str]
) -> alt.LayerChart:
    """A grid of each two sources' `value`, which is `raw_agreement` or `kappa`. A stripe shows any groups."""
    both = pd.concat([pairs, pairs.rename(columns={"source": "other", "other": "source"})])
    chart = _shares(both, "other", sources, sources, value, "items")
    if not groups:
        return chart
    members = pd.DataFrame({"source": sources, "group": [groups[name] for name in sources]})
    edge = (
        alt.Chart(members)
        .mark_rect(x=-6, x2=-1)
        .encode(y=rows_of(sources, "source", grid=False), color=_by_group(groups))
    )
    return (chart + edge).resolve_scale(color="independent")


def interval_chart(
    table: pd.DataFrame, name: str, title: str, overall: float | None = None
) -> alt.LayerChart:
    """A row's `alpha` as a dot, from `low` to `high`. The dashed line is `overall`."""
    lowest = float(min([0, *table["low"].dropna(), *table["alpha"].dropna()]))
    scale = alt.Scale(domain=[lowest, 1], nice=False, padding=8)
    tips = [alt.Tooltip(field, format=".2f") for field in ("alpha", "low", "high")]
    base = alt.Chart(table).encode(y=rows_of(table[name], name), tooltip=[name, *tips], color=alt.value(BLUE))
    lines = base.mark_rule(strokeWidth=3, strokeCap="round", strokeOpacity=0.55).encode(
        x="low:Q", x2="high:Q"
    )
    dots = base.mark_circle(size=110, opacity=1).encode(
        x=alt.X("alpha:Q", title=title, scale=scale, axis=_TOP)
    )
    return alt.LayerChart(layer=[*dashed(overall), lines, dots]).properties(height=alt.Step(ROW_HEIGHT))


def without_chart(table: pd.DataFrame, overall: float, groups: Mapping[str, str]) -> alt.LayerChart:
    """Alpha without each source, as a step away from `overall`."""
    base = alt.Chart(table).encode(
        y=rows_of(table["source"], "source"),
        x=alt.X(
            "alpha_without:Q", title="Alpha without it", scale=alt.Scale(zero=False, padding=12), axis=_TOP
        ),
        color=_by_group(groups) if groups else alt.value(BLUE),
        tooltip=["source", "items", alt.Tooltip("alpha_without", format=".3f")],
    )
    lines = base.mark_rule(strokeWidth=2, strokeOpacity=0.55).encode(x2=alt.datum(overall))
    dots = base.mark_circle(size=110, opacity=1)
    return alt.LayerChart(layer=[*dashed(overall), lines, dots]).properties(height=alt.Step(ROW_HEIGHT))


def _by_group(groups: Mapping[str, str]) -> alt.Color:
    return alt.Color(
        "group:N", scale=alt.Scale(domain=sorted(set(groups.values())), range=CATEGORIES), title=None
    )


def rows_of(names: Iterable[str], field: str, grid: bool = True) -> alt.Y:
    """An axis with a row for each of these names, in their order."""
    order = list(dict.fromkeys(names))
    return alt.Y(
        f"{field}:N",
        title=None,
        scale=alt.Scale(type="band", domain=order),
        axis=name_axis(order, 36, grid=grid),
    )


def columns_of(names: Iterable[str], field: str) -> alt.X:
    """Likewise for columns. The names slant where there are many."""
    order = list(dict.fromkeys(names))
    axis = name_axis(order, 20, orient="top", labelAngle=45 if len(order) > 5 else 0)
    return alt.X(f"{field}:N", title=None, scale=alt.Scale(type="band", domain=order), axis=axis)


def dashed(at: float | None) -> list[alt.Chart]:
    """The layers of an upright dashed line: none, if there is no value to draw it at."""
    if at is None or pd.isna(at):
        return []
    return [
        alt.Chart(pd.DataFrame({"at": [at]}))
        .mark_rule(color=GREY, strokeDash=[4, 3], strokeWidth=2)
        .encode(x="at:Q")
    ]


def slice_chart(table: pd.DataFrame, sources: Sequence[str], slices: Sequence[str]) -> alt.LayerChart:
    """A grid of each source's match rate in each slice."""
    return _shares(table, "slice", slices, sources, "matched", "checked")


def _shares(
    table: pd.DataFrame,
    across: str,
    columns: Sequence[str],
    sources: Sequence[str],
    value: str,
    size: str,
) -> alt.LayerChart:
    """A grid of sources by `across`, which shows each `value`. `size` counts the items behind it."""
    number = ".2f" if value == "kappa" else ".0%"
    base = alt.Chart(table).encode(
        x=columns_of(columns, across),
        y=rows_of(sources, "source", grid=False),
        tooltip=["source", across, alt.Tooltip(value, format=number), alt.Tooltip(size, title="items")],
    )
    few = alt.datum[size] < FEW_ITEMS
    cells = (
        base.transform_filter(~few)
        .mark_rect()
        .encode(color=alt.Color(f"{value}:Q", scale=share_scale(), legend=None))
    )
    figures = base.mark_text(fontSize=11).encode(
        text=alt.Text(f"{value}:Q", format=number),
        color=alt.when(few)
        .then(alt.value(GREY))
        .when(alt.datum[value] > PALE_UP_TO)
        .then(alt.value("white"))
        .otherwise(alt.value(INK)),
    )
    return (cells + figures).properties(height=alt.Step(ROW_HEIGHT))
