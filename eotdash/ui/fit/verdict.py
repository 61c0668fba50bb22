"""The top of the Fit page: the verdict on the shown fit, and the button that starts the next."""

import streamlit as st

from eotdash.analysis.verdict import diagnostics_table, judge
from eotdash.model.size import estimate_bytes
from eotdash.ui.shell import session
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count
from eotdash.workspace.project import Project

_MEMORY_WORTH_A_WORD = 2
"""In gigabytes. Any laptop can spare less than that without notice."""


def show_verdict() -> None:
    shown = session.shown_fit()
    if shown is None:
        st.markdown("A fit works out each item's label and each source's quality.")
        return
    verdict = shown.diagnosis.once(judge)
    points = [f"- {markdown(line)}" for line in (*verdict.alerts, *verdict.cautions)]
    text = "\n".join([f"**{verdict.headline}**\n", *points])
    if verdict.sound:
        st.success(text, icon=":material/check_circle:")
    else:
        st.warning(text, icon=":material/warning:")
    session.name_the_left_out(shown)


def show_fit_button(project: Project) -> None:
    votes, settings, shown = project.votes(), project.settings(), session.shown_fit()
    is_current = not project.needs_a_fit()
    with st.container(horizontal=True, vertical_alignment="center"):
        if shown and st.button("See the ranking", type="primary" if is_current else "secondary"):
            session.go_to("health")
        st.button(
            session.fit_label(project, "Fit again" if shown else "Fit"),
            type="secondary" if is_current else "primary",
            icon=":material/play_arrow:",
            disabled=session.is_fitting(project),
            on_click=session.start_fit,
        )
        if shown:
            with st.popover(f"Diagnostics of fit {shown.saved.number}"):
                st.table(diagnostics_table(shown.diagnosis.posterior), hide_index=True, border="horizontal")
        used = votes.without_sources(settings.exclude)
        said = f"{count(len(used), 'vote')} from {count(len(used.sources), 'source')}."
        if (gigabytes := estimate_bytes(votes, settings) / 2**30) >= _MEMORY_WORTH_A_WORD:
            said += f" Needs about {gigabytes:.1f} GB of memory."
        st.caption(said)
