"""The ranking on the Health page: its charts and its table."""

from functools import partial
from typing import cast

import pandas as pd
import streamlit as st
from altair import LayerChart

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.charts.health import PICK, accuracy_rows, error_rows, health_overview, health_rows, leniency_rows
from eotdash.reports.headlines import FIGURES, camp_name
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.wording import count

MOST_ROWS = 30
ROWS_OF_MANY = 15
_TITLES = {"health": "Health", "health_paper": "The paper's Eq. 3"}


def ranked_by(diagnosis: Diagnosis) -> str:
    return str(st.session_state.get(_figure_key(diagnosis), diagnosis.settings.assumes.rank_by))


def _figure_key(diagnosis: Diagnosis) -> str:
    return f"rank by {diagnosis.settings.preset}"


def _ranked(diagnosis: Diagnosis, figure: str) -> pd.DataFrame:
    """Best first, with the figure that they are ranked by in the `health` columns."""
    ranking = diagnosis.ranking_by(figure)
    table = diagnosis.sources.assign(**ranking.columns(), **ranking.figure.columns("health"))
    table = table.assign(health=table["health"].where(ranking.assessable), side=diagnosis.camp)
    if "group" in table:
        table["group"] = table["group"].fillna("(no group)").astype("category")
    return table.sort_values(["side", "rank", "source"])


def show_ranking(shown: ShownFit, figure: str) -> None:
    _show_charts(shown.diagnosis, figure)
    _show_table(shown, figure)


def _show_charts(diagnosis: Diagnosis, figure: str) -> None:
    known = diagnosis.once(_ranked, figure).dropna(subset="rank")
    if not len(known):
        return
    names, title = list(known["source"]), _TITLES[figure]
    key = f"health source {hash(diagnosis.votes.sources)}"
    chosen = st.session_state.get(key) or ""
    seen = diagnosis.ranking_by(figure).contrast(chosen) if chosen in names else None
    lit = names if seen is None else [chosen, *seen.alike]

    for side, rows in known.groupby("side"):
        if diagnosis.divide and diagnosis.divided:
            st.markdown(f"**Within {markdown(camp_name(diagnosis.divide.titles[cast(int, side)]))}**")
        _show_rows(rows, lit, title, key, f"{side} {chosen}")
    st.caption(
        "**Health** is 0 for guessing and 1 for perfect. "
        "Every class counts equally, so its order can differ from "
        "accuracy's. Lines are 90% intervals. "
        "Much of their width moves all sources together, so two that overlap "
        "may still clearly differ: click a dot to see."
    )

    picker, answer, by = st.columns([3, 5, 3], vertical_alignment="bottom")
    picker.selectbox(
        "Compare a source with the rest",
        names,
        None,
        key=key,
        placeholder="Choose one, or click its dot",
        persist_state="session",
    )
    if seen:
        alike = f"It can't be told from {code_list(seen.alike)}." if seen.alike else ""
        answer.markdown(
            f"{code(chosen)} is clearly better than {count(len(seen.worse), 'source')} "
            f"and clearly worse than {len(seen.better):,}. {alike}"
        )
    default = list(_TITLES).index(diagnosis.settings.assumes.rank_by)
    by.selectbox(
        "Rank by",
        list(_TITLES),
        default,
        _TITLES.__getitem__,
        _figure_key(diagnosis),
        persist_state="session",
    )


