"""Rayyan's articles.csv. Its notes hold each screener's decision: RAYYAN-INCLUSION: {"Ann"=>"Included"}."""

from eotdash.readers import names
from eotdash.readers.names import KEY, ROW
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_MARK = "RAYYAN-INCLUSION"


def _recognises(table: Table) -> bool:
    notes = names.find(table.columns, ("notes",))
    return notes is not None and any(_MARK in text for text in table.columns[notes].texts)


def _flattened(table: Table) -> Table:
    """The users' own notes are written in the same way, after the decisions."""
    cells = {name.lower(): column for name, column in table.columns.items()}
    notes = table.columns[str(names.find(table.columns, ("notes",)))]
    decisions = notes.recode(lambda text: text.partition(_MARK)[2].partition("}")[0])
    return table.with_cells(cells | {"notes": decisions})


def _layouts(table: Table) -> list[Layout]:
    item, about = "key" if "key" in table.cells else ROW, ("title", "abstract", "year", "journal", "url")
    return [form.layout(table.cells, item=item, source=f"notes[].{KEY}", vote="notes[]", about=about)]


TOOL = Tool("a Rayyan screening", _recognises, _layouts, _flattened, {"notes": "rows"}, trimmed="^note$")
