"""Argilla: version 2's nested and flattened records, and version 1's feedback and text classification."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import answer, parsed, tidy
from eotdash.readers.names import FILE, KEY
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool

Response = tuple[str, Any, Any, Any]
"""Question, user, value and status."""

_BOOKKEEPING = {"id", "external_id", "status", "_server_id", "metadata", "inserted_at", "updated_at"}
_BOOKKEEPING |= {"Unnamed: 0", FILE, KEY}
_UUID = 36
_CLASSIFICATION = {"annotation_agent", "prediction_agent", "multi_label", "event_timestamp"}
_NO_STATUS = (
    "This export does not tell submitted answers from drafts and discarded ones, so all of them count. "
    "To leave those out, export with records.to_list(flatten=True) or records.to_datasets()."
)


def _recognises(table: Table) -> bool:
    return any(any(_responses(record)) for record in table.records or _records_in_csv(table))


def _flattened(table: Table) -> Table:
    records, rows, has_status = table.records or _records_in_csv(table), list[Record](), False
    is_minted = all(record.get("id") is None or len(tidy(record["id"])) == _UUID for record in records)
    for position, record in enumerate(records):
        responses = list(_responses(record))
        own = record.get("id", record.get("external_id"))
        has_status |= any(status for *_, status in responses)
        about = {"id" if is_minted else "own id": position if own is None else own}
        about["data"] = _data(record, {question for question, *_ in responses})
        by_user: dict[tuple[str, str], Record] = {("", ""): {}}
        for question, user, value, status in responses:
            by_user.setdefault((tidy(user), tidy(status)), {})[question] = answer(value)
        for (user, status), answers in by_user.items():
            rows.append(about | {"user": user, STATUS: status, "answer": answers} | origin(record))
    return replace(table.with_rows(rows), doubts=() if has_status else (Message(_NO_STATUS),))


def _layouts(table: Table) -> list[Layout]:
    answers, fields = (list(names.with_prefix(table.cells, start)) for start in ("answer.", "data."))
    return form.of_form(table.cells, "id" if "id" in table.cells else "own id", "user", answers, fields)


def _records_in_csv(table: Table) -> Sequence[Record]:
    """In a CSV, the lists and records are as Python prints them."""
    cells = table.columns
    is_flat = any(name.endswith(".responses.users") for name in cells)
    if not is_flat and not any(
        text[:1] in "[{" and "user_id" in text for c in cells.values() for text in c.some[:5]
    ):
        return ()
    values = ([parsed(text) if text else None for text in column] for column in cells.values())
    return [dict(zip(cells, row, strict=True)) for row in zip(*values, strict=True)]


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
                own = {name: response} if "value" in response else {}
                for question, given in (as_record(response.get("values")) or own).items():
                    yield question, response["user_id"], as_record(given).get("value"), response.get("status")


def _data(record: Record, questions: set[str]) -> Record:
    flat = {
        name.removeprefix("metadata.").removeprefix("fields."): value
        for name, value in record.items()
        if name not in _BOOKKEEPING | _CLASSIFICATION | questions
        and not isinstance(value, list | dict)
        and not any(part in name for part in (".responses", ".suggestion", "-suggestion"))
    }
    metadata = record.get("metadata")  # Version 1 saves it as JSON inside a string.
    metadata = parsed(metadata) if isinstance(metadata, str) else metadata
    return flat | as_record(metadata) | as_record(record.get("fields"))


TOOL = Tool("an Argilla export", _recognises, _layouts, _flattened, minted=("id",), revises=True)
