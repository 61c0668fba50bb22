"""An upload before it is kept: what came of reading it, and the buttons that keep it."""

import streamlit as st

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.forms import Form, with_groups_table, with_sides
from eotdash.readers.options import AmbiguousError
from eotdash.readers.read import Reading
from eotdash.readers.source_names import with_names
from eotdash.ui.data import account, corrections, coverage, questions
from eotdash.ui.data.mapper import show_mapper
from eotdash.ui.data.next_round import offer_to_add
from eotdash.ui.data.upload import Upload, clear_files
from eotdash.ui.shell import session
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import code, markdown
from eotdash.votes import Votes
from eotdash.workspace.project import Project

MOST_NAMED = 30


def show_preview(upload: Upload, project: Project | None, next_round: bool) -> None:
    """With `next_round`, the votes can only join the open project."""
    if not upload.files:
        _add_side_files(upload, project)
        return
    outcome = upload.read()
    reading = outcome if isinstance(outcome, Reading) else None
    top, mapper, rest = st.container(), st.container(), st.container()
    with top:
        corrections.say_whose_recipe(upload)
        if isinstance(outcome, InputError):
            show_problem(upload, outcome, project)
    with mapper:
        show_mapper(upload, reading)
    if reading:
        with rest:
            kept = questions.choose_questions(upload, reading)
            names = {} if next_round else _ask_for_names(upload)
            account.show_account(upload, reading)
        with top:
            _show_outcome(upload, reading, kept, names, project, next_round)
    corrections.show_corrections(upload, reading, None if next_round else project)
    if reading:
        account.show_first_items(with_names(reading.votes, names))


def show_problem(upload: Upload, problem: InputError, project: Project | None = None) -> None:
    if isinstance(problem, AmbiguousError):
        corrections.ask(upload, problem)
    elif isinstance(problem, UnknownLabelsError):
        corrections.ask_about_labels(upload, problem)
    elif upload.options.recipe and not any(
        draft.layout.votes or draft.layout.listed for draft in upload.drafts
    ):
        st.info(
            "Say which columns hold the **Item**, the **Source** and the **Vote**.",
            icon=":material/touch_app:",
        )
    else:
        unchanged = f" The open project, {code(project.name)}, is unchanged." if project else ""
        st.error(markdown(problem.message) + unchanged, icon=":material/error:")


def _show_outcome(
    upload: Upload,
    reading: Reading,
    kept: list[str],
    names: dict[str, str],
    project: Project | None,
    next_round: bool,
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        corrections.question(upload, reading)
        st.markdown(f"Read {coverage.in_words(reading.votes)}.")
        if not next_round:
            _buttons(upload, reading, kept, names, project)
    if reading.doubts:
        st.warning("  \n".join(map(markdown, reading.doubts)), icon=":material/help:")
    coverage.warn_of_few_sources(coverage.overview(reading.votes))
    if project and next_round:
        offer_to_add(upload, reading, kept, project, {})


def _ask_for_names(upload: Upload) -> dict[str, str]:
    sources = {name for each in upload.readings.values() for name in each.votes.sources}
    if len(sources) > MOST_NAMED or not all(map(str.isdecimal, sources)):
        return {}
    with st.expander(
        "The file gives each source only a number. Name them (optional)", icon=":material/badge:"
    ):
        fields = st.container(horizontal=True)
        return {
            source: fields.text_input(f"Source {source}", width=150) for source in sorted(sources, key=int)
        }


def _buttons(
    upload: Upload, reading: Reading, kept: list[str], names: dict[str, str], project: Project | None
) -> None:
    form = {name: with_names(upload.readings[name].votes, names) for name in kept}
    too_few = all(len(votes.classes) < 2 for votes in form.values())
    label = f"Fit these {len(form):,} questions" if len(form) > 1 else "Fit these votes"
    fit = st.button(label, type="primary", icon=":material/arrow_forward:", disabled=too_few)
    load = st.button("Load without fitting", disabled=not form)
    if project is not None:
        with st.popover("Add to the open project", icon=":material/library_add:"):
            offer_to_add(upload, reading, kept, project, names)
    if fit or load:
        session.open_project(shelf().create(form, upload.name(reading), recipe=upload.recipe(reading)))
        clear_files()
        if fit:
            session.start_fit()
            session.go_to("health")
        st.rerun()


def _add_side_files(upload: Upload, project: Project | None) -> None:
    if project is None or not any(file for kind, file in upload.sides.items() if kind != "recipe"):
        st.info("Now add the files of votes.", icon=":material/upload_file:")
        return

    def joined(form: Form) -> tuple[dict[str, Votes], list[Message]]:
        tables = upload.side_tables()
        sides = tables["items"], tables["gold"], tables["anchor"]
        form, notes = with_sides(form, project.question, *sides, merge=upload.options.merge)
        form, more = with_groups_table(form, tables["groups"]) if tables["groups"] else (form, [])
        return form, notes + more

    try:
        form, notes = joined(project.all_votes())
    except InputError as problem:
        show_problem(upload, problem, project)
        return
    for note in notes:
        st.info(markdown(note))
    if st.button("Add to the open project", type="primary", icon=":material/library_add:"):
        project.change_questions(lambda old: joined(old)[0])
        session.leave_notice("Added to the project.")
        clear_files()
        st.rerun()
    account.show_first_items(form[project.question])
