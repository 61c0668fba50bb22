"""The files in the uploaders, read with the user's corrections. Nothing is saved until a button says so."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from eotdash.errors import InputError
from eotdash.readers.forms import Form, matched, menus
from eotdash.readers.layout import Layout
from eotdash.readers.open.files import File, open_files
from eotdash.readers.options import GUESS, ReadOptions
from eotdash.readers.read import Reading, read_questions
from eotdash.readers.side_tables import open_side_file
from eotdash.readers.table import Table
from eotdash.ui.data.coverage import Overview, overview

_SIDE_FILES = {
    "items": ("Item text", "All the items, in a column `item`, with `text` and any other columns."),
    "gold": ("Gold", "True classes, as `item,label`. They score the sources, and change no label."),
    "anchor": ("Anchors", "True classes, as `item,label`, that also teach the labels."),
    "groups": ("Groups", "The sources, as `source,group`, and optionally `kind` and a new `name`."),
}


@dataclass
class Upload:
    files: list[File]
    sides: dict[str, File | None]
    options: ReadOptions = GUESS
    revision: int = 0
    """Part of each control's key, so that after a correction they all show what is now in force."""
    tables: list[Table] = field(default_factory=list)
    layouts: list[Layout] = field(default_factory=list)
    """The last that could be read, so that a wrong correction can be put right."""
    last_reading: Reading | None = None
    """Likewise, for the controls that list its values."""
    outcome: tuple[Reading, Overview] | InputError | None = None
    """Of the question that is being previewed."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """Of every question."""
    own: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The corrections of the other questions' classes."""
    _again: tuple[object, dict[str, Reading]] = field(default_factory=lambda: (None, {}))

    def __post_init__(self) -> None:
        self._first_options = self.options

    def name(self, reading: Reading) -> str:
        """After the files that held votes, and not the gold or the items that came with them."""
        given = [name for name, _ in self.files]
        held = [name for name in given if any(title.startswith(name) for title, _ in reading.layouts)]
        first, *rest = held or given
        return PurePath(first).stem + (f" and {len(rest)} more" if rest else "")

    def correct(self, **changes: Any) -> None:
        if changes.keys() & {"encoding", "separator", "header_row", "sheets"}:
            self.tables, self.layouts = [], []
        if "layout" in changes:  # The columns that were chosen had their meaning in the old one.
            changes = dict.fromkeys(("item", "source", "label", "sources")) | changes
            self.layouts = []
        if changes.keys() & {"layout", "label", "sources", "question_column"}:
            changes = {"question": None} | changes
        if "question" in changes and self.last_reading and self.last_reading.question:
            # The values that were chosen are another question's.
            self.own[self._previewed()] = _of_one_question(self.options)
            self.own = self.own if changes["question"] else {}
            changes = self.own.pop(changes["question"], _of_one_question(self._first_options)) | changes
        if changes.get("sources"):  # The later choice holds.
            roles = (f"{role}_column" for role in ("gold", "text", "time", "batch"))
            changes = {
                role: None for role in roles if getattr(self.options, role) in changes["sources"]
            } | changes
        self.options = replace(self.options, **changes)
        self.revision, self.outcome = self.revision + 1, None

    def side_tables(self) -> dict[str, Table | None]:
        return {kind: open_side_file(file) for kind, file in self.sides.items()}

    def read(self) -> tuple[Reading, Overview] | InputError:
        if self.outcome is None:
            with st.spinner("Reading…"):
                try:
                    self.tables = self.tables or open_files(self.files, self.options)
                    self.readings = self._read(self.options, {})
                    reading = next(each for each in self.readings.values() if each.is_default)
                    self.layouts = [layout for _, layout in reading.layouts]
                    self.last_reading = reading
                    self.outcome = reading, overview(reading.votes)
                except InputError as problem:
                    self.outcome = problem.with_traceback(None)
        return self.outcome

    def read_for(self, form: Form, own: dict[str, dict[str, Any]] | None = None) -> dict[str, Reading]:
        """By the names of a project's questions, and with what it knows of them."""
        key = self.revision, menus(form), own
        if (own or menus(form)) and self._again[0] != key:
            self._again = key, self._read(replace(self.options, menus=menus(form)), own or {})
        return matched(form, self._again[1] if self._again[0] == key else self.readings)

    def _read(self, options: ReadOptions, known: dict[str, dict[str, Any]]) -> dict[str, Reading]:
        others = set(self.last_reading.questions if self.last_reading else ()) - {self._previewed()}
        own = {name: self.own.get(name, _of_one_question(GUESS)) for name in others}
        own |= {name: own.get(name, {}) | changes for name, changes in known.items()}
        sides = self.side_tables()
        options = replace(options, groups=sides.pop("groups", None))
        return read_questions(self.tables, options, **sides, own=own)

    def _previewed(self) -> str:
        return self.options.question or (self.last_reading.asked if self.last_reading else "")


def _of_one_question(options: ReadOptions) -> dict[str, Any]:
    return {
        name: getattr(options, name) for name in ("abstain", "merge", "classes", "default_class", "ordered")
    }


def pick_files() -> Upload | None:
    turn = st.session_state.get("upload_turn", 0)
    files = st.file_uploader("Files of votes", accept_multiple_files=True, key=f"votes {turn}")
    hint = st.empty()
    if not files:
        hint.caption(
            "CSV or Excel with a row per vote or a column per source, Parquet, a Snorkel matrix, or an "
            "export from Label Studio, Prodigy, Argilla, doccano, Toloka, Mechanical Turk, SageMaker, "
            "Appen, Zooniverse or WRENCH. "
            "Drop several files at once if each source or batch has its own."
        )
    with st.expander("Add known labels, item text or groups (optional)"):
        sides = {
            kind: column.file_uploader(label, help=meaning, key=f"{kind} {turn}")
            for column, (kind, (label, meaning)) in zip(
                st.columns(len(_SIDE_FILES)), _SIDE_FILES.items(), strict=True
            )
        }
    if not files and not any(sides.values()):
        st.session_state.pop("upload", None)
        return None

    ids = [file.file_id for file in files], [file and file.file_id for file in sides.values()]
    old_ids, upload = st.session_state.get("upload", ((None, None), None))
    if ids[0] != old_ids[0]:
        upload = Upload([(file.name, file.getvalue()) for file in files], {})
    if ids != old_ids:
        upload.sides = {kind: (file.name, file.getvalue()) if file else None for kind, file in sides.items()}
        upload.correct()
        st.session_state["upload"] = ids, upload
    return upload


def clear_files() -> None:
    """An uploader can only be emptied by giving it a new key."""
    st.session_state["upload_turn"] = st.session_state.get("upload_turn", 0) + 1
    st.session_state.pop("upload", None)
