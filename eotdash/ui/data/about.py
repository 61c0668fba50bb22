"""What the user says of the classes and the sources: a scale, groups, kinds, names and a reference."""

from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import streamlit as st

from eotdash.readers.assembly.scale import in_order, unordered, with_scale
from eotdash.readers.roster import renamed, with_groups, with_reference
from eotdash.reports.known import KIND_NAMES, kinds_in_words
from eotdash.tally.sources.kinds import kinds_of
from eotdash.tally.sources.profiles import profile
from eotdash.ui.data.known import ask_whether_random, show_known
from eotdash.ui.shell import session
from eotdash.ui.widgets.text import code, code_list
from eotdash.votes import SourceKind, Votes
from eotdash.workspace.project import Project

_NO_SCALE, _SCALE = "No order", "A scale"


def show_scale(project: Project) -> None:
    votes = project.votes()
    if len(votes.classes) < 3:
        return
    label = "The classes have no order"
    if votes.question.ordered:
        label = f"The classes are a scale, from {code(votes.classes[0])} to {code(votes.classes[-1])}"
    key = f"scale {project.id} {hash((votes.classes, votes.question.ordered))}"
    with st.popover(label, icon=":material/linear_scale:"), st.form(key, border=False):
        kind = st.radio("The classes are", [_NO_SCALE, _SCALE], int(votes.question.ordered), horizontal=True)
        start = with_scale(votes, True, votes.question.ordered)[0].classes
        grades = st.multiselect(
            "Grades, lowest first",
            votes.classes,
            start,
            help="Remove some, and add them back in order.",
            wrap=True,
        )
        if st.form_submit_button("Save"):
            if kind == _SCALE and len(grades) < len(votes.classes):
                st.error(
                    f"The scale lacks {code_list([name for name in votes.classes if name not in grades])}."
                )
                return
            project.change_votes(lambda old: in_order(old, grades) if kind == _SCALE else unordered(old))
            st.rerun()


def show_sources(project: Project) -> None:
    votes = project.votes()
    ask_whether_random(project)
    _show_kind(project)
    show_known(project)
    with st.expander("Name and group the sources, or choose a reference", icon=":material/groups:"):
        choose_reference(project)
        table = pd.DataFrame(
            {
                "source": votes.sources,
                "group": [votes.roster.groups.get(name, "") for name in votes.sources],
                "kind": [votes.roster.kinds.get(name) for name in votes.sources],
            }
        )
        config = {
            "source": st.column_config.TextColumn("Source", required=True),
            "group": st.column_config.TextColumn(
                "Group", help="Such as a vendor, a cohort or a prompt family."
            ),
            "kind": st.column_config.SelectboxColumn(
                "Kind",
                options=get_args(SourceKind),
                help="Left empty, it is guessed. Only a person is offered a meeting.",
            ),
        }
        with st.form(f"sources {project.id} {hash(tuple(table.itertuples()))}", border=False):
            edited = st.data_editor(table, hide_index=True, column_config=config, placeholder="")
            if st.form_submit_button("Save the changes"):
                edited = edited.set_axis(pd.Index(votes.sources)).fillna("").map(str.strip)
                project.change_all_votes(lambda old: _as_edited(old, edited))
                if project.shown_fit() and session.changes_since_fit(project):
                    session.start_fit()
                st.rerun()


def _show_kind(project: Project) -> None:
    """The guess at what the sources are, which one click changes."""
    kinds = _kinds(project.folder, project.entry().votes, project.votes())
    shared = kinds[0] if len(set(kinds)) == 1 else None
    key = f"kind {project.id} {hash(kinds)}"

    def say() -> None:
        kind = st.session_state[key]
        project.change_all_votes(
            lambda old: old.with_roster(old.roster.with_kinds(dict.fromkeys(old.sources, kind)))
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        told = len(project.votes().roster.kinds) == len(kinds)
        mix = "" if shared else f" {kinds_in_words(kinds)}. Or are they all"
        st.markdown(
            f"The sources {'are' if told else 'look like'}{mix}",
            help="Models tend to make the same mistakes, so their agreement counts for less than people's.",
            width="content",
        )
        st.segmented_control(
            "What the sources are",
            list(KIND_NAMES),
            default=shared,
            format_func=KIND_NAMES.__getitem__,
            required=shared is not None,
            key=key,
            on_change=say,
            label_visibility="collapsed",
        )


@st.cache_data(max_entries=16, show_spinner=False)
def _kinds(folder: Path, name: str, _votes: Votes) -> tuple[SourceKind, ...]:
    """The folder and the name stand for the votes. No search for copies is needed."""
    return kinds_of(_votes.roster, profile(_votes, np.arange(len(_votes.sources), dtype=np.int32)))


def _as_edited(votes: Votes, edited: pd.DataFrame) -> Votes:
    """The table has the open question's sources. Another question may have fewer, and others."""
    edited = edited[edited.index.isin(votes.sources)]
    nothing = dict.fromkeys(votes.sources)
    groups, kinds = (
        {name: value for name, value in {**old, **edited[column].to_dict()}.items() if value}
        for column, old in (("group", votes.roster.groups), ("kind", votes.roster.kinds))
    )
    votes = votes.with_roster(votes.roster.with_groups(nothing).with_kinds(nothing | kinds))
    votes = with_groups(votes, groups)
    return renamed(votes, edited["source"].to_dict())


def _set_reference(project: Project, wanted: list[str]) -> None:
    def change(form: dict[str, Votes]) -> dict[str, Votes]:
        everyone = {name for votes in form.values() for name in votes.sources}
        return {
            question: with_reference(votes, {*wanted} & {*everyone, *votes.roster.groups.values()}, everyone)
            for question, votes in form.items()
        }

    project.change_questions(change)


def choose_reference(project: Project) -> None:
    votes = project.votes()
    groups = sorted({*votes.roster.groups.values()} - {*votes.sources})
    chosen, left = list[str](), [name for name in votes.roster.reference if name in votes.sources]
    for group in groups:
        if (members := {name for name, own in votes.roster.groups.items() if own == group}) <= {*left}:
            chosen, left = [*chosen, group], [name for name in left if name not in members]
    key = f"reference {project.id} {hash((*chosen, *left))}"
    st.multiselect(
        "Reference",
        [*groups, *votes.sources],
        chosen + left,
        lambda name: f"{name} (group)" if name in groups else name,
        key,
        help="Where it voted, its consensus is the label. Everyone else is scored against it.",
        on_change=lambda: _set_reference(project, st.session_state[key]),
        placeholder="The sources or group to take as the standard",
        select_all=False,
    )
