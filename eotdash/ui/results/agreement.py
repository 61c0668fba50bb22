"""Agreement between the sources, overall and by any item column, as a section of a page."""

import pandas as pd
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.review import Review
from eotdash.analysis.groups import slices
from eotdash.charts.agreement import FEW_ITEMS, pairwise_chart, slice_chart
from eotdash.tally.agreement import Agreement, agreement, busiest, pairwise_agreement
from eotdash.ui.results.findings import show_review
from eotdash.ui.widgets.text import code

MOST_SOURCES = 20
GREY = f"A grey figure rests on fewer than {FEW_ITEMS} items."
MATCH_RATE = (
    "The match rate is the share of a source's votes that match the others, on the items that the others "
    "settled. It is not the estimated accuracy."
)
ALPHA = "1 is full agreement, and 0 is what chance would give. It is undefined when only one class is voted."


def show_agreement(fit: Diagnosis) -> None:
    _show_figures(fit.once(_agreement))
    sources = fit.once(_busiest)
    if len(fit.votes.sources) > MOST_SOURCES:
        st.markdown(f"The charts have the {MOST_SOURCES} sources with the most votes.")
    pairs = fit.once(_pairs, sources)
    if len(pairs):
        st.caption(f"How often two sources give the same class to the items that they share. {GREY}")
        st.altair_chart(pairwise_chart(pairs, sources), alt="Agreement of each pair of sources")
    if columns := slices.slice_columns(fit.votes):
        st.subheader("Slices")
        column = st.selectbox(
            "Slice the results by", columns, None, placeholder="Choose an item column", width=360
        )
        if column is not None:
            _show_slices(fit, column, sources)


def _show_figures(found: Agreement) -> None:
    if found.raw is None:
        st.markdown("No item has votes from two sources, so there is no agreement to measure.")
        return
    with st.container(horizontal=True):
        st.metric(
            "Raw agreement",
            f"{found.raw:.0%}",
            help="How often two sources give an item the same class.",
        )
        st.metric(
            "Krippendorff's alpha", "undefined" if found.alpha is None else f"{found.alpha:z.2f}", help=ALPHA
        )
        st.metric("Items with two or more sources", f"{found.items:,}")


def _show_slices(fit: Diagnosis, column: str, sources: tuple[str, ...]) -> None:
    table, by_source = fit.once(_slice_tables, column)
    alpha = table["alpha"].map("{:z.2f}".format, na_action="ignore").fillna("undefined")
    st.dataframe(
        table.assign(alpha=alpha, agreement=100 * table["agreement"]),
        hide_index=True,
        column_config={
            "slice": "Slice",
            "items": st.column_config.NumberColumn("Items", format="localized"),
            "votes": st.column_config.NumberColumn("Votes", format="localized"),
            "agreement": st.column_config.NumberColumn("Raw agreement", format="%.0f%%"),
            "alpha": st.column_config.TextColumn("Krippendorff's alpha", help=ALPHA, alignment="right"),
        },
    )
    by_source = by_source[by_source["source"].isin(sources)]
    if len(by_source):
        st.caption(f"{MATCH_RATE} {GREY}")
        st.altair_chart(
            slice_chart(by_source, sources, table["slice"].tolist()), alt="Each source in each slice"
        )
    value = st.selectbox(
        "Findings within one slice", table["slice"], None, placeholder="Choose a slice", width=360
    )
    if value is not None:
        st.subheader(f"Where {code(column)} is {code(value)}")
        show_review(fit.once(_slice_diagnosis, column, value), "slice")


def _agreement(fit: Diagnosis) -> Agreement:
    return agreement(fit.votes)


def _busiest(fit: Diagnosis) -> tuple[str, ...]:
    return busiest(fit.votes, MOST_SOURCES)


def _pairs(fit: Diagnosis, sources: tuple[str, ...]) -> pd.DataFrame:
    return pairwise_agreement(fit.votes.without_sources({*fit.votes.sources} - {*sources}))


def _slice_tables(fit: Diagnosis, column: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    checks = fit.review.checks
    return slices.slice_table(checks, column), slices.sources_by_slice(checks, column)


def _slice_diagnosis(fit: Diagnosis, column: str, value: str) -> Review:
    return Review(slices.slice_checks(fit.review.checks, column, value))
