"""Argilla: version 2's nested and flattened records, and version 1's feedback and text classification."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from eotdash.readers import names
from eotdash.readers.cells import tidy
from eotdash.readers.layout import Layout, field_named, pick_question, single_choice
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, cells_from_records

Response = tuple[str, Any, Any, Any]
"""Question, user, value and status."""

_BOOKKEEPING = {"id", "external_id", "status", "_server_id", "metadata"}
_CLASSIFICATION = {"annotation_agent", "prediction_agent", "multi_label", "event_timestamp"}
_NO_STATUS = (
    "This export does not tell submitted answers from drafts and discarded ones, so all of them count. "
    "To leave those out, export with records.to_list(flatten=True) or records.to_datasets()."
)


def layout(table: Table, options: ReadOptions) -> Layout | None:
    if not any(any(_responses(record)) for record in table.records):
        return None
    rows, has_status = [], False
    for position, record in enumerate(table.records):
        responses = list(_responses(record))
        own = record.get("id", record.get("external_id"))
        has_status |= any(status for *_, status in responses)
        item = position if own is None else own
        rows.append(
            {"id": item, "data": _data(record, {r[0] for r in responses}), "user": None, "status": ""}
        )
        for question, user, value, status in responses:
            reason = names.reason_not_counted(tidy(status))
            rows.append(
                {"id": item, "user": user, "status": reason, "answer": {question: single_choice(value)}}
            )
    cells = cells_from_records(rows)
    fields = names.with_prefix(cells.columns, "data.")
    questions = names.with_prefix(cells.columns, "answer.")
    label, usable = pick_question(cells, questions, options)
    # Each response is a row, and those to other questions are not empty answers to this one.
    cells = cells[(cells[label] != "") | (cells["user"] == "")].reset_index(drop=True)
    return Layout(
        "an Argilla export",
        cells,
        item="id",
        source="user",
        label=label,
        gold=field_named(fields, names.GOLD),
        info=fields,
        status=cells["status"],
        revises=True,
        from_menu=True,
        questions=usable,
        doubts=() if has_status else (_NO_STATUS,),
    )


def _responses(record: Record) -> Iterator[Response]:
    if record.keys() >= _CLASSIFICATION and record.get("annotation"):
        # A record is "Edited" from its first click until it is validated.
        status = "draft" if record.get("status") == "Edited" else record.get("status") or "Validated"
        yield "annotation", record["annotation_agent"], record["annotation"], status
    for name, value in (record | as_record(record.get("responses"))).items():
        if name.endswith(".responses"):
            lists = (as_list(record.get(name + end)) for end in (".users", "", ".status"))
            yield from ((name.removesuffix(".responses"), u, v, s) for u, v, s in zip_longest(*lists))
        elif isinstance(value, dict) and isinstance(value.get("user_id"), list):
            lists = (as_list(value.get(part)) for part in ("user_id", "value", "status"))
            yield from ((name, u, v, s) for u, v, s in zip_longest(*lists))
        elif isinstance(value, list):
            for response in (entry for entry in as_records(value) if "user_id" in entry):
                answers = as_record(response.get("values")) or (
                    {name: response} if "value" in response else {}
                )
                for question, answer in answers.items():
                    yield (
                        question,
                        response["user_id"],
                        as_record(answer).get("value"),
                        response.get("status"),
                    )


def _data(record: Record, questions: set[str]) -> Record:
    flat = {
        name: value
        for name, value in record.items()
        if name not in _BOOKKEEPING | _CLASSIFICATION | questions
        and not isinstance(value, list | dict)
        and not any(part in name for part in (".responses", ".suggestion", "-suggestion"))
    }
    return flat | _metadata(record.get("metadata")) | as_record(record.get("fields"))


def _metadata(value: Any) -> Record:
    """Version 1 saves it as JSON inside a string."""
    with suppress(TypeError, ValueError, RecursionError):
        value = json.loads(value)
    return as_record(value)
