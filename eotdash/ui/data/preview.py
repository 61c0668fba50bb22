"""An upload before it is kept: what came of reading it, and the buttons that keep it."""

from dataclasses import replace

import streamlit as st

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.batches import restarted_ids, same_content
from eotdash.readers.forms import Form, add_round, with_groups_table, with_sides
from eotdash.readers.options import AmbiguousError
from eotdash.readers.read import Reading
from eotdash.readers.source_names import with_names
from eotdash.ui.data import account, corrections, coverage, questions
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
            kept = questions.choose_questions(upload, reading)
            _show_doubts(upload, reading, facts)
            if project and next_round:
                _add_batch(upload, reading, kept, project, {})
            else:
                names = _ask_for_names({s for each in upload.readings.values() for s in each.votes.sources})
                reading = replace(reading, votes=with_names(reading.votes, names))
                _buttons(upload, reading, kept, names, project)
            _show_account(upload, reading)
    corrections.show_corrections(upload, reading)
    if reading:
        account.show_first_items(reading.votes)


def _show_doubts(upload: Upload, reading: Reading, facts: coverage.Overview) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corrections.question(upload, reading)
        st.markdown(f"Read {coverage.in_words(reading.votes)}.")
    for doubt in reading.doubts:
        st.warning(markdown(doubt), icon=":material/help:")
    coverage.warn_of_few_sources(facts)


def _ask_for_names(sources: set[str]) -> dict[str, str]:
    if len(sources) > MOST_NAMED or not all(map(str.isdecimal, sources)):
        return {}
    with st.expander(
        "The file gives each source only a number. Name them (optional)", icon=":material/badge:"
    ):
        fields = st.container(horizontal=True)
        return {
            source: fields.text_input(f"Source {source}", width=150) for source in sorted(sources, key=int)
        }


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


def _buttons(
    upload: Upload, reading: Reading, kept: list[str], names: dict[str, str], project: Project | None
) -> None:
    form = {name: with_names(upload.readings[name].votes, names) for name in kept}
    with st.container(horizontal=True):
        too_few = all(len(votes.classes) < 2 for votes in form.values())
        label = f"Fit these {len(form):,} questions" if len(form) > 1 else "Fit these votes"
        fit = st.button(label, type="primary", icon=":material/arrow_forward:", disabled=too_few)
        load = st.button("Load without fitting", disabled=not form)
        if project is not None:
            with st.popover("Add to the open project", icon=":material/library_add:"):
                _add_batch(upload, reading, kept, project, names)
    if fit or load:
        session.open_votes(form, upload.name(reading))
        clear_files()
        if fit:
            session.start_fit()
            session.go_to("health")
        st.rerun()


def _add_batch(
    upload: Upload, reading: Reading, kept: list[str], project: Project, names: dict[str, str]
) -> None:
    st.markdown(f"They join {code(project.name)} as its next round. Items and sources are matched by name.")
    joining = questions.joining(upload, reading, kept, project)
    if not (more := {question: with_names(votes, names) for question, votes in joining.items()}):
        return
    # The questions share their items, so one of them stands for all.
    name, form = upload.name(reading), project.all_votes()
    sample = next((question for question in more if question in form), next(iter(more)))
    held, votes = form.get(sample) or project.votes(), more[sample]
    minted = all(layout.minted for _, layout in reading.layouts)
    same = same_content(held, votes, minted)
    restarted = restarted_ids(held, votes) - same.keys()
    if same:
        st.info(f"Lined up {count(len(same), 'item')} that the project has under another id.")
    if restarted:
        st.info(
            f"The project has {len(restarted):,} of these ids for other content. Both are kept, as two items."
        )
    known = len(set(votes.items.names).intersection(held.items.names) - restarted - same.keys())
    new_items = bool(known) and st.checkbox(
        f"These are other items, though the project has {known:,} of their ids",
        not restarted and all(layout.numbered for _, layout in reading.layouts),
        help="Tick this where the ids are only row numbers.",
    )
    if st.button("Add and fit", type="primary"):
        expected = _size(form) + _size(more)
        how = {"repeats": upload.options.repeats, "new_items": new_items, "minted": minted}
        try:
            project.change_questions(lambda old: add_round(old, more, name, **how))
        except InputError as problem:
            _show_problem(problem, project)
            return
        if dropped := max(expected - _size(project.all_votes()), 0):
            session.leave_notice(f"{count(dropped, 'vote')} exported twice or revised counted once.")
        clear_files()
        session.start_fit()
        session.go_to("rounds")


def _size(form: Form) -> int:
    return sum(map(len, form.values()))


def _add_side_files(upload: Upload, project: Project | None) -> None:
    if project is None:
        st.info("Now add the files of votes.", icon=":material/upload_file:")
        return

    def joined(form: Form) -> tuple[dict[str, Votes], list[Message]]:
        tables = upload.side_tables()
        form, notes = with_sides(form, project.question, tables["items"], tables["gold"], tables["anchor"])
        form, more = with_groups_table(form, tables["groups"]) if tables["groups"] else (form, [])
        return form, notes + more

    try:
        form, notes = joined(project.all_votes())
    except InputError as problem:
        _show_problem(problem, project)
        return
    for note in notes:
        st.info(markdown(note))
    account.show_first_items(form[project.question])
    if st.button("Add to the open project", type="primary", icon=":material/library_add:"):
        project.change_questions(lambda old: joined(old)[0])
        session.leave_notice("Added to the project.")
        clear_files()
        st.rerun()
