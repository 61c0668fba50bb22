"""Rayyan's articles.csv. Its notes hold each screener's decision: RAYYAN-INCLUSION: {"Ann"=>"Included"}."""

from eotdash.readers.names import KEY, ROW
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool


def _recognises(table: Table) -> bool:
    return "notes" in table.columns and any(
        "RAYYAN-INCLUSION" in text for text in table.columns["notes"].texts
    )


def _flattened(table: Table) -> Table:
    """The users' own notes are written in the same way, after the decisions."""
    notes = table.columns["notes"].recode(
        lambda text: text.partition("RAYYAN-INCLUSION")[2].partition("}")[0]
    )
    return table.with_cells(table.columns | {"notes": notes})


def _layouts(table: Table) -> list[Layout]:
    item, about = "key" if "key" in table.cells else ROW, ("title", "abstract", "year", "journal", "url")
    return [form.layout(table.cells, item=item, source=f"notes[].{KEY}", vote="notes[]", about=about)]


TOOL = Tool("a Rayyan screening", _recognises, _layouts, _flattened, {"notes": "rows"}, trimmed="^note$")
