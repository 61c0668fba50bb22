"""The parts of the Health page."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from altair import LayerChart

from eotdash.analysis.findings.kinds import NEXT_STEPS, Kind
from eotdash.analysis.findings.review import diagnose
from eotdash.analysis.sources.ranking import UNASSESSED, WEAKER, can_rank, contrast, ranking, source_table
from eotdash.analysis.sources.rules import mostly_rules
from eotdash.charts.health import PICK, accuracy_rows, health_format, health_overview, health_rows
from eotdash.posterior import Fit
from eotdash.ui.results.rules import show_rule_verdict
from eotdash.ui.shell.session import per_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import code, code_list, literal
from eotdash.wording import count

MOST_ROWS = 30
ROWS_OF_MANY = 15


def show_verdict(fit: Fit) -> None:
    ranked = per_fit(ranking)
    known, weaker = ranked.dropna(subset="rank"), ranked[ranked["standing"] == WEAKER]
    if not per_fit(_can_rank):
        st.warning(_too_few(ranked), icon=":material/help:")
    elif per_fit(mostly_rules):
        show_rule_verdict(ranked)
    elif not len(weaker) and (known["rank_low"] == 1).all():
        st.markdown(f"#### The votes can't tell these {count(len(known), 'source')} apart.")
    else:
        best, worst = known.iloc[0], known.iloc[-1]
        st.markdown(
            f"#### {code(best['source'])} ranks first, right on about {best['accuracy']:.0%} of its votes. "
            f"{code(worst['source'])} ranks last, at about {worst['accuracy']:.0%}."
        )
        said = "No source is clearly weaker than the middle of the ranking."
        if len(weaker):
            said = f"Clearly weaker than the middle: {code_list(list(weaker['source'])[::-1])}."
        if rivals := contrast(fit, known, best["source"]).alike:
            said += f" First place is too close to call among {len(rivals) + 1:,} sources."
        if faulty := {finding.source for finding in per_fit(diagnose).faults}:
            said += f" **Findings** says what stands out in {count(len(faulty), 'source')}."
        st.markdown(said)
    if len(known) and (alone := list(ranked.loc[ranked["standing"] == UNASSESSED, "source"])):
        show_unassessed(alone)


def show_unassessed(sources: list[str]) -> None:
    st.info(
        f"{code_list(sources)} can't be assessed: when two sources disagree, it takes a third to say "
        f"which is wrong. {NEXT_STEPS[Kind.ALONE]}",
        icon=":material/visibility_off:",
    )


def show_cautions(fit: Fit) -> None:
    """For pages that people reach without passing Fit."""
    if warnings := fit.posterior.warnings:
        with st.expander(f"The fit has {count(len(warnings), 'caution')}", type="compact"):
            st.markdown("\n".join(f"- {literal(warning)}" for warning in warnings))


def _can_rank(fit: Fit) -> bool:
    return can_rank(fit.votes)


def _too_few(ranked: pd.DataFrame) -> str:
    said = (
        "**Quality can't be told apart without a third source or gold.** "
        "When two sources disagree, nothing says which one is wrong."
    )
    if ranked["gold_votes"].any():
        return f"{said} You have gold, so go by **Accuracy on gold** in the table, not by the estimates."
    return f"{said} Add votes from another source on the same items, or some gold, on the Data page."


def show_ranking(fit: Fit) -> None:
    known = per_fit(ranking).dropna(subset="rank")
    if not per_fit(_can_rank) or not len(known):
        return
    names = list(known["source"])
    key = f"health source {hash(fit.votes.sources)}"
    chosen = st.session_state.get(key) or ""
    seen = contrast(fit, known, chosen) if chosen in names else None
    lit = names if seen is None else [chosen, *seen.alike]

    def draw(chart: LayerChart, name: str, alt: str) -> None:
        name = f"{name} {key} {chosen}"
        st.altair_chart(chart, key=name, on_select=partial(_choose, name, key), alt=alt)

    rows = known
    if len(known) > MOST_ROWS:
        draw(health_overview(known, lit), "overview", "Health of every source, by rank")
        ends = {f"Weakest {ROWS_OF_MANY}": known.tail, f"Strongest {ROWS_OF_MANY}": known.head}
        end = st.segmented_control(
            "Close up", list(ends), default=next(iter(ends)), required=True, label_visibility="collapsed"
        )
        rows = ends[end](ROWS_OF_MANY)
    left, right = st.columns([3, 2])
    with left:
        draw(health_rows(rows, lit), "health", "Health of each source, with its interval")
    with right:
        draw(accuracy_rows(rows, lit), "accuracy", "Accuracy of each source, with its interval")
    st.caption(
        "**Health** is how well a source tells the classes apart. 0 is guessing, and its size matters less "
        "than its order. Every class counts equally, so that order can differ from accuracy's. "
        "Lines are 90% intervals, and colours compare each source with the middle of the ranking."
    )

    picker, answer = st.columns([1, 2], vertical_alignment="bottom")
    picker.selectbox(
        "Compare a source with the rest",
        names,
        None,
        key=key,
        placeholder="Choose one, or click its dot",
        persist_state="session",
    )
    if seen:
        alike = f"The votes can't tell it from {code_list(seen.alike)}." if seen.alike else ""
        answer.markdown(
            f"{code(chosen)} is clearly better than {count(len(seen.worse), 'source')} "
            f"and clearly worse than {len(seen.better):,}. {alike}"
        )


def _choose(chart: str, picker: str) -> None:
    picked = st.session_state[chart]["selection"].get(PICK)
    st.session_state[picker] = picked[0]["source"] if picked else None


def show_table(fit: Fit) -> None:
    ranked, flagged, column = per_fit(ranking), per_fit(diagnose).flags, st.column_config
    share = partial(column.NumberColumn, format="%.0f%%")
    config: dict[str, Any] = {
        "rank": column.NumberColumn("Rank", pinned=True, width=50),
        "source": source_column(),
        "ranks": column.TextColumn("Could rank", help="The 90% interval of its rank."),
        "votes": column.NumberColumn("Votes", format="localized"),
        "health": column.NumberColumn(
            "Health",
            format=f"%{health_format(ranked)}",
            help="How much more a wrong vote costs it than a right one.",
        ),
        "accuracy": share("Estimated accuracy", help="The share of its votes that are right. Needs no gold."),
        "accuracies": column.TextColumn("90% interval", help="The 90% interval of the estimated accuracy."),
        "gold_accuracy": share(
            "Accuracy on gold", help="Its precision: of its votes on gold items, the share that is right."
        ),
        "flags": column.TextColumn("Findings", width=140),
        "gold_votes": column.NumberColumn("Votes on gold", format="localized"),
        "gold_recall": share(
            "Recall on gold",
            help="Of the gold items in a rule's class, the share that it votes on.",
        ),
        "consistency": share("Agrees with itself", help="How often its repeat votes on an item agree."),
    }
    table = ranked.assign(
        # Streamlit's own percent format cuts digits off, where sentences round.
        **{
            name: 100 * ranked[name]
            for name in ("accuracy", "gold_accuracy", "gold_recall", "consistency")
            if name in ranked
        },
        source=short_names(ranked["source"]),
        flags=pd.Series(flagged),
        ranks=_spans(ranked, "rank", "d"),
        accuracies=_spans(ranked, "accuracy", ".0%"),
    )
    hidden = [] if ranked["gold_votes"].any() else ["gold"]
    hidden += [
        name for name in ("gold_recall", "consistency") if name not in ranked or ranked[name].isna().all()
    ]
    hidden += [] if per_fit(_can_rank) else ["rank", "accurac", "health"]
    st.dataframe(
        table[[name for name in config if not name.startswith(tuple(hidden))]],
        height="content" if len(table) <= MOST_ROWS else "auto",
        hide_index=True,
        column_config=config,
        placeholder="",
        alt="All sources",
    )
    csv_button("Download the sources", lambda: source_table(fit).assign(flags=flagged), "sources.csv")


def _spans(ranked: pd.DataFrame, name: str, number: str) -> pd.Series:
    ends = ranked[[f"{name}_low", f"{name}_high"]].dropna()
    spans = [dict.fromkeys(format(end, number) for end in row) for row in ends.itertuples(index=False)]
    return pd.Series(map(" to ".join, spans), ends.index, dtype="str")
