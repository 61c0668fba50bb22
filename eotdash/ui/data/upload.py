"""The files in the uploaders, read with the user's corrections. Nothing is saved until a button says so."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eotdash.errors import InputError
from eotdash.readers.apply.answers import prepared
from eotdash.readers.forms import Form, matched, menus
from eotdash.readers.guess.sorting import Draft, MisfitError, Sorted, sort_tables
from eotdash.readers.open.files import File, open_files, open_side_file
from eotdash.readers.options import GUESS, ReadOptions
from eotdash.readers.read import Reading, read_questions
from eotdash.readers.recipe import Layout, Recipe, Role
from eotdash.readers.table import Table

_SIDE_FILES = {
    "gold": ("Known labels that only score", "As `item,label`. They score the sources, and change no label."),
    "anchor": (
        "Known labels that also teach",
        "As `item,label`. They replace the model's. A random sample corrects the rest too.",
    ),
    "items": ("Item text", "All the items, in a column `item`, with `text` and any other columns."),
    "groups": ("Groups", "The sources, as `source,group`, and optionally `kind` and a new `name`."),
    "recipe": ("Recipe", "How to read the files, as this page or `convert --save-recipe` saved it."),
}
_OPENING = ("encoding", "separator", "header_row", "header_rows", "sheets")
_OF_ONE_QUESTION = ("abstain", "merge", "classes", "default_class", "ordered")
_OF_COLUMNS = (
    "layout",
    "item",
    "source",
    "label",
    "sources",
    "headers",
    "role",
    "skip",
    "question_column",
    "gold_column",
)
"""What the answer to a question sets. A layout from the mapper takes their place."""


@dataclass
class Upload:
    files: list[File]
    sides: dict[str, File | None]
    options: ReadOptions = GUESS
    revision: int = 0
    """Part of each control's key, so that after a correction they all show what is now in force."""
    tables: list[Table] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    """Each kind of table, with the layout that it has or was last offered."""
    table: int | None = None
    """The one that is in the mapper."""
    last_reading: Reading | None = None
    """For the controls that list its values, so that a wrong correction can be put right."""
    outcome: Reading | InputError | None = None
    """Of the question that is being previewed."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """Of every question."""
    own: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The corrections of the other questions' classes."""
    follows: str = ""
    """The project whose recipe is in use, as long as it fits and the user has changed nothing."""
    misfit: InputError | None = None
    """Why a recipe was given up."""
    orders: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    """In which the mapper first showed some columns, so that they stay put as their roles change."""
    _again: tuple[object, dict[str, Reading]] = field(default_factory=lambda: (None, {}))
    _mapped: tuple[object, Table | None] = (None, None)

    def __post_init__(self) -> None:
        self._first_options = self.options

    def name(self, reading: Reading) -> str:
        """After the files that held votes, and not the gold or the items that came with them."""
        paths = {table.path for draft in self.drafts if draft.part for table in draft.tables}
        given = [name for name, _ in self.files]
        first, *rest = [name for name in given if name in paths] or given
        return PurePath(first).stem + (f" and {len(rest)} more" if rest else "")

    def wired(self, name: str, change: Callable[[Any], None]) -> dict[str, Any]:
        """The keyword arguments that make a widget hand its value to `change`."""
        key = f"{name} {self.revision} {id(self)}"
        return {"key": key, "on_change": lambda: change(st.session_state[key])}

    def correct(self, **changes: Any) -> None:
        if any(name in changes and changes[name] != getattr(self.options, name) for name in _OPENING):
            self.tables, self.table = [], None
            changes = {"recipe": None} | _as_guessed(_OF_COLUMNS) | changes
        if changes.keys() & {"recipe", *_OF_COLUMNS}:
            changes = {"question": None} | changes
        if "question" in changes and self.last_reading and self.last_reading.question:
            # The values that were chosen are another question's.
            self.own[self._previewed()] = _of_one_question(self.options)
            self.own = self.own if changes["question"] else {}
            changes = self.own.pop(changes["question"], _of_one_question(self._first_options)) | changes
        self.options = replace(self.options, **changes)
        self.revision, self.outcome, self.misfit = self.revision + 1, None, None

    def start_again(self) -> None:
        self.options, self.tables, self.own, self.follows = self._first_options, [], {}, ""
        self.last_reading = None
        self.correct()

    def follow(self, recipe: Recipe, project: str = "") -> None:
        """Its settings become the user's own, so that each can be changed again."""
        self.start_again()
        merges = {name: value for name, value in recipe.settings.items() if name == "merge"}
        self.options = replace(replace(self.options, recipe=recipe), recipe=replace(recipe, settings=merges))
        self.follows = project

    def remap(self, layout: Layout) -> None:
        """Gives the table in the mapper this layout, which names every column that it has."""
        draft = self.drafts[self.table or 0]
        try:
            columns = (
                prepared(layout, draft.stack).cells
                if layout.unpack != draft.layout.unpack or not layout.columns
                else self.mapped()[1].cells
            )
        except InputError as problem:
            self.outcome, self.revision = problem.with_traceback(None), self.revision + 1
            return
        roles = {name: layout.columns.get(name, Role.IGNORED) for name in columns}
        layout = replace(
            layout, columns=roles, skip={name: v for name, v in layout.skip.items() if name in roles and v}
        )
        others = [each.layout for each in self.drafts if each is not draft and (each.part or each.is_told)]
        self.follows = ""
        self.correct(
            recipe=replace(self.options.recipe or Recipe(), tables=(layout, *others)),
            **_as_guessed(_OF_COLUMNS),
        )

    def mapped(self) -> tuple[Layout, Table]:
        """The layout in the mapper, and the flat table that it is about."""
        draft = self.drafts[self.table or 0]
        if draft.part:
            return draft.layout, draft.part.table
        if self._mapped[0] is not draft:
            self._mapped = draft, prepared(draft.layout, draft.stack)
        return draft.layout, self._mapped[1] or draft.stack

    def recipe(self, reading: Reading) -> Recipe:
        """With the corrections of each question under its name."""
        if not reading.question:
            return reading.recipe
        own = {**reading.recipe.questions, **self.own, reading.question: _of_one_question(self.options)}
        questions = {name: ReadOptions(**changes).settings for name, changes in own.items()}
        settings = {
            name: value for name, value in reading.recipe.settings.items() if name not in _OF_ONE_QUESTION
        }
        return replace(
            reading.recipe, settings=settings, questions={n: each for n, each in questions.items() if each}
        )

    def side_tables(self) -> dict[str, Table | None]:
        return {kind: open_side_file(self.sides.get(kind)) for kind in _SIDE_FILES if kind != "recipe"}

    def read(self) -> Reading | InputError:
        if self.outcome is None:
            with st.spinner("Reading…"):
                self.outcome = self._attempt()
                if isinstance(misfit := self.outcome, MisfitError):
                    self.start_again()
                    self.outcome, self.misfit = self._attempt(), misfit
        return self.outcome

    def read_for(self, form: Form, own: dict[str, dict[str, Any]] | None = None) -> dict[str, Reading]:
        """By the names of a project's questions, and with what it knows of them."""
        key = self.revision, menus(form), own
        if (own or menus(form)) and self._again[0] != key:
            self._again = key, self._read(self.tables, replace(self.options, menus=menus(form)), own or {})
        return matched(form, self._again[1] if self._again[0] == key else self.readings)

    def _attempt(self) -> Reading | InputError:
        self.drafts = []
        try:
            self.tables = self.tables or open_files(self.files, self.options)
            found = sort_tables(self.tables, self.options, any_question=True)
            self.drafts = [draft for draft in found.drafts if draft.stack.size]
            if self.table is None or self.table >= len(self.drafts):
                weights = [
                    (d.problem is found.problem is not None, bool(d.part), d.stack.size) for d in self.drafts
                ]
                self.table = weights.index(max(weights)) if weights else None
            self.readings = self._read(found, self.options, {})
        except InputError as problem:
            return problem.with_traceback(None)
        self.last_reading = next(each for each in self.readings.values() if each.is_default)
        return self.last_reading

    def _read(
        self, tables: list[Table] | Sorted, options: ReadOptions, known: dict[str, dict[str, Any]]
    ) -> dict[str, Reading]:
        others = set(self.last_reading.questions if self.last_reading else ()) - {self._previewed()}
        saved = options.recipe.questions if options.recipe else {}
        own = {
            name: self.own.get(name, {**_of_one_question(GUESS), **saved.get(name, {})}) for name in others
        }
        own |= {name: own.get(name, {}) | changes for name, changes in known.items()}
        sides = self.side_tables()
        return read_questions(tables, replace(options, groups=sides.pop("groups")), **sides, own=own)

    def _previewed(self) -> str:
        return self.options.question or (self.last_reading.asked if self.last_reading else "")


