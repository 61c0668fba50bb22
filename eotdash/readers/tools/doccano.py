"""doccano: a file for each member of a project, whose answers are lists of labels, joined by # in a CSV."""

import numpy as np

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import NOTHING_TICKED
from eotdash.readers.column import Column
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool

_LABELS = ("label", "cats", "entities")


def _recognises(table: Table) -> bool:
    keys = set(table.keys)
    if (
        not {"id", "Comments"} <= keys
        or not keys & {"text", "data", "filename"}
        or names.find(keys, names.SOURCE)
    ):
        return False
    if not (labels := table.cells.get(_label(table))):
        return False
    if any(text.startswith(("[[", "[{")) for text in labels.some):
        raise InputError(form.SPANS)
    # Anyone might have typed a table with these columns, but not with a # between the labels.
    return bool(table.records) or any("#" in text for text in labels.texts)


def _label(table: Table) -> str:
    return next((name for name in _LABELS if name in table.keys), "")


def _flattened(table: Table) -> Table:
    """A member who never worked has a file too, with only empty lists."""
    labels = table.cells[_label(table)].recode(lambda text: text or NOTHING_TICKED)
    files = table.cells[FILE].codes if FILE in table.cells else np.zeros(len(labels), int)
    is_idle = np.bincount(files, labels.look_up(NOTHING_TICKED.__ne__))[files] == 0
    status = Column.constant("idle", len(labels)).only(is_idle)
    return table.with_cells(table.cells | {_label(table): labels, STATUS: status})


def _layouts(table: Table) -> list[Layout]:
    fields = [c for c in table.cells if c not in ("id", "Comments", "relations", *_LABELS, FILE, STATUS)]
    return form.of_form(table.cells, "id", FILE, [_label(table)], fields)


TOOL = Tool("a doccano export", _recognises, _layouts, _flattened, minted=("id",))
