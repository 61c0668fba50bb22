"""A project's fits, and what moved between any two."""

import pandas as pd
import streamlit as st

from eotdash.analysis.fit_comparison import FitComparison, compare_fits
from eotdash.charts.fit_comparison import moves_chart
from eotdash.ui.projects.listing import when
from eotdash.ui.widgets.text import code
from eotdash.wording import count
from eotdash.workspace.changes import describe, what_changed
from eotdash.workspace.disk.manifest import SavedFit
from eotdash.workspace.project import Project

CHARTED_SOURCES = 20


def show_history(project: Project) -> None:
    fits, shown = project.fits()[::-1], project.shown_fit()
    rows = [
        {"Fit": saved.number, "On show": saved == shown, "Finished": when(saved.finished)}
        | {name.capitalize() if name.isascii() else name: text for name, text in describe(settings).items()}
        | {"Left out": ", ".join(settings.exclude)}
        for saved in fits
        for settings in [saved.request.settings]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    if len(fits) == 1:
        st.caption("Every fit is kept. Fit again with other settings, and you can compare the two here.")
        return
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
    if before == after:
        st.caption("Choose two different fits to compare.")
    else:
        _show_comparison(compare_fits(project.diagnosis(before), project.diagnosis(after)), before, after)


@st.dialog("Delete this fit?")
def _delete(project: Project, saved: SavedFit) -> None:
    st.markdown(f"Fit {saved.number} will go for good.")
    if st.button("Delete for good", type="primary"):
        project.delete_fit(saved)
        st.rerun()


def _choose(label: str, fits: tuple[SavedFit, ...], default: int) -> SavedFit:
    by_name = {f"Fit {saved.number}": saved for saved in fits}
    return by_name[st.selectbox(label, list(by_name), default, width=160)]


def _show_comparison(moved: FitComparison, before: SavedFit, after: SavedFit) -> None:
    old, new = f"Fit {before.number}", f"Fit {after.number}"
    finding = f"**{len(moved.labels):,} of {count(moved.shared_items, 'label')} changed.**"
    largest = moved.sources.iloc[0]
    if abs(largest["change"]) >= 0.0005:
        finding += (
            f" The estimated accuracy of {code(largest['source'])} moved most, "
            f"from {largest['accuracy_before']:.1%} to {largest['accuracy_after']:.1%}."
        )
    changes = "; ".join(what_changed(before.request, after.request)) or "nothing"
    st.markdown(f"{finding}  \nWhat differs between the fits: {changes}.")
    if len(moved.sources) > CHARTED_SOURCES:
        st.caption(f"The chart has the {CHARTED_SOURCES} sources that moved most.")
    st.altair_chart(moves_chart(moved.sources.head(CHARTED_SOURCES), old, new))
    sources, labels = st.columns([2, 1])
    percent = {
        "accuracy_before": f"Estimated accuracy, {old}",
        "accuracy_after": f"Estimated accuracy, {new}",
        "change": "Change",
    }
    names = {"source": "Source", "rank_before": f"Rank, {old}", "rank_after": f"Rank, {new}"}
    sources.dataframe(
        moved.sources.assign(**{column: 100 * moved.sources[column] for column in percent}),
        hide_index=True,
        placeholder="–",
        column_order=[*names, *percent],
        column_config=names
        | {
            column: st.column_config.NumberColumn(
                name, format="%+.1f points" if column == "change" else "%.1f%%"
            )
            for column, name in percent.items()
        },
    )
    if len(moved.labels):
        labels.dataframe(
            moved.labels, hide_index=True, column_config={"item": "Item", "before": old, "after": new}
        )
