"""TREC's qrels: query, iteration, document and grade, with no header. Each file is one judge's."""

from dataclasses import replace

from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table
from eotdash.readers.thresholds import A_HANDFUL, NEARLY_ALL
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_NOT_JUDGED = "-1"


def _recognises(table: Table) -> bool:
    if [name for name in table.columns if name != FILE] != ["0", "1", "2", "3"]:
        return False
    query, iteration, document, grade, *files = table.columns.values()
    is_key = count_distinct(*(each.codes for each in (query, document, *files))) > NEARLY_ALL * len(query)
    is_iteration = set(iteration.texts) <= {"0", "Q0", "1"} and iteration.distinct <= 2
    are_documents = document.distinct > grade.distinct and document.distinct >= A_HANDFUL
    return is_key and is_iteration and are_documents and all(map(is_number, grade.some))


def _layouts(table: Table) -> list[Layout]:
    return [
        replace(form.layout(table.cells, item=["0", "2"], source=FILE, vote="3"), skip={"3": (_NOT_JUDGED,)})
    ]


TOOL = Tool("TREC qrels", _recognises, _layouts)
