"""The ranking on the Health page: its charts and its table. A click on a source opens its view."""

import html
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.elements.lib.column_types import ButtonColumnResult, ColumnConfig

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.sources.rules import ENOUGH_GOLD
from eotdash.charts import health as charts
from eotdash.charts import theme
from eotdash.reports.headlines import FIGURES
from eotdash.ui.results.source_view import open_source, show_clickable
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import code_list

MOST_ROWS = 30
"""More sources are drawn in one strip, with a close-up of either end."""
ROWS_OF_MANY = 15
_TITLES = {"health": "Health", "health_paper": "The paper's Eq. 3"}
_COLUMNS = (
    *(
        "rank",
        "source",
        "open",
        "group",
        "camp",
        "reference",
        "ranks",
        "votes",
        "health",
        "error",
        "accuracy",
    ),
    *("accuracies", "work", "flags", "leniency", "spread", "noise"),
    *("gold_accuracy", "gold_votes", "gold_recall", "consistency"),
)
_LEGEND = "display: flex; flex-wrap: wrap; gap: 0 1.2rem; font-size: 0.85rem"
_SHARES = {
    "accuracy": ("Accuracy", "The share of its own votes that are right."),
    "gold_accuracy": ("On known labels", "Of its votes on those items, the share that is right."),
    "gold_recall": ("Recall", "Of the known items in a rule's class, the share that it votes on."),
    "consistency": ("Agrees with itself", "How often its repeat votes on an item agree."),
}


def ranked_by(diagnosis: Diagnosis) -> str:
    """The figure that the user has chosen, or else the preset's."""
    return str(st.session_state.get(_figure_key(diagnosis), diagnosis.settings.assumes.rank_by))


