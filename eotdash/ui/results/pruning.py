"""Pruning's first tab: the finding, the what-if, and under it the plans."""

from dataclasses import replace

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import group_table
from eotdash.analysis.sources.what_if import Outcome
from eotdash.charts.pruning import accuracy_curve, with_choice
from eotdash.charts.theme import Spec
from eotdash.reports import plans as sentences
from eotdash.reports.yardstick import Yardstick
from eotdash.ui.results import plans, what_if
from eotdash.ui.results.prices import show_prices
from eotdash.ui.results.rules import show_each_rule
from eotdash.ui.shell.session import ShownFit, go_to, require_project, start_fit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count


def show_whom_to_keep(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    offers = plans.offers_on_show(shown)
    has_rules = diagnosis.profiles.mostly_rules
    # A team that is not paid by the vote would rather hear first who holds it back.
    plans_lead = has_rules or sentences.pays_by_the_vote(diagnosis) or not diagnosis.suggestion.sources
    listed = None
    if has_rules:
        listed = show_each_rule(diagnosis)
        st.subheader("Try dropping some")
        if offers:
            plans.show_finding(offers)
    elif offers and plans_lead:
        plans.show_finding(offers)
    else:
        _show_suggestion(diagnosis)

    # Among rules, or between camps, the ranking is a poor guide, so no curve drops "the worst".
    has_curve = len(diagnosis.pruner.curve) > 1 and not has_rules and not diagnosis.divided
    left, right = (
        st.columns([8, 7], gap="medium") if has_curve or offers else (st.container(), st.container())
    )
    with left:
        choice = what_if.choose(diagnosis, offers, listed, plans_lead)
        outcome = diagnosis.pruner.outcome(choice.dropped)
        if offers and choice.plan is not None:
            what_if.show_plan(offers, choice.plan)
            plans.show_rule(offers, choice.plan)
        else:
            what_if.show_outcome(diagnosis, choice.dropped, outcome)
            _show_actions(diagnosis, choice.dropped, outcome)
    with right:
        if has_curve and choice.plan is None:
            _show_curve(diagnosis, choice.dropped, outcome, with_finding=bool(offers and plans_lead))
        elif offers:
            plans.show_chart(offers, choice.plan)

    if diagnosis.reference:
        st.caption("The vote is taken among the sources outside the reference, and scored against it.")
    _show_groups(diagnosis)
    show_prices(shown)
    if offers:
        plans.show_table(offers, with_finding=not plans_lead)


def _show_suggestion(diagnosis: Diagnosis) -> None:
    finding = markdown(sentences.pruning(diagnosis))
    if suggested := diagnosis.suggestion.sources:
        who = "the worst source" if len(suggested) == 1 else f"the {len(suggested):,} worst sources"
        baseline = Yardstick(diagnosis.votes).baseline.capitalize()
        st.markdown(f"#### {baseline} should do better without {who}.\n\n{finding}")
        return
    st.markdown(f"#### {finding}")
    if saving := sentences.saving(diagnosis):
        st.markdown(markdown(saving))


def _show_curve(diagnosis: Diagnosis, dropped: list[str], after: Outcome, with_finding: bool) -> None:
    chart = with_choice(
        diagnosis.once(_curve), len(dropped), Yardstick(diagnosis.votes).figure(after.accuracy)
    )
    st.vega_lite_chart(chart, alt="Accuracy of majority vote against the number of sources dropped")
    if with_finding:
        st.caption(markdown(sentences.pruning(diagnosis)))


def _curve(diagnosis: Diagnosis) -> Spec:
    pruner, stick = diagnosis.pruner, Yardstick(diagnosis.votes)
    return accuracy_curve(
        pruner.curve.assign(accuracy=stick.figure(pruner.curve["accuracy"])),
        model=stick.figure(pruner.model_accuracy),
        suggested=len(diagnosis.suggestion.sources),
        majority=stick.baseline.capitalize(),
        title=f"Estimated {stick.name}",
        form=stick.form,
    )


def _show_groups(diagnosis: Diagnosis) -> None:
    table, stick = diagnosis.once(group_table), Yardstick(diagnosis.votes)
    if table.empty or table["without"].isna().all() or diagnosis.divided:
        return
    st.markdown(f"**Estimated {stick.name} without each group**")
    shown = table.dropna(subset="without").assign(without=lambda rows: rows["without"].map(stick.level))
    config = {"group": "Group", "sources": "Sources", "votes": "Votes", "without": "Without it"}
    st.dataframe(
        shown[list(config)], hide_index=True, column_config=config, width="content", alt="Each group"
    )


def _show_actions(fit: Diagnosis, dropped: list[str], after: Outcome) -> None:
    if not dropped:
        return
    left = len(fit.votes.sources) - len(dropped)
    if left < 3:
        st.warning(
            f"That leaves {count(left, 'source')}. After a refit, quality can't be told apart "
            "without a third source or known labels."
        )
    # The figures above are majority vote's, and say nothing of what a refit would give.
    if (now := fit.pruner.model_accuracy) > after.accuracy:
        stick = Yardstick(fit.votes)
        st.markdown(
            f"The labels that you have are still better, with an estimated {stick.name} of "
            f"**{stick.level(now)}**: the fit weighs poor sources down. A refit without them may do worse."
        )
    with st.container(horizontal=True):
        refit = st.button(
            "Refit without them",
            icon=":material/refresh:",
            disabled=not after.votes,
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
