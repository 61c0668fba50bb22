"""doccano: a file for each annotator, whose answers are lists of labels, joined by # in a CSV."""

from collections.abc import Iterator

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import NOTHING_TICKED
from eotdash.readers.layout import Layout
from eotdash.readers.layouts import form
from eotdash.readers.layouts.nested import SPANS
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    label = next((name for name in ("label", "cats", "entities") if name in table.keys), None)
    if not label or not {"id", "Comments"} <= set(table.keys) or names.find(table.keys, names.SOURCE):
        return
    cells = dict(table.cells)
    if (
        label not in cells
        or options.layout
        or options.sources
        or not {"text", "data", "filename"} & cells.keys()
    ):
        return
    if any(text.startswith(("[[", "[{")) for text in cells[label].some):
        raise InputError(SPANS)
    if not table.records and not any("#" in text for text in cells[label].texts):
        return  # A plain table, as anyone might type it.
    cells[label] = cells[label].recode(lambda text: text or NOTHING_TICKED)
    fields = {c: c for c in cells if c not in ("id", "Comments", "entities", "relations", label, FILE)}
    yield from form.readings(
        Layout("a doccano export", cells, "id", info=fields, minted=True), {label: label}, options
    )