def show_charts(diagnosis: Diagnosis, figure: str) -> None:
    known = diagnosis.once(_ranked, figure).dropna(subset="rank")
    if known.empty:
        return
    for league, rows in known.groupby("league"):
        if diagnosis.ranking.is_split:
            st.markdown(f"**The side of {code_list(list(rows['source']), 2)}**")
        _show_rows(rows, _TITLES[figure], str(league))
    _show_legend(known)
    st.caption(
        "**Health** is 0 for guessing and 1 for perfect, with every class counting equally. "
        "Lines are 90% intervals. Click a row to open its source."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = sorted(diagnosis.votes.sources)
        key = "health source"
        st.selectbox("Open a source", names, None, key=key, on_change=_open_chosen, args=(key,), width=300)
        default = list(_TITLES).index(diagnosis.settings.assumes.rank_by)
        st.selectbox(
            "Rank by",
            list(_TITLES),
            default,
            _TITLES.__getitem__,
            _figure_key(diagnosis),
            width=220,
            persist_state="session",
        )


def show_table(shown: ShownFit, figure: str) -> None:
    ranked = shown.diagnosis.once(_ranked, figure)
    # Streamlit's own percent format cuts digits off, where sentences round.
    table = ranked.assign(**{name: 100 * ranked[name] for name in _SHARES if name in ranked})
    table = table.assign(
        source=short_names(ranked["source"]),
        open=":material/open_in_new:",
        ranks=_spans(ranked, "rank", "d"),
        accuracies=_spans(ranked, "accuracy", ".0%"),
        gold_votes=ranked["gold_votes"].where(ranked["gold_votes"] > 0),
    )
    st.dataframe(
        table.reindex(columns=_COLUMNS).dropna(axis=1, how="all"),
        height="content" if len(table) <= MOST_ROWS else "auto",
        hide_index=True,
        column_config=_column_config(figure, list(ranked["source"])),
        placeholder="",
        alt="All sources",
    )
    csv_button("Download the sources", lambda: shown.diagnosis.sources, "sources.csv")


def _figure_key(diagnosis: Diagnosis) -> str:
    return f"rank by {diagnosis.settings.preset}"


def _ranked(diagnosis: Diagnosis, figure: str) -> pd.DataFrame:
    """Best first, with the figure that they are ranked by as `health`, and the gaps in it."""
    ranking = diagnosis.figures.ranking(figure)
    table = diagnosis.sources.assign(**ranking.columns(), health=ranking.figure.value, league=ranking.league)
    table["health"] = table["health"].where(ranking.assessable)
    if "group" in table:
        table["group"] = table["group"].fillna("(no group)").astype("category")
    return table.join(ranking.gaps()).sort_values(["league", "rank", "source"])


def _show_rows(rows: pd.DataFrame, title: str, key: str) -> None:
    if len(rows) > MOST_ROWS:
        show_clickable(charts.gap_overview(rows, title), "Health of every source, by rank", key)
        ends = {f"Weakest {ROWS_OF_MANY}": rows.tail, f"Strongest {ROWS_OF_MANY}": rows.head}
        end = st.segmented_control(
            "Close up",
            list(ends),
            default=next(iter(ends)),
            required=True,
            label_visibility="collapsed",
            key=f"close up {key}",
        )
        rows = ends[end](ROWS_OF_MANY)
    drawn = {"Health": charts.gap_rows(rows, title)}
    if "error" in rows:
        drawn |= {"Error": charts.error_rows(rows), "Leniency": charts.leniency_rows(rows)}
    else:
        drawn["Accuracy"] = charts.accuracy_rows(rows)
    for column, (name, chart) in zip(st.columns([3, 2, 2][: len(drawn)]), drawn.items(), strict=True):
        with column:
            show_clickable(chart, f"{name} of each source, with its interval", key)


def _open_chosen(key: str) -> None:
    if (source := st.session_state[key]) is not None:
        st.session_state[key] = None
        open_source(source)


def _show_legend(ranked: pd.DataFrame) -> None:
    marks = [("●", name, colour) for name, colour in charts.legend_entries(ranked).items()]
    if "error" not in ranked and (ranked["gold_votes"] >= ENOUGH_GOLD).any():
        marks.append(("◇", "On known labels alone", theme.GOLD))
    if not marks:
        return
    parts = [
        f'<span><b style="color: {colour}">{mark}</b> {html.escape(name)}</span>'
        for mark, name, colour in marks
    ]
    st.html(f'<div style="{_LEGEND}">{"".join(parts)}</div>')


def _column_config(figure: str, sources: list[str]) -> dict[str, ColumnConfig | ButtonColumnResult | str]:
    column, key = st.column_config, "health row"
    number = partial(column.NumberColumn, format="%.2f")
    shares = {
        name: column.NumberColumn(title, help=said, format="%.0f%%")
        for name, (title, said) in _SHARES.items()
    }
    return {
        **shares,
        "rank": column.NumberColumn("Rank", pinned=True, width=50),
        "source": source_column(),
        "open": column.ButtonColumn(
            "Open",
            width=55,
            type="tertiary",
            key=key,
            on_click=lambda: open_source(sources[st.session_state[key].row]),
        ),
        "ranks": column.TextColumn("Could rank", help="The 90% interval of its rank."),
        "group": "Group",
        "camp": "Camp",
        "reference": column.CheckboxColumn("Reference"),
        "work": column.TextColumn("Its work", help="How its items differ from the team's."),
        "error": number("Error in grades"),
        "leniency": number("Leniency", format="%+.2f", help="Grades above the middle source."),
        "spread": number("Spread", help="How widely it grades, where the others are 1."),
        "noise": number("Noise", help="Its scatter around the others, in grades."),
        "votes": column.NumberColumn("Votes", format="localized"),
        "health": column.NumberColumn(_TITLES[figure], format="%" + FIGURES[figure][1].removeprefix("z")),
        "accuracies": column.TextColumn("90% interval"),
        "flags": column.TextColumn("Findings", width=140),
        "gold_votes": column.NumberColumn("Votes on known", format="localized"),
    }


def _spans(ranked: pd.DataFrame, name: str, form: str) -> pd.Series:
    """Each interval in words, such as "2 to 5", or "1" where its ends are the same."""
    ends = ranked[[f"{name}_low", f"{name}_high"]].dropna()
    spans = [dict.fromkeys(format(end, form) for end in row) for row in ends.itertuples(index=False)]
    return pd.Series(map(" to ".join, spans), ends.index, dtype="str")
