"""The parts of the Check page. Each answer is saved as it is given."""

from dataclasses import replace

import numpy as np
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.checking import GivenLabel, blind_sheet, disputed_items, random_items
from eotdash.analysis.labels.exhibits import exhibits
from eotdash.analysis.labels.items import votes_in_words
from eotdash.analysis.verdict import judge
from eotdash.readers.forms import with_sides
from eotdash.readers.side_tables import open_side_file
from eotdash.ui.shell.session import ShownFit, leave_notice
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.exhibit import show_exhibit, slow_to_wake
from eotdash.ui.widgets.text import code, literal, markdown
from eotdash.wording import count, shortened
from eotdash.workspace.project import Project

MORE = 50
_KEYS = "1234567890"
_ASKED = "check asked"
_TASKS = {True: "Measure", False: "Settle"}
_ABOUT = {
    True: (
        "A random item, with its votes hidden. 50 to 100 of these show how good the labels and sources are."
    ),
    False: "The most doubtful of the disputed items. Your answer teaches the model, but measures nothing.",
}


def choose_task() -> bool:
    """Whether the items are random ones."""
    return st.segmented_control(
        "Task",
        list(_TASKS),
        default=True,
        format_func=_TASKS.__getitem__,
        required=True,
        key="check task",
        label_visibility="collapsed",
        persist_state="session",
    )


def show_item(shown: ShownFit, random: bool) -> None:
    project, diagnosis, votes = shown.project, shown.diagnosis, shown.diagnosis.votes
    given = project.given_labels()
    rows = random_items(votes) if random else disputed_items(diagnosis.labelling.answers)
    waiting = rows[~votes.items.with_ids_among([each.item for each in given if each.random == random])[rows]]
    # An item that Undo brings back comes first, though the doubt may have moved on.
    again = waiting[votes.items.with_ids_among([st.session_state.get("check undone", "")])[waiting]]
    row = next(iter(np.r_[again, waiting].tolist()), None)
    st.session_state[_ASKED] = None if row is None else votes.items.ids[row]
    st.caption(_ABOUT[random])
    if row is None:
        st.success("No item is left." if random else "No disputed item is left.", icon=":material/done_all:")
    else:
        with st.container(border=True, key="item"):
            st.markdown(f"**{code(votes.items.names[row])}**")
            show_exhibit(exhibits(votes, row), f"check {project.id}")
            if not random:
                st.markdown(
                    "Votes: "
                    f"{literal(votes_in_words(diagnosis.labelling.answers.counts[row], votes.classes))}."
                )
        _show_classes(project, votes.classes, votes.items.ids[row], random)
    with st.container(horizontal=True):
        if row is not None:
            skip = GivenLabel(votes.items.ids[row], None, random)
            st.button(
                "Skip", f"skip {skip}", on_click=_save, args=(project, skip), shortcut="S", type="tertiary"
            )
        st.button("Undo", on_click=_undo, args=(project,), disabled=not given, shortcut="U", type="tertiary")


def _show_classes(project: Project, classes: tuple[str, ...], item: str, random: bool) -> None:
    key, short = f"check {project.id} {item}", shortened(classes, 40)
    if len(classes) > len(_KEYS):

        def save() -> None:
            _save(project, GivenLabel(item, st.session_state[key], random))

        st.selectbox("Its class", classes, None, key=key, on_change=save, placeholder="Type to search")
        return
    # Else the key 1 would answer with the class 0.
    keys = classes if set(classes) <= set(_KEYS) else _KEYS
    with slow_to_wake():
        for name, shortcut in zip(classes, keys, strict=False):
            verdict = GivenLabel(item, name, random)
            st.button(
                code(short[name]), f"{key} {name}", on_click=_save, args=(project, verdict), shortcut=shortcut
            )


def _save(project: Project, verdict: GivenLabel) -> None:
    # While the page is still being drawn, a key also presses the buttons of the items before this one.
    if st.session_state.get(_ASKED) == verdict.item:
        del st.session_state[_ASKED]
        project.change_given_labels(lambda given: [*given, verdict])


def _undo(project: Project) -> None:
    if last := project.given_labels()[-1:]:
        st.session_state["check undone"] = last[0].item
        project.change_given_labels(lambda given: [each for each in given if each != last[0]])


def show_effect(shown: ShownFit) -> None:
    diagnosis = shown.diagnosis
    with st.container(border=True):
        if right := diagnosis.measures.accuracy:
            st.metric("Labels that are right", f"{right.value:.0%}")
            st.markdown(
                f"90% interval {right.low:.0%} to {right.high:.0%}, from "
                f"{count(right.items, 'random item')}. "
                f"{MORE} more would narrow it from ±{100 * right.reach():.0f} to "
                f"±{100 * right.reach(MORE):.0f} points."
            )
            if error := diagnosis.measures.error:
                st.markdown(
                    f"They are **{error.value:.2f} grades** off on average ({error.low:.2f} to "
                    f"{error.high:.2f})."
                )
        else:
            st.metric("Labels that are right", "not measured")
        known = diagnosis.votes.known
        if picked := len(known) - len(known.unpicked):
            st.caption(f"{count(picked, 'settled item')}, which that figure leaves out.")
        if len(diagnosis.votes.known) and len(diagnosis.ranking.order):
            st.markdown(_ranking_change(diagnosis, _by_votes_alone(shown)))
    for alert in diagnosis.once(judge).alerts:
        st.warning(markdown(alert), icon=":material/priority_high:")


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={ShownFit: repr})
def _by_votes_alone(shown: ShownFit) -> tuple[str, ...]:
    votes = shown.diagnosis.votes
    unaided = replace(shown.diagnosis, votes=votes.without_known())
    return () if unaided.divided else unaided.ranking.worst_first[::-1]


def _ranking_change(diagnosis: Diagnosis, before: tuple[str, ...]) -> str:
    after = diagnosis.ranking.worst_first[::-1]
    if diagnosis.divided:
        return "A few more of the items that divide the camps will show which is right."
    if not before:
        return f"**Across the camps**, {code(after[0])} ranks first and {code(after[-1])} last."
    lines = [f"{code(after[0])} {'still' if after[:1] == before[:1] else 'now'} ranks first."]
    place = {name: rank for rank, name in enumerate(before, 1)}
    moves = [(name, place[name], rank) for rank, name in enumerate(after, 1) if place.get(name, rank) != rank]
    for name, old, new in sorted(moves, key=lambda move: -abs(move[1] - move[2]))[:3]:
        lines.append(f"- {code(name)} {'rose' if new < old else 'fell'} from place {old:,} to {new:,}")
    return "**Against the votes alone:** " + "\n".join(lines)


def show_sheet(shown: ShownFit) -> None:
    with st.expander("For an expert without the dashboard"):
        st.markdown(
            "Hand over a blind sheet of random items. "
            "They fill in `label`, from the top, as far as they like."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.number_input("Items", 1, None, 100, 50, width=140)
            csv_button("Download the sheet", lambda: blind_sheet(shown.diagnosis.votes, size), "check.csv")
        turn = st.session_state.get("sheet turn", 0)
        if file := st.file_uploader("The filled sheet", key=f"sheet {turn}"):
            table = open_side_file((file.name, file.getvalue()))
            shown.project.change_questions(
                lambda form: with_sides(form, shown.project.question, None, None, table)[0]
            )
            st.session_state["sheet turn"] = turn + 1
            leave_notice("The sheet's labels were added.")
            st.rerun()