def _of_one_question(options: ReadOptions) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _OF_ONE_QUESTION}


def _as_guessed(names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(GUESS, name) for name in names}


def pick_files(below: DeltaGenerator, start: Callable[[Upload], None]) -> Upload | None:
    """The other uploaders go in `below`. `start` is told of each new upload."""
    turn = st.session_state.get("upload_turn", 0)
    files = st.file_uploader("Files of votes", accept_multiple_files=True, key=f"votes {turn}")
    hint = st.empty()
    if not files:
        hint.caption(
            "Any table of votes, as CSV, Excel, JSON or Parquet, or the export of a labelling tool, a survey "
            "or an LLM evaluation. Drop several files at once, or a zip, if each source has its own."
        )
    with below.expander("Add known labels, item text, groups or a recipe (optional)"):
        places = st.columns(3) + st.columns(3)
        sides = {
            kind: place.file_uploader(label, help=meaning, key=f"{kind} {turn}")
            for place, (kind, (label, meaning)) in zip(places, _SIDE_FILES.items(), strict=False)
        }
    if not files and not any(sides.values()):
        st.session_state.pop("upload", None)
        return None

    ids = [file.file_id for file in files], [file and file.file_id for file in sides.values()]
    old_ids, upload = st.session_state.get("upload", ((None, None), None))
    if ids[0] != old_ids[0]:
        upload = Upload([(file.name, file.getvalue()) for file in files], {})
        start(upload)
    if ids != old_ids:
        given = {kind: (file.name, file.getvalue()) if file else None for kind, file in sides.items()}
        refusal = None
        if (recipe := given["recipe"]) and recipe != upload.sides.get("recipe"):
            try:
                upload.follow(Recipe.of(recipe[1]))
            except InputError as problem:
                refusal = problem.with_traceback(None)
                upload.start_again()
        upload.sides = given
        upload.correct()
        upload.misfit = refusal
        st.session_state["upload"] = ids, upload
    return upload


def clear_files() -> None:
    """An uploader can only be emptied by giving it a new key."""
    st.session_state["upload_turn"] = st.session_state.get("upload_turn", 0) + 1
    st.session_state.pop("upload", None)
