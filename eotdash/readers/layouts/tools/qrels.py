"""TREC's qrels: query, iteration, document and grade, with no header. Each file is one judge's."""

from collections.abc import Iterator

from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct
from eotdash.readers.layout import Layout, with_item
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if (
        [name for name in table.columns if name != FILE] != ["0", "1", "2", "3"]
        or options.layout
        or options.sources
    ):
        return
    query, iteration, document, grade = (table.columns[name] for name in "0123")
    files = [table.columns[FILE].codes] if FILE in table.columns else []
    is_key = count_distinct(query.codes, document.codes, *files) > 0.9 * len(query)
    is_iteration = set(iteration.texts) <= {"0", "Q0", "1"} and iteration.distinct <= 2
    if (
        is_key
        and is_iteration
        and all(map(is_number, grade.some))
        and document.distinct > max(grade.distinct, 4)
    ):
        cells, item = with_item(table.columns, "0+2")
        yield Layout("TREC qrels", cells, item, label=options.label or "3", from_menu=True).corrected(options)
