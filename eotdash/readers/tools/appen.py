"""The full report of Appen, once Figure Eight and CrowdFlower. Its own columns start with an underscore."""

from eotdash.errors import InputError
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool


def _recognises(table: Table) -> bool:
    if "_unit_id" in table.keys and "_worker_id" not in table.keys and "_trusted_judgments" in table.keys:
        raise InputError(
            "This is Appen's aggregated report, which names no sources. Download the full report."
        )
    return {"_unit_id", "_worker_id"} <= set(table.keys)


def _flattened(table: Table) -> Table:
    if tainted := table.cells.get("_tainted"):
        return table.with_cells(
            table.cells | {STATUS: tainted.recode(lambda _: "tainted").only(tainted.ticked)}
        )
    return table


def _layouts(table: Table) -> list[Layout]:
    cells, own = table.cells, ("_gold", "_gold_reason", STATUS, FILE)
    rest = [c for c in cells if not c.startswith(("_", "orig_", "Unnamed: ")) and not c.endswith(own)]
    twinned = [column for column in rest if f"{column}_gold" in cells]
    answers = list(dict.fromkeys(twinned + form.answers_among(cells, "_unit_id", rest)))
    gold = [
        f"{column}_gold" for column in twinned if cells[f"{column}_gold"].distinct and cells[column].votes
    ]
    fields = [column for column in rest if column not in answers]
    return form.of_form(
        cells, "_unit_id", "_worker_id", answers, fields, known=gold, time="_created_at", record="_id"
    )


TOOL = Tool("an Appen report", _recognises, _layouts, _flattened, minted=("unitid",), day_first=False)
