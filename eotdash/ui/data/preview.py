"""An upload before it is kept: what came of reading it, and the buttons that keep it."""

from dataclasses import replace

import streamlit as st

from eotdash.errors import InputError
from eotdash.readers.batches import add_batch, restarted_ids, same_content
from eotdash.readers.options import AmbiguousError
from eotdash.readers.read import Reading
from eotdash.readers.side_tables import with_side_tables
from eotdash.readers.source_names import with_names
from eotdash.ui.data import account, corrections, coverage
from eotdash.ui.data.upload import Upload, clear_files
from eotdash.ui.shell import session
from eotdash.ui.widgets.text import code, markdown
from eotdash.votes import Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

MOST_NAMED = 30


def show_preview(upload: Upload, project: Project | None, next_round: bool) -> None:
    """With `next_round`, the votes can only join the open project."""
    if not upload.files:
        _add_side_files(upload, project)
        return
    outcome = upload.read()
    reading = None
    with st.container():
        if isinstance(outcome, AmbiguousError):
            corrections.ask(upload, outcome)
        elif isinstance(outcome, InputError):
            _show_problem(outcome, project)
        else:
            reading, facts = outcome
            _show_doubts(upload, reading, facts)
            if project and next_round:
                _add_batch(upload, reading, project)
            else:
                reading = replace(reading, votes=_ask_for_names(reading.votes))
                _buttons(upload, reading, project)
            _show_account(upload, reading)
    corrections.show_corrections(upload, reading)
    if reading:
        account.show_first_items(reading.votes)


def _show_doubts(upload: Upload, reading: Reading, facts: coverage.Overview) -> None:
    st.markdown(f"Read {coverage.in_words(reading.votes)}.")
    for doubt in reading.doubts:
        st.warning(markdown(doubt), icon=":material/help:")
    corrections.question(upload, reading)
    coverage.warn_of_few_sources(facts)


def _ask_for_names(votes: Votes) -> Votes:
    if len(votes.sources) > MOST_NAMED or not all(map(str.isdecimal, votes.sources)):
        return votes
    with st.expander(
        "The file gives each source only a number. Name them (optional)", icon=":material/badge:"
    ):
        fields = st.container(horizontal=True)
        names = {
            source: fields.text_input(f"Source {source}", width=150)
            for source in sorted(votes.sources, key=int)
        }
    return with_names(votes, names)


def _show_account(upload: Upload, reading: Reading) -> None:
    st.subheader("How it was read", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        account.show_layouts(reading)
        st.markdown("\n".join(f"- {markdown(n)}" for n in reading.notes if n not in reading.doubts))
    with right:
        account.show_values(reading)
        corrections.abstentions(upload, reading)


def _show_problem(problem: InputError, project: Project | None) -> None:
    unchanged = f"\n\nThe open project, {code(project.name)}, is unchanged." if project else ""
    st.error(markdown(problem.message) + unchanged, icon=":material/error:")


def _buttons(upload: Upload, reading: Reading, project: Project | None) -> None:
    with st.container(horizontal=True):
        too_few = len(reading.votes.classes) < 2
        fit = st.button("Fit these votes", type="primary", icon=":material/arrow_forward:", disabled=too_few)
        load = st.button("Load without fitting")
        if project is not None:
            with st.popover("Add to the open project", icon=":material/library_add:"):
                _add_batch(upload, reading, project)
    if fit or load:
        session.open_votes(reading.votes, upload.name(reading))
        clear_files()
        if fit:
            session.start_fit()
            session.go_to("health")
        st.rerun()


def _add_batch(upload: Upload, reading: Reading, project: Project) -> None:
    st.markdown(f"They join {code(project.name)} as its next round. Items and sources are matched by name.")
    name, votes = upload.name(reading), reading.votes
    minted = all(layout.minted for _, layout in reading.layouts)
    same = same_content(project.votes(), votes, minted)
    restarted = restarted_ids(project.votes(), votes) - same.keys()
    if same:
        st.info(f"Lined up {count(len(same), 'item')} that the project has under another id.")
    if restarted:
        st.info(
            f"The project has {len(restarted):,} of these ids for other content. Both are kept, as two items."
        )
    known = len(set(votes.items).intersection(project.votes().items) - restarted - same.keys())
    new_items = bool(known) and st.checkbox(
        f"These are other items, though the project has {known:,} of their ids",
        not restarted and all(layout.numbered for _, layout in reading.layouts),
        help="Tick this where the ids are only row numbers.",
    )
    if st.button("Add and fit", type="primary"):
        expected = len(project.votes()) + len(votes)
        try:
            project.change_votes(
                lambda old: add_batch(old, votes, name, upload.options.repeats, new_items, minted)
            )
        except InputError as problem:
            _show_problem(problem, project)
            return
        if dropped := max(expected - len(project.votes()), 0):
            session.leave_notice(f"{count(dropped, 'vote')} exported twice or revised counted once.")
        clear_files()
        session.start_fit()
        session.go_to("rounds")


def _add_side_files(upload: Upload, project: Project | None) -> None:
    if project is None:
        st.info("Now add the files of votes.", icon=":material/upload_file:")
        return
    try:
        tables = upload.side_tables()
        sides = tables["items"], tables["gold"], tables["anchor"]
        votes, notes = with_side_tables(project.votes(), *sides)
    except InputError as problem:
        _show_problem(problem, project)
        return
    for note in notes:
        st.info(markdown(note))
    account.show_first_items(votes)
    if st.button("Add to the open project", type="primary", icon=":material/library_add:"):
        project.change_votes(lambda old: with_side_tables(old, *sides)[0])
        session.leave_notice("Added to the project.")
        clear_files()
        st.rerun()
