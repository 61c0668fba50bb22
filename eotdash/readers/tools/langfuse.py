"""Langfuse's scores, from its export or its API. A category has a `value` too, which is only its code."""

from eotdash.readers import names
from eotdash.readers.column import Column, determines
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool


def _flattened(table: Table) -> Table:
    cells = {names.key(name): column for name, column in table.cells.items()}
    is_vote = cells["datatype"].look_up(lambda kind: kind not in ("TEXT", "CORRECTION"), bool)
    empty = Column.constant("", len(is_vote))
    score = cells.get("stringvalue", empty).otherwise(cells.get("value")).only(is_vote)
    # An evaluator's or a program's score has no author.
    author = (
        cells.get("authorusername", empty).otherwise(cells.get("authoruserid")).otherwise(cells["source"])
    )
    return table.with_cells(table.cells | {"(author)": author, "(score)": score})


def _layouts(table: Table) -> list[Layout]:
    cells, column = table.cells, {names.key(name): name for name in table.cells}
    scored = [
        column[key] for key in ("traceid", "observationid") if key in column and cells[column[key]].distinct
    ]
    item = scored or [column.get("sessionid", "")]
    name, time = column["name"], column.get("timestamp")
    if determines(cells[name].codes, cells["(author)"].codes):  # Each judge has a score of its own name.
        return [form.layout(cells, item=item, source=name, vote="(score)", time=time)]
    return [form.layout(cells, item=item, source="(author)", question=name, vote="(score)", time=time)]


def _recognises(table: Table) -> bool:
    return {"traceid", "name", "source", "datatype"} <= set(map(names.key, table.keys))


TOOL = Tool("Langfuse scores", _recognises, _layouts, _flattened)
