"""The full report of Appen, once Figure Eight and CrowdFlower. Its own columns start with an underscore."""

from collections.abc import Iterator

from eotdash.errors import InputError
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if "_unit_id" in table.keys and "_worker_id" not in table.keys and "_trusted_judgments" in table.keys:
        raise InputError(
            "This is Appen's aggregated report, which names no sources. Download the full report."
        )
    if not {"_unit_id", "_worker_id"} <= set(table.keys):
        return
    cells = dict(table.cells)
    if "_tainted" in cells:
        cells[STATUS] = cells["_tainted"].recode(lambda text: "tainted" if text.lower() == "true" else "")
    gold_of = {column: f"{column}_gold" for column in cells if f"{column}_gold" in cells}
    own = ("_gold", "_gold_reason", STATUS, FILE)
    rest = [c for c in cells if not c.startswith(("_", "orig_", "Unnamed: ")) and not c.endswith(own)]
    answers = list(dict.fromkeys([*gold_of, *form.answers_among(cells, "_unit_id", rest)]))
    layout = Layout(
        "an Appen report",
        cells,
        item="_unit_id",
        source="_worker_id",
        time="_created_at" if "_created_at" in cells else None,
        record="_id" if "_id" in cells else None,
        info={column: column for column in rest if column not in answers},
        minted=True,
        day_first=False,
    )
    gold_of = {column: gold for column, gold in gold_of.items() if cells[gold].distinct}
    yield from form.readings(layout, {column: column for column in answers}, options, gold_of)
