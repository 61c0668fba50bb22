"""A control for each guess that reading makes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import streamlit as st

from eotdash.readers.layout import STATUS
from eotdash.readers.names import NOT_COUNTED, NOT_SOURCES
from eotdash.readers.options import GUESS, AmbiguousError, split_names
from eotdash.readers.read import Reading
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.text import markdown

_LAYOUTS = {"long": "A row per vote", "wide": "A column per source", "transposed": "A row per source"}
_REPEATS = {
    "auto": "Keep, unless a duplicate",
    "all": "Keep every row",
    "latest": "Keep only the latest",
    "last": "Keep the latest, or the lowest row",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030", "cp949")
_DATES = {True: "Day first", False: "Month first"}


def _wired(
    upload: Upload, option: str, convert: Callable[[Any], Any] = lambda value: value, name: str = ""
) -> Any:
    """The keyword arguments that make a widget set this option."""
    key = f"{name or option} {upload.revision} {id(upload)}"
    return {"key": key, "on_change": lambda: upload.correct(**{option: convert(st.session_state[key])})}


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
    """The readings side by side, each with a button."""
    st.info(markdown(question.message), icon=":material/help:")
    places = st.columns(max(len(question.choices), 2))
    for number, (place, choice) in enumerate(zip(places, question.choices, strict=False)):
        with place.container(border=True, height="stretch"):
            with st.container(
                horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
            ):
                st.markdown(f"**{markdown(choice.gist)}**", width="content")
                key = f"choice {number} {upload.revision} {id(upload)}"
                st.button("Read it this way", key=key, on_click=upload.correct, kwargs=dict(choice.changes))
            st.markdown(markdown(choice.account))
            if choice.outcome:
                st.caption(markdown(choice.outcome))
                st.dataframe(
                    pd.DataFrame(choice.first_votes, columns=["Item", "Source", "Vote"]),
                    hide_index=True,
                    alt="The first votes, if it is read this way",
                )


def question(upload: Upload, reading: Reading) -> None:
    """For files that ask more than one thing."""
    if reading.question is not None:
        index = reading.questions.index(reading.question)
        st.selectbox("Question to preview", reading.questions, index, width=420, **_wired(upload, "question"))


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


def show_corrections(upload: Upload, reading: Reading | None) -> None:
    is_stuck = len(reading.votes.classes) < 2 if reading else not isinstance(upload.outcome, AmbiguousError)
    is_open = is_stuck or replace(upload.options, question=None) != GUESS
    with st.expander("Correct how it was read", expanded=is_open, icon=":material/edit:"):
        if upload.tables:
            columns, classes, file = st.columns(3, gap="large")
            with columns:
                _columns(upload)
            with classes:
                _classes(upload, reading or upload.last_reading)
                if reading is None and upload.last_reading:
                    abstentions(upload, upload.last_reading)
            with file:
                _batches_and_times(upload)
                _opening(upload)
        else:  # The file did not open, so it has no columns to choose from.
            _opening(upload)
        if upload.options != GUESS:
            st.button(
                "Undo all corrections", icon=":material/undo:", on_click=upload.correct, kwargs=asdict(GUESS)
            )


def _names(upload: Upload) -> list[str]:
    frames: list[Iterable[str]] = [layout.cells for layout in upload.layouts] or [
        t.keys for t in upload.tables
    ]
    return list(dict.fromkeys(str(name) for frame in frames for name in frame if name != STATUS))


def _columns(upload: Upload) -> None:
    names = _names(upload)
    columns = {name: name for name in names}
    layout = upload.layouts[0] if upload.layouts else None
    shape = layout.shape if layout else None
    if layout is None or shape:
        _choose(upload, "Layout", "layout", _LAYOUTS, shape)
    _choose(upload, "Item column", "item", {"": "(the row number)"} | columns, layout and (layout.item or ""))
    if upload.options.layout in ("wide", "transposed") or (
        layout and layout.sources and upload.options.layout is None
    ):
        _choose_many(upload, "Source columns", "sources", names, layout.sources if layout else ())
    else:
        one_source = {"": "(the file or sheet's name)"}
        _choose(upload, "Source column", "source", one_source | columns, layout and (layout.source or ""))
        _choose(upload, "Vote column", "label", columns, layout and layout.label)
    _choose(
        upload,
        "Question column",
        "question_column",
        {"": "(none)"} | columns,
        layout and (layout.question or ""),
    )
    _choose(upload, "Gold column", "gold_column", {"": "(none)"} | columns, layout and (layout.gold or ""))
    _choose(upload, "Text column", "text_column", columns, layout and layout.text)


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
    _choose(upload, "Repeat votes by a source on an item", "repeats", _REPEATS)
    statuses = [
        why
        for why in (*options.keep, *(reading.left_out if reading else ()))
        if why in (*NOT_COUNTED, *NOT_SOURCES)
    ]
    if statuses:
        st.multiselect("Also count answers that are", statuses, options.keep, **_wired(upload, "keep"))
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


def _batches_and_times(upload: Upload) -> None:
    columns = {"": "(none)"} | {name: name for name in _names(upload)}
    layout = upload.layouts[0] if upload.layouts else None
    _choose(upload, "Batch column", "batch_column", columns, layout and (layout.batch or ""))
    if layout and layout.source:
        _choose(upload, "Column of the sources' groups", "group_column", columns)
    _choose(upload, "Time column", "time_column", columns, layout and (layout.time or ""))
    if layout and layout.time:
        _choose(upload, "Dates such as 01/02/2024", "day_first", _DATES)


def _opening(upload: Upload) -> None:
    if sheets := list(dict.fromkeys(table.sheet for table in upload.tables if table.sheet)):
        _choose_many(upload, "Sheets", "sheets", sheets, ())
    if not upload.tables or any(table.columns for table in upload.tables):
        wiring = _wired(upload, "header_row")
        st.number_input(
            "Header row (0 for none)", 0, 200, upload.options.header_row, placeholder="Guess", **wiring
        )
    if not sheets:
        left, right = st.columns(2)
        with left:
            _choose(upload, "Separator", "separator", _SEPARATORS)
        with right:
            _choose(upload, "Encoding", "encoding", {name: name for name in _ENCODINGS})
