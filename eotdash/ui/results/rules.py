"""What Pruning says when most votes come from rules."""

import streamlit as st
from streamlit.elements.lib.column_types import ColumnConfig

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.sources.rules import MOST_RULES, can_advise, has_gold, rule_table
from eotdash.reports import plans
from eotdash.ui.shell.session import go_to
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.tables import short_names, source_column
from eotdash.ui.widgets.text import markdown


def show_each_rule(diagnosis: Diagnosis) -> list[str]:
    """Returns the rules in the order shown."""
    table = diagnosis.once(rule_table)
    advises = can_advise(diagnosis.votes)
    st.markdown("#### " + "\n\n".join(map(markdown, plans.rules(diagnosis))))
    if not advises and st.button("Check some items", type="primary", icon=":material/fact_check:"):
        go_to("check")
    number = st.column_config.NumberColumn
    config: dict[str, ColumnConfig | str] = {
        "source": source_column(),
        "side": "Its class",
        "votes": number("Votes", format="localized"),
        "advice": "Known labels say",
        "gold_accuracy": number("On known labels", format="%.0f%%"),
        "wrong": number("Wrong there", format="localized"),
        "gain": number(
            "Gain if dropped", format="%+.1f points", help="Majority vote's, without this one alone."
        ),
        "alone": number("Only voter on", format="localized", help="Items left with no vote if it goes."),
        "conflict": number(
            "Conflict", format="%.1f%%", help="The share of all items where another disagrees."
        ),
    }
    if not advises:
        del config["advice"], config["gain"]
    if not has_gold(table):
        del config["gold_accuracy"], config["wrong"]
    shown = table.assign(
        source=short_names(table["source"]),
        gold_accuracy=100 * table["gold_accuracy"],
        gain=(100 * table["gain"]).round(1) + 0.0,  # No minus before a zero.
        conflict=100 * table["conflict"],
    )
    st.dataframe(shown[list(config)], hide_index=True, column_config=config, placeholder="", alt="Each rule")
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button("Download the rules", lambda: table, "rules.csv")
        most = f"These are the {MOST_RULES} with the most votes. " if len(table) == MOST_RULES else ""
        st.caption(f"{most}To rewrite a rule, see on Confusions which items it gets wrong.")
    return list(table["source"])
