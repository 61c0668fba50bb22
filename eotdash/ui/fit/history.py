"""A project's fits, and what moved between any two."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.analysis.fit_comparison import FitComparison, compare_fits
from eotdash.charts.fit_comparison import moves_chart
from eotdash.ui.projects.listing import when
from eotdash.ui.widgets.text import code
from eotdash.wording import count
from eotdash.workspace.changes import describe, what_changed
from eotdash.workspace.disk.manifest import SavedFit
from eotdash.workspace.project import Project

CHARTED_SOURCES = 20
_A_MOVE = 0.0005
"""A smaller change of accuracy would not show in a tenth of a percent."""


def show_history(project: Project) -> None:
    fits, shown = project.fits()[::-1], project.shown_fit()
    if len(fits) > 1:
        finding = st.container()
        before, after = _choose_two(project, fits, shown)
        if before == after:
            finding.markdown("Choose two different fits to compare.")
        else:
            _show_comparison(project, before, after, finding)
    else:
        st.markdown("Every fit is kept. Fit with other settings, and you can compare any two here.")
    if fits:
        rows = [_row(project, saved, saved == shown) for saved in fits]
        st.dataframe(pd.DataFrame(rows), hide_index=True, alt="Every fit")


def _row(project: Project, saved: SavedFit, is_shown: bool) -> dict[str, object]:
    row: dict[str, object] = {"Fit": saved.number, "On show": is_shown, "Finished": when(saved.finished)}
    for name, text in describe(saved.request.settings).items():
        row[name.capitalize() if name.isascii() else name] = text
    return row | {"Left out": ", ".join(project.left_out_of(saved))}


def _choose_two(
    project: Project, fits: tuple[SavedFit, ...], shown: SavedFit | None
) -> tuple[SavedFit, SavedFit]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        before, after = _choose("Compare", fits, 1), _choose("With", fits, 0)
        st.button(
            f"Show fit {before.number} on every page",
            disabled=before == shown,
            on_click=project.go_back_to,
            args=[before],
        )
        if st.button(f"Delete fit {before.number}", disabled=before in (shown, fits[0])):
            _delete(project, before)
    return before, after


@st.dialog("Delete this fit?")
def _delete(project: Project, saved: SavedFit) -> None:
    st.markdown(f"Fit {saved.number} will go for good.")
    if st.button("Delete for good", type="primary"):
        project.delete_fit(saved)
        st.rerun()


def _choose(label: str, fits: tuple[SavedFit, ...], default: int) -> SavedFit:
    by_name = {f"Fit {saved.number}": saved for saved in fits}
    return by_name[st.selectbox(label, list(by_name), default, width=160)]


def _show_comparison(project: Project, before: SavedFit, after: SavedFit, finding: DeltaGenerator) -> None:
    moved = compare_fits(project.diagnosis(before), project.diagnosis(after), project.votes().roster)
    changes = what_changed(project.renamed(before.request), project.renamed(after.request))
    finding.markdown(
        f"{_what_moved(moved)}  \nWhat differs between the fits: {'; '.join(changes) or 'nothing'}."
    )

    old, new = f"Fit {before.number}", f"Fit {after.number}"
    if len(moved.sources) > CHARTED_SOURCES:
        st.caption(f"The chart has the {CHARTED_SOURCES} sources that moved most.")
    st.altair_chart(
        moves_chart(moved.sources.head(CHARTED_SOURCES), old, new), alt="Each source in both fits"
    )
    sources, labels = st.columns([2, 1])
    with sources:
        _show_sources(moved.sources, old, new)
    if len(moved.labels):
        titles = {"item": "Item", "before": old, "after": new}
        labels.dataframe(moved.labels, hide_index=True, column_config=titles, alt="The labels that changed")


def _what_moved(moved: FitComparison) -> str:
    said = f"**{len(moved.labels):,} of {count(moved.shared_items, 'label')} changed.**"
    largest = moved.sources.iloc[0]
    if abs(largest["change"]) >= _A_MOVE:
        said += (
            f" The estimated accuracy of {code(largest['source'])} moved most, "
            f"from {largest['accuracy_before']:.1%} to {largest['accuracy_after']:.1%}."
        )
    return said


def _show_sources(sources: pd.DataFrame, old: str, new: str) -> None:
    number = st.column_config.NumberColumn
    shares = {
        "accuracy_before": number(f"Accuracy, {old}", format="%.1f%%"),
        "accuracy_after": number(f"Accuracy, {new}", format="%.1f%%"),
        "change": number("Change", format="%+.1f points"),
    }
    names = {"source": "Source", "rank_before": f"Rank, {old}", "rank_after": f"Rank, {new}"}
    st.dataframe(
        sources.assign(**{column: 100 * sources[column] for column in shares}),
        hide_index=True,
        placeholder="–",
        column_order=[*names, *shares],
        column_config={**names, **shares},
        alt="Each source in both fits",
    )
