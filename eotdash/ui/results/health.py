"""The parts of the Health page."""

from functools import partial

import pandas as pd
import streamlit as st
from altair import LayerChart

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.verdict import UNCHECKED, judge
from eotdash.charts.health import PICK, accuracy_rows, health_overview, health_rows
from eotdash.reports.headlines import FIGURES, ranking_headline
from eotdash.ui.shell.session import ShownFit, go_to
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


def findings_title(diagnosis: Diagnosis) -> str:
    faulty = len({finding.source for finding in diagnosis.review.faults})
    return f"Findings ({faulty:,})" if faulty else "Findings"


def show_verdict(diagnosis: Diagnosis, figure: str) -> None:
    headline, how_sure = map(markdown, ranking_headline(diagnosis, figure))
    if diagnosis.profiles.mostly_rules and not diagnosis.known_items:
        headline = "These sources are mostly rules, and their votes alone can't rank them reliably."
        how_sure = "A broad, wrong rule can look good, and make good ones look bad."
    st.markdown(f"#### {headline}")
    basis = (
        f"The figures go by {count(diagnosis.known_items, 'known label')}."
        if diagnosis.known_items
        else UNCHECKED
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{how_sure} {basis}", width="stretch")
        if not diagnosis.known_items and st.button(
            "Check some items", type="primary", icon=":material/fact_check:"
        ):
            go_to("check")
        if (
            diagnosis.known_items
            and diagnosis.profiles.mostly_rules
            and st.button("Which to drop or rewrite")
        ):
            go_to("pruning")
    show_cautions(diagnosis)


def show_cautions(diagnosis: Diagnosis) -> None:
    if cautions := diagnosis.once(judge).cautions:
        unassessed = not diagnosis.overlap.assessable.all()
        with st.expander(f"The fit has {count(len(cautions), 'caution')}", unassessed, type="compact"):
            st.markdown("\n".join(f"- {markdown(caution)}" for caution in cautions))


def _ranked(diagnosis: Diagnosis, figure: str) -> pd.DataFrame:
    """Best first, with the figure that they are ranked by in the `health` columns."""
    ranking = diagnosis.ranking_by(figure)
    table = diagnosis.sources.assign(**ranking.columns(), **ranking.figure.columns("health"))
    return table.assign(health=table["health"].where(ranking.assessable)).sort_values(["rank", "source"])


def show_ranking(diagnosis: Diagnosis, figure: str) -> None:
    known = diagnosis.once(_ranked, figure).dropna(subset="rank")
    if not len(known):
        return
    names, title = list(known["source"]), _TITLES[figure]
    key = f"health source {hash(diagnosis.votes.sources)}"
    chosen = st.session_state.get(key) or ""
    seen = diagnosis.ranking_by(figure).contrast(chosen) if chosen in names else None
    lit = names if seen is None else [chosen, *seen.alike]

    def draw(chart: LayerChart, name: str, alt: str) -> None:
        name = f"{name} {key} {chosen}"
        st.altair_chart(chart, key=name, on_select=partial(_choose, name, key), alt=alt)

    rows = known
    if len(known) > MOST_ROWS:
        draw(health_overview(known, lit, title), "overview", "Health of every source, by rank")
        ends = {f"Weakest {ROWS_OF_MANY}": known.tail, f"Strongest {ROWS_OF_MANY}": known.head}
        end = st.segmented_control(
            "Close up", list(ends), default=next(iter(ends)), required=True, label_visibility="collapsed"
        )
        rows = ends[end](ROWS_OF_MANY)
    left, right = st.columns([3, 2])
    with left:
        draw(health_rows(rows, lit, title), "health", "Health of each source, with its interval")
    with right:
        draw(accuracy_rows(rows, lit), "accuracy", "Accuracy of each source, with its interval")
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


def _choose(chart: str, picker: str) -> None:
    picked = st.session_state[chart]["selection"].get(PICK)
    st.session_state[picker] = picked[0]["source"] if picked else None


def show_table(shown: ShownFit, figure: str) -> None:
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
    order = [
        "rank",
        "source",
        "ranks",
        "votes",
        "health",
        "accuracy",
        "accuracies",
        "flags",
        "gold_accuracy",
        "gold_votes",
    ]
    st.dataframe(
        table.reindex(columns=[*order, "gold_recall", "consistency"]).dropna(axis=1, how="all"),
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
