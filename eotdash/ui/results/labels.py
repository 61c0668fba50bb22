"""The parts of the Labels page."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from eotdash.analysis.labels import items
from eotdash.analysis.labels.items import LabelOverview
from eotdash.analysis.sources.rules import overconfidence
from eotdash.charts.labels import certainty_bars
from eotdash.ui.widgets.downloads import csv_button, parquet_button
from eotdash.ui.widgets.gold import gain_in_words
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import code
from eotdash.wording import count, share

_ABOUT = {
    items.ALL: "Least certain first. Items with no vote come last.",
    items.DIFFERENT: "Majority vote has a winner here, and the model has another class or a tie.",
    items.TIES: "The best class leads by less than the fit's own error, so the item has no label.",
    items.UNVOTED: "No source voted on these.",
    items.UNSUPPORTED: "The model chose a class that no source voted for. Check these before you use them.",
    items.TOLD: "These labels come from you, not from the model.",
    items.WRONG: "The model's label is not the gold one.",
}
TRAINING = """\
import pandas as pd

labels = pd.read_parquet("labels.parquet").set_index("item")
labels = labels[labels["status"] != "no_votes"]
targets = labels.filter(regex="^p_").to_numpy()  # (items, classes); rows sum to 1
"""


def show_verdict(overview: LabelOverview) -> None:
    size = {name: len(rows) for name, rows in overview.lists.items()}
    if overview.sure:
        st.markdown(
            f"#### The model is at least {items.SURE:.0%} certain of {overview.sure:,} of "
            f"{count(size[items.ALL], 'label')}."
        )
    else:
        st.markdown(f"#### The model is never more than {items.SURE:.0%} certain of a label.")
    said = (
        f"The model departs from majority vote's winner on {count(size[items.DIFFERENT], 'item')}. "
        f"Majority vote leaves {count(overview.majority_ties, 'tie')}, and the model {size[items.TIES]:,}."
    )
    if size[items.UNVOTED]:
        default = overview.answers.votes.default_class
        fate = "no label" if default is None else f"your default class, {code(default)}"
        said += f" No source voted on {count(size[items.UNVOTED], 'item')}, left with {fate}."
    st.markdown(said)
    if size[items.UNSUPPORTED]:
        st.warning(
            f"On {count(size[items.UNSUPPORTED], 'item')} the model chose a class that no source voted for. "
            f"See **{items.UNSUPPORTED}** below.",
            icon=":material/warning:",
        )


def show_doubt(overview: LabelOverview, hedged: bool) -> None:
    if hedged:
        st.caption("Rules rarely check each other, so the model holds back some certainty from every label.")
    if missed := overconfidence(overview.answers):
        st.warning(
            f"**The model is too certain here.** Of its surest labels on gold, {share(*missed)} are right. "
            "Anchors, added on Data, let the fit learn from known labels.",
            icon=":material/warning:",
        )


def show_certainty(overview: LabelOverview) -> None:
    chart, score = st.columns([3, 2], gap="large") if overview.gold else (st.container(), None)
    chart.altair_chart(certainty_bars(overview.certainty), alt="Items by the probability of their label")
    if overview.gold and score:
        with score.container(border=True):
            st.markdown("**Accuracy on gold**")
            model, majority = st.columns(2)
            model.metric("The model", f"{overview.gold.model:.1%}")
            majority.metric("Majority vote", f"{overview.gold.majority:.1%}")
            st.markdown(gain_in_words(overview.gold.gain, "the model", "majority vote"))


def show_lists(overview: LabelOverview, current: Callable[[], pd.DataFrame]) -> None:
    """`current` gives the labels with the decisions that stand when a download is asked for."""
    answers, lists = overview.answers, overview.lists
    name = st.pills(
        "Items to list",
        [name for name, rows in lists.items() if len(rows)],
        default=items.ALL,
        required=True,
        format_func=lambda name: f"{name} ({len(lists[name]):,})",
        label_visibility="collapsed",
    )
    about, search = st.columns([2, 1], vertical_alignment="center")
    about.caption(_ABOUT[name])
    query = search.text_input(
        "Search", type="search", placeholder="Item or text", label_visibility="collapsed"
    )
    rows = items.matching(answers, lists[name], query.strip())
    show_items(answers, rows, f"labels {name} {query}", soft=True)
    with st.container(horizontal=True):
        csv_button(
            "Download all labels",
            current,
            "labels.csv",
            help="Every item in the input's order, with the probability of each class.",
            primary=True,
        )
        if 0 < len(rows) < len(lists[items.ALL]):
            csv_button(f"Download these {len(rows):,}", lambda: current().iloc[rows], "some-labels.csv")
        with st.popover("Use in a training script", icon=":material/code:"):
            parquet_button("Download labels.parquet", current, "labels.parquet")
            st.caption(
                "It has every name exactly. In CSV, one that looks like a formula gains an apostrophe."
            )
            st.code(TRAINING)
