"""WRENCH's train.json, valid.json and test.json. The label.json beside them names the classes."""

from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import tidy
from eotdash.readers.names import KEY, ROW
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table, as_list, as_record, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

CLASS_FILE = "label.json"


def _gathered(tables: list[Table]) -> list[Table]:
    """One table names the classes of the others."""
    if any(table.has_key("weak_labels") for table in tables):
        for table in tables:
            if table.records and table.keys == [KEY, "label"]:
                named = {tidy(record[KEY]): tidy(record["label"]) for record in table.records}
                named = dict(sorted(named.items(), key=lambda pair: (len(pair[0]), pair[0])))
                return [replace(other, number_names=named) for other in tables if other is not table]
    return tables


def _flattened(table: Table) -> Table:
    rows = []
    for position, record in enumerate(table.records):
        # "feature" holds an embedding, which nobody reads.
        data = {name: value for name, value in as_record(record.get("data")).items() if name != "feature"}
        votes = {str(rule): vote for rule, vote in enumerate(as_list(record.get("weak_labels")))}
        if isinstance(votes.get("0"), list):
            raise InputError(form.SPANS)
        item = record.get("item", record.get(KEY, position))
        rows.append({ROW: item, "label": record.get("label"), "data": data} | votes | origin(record))
    return table.with_rows(rows)


def _layouts(table: Table) -> list[Layout]:
    rules, data = filter(str.isdecimal, table.cells), names.with_prefix(table.cells, "data.")
    return [
        replace(
            form.layout(table.cells, item=ROW, vote=rules, known="label", about=data), headers=("source",)
        )
    ]


TOOL = Tool(
    "a WRENCH data set",
    lambda table: table.has_key("weak_labels"),
    _layouts,
    _flattened,
    gathered=_gathered,
    from_menu=False,
)
