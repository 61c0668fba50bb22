"""Potato's output: a folder for each annotator, with user_state.json or annotated_instances.jsonl."""

from collections import defaultdict
from typing import Any

from eotdash.readers import names
from eotdash.readers.cells import answer, tidy
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_list, as_record, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_LABELS, _OLD_LABELS = "instance_id_to_label_to_value", "label_annotations"
_TYPED = ("slider", "text_box", "number", "select-one")
"""The fields whose value is the answer. A button's name is its class."""


def _flattened(table: Table) -> Table:
    rows = []
    for record in table.records:
        given = (
            as_record(record.get(_LABELS))
            if _LABELS in record
            else {record.get("id"): record.get(_OLD_LABELS)}
        )
        about = {"user_id": record.get("user_id"), "data.text": record.get("displayed_text")} | origin(record)
        rows += [{"id": item, "answer": _answers(labels)} | about for item, labels in given.items()]
    return table.with_rows(rows)


def _answers(labels: object) -> Record:
    """From {schema: {name: value}}, or from pairs of {"schema": ..., "name": ...} and a value."""
    fields: list[tuple[Any, Any, Any]] = [
        (schema, *each) for schema, inner in as_record(labels).items() for each in as_record(inner).items()
    ]
    pairs = (pair for pair in as_list(labels) if isinstance(pair, list) and len(pair) == 2)
    fields += [
        (as_record(label).get("schema"), as_record(label).get("name"), value) for label, value in pairs
    ]
    picked = defaultdict(list)
    for schema, name, value in fields:
        if tidy(value).lower() not in ("", "false"):
            picked[tidy(schema)].append(value if name in _TYPED else tidy(name).removeprefix("scale_"))
    return {schema: answer(values) for schema, values in picked.items()}


def _layouts(table: Table) -> list[Layout]:
    cells, answers = table.cells, list(names.with_prefix(table.cells, "answer."))
    return form.of_form(
        cells,
        "id",
        "user_id" if cells["user_id"].distinct else FILE,
        answers,
        form.varying(cells, "data.text"),
    )


TOOL = Tool(
    "Potato's output",
    lambda table: table.has_key(_LABELS) or table.has_key("id", _OLD_LABELS),
    _layouts,
    _flattened,
)
