"""Agreement by any item column and, once there is a fit, each source and the findings in each slice."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.review import Review
from eotdash.analysis.groups import slices
from eotdash.analysis.groups.agreement import Study
from eotdash.charts.agreement import slice_chart
from eotdash.ui.agreement.breakdowns import GREY, show_intervals, show_table
from eotdash.ui.results.findings import show_review
from eotdash.ui.shell.session import ShownFit, mark_older_results, shown_fit
from eotdash.ui.widgets.text import code

MATCH_RATE = (
    "The match rate is the share of a source's votes that match the others, on the items where their answer "
    "is clear. It is not the estimated accuracy."
)
_slice_table = lru_cache(maxsize=4)(Study.slices)


def show_slices(study: Study) -> None:
    column = st.selectbox("Slice by", slices.slice_columns(study.votes), width=360)
    table = _slice_table(study, column)
    show_intervals(table, "slice", study.alpha.value)
    show_table(table, "slices")
    if (shown := shown_fit()) and column in slices.slice_columns(shown.diagnosis.votes):
        _show_fitted(shown, column, study.busiest)
    else:
        st.caption("After a fit, each source's match rate and the findings are shown by slice too.")


def _show_fitted(shown: ShownFit, column: str, sources: tuple[str, ...]) -> None:
    st.subheader("Each source in each slice")
    mark_older_results(shown.project, offer_fit=False)
    fit = shown.diagnosis
    names, by_source = fit.once(_by_source, column)
    by_source = by_source[by_source["source"].isin(sources)]
    if len(by_source):
        st.caption(f"{MATCH_RATE} {GREY}")
        st.altair_chart(slice_chart(by_source, sources, names), alt="Each source in each slice")
    value = st.selectbox("Findings within one slice", names, None, placeholder="Choose a slice", width=360)
    if value is not None:
        st.subheader(f"Where {code(column)} is {code(value)}")
        show_review(fit.once(_review, column, value), "slice")


def _by_source(fit: Diagnosis, column: str) -> tuple[list[str], pd.DataFrame]:
    names = list(slices.item_slices(fit.votes, column).categories)
    return names, slices.sources_by_slice(fit.review.checks, column)


def _review(fit: Diagnosis, column: str, value: str) -> Review:
    return Review(slices.slice_checks(fit.review.checks, column, value))
