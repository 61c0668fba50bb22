"""New votes join the open project as its next round, once their items, sources and grades are lined up."""

from collections.abc import Mapping

import streamlit as st

from eotdash.errors import InputError
from eotdash.readers.batches import NewGradeError, restarted_ids, same_content
from eotdash.readers.forms import Form, add_round
from eotdash.readers.read import Reading
from eotdash.readers.roster import renamed
from eotdash.readers.source_names import named_like, with_names
from eotdash.ui.data import questions
from eotdash.ui.data.upload import Upload, clear_files
from eotdash.ui.shell import session
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.votes import Votes
from eotdash.wording import count
from eotdash.workspace.project import Project

MOST_ASKED = 8
"""More newcomers than this are a crowd, in which nobody looks for a colleague under another name."""


def offer_to_add(
    upload: Upload, reading: Reading, kept: list[str], project: Project, names: Mapping[str, str]
) -> None:
    st.markdown(f"They join {code(project.name)} as its next round. Items and sources are matched by name.")
    joining = questions.joining(upload, reading, kept, project)
    if not (more := {question: with_names(votes, names) for question, votes in joining.items()}):
        return
    # The questions share their items and sources, so one of them stands for all.
    form = project.all_votes()
    sample = next((question for question in more if question in form), next(iter(more)))
    held = form.get(sample) or project.votes()
    minted = all(part.minted for part in reading.parts)
    new_items = _are_other_items(held, more[sample], minted, all(part.numbered for part in reading.parts))
    same_people = _known_sources(held, more[sample])
    order = _order_of_grades(upload)
    if not st.button("Add and fit", type="primary"):
        return
    try:
        more = {question: renamed(votes, same_people) for question, votes in more.items()}
        how = {"repeats": upload.options.repeats, "new_items": new_items, "minted": minted, "order": order}
        project.change_questions(lambda old: add_round(old, more, upload.name(reading), **how))
    except NewGradeError as problem:
        st.session_state[_grades_key(upload)] = problem.with_traceback(None)
        st.rerun()
    except InputError as problem:
        st.error(markdown(problem.message), icon=":material/error:")
        return
    shelf().keep_recipe(project, upload.recipe(reading))
    if dropped := max(_size(form) + _size(more) - _size(project.all_votes()), 0):
        session.leave_notice(f"{count(dropped, 'vote')} exported twice or revised counted once.")
    clear_files()
    session.start_fit()
    session.go_to("rounds")


def _are_other_items(held: Votes, votes: Votes, minted: bool, numbered: bool) -> bool:
    same = same_content(held, votes, minted)
    restarted = restarted_ids(held, votes) - same.keys()
    if same:
        st.info(f"Lined up {count(len(same), 'item')} that the project has under another id.")
    if restarted:
        st.info(
            f"The project has {len(restarted):,} of these ids for other content. Both are kept, as two items."
        )
    known = len(set(votes.items.names).intersection(held.items.names) - restarted - same.keys())
    return bool(known) and st.checkbox(
        f"These are other items, though the project has {known:,} of their ids",
        numbered and not restarted,
        help="Tick this where the ids are only row numbers.",
    )


def _known_sources(held: Votes, votes: Votes) -> dict[str, str]:
    """Asks whether each newcomer is someone whom the project has, and who is missing from this round."""
    taken = dict(zip(votes.sources, named_like(votes, held.sources, held.roster.former).sources, strict=True))
    if changed := [name for name in taken if taken[name] != name]:
        st.info(f"Took {code_list(changed)} as the project's {code_list([taken[name] for name in changed])}.")
    new = [name for name in taken if taken[name] not in held.sources]
    missing = [name for name in held.sources if name not in taken.values()]
    if not missing or not 0 < len(new) <= MOST_ASKED:
        return {}
    row = st.container(horizontal=True)
    chosen = {
        name: row.selectbox(f"{code(name)} is", missing, None, placeholder="A new source", width=200)
        for name in new
    }
    return {name: known for name, known in chosen.items() if known}


def _order_of_grades(upload: Upload) -> list[str]:
    if (problem := st.session_state.get(_grades_key(upload))) is None:
        return []
    st.warning(markdown(problem.message), icon=":material/help:")
    return st.multiselect("All the grades, lowest first", problem.grades, wrap=True, select_all=False)


def _grades_key(upload: Upload) -> str:
    return f"new grades {id(upload)} {upload.revision}"


def _size(form: Form) -> int:
    return sum(map(len, form.values()))
