"""What the answers on Check have shown so far, and whether to go on."""

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.aims import Aim
from eotdash.analysis.known.firmness import contenders, firmness
from eotdash.analysis.totals.totals import Totals
from eotdash.analysis.verdict import judge
from eotdash.charts.totals import class_intervals, contender_bars
from eotdash.reports.checking import when_to_stop
from eotdash.ui.check.following import show_comparison
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.text import code, markdown
from eotdash.wording import count


def show_effect(shown: ShownFit, aim: Aim) -> None:
    diagnosis = shown.diagnosis
    with st.container(border=True):
        if aim != "totals" or not show_comparison(shown):
            _PICTURES[aim](diagnosis)
            _show_when_to_stop(diagnosis, aim)
        if known := len(diagnosis.votes.known):
            st.caption(f"{count(known, 'known label')} so far.")
    for alert in diagnosis.once(judge).alerts:
        st.warning(markdown(alert), icon=":material/priority_high:")


def _show_when_to_stop(diagnosis: Diagnosis, aim: Aim) -> None:
    firm = firmness(diagnosis, aim)
    if firm.enough:
        st.success(markdown(when_to_stop(firm)), icon=":material/done_all:")
    else:
        st.markdown(markdown(when_to_stop(firm)))


def _show_accuracy(diagnosis: Diagnosis) -> None:
    if (right := diagnosis.measures.accuracy) is None:
        st.metric("Labels that are right", "not measured")
        return
    st.metric("Labels that are right", f"{right.value:.0%}")
    st.markdown(
        f"90% interval {right.low:.0%} to {right.high:.0%}, from {count(right.items, 'random item')}."
    )
    if error := diagnosis.measures.error:
        st.markdown(
            f"They are **{error.value:.2f} grades** off on average ({error.low:.2f} to {error.high:.2f})."
        )
    if len(diagnosis.ranking.order) > 1 and not diagnosis.divided:
        st.markdown(f"{code(diagnosis.ranking.worst_first[-1])} ranks first.")


def _show_contenders(diagnosis: Diagnosis) -> None:
    table = contenders(diagnosis)
    st.markdown(f"**{code(table['source'].iloc[0])} is expected to be right most often.**")
    st.altair_chart(contender_bars(table.head(5)), alt="Each source's chance of being the best")
    first = diagnosis.ranking.worst_first[-1]
    if first != table["source"].iloc[0] and not diagnosis.divided:
        st.caption(f"Health ranks {code(first)} first, since it counts every class equally.")


def _show_totals(diagnosis: Diagnosis) -> None:
    table = diagnosis.once(Totals.of).table().head(len(diagnosis.votes.classes))
    st.altair_chart(class_intervals(table.nlargest(6, "value").sort_index()), alt="Each class's true share")


def _show_what_is_left(diagnosis: Diagnosis) -> None:
    answers = diagnosis.labelling.answers
    wrong = (1 - answers.chance[diagnosis.votes.voted]).sum()
    st.metric("Labels that are expected to be wrong", f"{wrong:,.0f}")


_PICTURES = {
    "random": _show_accuracy,
    "best-source": _show_contenders,
    "totals": _show_totals,
    "labels": _show_what_is_left,
}
