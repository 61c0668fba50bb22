"""Toloka's assignments file: INPUT:, OUTPUT:, GOLDEN: and ASSIGNMENT: columns."""

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import count_values, recode, text_column
from eotdash.readers.layout import Layout, own_id, pick_question
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def layout(table: Table, options: ReadOptions) -> Layout | None:
    if table.records and not names.with_prefix(table.records[0], "output:"):
        return None
    cells = table.cells
    worker = names.find(cells.columns, ("assignmentworkerid", "assignmentuserid"))
    inputs, outputs, golden = (names.with_prefix(cells.columns, p) for p in ("input:", "output:", "golden:"))
    if not outputs or not (worker or inputs):
        return None
    if not worker and options.source is None:
        raise InputError(
            "This Toloka export does not say who answered, as aggregated results don't. "
            "Download the results with the Toloker's id, or choose the column (--source)."
        )
    if not inputs:
        raise InputError("This Toloka export has no INPUT: column to tell the items apart.")
    gold_of = {names.key(name): column for column, name in golden.items() if count_values(cells[column])}
    with_gold = [column for column, name in outputs.items() if names.key(name) in gold_of]
    label, usable = pick_question(cells, outputs, options, with_gold)
    item = own_id(cells, inputs, names.find(cells.columns, ("assignmenttaskid",)))
    if item is None:
        item = "INPUT"
        rows = zip(*(cells[column] for column in inputs), strict=True)
        cells = cells.assign(INPUT=text_column(" | ".join(filter(None, row)) for row in rows))
    status = names.find(cells.columns, ("assignmentstatus",))
    link = names.find(cells.columns, ("assignmentlink",))
    return Layout(
        "a Toloka export",
        cells,
        item=item,
        source=worker,
        label=label,
        gold=gold_of.get(names.key(outputs.get(label, ""))),
        time=names.find(cells.columns, ("assignmentsubmitted", "assignmentstarted")),
        record=names.find(cells.columns, ("assignmentassignmentid",)),
        info=inputs | ({link: "link"} if link else {}),
        status=recode(cells[status], names.reason_not_counted) if status else None,
        from_menu=True,
        questions=usable,
    )
