"""What the exports of labelling tools have in common: a form's answers beside the fields of its task."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import is_prose
from eotdash.readers.column import Cells, determines, joint
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import ENOUGH
from eotdash.readers.tools.tool import STATUS

SPANS = "It holds spans, boxes or a tag for each word. Only a class for a whole item can be read as a vote."
_SHOWN = names.TEXT + names.IMAGE
_NOT_CONTENT = (*names.OWN_ID, *names.BATCH, *names.SURE_SOURCE, *names.TIME, *names.ASIDE, "index", "link")


def layout(cells: Cells, **roles: str | Iterable[str | None] | None) -> Layout:
    """Each keyword is a role, with its columns. Those that the export lacks are passed over."""
    columns = {STATUS: Role.STATUS} if STATUS in cells else {}
    for role, given in roles.items():
        listed = [given] if given is None or isinstance(given, str) else given
        columns |= {name: Role(role) for name in listed if name and name in cells}
    found = Layout(columns)
    return found if found.having(Role.QUESTION) else replace(found, headers=("question",))


def varying(cells: Cells, *columns: str) -> list[str]:
    """Those that have more than one value, and so tell rows apart."""
    return [name for name in columns if name in cells and len(cells[name].texts) > 1]


def of_form(
    cells: Cells,
    task: str,
    source: str,
    answers: Sequence[str],
    fields: Sequence[str],
    **roles: str | Iterable[str] | None,
) -> list[Layout]:
    """`task` holds the tool's own ids. Answers that are free text are no votes."""
    asked = {column: _last_part(column) for column in answers}
    asides = names.asides(list(asked.values()))
    usable = [column for column in answers if cells[column].votes]
    if not (votes := [column for column in usable if asked[column] not in asides] or usable):
        said = "No answer in it picks a class. Free text, spans and boxes can't be read as votes."
        raise InputError(
            Message(said + (" The questions are {all}." if asked else ""), all=[*asked.values()])
        )
    gold = _named(fields, names.GOLD)[:1]
    content = _content(cells, [column for column in fields if column not in gold])
    item = _own_id(cells, task, source, fields, content)
    sureness = [c for c in answers if c not in votes and names.mentions(asked[c], names.SURENESS_WORDS)]
    found = layout(
        cells, about=fields, text=content, item=item, source=source, vote=votes, confidence=sureness, **roles
    )
    return [found.giving(Role.KNOWN, *gold)]


def answers_among(cells: Cells, task: str, columns: Sequence[str]) -> list[str]:
    """A flat export mixes a task's data with its answers. Only answers differ within a task."""
    texts = [
        c for c in columns if cells[c].reads_as_text and is_prose(cells[c].count(), cells[task].distinct)
    ]
    rest = [c for c in columns if c not in texts and names.key(c) not in _SHOWN]
    # An id may stand for another text in another import, and a text for the same task in another file.
    shown = [cells[c].codes for c in columns if c not in rest and cells[c].filled.all()]
    for key in (joint(cells[task].codes, *shown), *shown[:1]):
        if differing := [c for c in rest if cells[c].votes and not determines(key, cells[c].codes)]:
            return differing
    unanimous = [c for c in rest if names.key(c) not in names.GOLD + names.ITEM]
    return [c for c in unanimous if cells[c].distinct < max(cells[task].distinct, 2)]


def _last_part(column: str) -> str:
    return column.replace(":", ".").removesuffix(".label").rpartition(".")[2]


def _named(fields: Sequence[str], wanted: Sequence[str]) -> list[str]:
    column_of = {_last_part(column): column for column in fields}
    return [column_of[name] for name in names.find_all(column_of, wanted)]


def _own_id(cells: Cells, task: str, source: str, fields: Sequence[str], content: Sequence[str]) -> str:
    """The user's own id among an item's fields, which their gold and other files use. Else the tool's."""
    for name in _named(fields, names.OWN_ID):
        key, rows = joint(cells[name].codes, cells[FILE].codes), cells[task].filled
        if content and all(determines(key, cells[c].codes) for c in content):
            # The task may have been copied for each source.
            key, rows = joint(key, cells[source].codes), cells[source].filled
        if cells[name].filled[cells[task].filled].all() and determines(key[rows], cells[task].codes[rows]):
            return name
    return task


def _content(cells: Cells, fields: Sequence[str]) -> list[str]:
    """Not the fields that only say which project this is, and none if they can't tell items apart."""
    own = [c for c in fields if names.key(_last_part(c)) not in _NOT_CONTENT]
    shown = [c for c in own if cells[c].shows_an_item or names.mentions(c, _SHOWN)]
    files = cells[FILE]
    kept = [
        c for c in own if c in shown or files.distinct == 1 or not determines(files.codes, cells[c].codes)
    ]
    return kept if shown or any(cells[column].distinct >= ENOUGH for column in kept) else []
