"""Toloka's assignments file: INPUT:, OUTPUT:, GOLDEN: and ASSIGNMENT: columns."""

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Column
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_WORKER = ("assignmentworkerid", "assignmentuserid")


def _recognises(table: Table) -> bool:
    inputs, outputs = (names.with_prefix(table.keys, start) for start in ("input:", "output:"))
    if inputs and outputs and not names.find(table.keys, _WORKER):
        said = (
            "This Toloka export does not say who answered, as aggregated results don't. "
            "Download the results with the Toloker's id, or choose the column{--source}."
        )
        raise InputError(Message(said))
    return bool(inputs and outputs)


def _flattened(table: Table) -> Table:
    if names.find(table.keys, ("assignmenttaskid",)):
        return table
    inputs = [table.cells[column] for column in names.with_prefix(table.cells, "input:")]
    return table.with_cells(table.cells | {"INPUT": Column.joined(inputs, " | ")})


def _layouts(table: Table) -> list[Layout]:
    cells = table.cells
    inputs, outputs, gold = (
        list(names.with_prefix(cells, start)) for start in ("input:", "output:", "golden:")
    )
    return form.of_form(
        cells,
        names.find(cells, ("assignmenttaskid",)) or "INPUT",
        str(names.find(cells, _WORKER)),
        outputs,
        inputs + names.find_all(cells, ("assignmentlink",)),
        known=[column for column in gold if cells[column].votes],
        time=names.find(cells, ("assignmentsubmitted", "assignmentstarted")),
        record=names.find(cells, ("assignmentassignmentid",)),
        status=names.find(cells, ("assignmentstatus",)),
    )


TOOL = Tool(
    "a Toloka export",
    _recognises,
    _layouts,
    _flattened,
    trimmed="^(input|output|assignment):",
    minted=("assignmenttaskid", "input"),
)
