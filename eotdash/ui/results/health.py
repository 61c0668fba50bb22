"""What the Health page says above its ranking, and its groups."""

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import group_ranking, group_table
from eotdash.analysis.verdict import judge
from eotdash.charts.health import health_rows
from eotdash.reports import headlines, known
from eotdash.ui.results.camps import set_reference, show_ways_on
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count


def findings_title(diagnosis: Diagnosis) -> str:
    faulty = len({finding.source for finding in diagnosis.review.faults})
    return f"Findings ({faulty:,})" if faulty else "Findings"


def show_verdict(shown: ShownFit, figure: str) -> None:
    diagnosis = shown.diagnosis
    headline, how_sure = map(markdown, headlines.ranking_headline(diagnosis, figure))
    unchecked, rules = not diagnosis.truth.told.any(), diagnosis.profiles.mostly_rules
    st.markdown(f"#### {headline}")
    if diagnosis.divide and diagnosis.divided:
        st.markdown(how_sure)
        show_ways_on(shown.project, diagnosis.divide)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{how_sure} {markdown(known.basis(diagnosis))}", width="stretch")
            if unchecked and st.button("Check some items", type="primary", icon=":material/fact_check:"):
                go_to("check")
            if diagnosis.reference:
                if st.button("Could one stand in?", type="primary"):
                    go_to("agreement")
                st.button("Drop the reference", on_click=set_reference, args=(shown.project, ()))
            elif rules and not unchecked and st.button("Which to drop or rewrite"):
                go_to("pruning")
    show_cautions(diagnosis)


def show_groups(diagnosis: Diagnosis) -> None:
    if said := headlines.groups(diagnosis):
        st.markdown(markdown(said))
    table = diagnosis.once(group_table).drop(columns="without", errors="ignore")
    if not len(table):
        return
    ranked = table.assign(source=table["group"], group=table["group"].astype("category"))
    ranked = ranked.assign(**diagnosis.once(group_ranking).columns()).sort_values("rank")
    st.altair_chart(health_rows(ranked, table["group"].tolist(), "Health"), alt="Health of each group")
    st.caption(
        "A group's health is the mean of its sources', weighed by their votes. Lines are 90% intervals."
    )
    csv_button("Download the groups", lambda: table, "by_group.csv")


def show_cautions(diagnosis: Diagnosis) -> None:
    if cautions := diagnosis.once(judge).cautions:
        unassessed = not diagnosis.assessable.all()
        with st.expander(f"The fit has {count(len(cautions), 'caution')}", unassessed, type="compact"):
            st.markdown("\n".join(f"- {markdown(caution)}" for caution in cautions))
