"""One item at a time, for the user to label. Each answer is saved as it is given."""

import numpy as np
import streamlit as st

from eotdash.analysis.known.aims import Aim, draw_items
from eotdash.analysis.known.given import GivenLabel
from eotdash.analysis.labels.exhibits import exhibits
from eotdash.analysis.labels.items import votes_in_words
from eotdash.ui.check.following import wants_totals
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.exhibit import show_exhibit, slow_to_wake
from eotdash.ui.widgets.text import code, literal
from eotdash.wording import shortened
from eotdash.workspace.project import Project

AIM = "check aim"
"""The key of the user's aim, which another page may set."""
_ASKED, _KEYS = "check asked", "1234567890"
_AIMS: dict[Aim, str] = {
    "random": "How good the labels are",
    "best-source": "The best source",
    "totals": "The totals",
    "labels": "Better labels",
}
_ABOUT: dict[Aim, str] = {
    "random": "A random item, with its votes hidden.",
    "best-source": "An item on which the best sources are likely to differ, with its votes hidden.",
    "totals": "An item that tells much about each class's share, with its votes hidden.",
    "labels": "The most doubtful item. Your answer mends its label, and measures nothing.",
}


def choose_aim(shown: ShownFit) -> Aim:
    aims = list(_AIMS)
    if np.count_nonzero(~shown.diagnosis.votes.roster.in_reference) < 2:
        aims.remove("best-source")
    if not wants_totals(shown):
        aims.remove("totals")
    if st.session_state.get(AIM) not in aims:
        st.session_state[AIM] = "random"
    chosen = st.segmented_control(
        "What do you want to know?",
        aims,
        format_func=_AIMS.__getitem__,
        required=True,
        key=AIM,
        persist_state="session",
    )
    return chosen or "random"


def show_item(shown: ShownFit, aim: Aim) -> None:
    project, diagnosis, votes = shown.project, shown.diagnosis, shown.diagnosis.votes
    given = project.given_labels()
    # An answer in a class that this fit lacks waits, and its item is not asked again.
    draw = draw_items(diagnosis, aim, 1, votes.items.with_ids_among([each.item for each in given]))
    st.caption(_ABOUT[aim])
    # Above the item, the buttons stay in sight and under the pointer, however long its text is.
    buttons, skip = slow_to_wake(), None
    if len(draw.items):
        item = int(draw.items[0])
        chance = 1.0 if draw.chance is None else float(draw.chance[0])
        skip = GivenLabel(votes.items.ids[item], None, draw.chance is not None, chance, aim=aim)
        _show_exhibit(shown, item, with_votes=aim == "labels")
    else:
        st.success("No item is left.", icon=":material/done_all:")
    st.session_state[_ASKED] = skip.item if skip else None

    own = [each for each in given if each.asked_for == aim]
    with buttons:
        if skip:
            _show_classes(project, votes.classes, skip)
            st.button(
                "Skip",
                f"skip {skip.item}",
                on_click=_save,
                args=(project, skip),
                shortcut="S",
                type="tertiary",
            )
        st.button(
            "Undo", on_click=_undo, args=(project, aim), disabled=not own, shortcut="U", type="tertiary"
        )


def _show_exhibit(shown: ShownFit, item: int, with_votes: bool) -> None:
    votes = shown.diagnosis.votes
    with st.container(border=True, key="item"):
        st.markdown(f"**{code(votes.items.names[item])}**")
        show_exhibit(exhibits(votes, item), f"check {shown.project.id}")
        if with_votes and st.toggle("Show the votes", key="check shows votes"):
            counts = shown.diagnosis.labelling.answers.counts[item]
            st.markdown(f"Votes: {literal(votes_in_words(counts, votes.classes))}.")


def _show_classes(project: Project, classes: tuple[str, ...], blank: GivenLabel) -> None:
    key, short = f"check {project.id} {blank.item}", shortened(classes, 40)
    if len(classes) > len(_KEYS):

        def save() -> None:
            _save(project, blank.saying(st.session_state[key]))

        st.selectbox(
            "Its class", classes, None, key=key, on_change=save, placeholder="Type to search", width=300
        )
        return
    # Else the key 1 would answer with the class 0.
    keys = classes if set(classes) <= set(_KEYS) else _KEYS
    for name, shortcut in zip(classes, keys, strict=False):
        st.button(
            code(short[name]),
            f"{key} {name}",
            on_click=_save,
            args=(project, blank.saying(name)),
            shortcut=shortcut,
        )


def _save(project: Project, answer: GivenLabel) -> None:
    # While the page is still being drawn, a key also presses the buttons of the items before this one.
    if st.session_state.get(_ASKED) == answer.item:
        del st.session_state[_ASKED]
        project.change_given_labels(lambda given: [*given, answer])


def _undo(project: Project, aim: Aim) -> None:
    """Takes back the latest answer for this aim.

    The draw follows from the answers, so its item comes back.
    """

    def without_the_latest(given: list[GivenLabel]) -> list[GivenLabel]:
        own = [place for place, each in enumerate(given) if each.asked_for == aim]
        return [each for place, each in enumerate(given) if place not in own[-1:]]

    project.change_given_labels(without_the_latest)
