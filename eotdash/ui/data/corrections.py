"""The questions that reading asks, and a control for each guess about values and files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import streamlit as st

from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.names import NOT_COUNTED
from eotdash.readers.options import GUESS, AmbiguousError, split_names
from eotdash.readers.read import Reading
from eotdash.readers.recipe import Role
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.text import code, markdown
from eotdash.workspace.project import Project

_REPEATS = {
    "auto": "Keep, unless a duplicate",
    "all": "Keep every row",
    "latest": "Keep only the latest",
    "last": "Keep the latest, or the lowest row",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030", "cp949")
MOST_ASKED = 24
_DATES = {True: "Day first", False: "Month first"}


def _wired(
    upload: Upload, option: str, convert: Callable[[Any], Any] = lambda value: value, name: str = ""
) -> Any:
    """The keyword arguments that make a widget set this option."""
    return upload.wired(name or option, lambda value: upload.correct(**{option: convert(value)}))


def _choose(upload: Upload, label: str, option: str, choices: Mapping[Any, str], now: Any = None) -> None:
    chosen = getattr(upload.options, option)
    now = chosen if chosen in choices else now
    index = list(choices).index(now) if now in choices else None
    st.selectbox(
        label, list(choices), index, choices.__getitem__, placeholder="Guess", **_wired(upload, option)
    )


def _choose_many(upload: Upload, label: str, option: str, choices: Sequence[str], now: Sequence[str]) -> None:
    chosen = now or getattr(upload.options, option) or ()
    shown = [name for name in chosen if name in choices]
    st.multiselect(label, choices, shown, wrap=True, **_wired(upload, option, lambda names: names or None))


def ask(upload: Upload, question: AmbiguousError) -> None:
    """The readings side by side, each with a button. The mapper below has the first."""
    st.info(markdown(question.message), icon=":material/help:")
    places = st.columns(max(len(question.choices), 2))
    for number, (place, choice) in enumerate(zip(places, question.choices, strict=False)):
        with place.container(border=True, height="stretch", gap="xsmall"):
            with st.container(
                horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
            ):
                st.markdown(f"**{markdown(choice.gist)}**", width="content", help=markdown(choice.account))
                key = f"choice {number} {upload.revision} {id(upload)}"
                st.button("Read it this way", key=key, on_click=upload.correct, kwargs=choice.changes)
            st.caption(markdown(choice.outcome or choice.account))


def ask_about_labels(upload: Upload, problem: UnknownLabelsError) -> None:
    st.info(markdown(problem.message), icon=":material/help:")
    row, chosen = st.container(horizontal=True), {}
    for value, nearest in list(problem.nearest.items())[:MOST_ASKED]:
        choices = {name: name for name in problem.classes} | {"": "(no label)", value: "(a new class)"}
        is_typo = bool(get_close_matches(value.casefold(), [nearest.casefold()]))
        index = list(choices).index(nearest if is_typo else "")
        chosen[value] = row.selectbox(
            f"{code(value)} is", list(choices), index, choices.__getitem__, width=200
        )
    st.button("Count them so", on_click=upload.correct, kwargs={"merge": {**upload.options.merge, **chosen}})


def say_whose_recipe(upload: Upload) -> None:
    if upload.misfit:
        st.warning(f"{markdown(upload.misfit.message)} The votes were read afresh.", icon=":material/help:")
    elif upload.follows:
        st.caption(f"Read with the recipe of {code(upload.follows)}.")


def question(upload: Upload, reading: Reading) -> None:
    """For files that ask more than one thing."""
    if reading.question is not None:
        index = reading.questions.index(reading.question)
        st.selectbox(
            "Question to preview",
            reading.questions,
            index,
            width=200,
            label_visibility="collapsed",
            **_wired(upload, "question"),
        )


def abstentions(upload: Upload, reading: Reading) -> None:
    values, chosen = reading.values, upload.options.abstain
    abstaining = values["class"] == "" if chosen is None else values["value"].isin(chosen)
    st.multiselect(
        "Values that mean no vote",
        values["value"].tolist(),
        values.loc[abstaining, "value"].tolist(),
        placeholder="Only empty cells",
        wrap=True,
        **_wired(upload, "abstain"),
    )


def show_corrections(upload: Upload, reading: Reading | None, project: Project | None = None) -> None:
    """With a `project`, its recipe is on offer."""
    is_stuck = len(reading.votes.classes) < 2 if reading else not isinstance(upload.outcome, AmbiguousError)
    is_open = is_stuck or bool(upload.options.settings)
    with st.expander(
        "Correct the values, or how the file is opened", expanded=is_open, icon=":material/edit:"
    ):
        classes, rest = st.columns(2, gap="large")
        if upload.tables:
            with classes:
                _classes(upload, reading or upload.last_reading)
                if reading is None and upload.last_reading:
                    abstentions(upload, upload.last_reading)
            with rest:
                _counting(upload, reading or upload.last_reading)
        with rest if upload.tables else classes:
            _opening(upload)
    with st.container(horizontal=True):
        if replace(upload.options, question=None) != GUESS:
            st.button("Undo all corrections", icon=":material/undo:", on_click=upload.start_again)
        recipe = project and project.manifest().recipe
        if project and recipe and not upload.follows and not (reading and reading.recipe == recipe):
            st.button("Read it as the open project was", on_click=upload.follow, args=[recipe, project.name])


def _classes(upload: Upload, reading: Reading | None) -> None:
    options = upload.options
    known = list(options.classes or (reading.votes.classes if reading else ()))
    st.multiselect(
        "Classes, in order",
        known,
        known,
        accept_new_options=True,
        wrap=True,
        placeholder="Type each class",
        help="Type a class that has no votes to add it.",
        **_wired(upload, "classes", lambda names: names or None),
    )
    if reading and all(map(str.isdecimal, reading.values.loc[reading.values["class"] != "", "value"])):
        st.text_input(
            "Or name the classes 0, 1, 2, …",
            placeholder="ham, spam",
            **_wired(upload, "classes", lambda text: split_names(text) or None, name="names"),
        )
    if reading:
        _merge(upload, reading)
    if reading and len(reading.votes.classes) > 2:
        _choose(
            upload,
            "The classes are",
            "ordered",
            {True: "A scale", False: "In no order"},
            reading.votes.question.ordered,
        )
        if options.grades or len(reading.votes.classes) > 7:
            st.number_input(
                "Round scores to at most so many grades",
                3,
                101,
                options.grades,
                placeholder="Guess",
                **_wired(upload, "grades"),
            )
    st.toggle(
        "Merge spellings",
        options.merge_spellings,
        help="Spam and spam are one class, and Ann and ann one source.",
        **_wired(upload, "merge_spellings"),
    )


def _merge(upload: Upload, reading: Reading) -> None:
    left, right = st.columns(2)
    rarest_first = reading.values.sort_values("count")["value"].tolist()
    value = left.selectbox(
        "Count the value", rarest_first, None, key=f"typo {upload.revision}", placeholder="A typo"
    )
    wiring = _wired(upload, "merge", lambda into: {**upload.options.merge, value: into})
    right.selectbox(
        "as the class", reading.votes.classes, None, disabled=value is None, placeholder="", **wiring
    )


def _counting(upload: Upload, reading: Reading | None) -> None:
    _choose(upload, "Repeat votes by a source on an item", "repeats", _REPEATS)
    hinted = " ".join(map(str, reading.notes if reading else ()))
    statuses = [why for why in (reading.left_out if reading else ()) if why in NOT_COUNTED]
    statuses += ["gold", "anchor", "derived", "empty"] if "(--keep)" in hinted else []
    if statuses := list(dict.fromkeys([*upload.options.keep, *statuses])):
        shown = {
            "gold": "known labels that score",
            "anchor": "known labels that teach",
            "derived": "a consensus",
        }
        wiring = _wired(upload, "keep")
        st.multiselect(
            "Also count as votes what is",
            statuses,
            upload.options.keep,
            lambda why: shown.get(why, why),
            **wiring,
        )
    if any(draft.layout.having(Role.TIME) for draft in upload.drafts):
        _choose(upload, "Dates such as 01/02/2024", "day_first", _DATES)


def _opening(upload: Upload) -> None:
    if sheets := list(dict.fromkeys(table.sheet for table in upload.tables if table.sheet)):
        _choose_many(upload, "Sheets", "sheets", sheets, ())
    if not upload.tables or any(table.columns for table in upload.tables):
        options, (left, right) = upload.options, st.columns(2)
        left.number_input(
            "Header row (0 for none)",
            0,
            200,
            options.header_row,
            placeholder="Guess",
            **_wired(upload, "header_row"),
        )
        right.number_input(
            "Rows in the header",
            1,
            20,
            options.header_rows,
            placeholder="Guess",
            **_wired(upload, "header_rows"),
        )
    if not sheets:
        left, right = st.columns(2)
        with left:
            _choose(upload, "Separator", "separator", _SEPARATORS)
        with right:
            _choose(upload, "Encoding", "encoding", {name: name for name in _ENCODINGS})
