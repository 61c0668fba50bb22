"""Toloka's assignments file: INPUT:, OUTPUT:, GOLDEN: and ASSIGNMENT: columns."""

from collections.abc import Iterator

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Column
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if not names.with_prefix(table.keys, "output:"):
        return
    cells = dict(table.cells)
    worker = names.find(cells, ("assignmentworkerid", "assignmentuserid"))
    inputs, outputs, golden = (names.with_prefix(cells, p) for p in ("input:", "output:", "golden:"))
    if not (worker or inputs):
        return
    if not worker and options.source is None:
        kind = (
            "This Toloka export does not say who answered, as aggregated results don't. "
            "Download the results with the Toloker's id, or choose the column{--source}."
        )
        raise InputError(Message(kind))
    if not inputs:
        raise InputError("This Toloka export has no INPUT: column to tell the items apart.")
    if not (task := names.find(cells, ("assignmenttaskid",))):
        cells[task := "INPUT"] = Column.joined([cells[column] for column in inputs], " | ")
    if status := names.find(cells, ("assignmentstatus",)):
        cells[STATUS] = cells[status].recode(names.reason_not_counted)
    link = names.find(cells, ("assignmentlink",))
    layout = Layout(
        "a Toloka export",
        cells,
        item=task,
        source=worker,
        time=names.find(cells, ("assignmentsubmitted", "assignmentstarted")),
        record=names.find(cells, ("assignmentassignmentid",)),
        info=inputs | ({link: "link"} if link else {}),
        minted=True,
    )
    known = {names.key(name): column for column, name in golden.items() if cells[column].distinct}
    gold_of = {column: known[names.key(name)] for column, name in outputs.items() if names.key(name) in known}
    yield from form.readings(layout, outputs, options, gold_of)
