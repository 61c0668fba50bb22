"""A blind sheet for an expert without the dashboard, and the same coming back filled."""

import streamlit as st

from eotdash.analysis.known.aims import Aim
from eotdash.analysis.known.sheet import blind_sheet
from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.forms import with_sides
from eotdash.readers.side_tables import open_side_file
from eotdash.ui.shell.session import ShownFit, leave_notice
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import code
from eotdash.votes import Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

# Not a typed number: that takes effect only as the click on Download lands, and the two would race.
_SIZES = (20, 50, 100, 200, 500, 1000)
_TURN, _NO_LABEL, _NEW_CLASS = "sheet turn", "(no label)", "(a new class)"


def show_sheet(shown: ShownFit, aim: Aim) -> None:
    with st.expander("For an expert without the dashboard"):
        st.markdown(
            "Hand over a blind sheet. They fill in `label`, from the top, as far as they like. Sheets add up."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.segmented_control("Items", _SIZES, default=100, required=True)
            csv_button(
                f"Download a sheet of {size:,}",
                lambda: blind_sheet(shown.diagnosis, size, aim),
                "check.csv",
                key=f"sheet of {size} {aim}",
            )
        turn = st.session_state.get(_TURN, 0)
        if file := st.file_uploader("The filled sheet", key=f"sheet {turn}"):
            try:
                _add(shown.project, (file.name, file.getvalue()), {})
            except UnknownLabelsError as unknown:
                if (merge := _ask(unknown)) is not None:
                    _add(shown.project, (file.name, file.getvalue()), merge)


def _add(project: Project, file: tuple[str, bytes], merge: dict[str, str]) -> None:
    table, before = open_side_file(file), _anchors(project.all_votes())
    project.change_questions(
        lambda form: with_sides(form, project.question, None, None, table, merge=merge)[0]
    )
    added = _anchors(project.all_votes()) - before
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1
    leave_notice(
        f"{count(added, 'known label')} added." if added else "The sheet has labels for no new item."
    )
    st.rerun()


def _anchors(form: dict[str, Votes]) -> int:
    return sum(len(votes.known.anchors) for votes in form.values())


def _ask(unknown: UnknownLabelsError) -> dict[str, str] | None:
    """What each value that is no class stands for, once the user has said."""
    with st.form("unknown labels"):
        st.markdown("**Some labels in the sheet are none of the classes.** Nothing has been added yet.")
        options = [*unknown.classes, _NO_LABEL, _NEW_CLASS]
        said = {
            value: st.selectbox(f"{code(value)} means", options, options.index(nearest))
            for value, nearest in unknown.nearest.items()
        }
        if not st.form_submit_button("Add the labels", type="primary"):
            return None
    return {value: {_NO_LABEL: "", _NEW_CLASS: value}.get(choice, choice) for value, choice in said.items()}
