"""The leading figure, and then the same by pair, class, source, group and question."""

from functools import partial
from itertools import compress

import pandas as pd
import streamlit as st
from streamlit.elements.lib.column_types import ColumnConfig

from eotdash.analysis.groups.agreement import MOST_GROUPS, MOST_SOURCES, Study
from eotdash.analysis.groups.stacking import by_question
from eotdash.charts.agreement import FEW_ITEMS, interval_chart, pairwise_chart, without_chart
from eotdash.reports.agreement import figures
from eotdash.tally.sources.tie_breaks import tie_breaks
from eotdash.ui.results.camps import show_ways_on
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.workspace.project import Project

GREY = f"A grey figure rests on fewer than {FEW_ITEMS} items."
LINES = "Lines are 90% intervals."
MOST_ROWS = 30
"""Of a chart. Its table has them all."""
_NAMES = ("question", "source", "other", "group", "class", "slice")


def show_finding(project: Project, study: Study) -> None:
    """The leading figure, unless there are camps and nothing yet says which is right."""
    if study.divide and not study.divide.settled:
        camps, account = map(markdown, figures.camps(study))
        st.markdown(f"#### {camps}")
        st.markdown(f"{account} {markdown(figures.headline(study))}")
        show_ways_on(project, study.divide)
        return
    st.markdown(f"#### {markdown(figures.headline(study))}")
    st.markdown(" ".join(map(markdown, figures.account(study))))


def show_pairs(study: Study) -> None:
    if study.pairs.empty:
        st.markdown(f"No two of the {MOST_SOURCES} sources with the most votes share an item.")
        return
    value, what = "raw_agreement", "How often two sources give the same class"
    if study.on_a_scale:
        value, what = "kappa", "Cohen's weighted kappa, which forgives near misses,"
    elif figures.is_dominated(study):
        value, what = "kappa", "Cohen's kappa, which allows for chance,"
    some = f" These are the {MOST_SOURCES} with the most votes." if len(study.compared) > MOST_SOURCES else ""
    grey = f" {GREY}" if (study.pairs["items"] < FEW_ITEMS).any() else ""
    st.caption(f"{what} on the items that they share.{some}{grey}")
    st.altair_chart(
        pairwise_chart(study.pairs, study.busiest, value, _groups(study)),
        alt="Agreement of each pair of sources",
    )
    if breakers := list(compress(study.votes.sources, tie_breaks(study.votes).breakers)):
        st.markdown(
            f"{code_list(breakers)} broke ties, so low agreement is expected there. "
            "Those pairs show whose side was taken."
        )
    show_table(study.pairs, "pairs")


def show_classes(study: Study) -> None:
    table = study.classes
    shown = table.dropna(subset="alpha")
    hardest = shown[shown["high"] < study.figures["alpha_nominal"].low].sort_values("alpha")
    if len(hardest):
        st.markdown(f"They agree least on what is {code_list(list(hardest['class']), 3)}.")
    if len(shown):
        shown = shown if study.on_a_scale else shown.nsmallest(MOST_ROWS, "alpha")
        st.altair_chart(
            interval_chart(shown, "class", "Alpha of the class against the rest"), alt="Alpha by class"
        )
    st.caption(f"{LINES} A class's raw agreement is how often another source seconds a vote for it.")
    show_table(table, "classes")


def show_sources(study: Study) -> None:
    table, overall = study.sources, study.alpha.value
    if len(shown := table.dropna(subset="change").head(MOST_ROWS)):
        source, without = shown.iloc[0][["source", "alpha_without"]]
        st.markdown(
            f"Alpha is {overall:z.2f}, and at most {without:z.2f} with one source left out: {code(source)}. "
            "A source that differs from the others need not be wrong."
        )
        st.altair_chart(without_chart(shown, overall, _groups(study)), alt="Alpha without each source")
    show_table(table, "sources")


def show_groups(study: Study) -> None:
    table = study.groups
    within, measured = table["group"] == table["other"], table.dropna(subset="alpha")
    said = []
    for where, rows in (("Within a group", within), ("Between groups", ~within)):
        alphas = measured.loc[rows, "alpha"]
        if len(alphas):
            ends = dict.fromkeys(f"{end:z.2f}" for end in (alphas.min(), alphas.max()))
            said.append(f"{where}, alpha is {' to '.join(ends)}.")
    st.markdown(" ".join(said))
    names = ("within " + table["group"]).where(within, table["group"] + " with " + table["other"])
    shown = measured.assign(part=names, between=~within).sort_values("between", kind="stable")
    show_intervals(shown, "part", overall=study.alpha.value)
    if len(set(study.group_of)) > MOST_GROUPS:
        st.caption(f"These are the {MOST_GROUPS} groups with the most votes.")
    show_table(table, "groups")


def show_questions(studies: dict[str, Study]) -> None:
    table = by_question({name: study.overall for name, study in studies.items()})
    if len(shown := table.dropna(subset="alpha").sort_values("alpha")):
        least, most = (
            f"{code(row['question'])} ({row['alpha']:z.2f})" for row in (shown.iloc[0], shown.iloc[-1])
        )
        st.markdown(f"They agree least on {least}, and most on {most}.")
        show_intervals(shown.head(MOST_ROWS), "question")
    show_table(table, "questions")


def show_intervals(table: pd.DataFrame, name: str, overall: float | None = None) -> None:
    st.altair_chart(interval_chart(table, name, "Krippendorff's alpha", overall), alt=f"Alpha by {name}")
    st.caption(LINES if overall is None else f"{LINES} The dashed line is alpha over all the votes.")


def show_table(table: pd.DataFrame, name: str) -> None:
    number = partial(st.column_config.NumberColumn, format="%.2f")
    config: dict[str, str | ColumnConfig] = {
        **{column: column.capitalize() for column in _NAMES},
        "items": st.column_config.NumberColumn("Shared items", format="localized"),
        "votes": st.column_config.NumberColumn("Votes", format="localized"),
        "raw_agreement": number("Raw agreement", format="%.0f%%"),
        "alpha": number(
            "Alpha", help="1 is full agreement, and 0 is chance. One class alone leaves it undefined."
        ),
        "kappa": number("Cohen's kappa", help="On a scale, with quadratic weights."),
        "alpha_without": number("Alpha without it", format="%.3f"),
        "change": number("Change", format="%+.3f"),
        "span": "90% interval",
    }
    shown = table.assign(
        raw_agreement=100 * table["raw_agreement"],
        **{column: short_names(table[column]) for column in _NAMES if column in table},
    )
    if "low" in table:
        shown["span"] = list(map(figures.span, shown.pop("low"), shown.pop("high")))
    st.dataframe(shown, hide_index=True, column_config=config, placeholder="", alt=f"Agreement of the {name}")
    csv_button("Download the table", lambda: table, f"agreement-{name}.csv")


def _groups(study: Study) -> dict[str, str]:
    """Each source's group, where the user has given any."""
    if not study.votes.roster.groups:
        return {}
    return dict(zip(study.votes.sources, study.group_of, strict=True))
