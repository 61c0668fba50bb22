"""The parts of the Labels page."""

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels import items
from eotdash.analysis.labels.items import LabelOverview
from eotdash.charts.labels import certainty_bars
from eotdash.reports import known
from eotdash.reports.tables import parquet_bytes
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import code, markdown
from eotdash.votes import UNKNOWN, Votes
from eotdash.wording import count

_ABOUT = {
    items.ALL: "Least certain first. Items with no vote come last.",
    items.DIFFERENT: "Majority vote has a winner here, and the model has another class or a tie.",
    items.TIES: "The best class leads by less than a point, so the item has no label.",
    items.UNVOTED: "No source voted on these.",
    items.UNSUPPORTED: "The model chose a class that no source voted for. Check these before you use them.",
    items.TOLD: "These labels come from you, not from the model.",
    items.WRONG: "The model's label is not the gold one.",
}
TRAINING = """\
import pandas as pd

labels = pd.read_parquet("labels.parquet").set_index("item")
labels = labels[labels["status"] != "no_votes"]
targets = labels.filter(regex="^p_").to_numpy()  # (items, classes)
"""


def overview_of(diagnosis: Diagnosis) -> LabelOverview:
    return items.label_overview(diagnosis.labelling.answers)


def show_verdict(diagnosis: Diagnosis, overview: LabelOverview) -> None:
    size, answers = {name: len(rows) for name, rows in overview.lists.items()}, overview.answers
    by_model, stick = answers.counts.any(axis=1) & ~diagnosis.labelling.told, Yardstick(answers.votes)
    own = (answers.shares * (answers.soft @ answers.votes.question.closeness)).sum(axis=1)[by_model]
    ruled = int((diagnosis.labelling.told & ~answers.told).sum())
    if measured := known.label_accuracy(diagnosis):
        st.markdown(f"#### {markdown(measured)}")
    elif (score := diagnosis.measures.against_majority) and score.drawn:
        level, items_known = stick.level(score.model_closeness), count(score.gain.items, "known label")
        st.markdown(f"#### On {items_known}, the labels' {stick.name} is {level}.")
    elif ruled:
        rest = (
            f" The others stand in on {len(own):,}, with an expected {stick.name} of "
            f"{stick.level(own.mean())}."
            if len(own)
            else ""
        )
        st.markdown(f"#### The reference decides {count(ruled, 'item')}.{rest}")
    elif len(own) and answers.votes.question.ordered:
        st.markdown(
            f"#### The model expects its {count(len(own), 'label')} to be {stick.level(own.mean())} "
            "grades off on average."
        )
    elif len(own):
        st.markdown(f"#### The model expects {own.mean():.0%} of its {count(len(own), 'label')} to be right.")
    said = (
        f"The labels depart from {stick.baseline} on {count(size[items.DIFFERENT], 'item')}. "
        f"They have {count(size[items.TIES], 'tie')}, where it has {overview.majority_ties:,}."
    )
    if diagnosis.divide and diagnosis.divided:
        said += (
            f" Two camps differ on {count(len(diagnosis.divide.items), 'item')}. "
            "The download has each camp's labels."
        )
    if size[items.UNVOTED]:
        default = overview.answers.votes.question.default_class
        fate = "no label" if default is None else f"your default class, {code(default)}"
        said += f" No source voted on {count(size[items.UNVOTED], 'item')}, left with {fate}."
    st.markdown(said)
    if size[items.UNSUPPORTED]:
        st.warning(
            f"On {count(size[items.UNSUPPORTED], 'item')} the model chose a class that no source voted for. "
            f"See **{items.UNSUPPORTED}** below.",
            icon=":material/warning:",
        )


def show_certainty(shown: ShownFit, overview: LabelOverview) -> None:
    votes, score = shown.diagnosis.votes, shown.diagnosis.measures.against_majority
    chart, panel = st.columns([3, 2], gap="large") if score else (st.container(), None)
    chart.altair_chart(certainty_bars(overview.certainty), alt="Items by the probability of their label")
    if score and panel:
        with panel.container(border=True):
            stick = Yardstick(votes)
            st.markdown(
                f"**{stick.name.capitalize()} on known labels**" + ", cross-validated" * score.cross_validated
            )
            model, majority = st.columns(2)
            model.metric("The model", stick.level(score.model_closeness))
            majority.metric(stick.baseline.capitalize(), stick.level(score.majority_closeness))
            st.markdown(markdown(known.gain(score.gain, stick, "the model", stick.baseline)))
            change = shown.project.change_votes
            if shown.diagnosis.votes.known.untaught:
                st.button(
                    "Let the gold teach the labels", on_click=change, args=[_taught], icon=":material/school:"
                )
            elif (votes.known.gold.labels != UNKNOWN).any():
                st.button(
                    "Keep the gold for scoring only", on_click=change, args=[_untaught], type="tertiary"
                )


def _taught(votes: Votes) -> Votes:
    return votes.with_known(votes.known.with_gold_teaching())


def _untaught(votes: Votes) -> Votes:
    return votes.with_known(votes.known.without_gold_teaching())


def show_lists(shown: ShownFit, overview: LabelOverview) -> None:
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
            lambda: shown.diagnosis.labels,
            "labels.csv",
            help="Every item in the input's order, with the probability of each class.",
            primary=True,
        )
        if 0 < len(rows) < len(lists[items.ALL]):
            csv_button(
                f"Download these {len(rows):,}",
                lambda: shown.diagnosis.labels.iloc[rows],
                "some-labels.csv",
            )
        with st.popover("Use in a training script", icon=":material/code:"):
            file_button(
                "Download labels.parquet",
                lambda: parquet_bytes(shown.diagnosis.labels),
                "labels.parquet",
            )
            st.caption(
                "It has every name exactly. In CSV, one that looks like a formula gains an apostrophe."
            )
            st.code(TRAINING)
