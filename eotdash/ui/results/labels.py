"""Each item's answer, as a tab of the Labels page."""

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.scoring import GoldScore
from eotdash.analysis.labels import items
from eotdash.analysis.labels.items import LabelOverview
from eotdash.charts.labels import certainty_bars
from eotdash.reports import known
from eotdash.reports.labels import against_the_votes, how_good
from eotdash.reports.tables import parquet_bytes
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.check.following import wants_totals
from eotdash.ui.results.questions import offer_all_labels
from eotdash.ui.shell.session import ShownFit, go_to
from eotdash.ui.widgets.downloads import csv_button, file_button
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import markdown
from eotdash.votes import Votes
from eotdash.wording import count

_ABOUT = {
    items.ALL: "Least certain first.",
    items.DIFFERENT: "Majority vote has a winner here, and the label is another class.",
    items.TIES: "The best class leads by less than a point, so the item has no label.",
    items.UNVOTED: "No source voted on these.",
    items.UNSUPPORTED: "The model chose a class that no source voted for. Check these before you use them.",
    items.TOLD: "These labels come from you or your files, not from the model.",
    items.WRONG: "The model's label is not the known one.",
}
TRAINING = """\
import pandas as pd

labels = pd.read_parquet("labels.parquet").set_index("item")
labels = labels[labels["guess"].notna() if "guess" in labels else labels["status"] != "no_votes"]
targets = labels.filter(regex="^p_").to_numpy()  # (items, classes)
"""


def show_labels(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    overview = diagnosis.once(_overview)
    st.markdown(f"#### {markdown(how_good(diagnosis))}")
    st.markdown(markdown(against_the_votes(diagnosis, overview)))
    if unsupported := len(overview.lists[items.UNSUPPORTED]):
        st.warning(
            f"On {count(unsupported, 'item')} the model chose a class that no source voted for. "
            f"See **{items.UNSUPPORTED}** below.",
            icon=":material/warning:",
        )
    score = diagnosis.measures.against_majority
    chart, panel = st.columns([3, 2], gap="large") if score else (st.container(), None)
    chart.altair_chart(certainty_bars(overview.certainty), alt="Items by the probability of their label")
    if score and panel:
        with panel.container(border=True):
            _show_score(shown, score)
    _show_lists(shown, overview)
    offer_all_labels(shown.project)


def _overview(diagnosis: Diagnosis) -> LabelOverview:
    return items.label_overview(diagnosis.labelling.answers)


def _show_score(shown: ShownFit, score: GoldScore) -> None:
    votes, stick = shown.diagnosis.votes, Yardstick(shown.diagnosis.votes)
    how = ", cross-validated" if score.cross_validated else ""
    st.markdown(f"**{stick.name.capitalize()} on {count(score.gain.items, 'known label')}**{how}")
    model, majority = st.columns(2)
    model.metric("The model", stick.level(score.model_closeness))
    majority.metric(stick.baseline.capitalize(), stick.level(score.majority_closeness))
    if score.drawn:
        st.markdown(markdown(known.gain(score.gain, stick, "the model", stick.baseline)))
    else:
        st.markdown("That holds for those items alone, which may be unlike the rest.")
    change = shown.project.change_votes
    if votes.known.untaught:
        label = "Let them correct the other labels" if score.drawn else "Use them as their items' labels"
        st.button(label, on_click=change, args=[_taught], icon=":material/school:")
    elif len(votes.known.gold):
        st.button("Keep them for scoring only", on_click=change, args=[_untaught], type="tertiary")


def _taught(votes: Votes) -> Votes:
    return votes.with_known(votes.known.with_gold_teaching())


def _untaught(votes: Votes) -> Votes:
    return votes.with_known(votes.known.without_gold_teaching())


def _show_lists(shown: ShownFit, overview: LabelOverview) -> None:
    answers, lists = overview.answers, overview.lists
    names = [name for name, rows in lists.items() if len(rows)]
    name = items.ALL
    if len(names) > 1:
        name = st.pills(
            "Items to list",
            names,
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
        if not wants_totals(shown) and st.button("How many are in each class?", type="tertiary"):
            go_to("labels", tab="Totals")