def _show_rows(rows: pd.DataFrame, lit: list[str], title: str, picker: str, key: str) -> None:
    def draw(chart: LayerChart, alt: str) -> None:
        name = f"{alt} {picker} {key}"
        st.altair_chart(chart, key=name, on_select=partial(_choose, name, picker), alt=alt)

    if len(rows) > MOST_ROWS:
        draw(health_overview(rows, lit, title), "Health of every source, by rank")
        ends = {f"Weakest {ROWS_OF_MANY}": rows.tail, f"Strongest {ROWS_OF_MANY}": rows.head}
        end = st.segmented_control(
            "Close up",
            list(ends),
            default=next(iter(ends)),
            required=True,
            label_visibility="collapsed",
            key=f"close up {rows['side'].iloc[0]}",
        )
        rows = ends[end](ROWS_OF_MANY)
    charts = {"Health": health_rows(rows, lit, title)}
    if "error" in rows:
        charts |= {"Error": error_rows(rows, lit), "Leniency": leniency_rows(rows, lit)}
    else:
        charts["Accuracy"] = accuracy_rows(rows, lit)
    for column, (name, chart) in zip(st.columns([3, 2, 2][: len(charts)]), charts.items(), strict=True):
        with column:
            draw(chart, f"{name} of each source, with its interval")


def _choose(chart: str, picker: str) -> None:
    picked = st.session_state[chart]["selection"].get(PICK)
    st.session_state[picker] = picked[0]["source"] if picked else None


def _show_table(shown: ShownFit, figure: str) -> None:
    ranked, column = shown.diagnosis.once(_ranked, figure), st.column_config
    share = partial(column.NumberColumn, format="%.0f%%")
    shares = {
        "accuracy": share("Accuracy", help="The share of its votes that are right."),
        "gold_accuracy": share(
            "On known labels", help="Of its votes on those items, the share that is right."
        ),
        "gold_recall": share(
            "Recall", help="Of the known items in a rule's class, the share that it votes on."
        ),
        "consistency": share("Agrees with itself", help="How often its repeat votes on an item agree."),
    }
    config = shares | {
        "rank": column.NumberColumn("Rank", pinned=True, width=50),
        "source": source_column(),
        "ranks": column.TextColumn("Could rank", help="The 90% interval of its rank."),
        "group": "Group",
        "camp": "Camp",
        "reference": column.CheckboxColumn("Reference"),
        "error": column.NumberColumn("Error in grades", format="%.2f"),
        "leniency": column.NumberColumn("Leniency", format="%+.2f", help="Grades above the middle source."),
        "spread": column.NumberColumn(
            "Spread", format="%.2f", help="How widely it grades, where the others are 1."
        ),
        "noise": column.NumberColumn(
            "Noise", format="%.2f", help="Its scatter around the others, in grades."
        ),
        "votes": column.NumberColumn("Votes", format="localized"),
        "health": column.NumberColumn(_TITLES[figure], format=f"%{FIGURES[figure][1][1:]}"),
        "accuracies": column.TextColumn("90% interval"),
        "flags": column.TextColumn("Findings", width=140),
        "gold_votes": column.NumberColumn("Votes on known", format="localized"),
    }
    table = ranked.assign(
        # Streamlit's own percent format cuts digits off, where sentences round.
        **{name: 100 * ranked[name] for name in shares if name in ranked},
        source=short_names(ranked["source"]),
        ranks=_spans(ranked, "rank", "d"),
        accuracies=_spans(ranked, "accuracy", ".0%"),
        gold_votes=ranked["gold_votes"].where(ranked["gold_votes"] > 0),
    )
    order = (
        "rank source group camp reference ranks votes health error accuracy accuracies flags leniency "
        "spread noise gold_accuracy gold_votes gold_recall consistency"
    )
    st.dataframe(
        table.reindex(columns=order.split()).dropna(axis=1, how="all"),
        height="content" if len(table) <= MOST_ROWS else "auto",
        hide_index=True,
        column_config=config,
        placeholder="",
        alt="All sources",
    )
    csv_button("Download the sources", lambda: shown.diagnosis.sources, "sources.csv")


def _spans(ranked: pd.DataFrame, name: str, number: str) -> pd.Series:
    ends = ranked[[f"{name}_low", f"{name}_high"]].dropna()
    spans = [dict.fromkeys(format(end, number) for end in row) for row in ends.itertuples(index=False)]
    return pd.Series(map(" to ".join, spans), ends.index, dtype="str")
