"""The parts of the Pruning page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import group_table
from eotdash.analysis.sources.what_if import Outcome, Pruner
from eotdash.charts.pruning import accuracy_curve, with_choice
from eotdash.reports import headlines, known
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.shell.session import go_to, require_project, start_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code_list, markdown
from eotdash.wording import count

_WORST, _WEAKER = "Drop the worst", "Drop the clearly weaker"
_BY_HAND, _BY_GROUP = "Choose by hand", "Drop a group"


def show_suggestion(diagnosis: Diagnosis) -> None:
    if suggested := diagnosis.suggestion.sources:
        who = "the worst source" if len(suggested) == 1 else f"the {len(suggested):,} worst sources"
        st.markdown(
            f"#### {Yardstick(diagnosis.votes).baseline.capitalize()} should do better without {who}."
        )
        st.markdown(markdown(headlines.pruning(diagnosis)))
    else:
        st.markdown(f"#### {markdown(headlines.pruning(diagnosis))}")
        check = (
            ""
            if diagnosis.truth.told.any()
            else " Labelling some items on Check may show a gain that the votes can't."
        )
        st.markdown((markdown(headlines.saving(diagnosis)) or "You can still try dropping some.") + check)
    if diagnosis.reference:
        st.caption("The vote is taken among the sources outside the reference, and scored against it.")


def show_groups(diagnosis: Diagnosis) -> None:
    table, stick = diagnosis.once(group_table), Yardstick(diagnosis.votes)
    if len(table) and table["without"].notna().any() and not diagnosis.divided:
        st.markdown(f"**Estimated {stick.name} without each group**")
        shown = table.dropna(subset="without").assign(without=lambda rows: rows["without"].map(stick.level))
        config = {"group": "Group", "sources": "Sources", "votes": "Votes", "without": "Without it"}
        st.dataframe(
            shown[list(config)], hide_index=True, column_config=config, width="content", alt="Each group"
        )


def choose_dropped(diagnosis: Diagnosis) -> list[str]:
    pruner, suggested, by_rank = diagnosis.pruner, diagnosis.suggestion.sources, not diagnosis.divided
    weaker = list(diagnosis.prunable_weaker)
    key = f"pruning {hash((pruner.order, suggested, by_rank))}"
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    most = len(pruner.curve) - 1
    groups = sorted(
        {
            pruner.votes.roster.groups[name]
            for name in pruner.votes.sources
            if name in pruner.votes.roster.groups
        }
    )
    # In a small team the clearly weaker are simply the worst, which the slider drops.
    scattered = by_rank and set(weaker) != set(pruner.order[: len(weaker)])
    ways = [_WORST] * bool(most and by_rank) + [_WEAKER] * scattered + [_BY_HAND] + [_BY_GROUP] * bool(groups)
    how = row.segmented_control(
        "How to choose",
        ways,
        default=ways[0],
        required=True,
        key=f"{key} way",
        label_visibility="collapsed",
        persist_state="session",
    )
    if how == _WORST:
        number = row.slider(
            "Sources to drop", 0, most, len(suggested), key=f"{key} number", persist_state="session"
        )
        return list(pruner.order[:number])
    if how == _WEAKER:
        return weaker
    if how == _BY_GROUP:
        chosen = row.multiselect(
            "Groups to drop", groups, key=f"{key} groups", placeholder="None", select_all=False
        )
        return [name for name in pruner.votes.sources if pruner.votes.roster.groups.get(name) in chosen]
    with row:
        start = st.session_state.get(f"{key} number", 0)
        return choose_by_hand(pruner, "Sources to drop" + ", worst first" * by_rank, pruner.order, start)


def choose_by_hand(pruner: Pruner, label: str, order: Sequence[str], start: int = 0) -> list[str]:
    """It opens with the first `start` of `order` chosen."""
    return st.multiselect(
        label,
        list(dict.fromkeys([*order, *pruner.votes.sources])),
        order[:start],
        key=f"pruning names {hash((pruner.order, pruner.votes.sources))} {start}",
        placeholder="None",
        select_all=False,
        persist_state="session",
    )


def show_outcome(pruner: Pruner, dropped: list[str], after: Outcome) -> None:
    before, stick = pruner.outcome([]), Yardstick(pruner.votes)
    who = (
        f"without {code_list(dropped)}"
        if dropped
        else f"of this fit's {count(len(pruner.votes.sources), 'source')}"
    )
    st.markdown(f"**{stick.baseline.capitalize()} {who}**")
    score, changed, ties, unvoted = st.columns(4, border=True)
    gain = f"{stick.gain(after.accuracy - before.accuracy)} {stick.unit}"
    score.metric(f"Estimated {stick.name}", stick.level(after.accuracy), gain if dropped else None)
    everything = f"of {count(len(pruner.votes.items), 'item')}"
    changed.metric("Labels changed", f"{after.changed:,}", everything, "off", delta_arrow="off")
    for tile, label, now, was in (
        (ties, "Ties", after.ties, before.ties),
        (unvoted, "Items with no vote", after.no_votes, before.no_votes),
    ):
        tile.metric(label, f"{now:,}", f"{now - was:+,}" if now != was else None, "inverse")
    if after.gain and dropped:
        st.markdown(markdown(known.gain(after.gain, stick, f"{stick.baseline} without them", "with them")))


def show_curve(diagnosis: Diagnosis, dropped: list[str], after: Outcome) -> None:
    chart = with_choice(
        diagnosis.once(_curve), len(dropped), Yardstick(diagnosis.votes).figure(after.accuracy)
    )
    st.vega_lite_chart(chart, alt="Accuracy of majority vote against the number of sources dropped")
    st.caption(
        "The estimate goes by an item's known label, or else by its probabilities, over the items "
        "with a vote."
    )


def _curve(diagnosis: Diagnosis) -> dict[str, Any]:
    pruner, stick = diagnosis.pruner, Yardstick(diagnosis.votes)
    curve = pruner.curve.assign(accuracy=stick.figure(pruner.curve["accuracy"]))
    words = stick.baseline.capitalize(), f"Estimated {stick.name}", stick.form
    return accuracy_curve(
        curve, stick.figure(pruner.model_accuracy), len(diagnosis.suggestion.sources), *words
    )


def show_actions(fit: Diagnosis, dropped: list[str], after: Outcome) -> None:
    left = len(fit.votes.sources) - len(dropped)
    if dropped and left < 3:
        st.warning(
            f"That leaves {count(left, 'source')}. After a refit, quality can't be told apart "
            "without a third source or gold."
        )
    with st.container(horizontal=True):
        refit = st.button(
            "Refit without them",
            type="primary",
            icon=":material/refresh:",
            disabled=not (dropped and after.votes),
        )
        csv_button(
            "Download the pruned votes",
            lambda: fit.votes.without_sources(dropped).to_frame(),
            "pruned-votes.csv",
            help=f"The {count(after.votes, 'vote')} that remain.",
        )
    if refit:
        project = require_project()
        left_out = project.renamed(replace(project.request(), settings=fit.settings)).settings.exclude
        start_fit(exclude=tuple(name for name in (*left_out, *dropped) if name in project.votes().sources))
        go_to("health")
