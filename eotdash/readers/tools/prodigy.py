"""Prodigy's db-out: the choice interface, and the accept-or-reject one."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from eotdash.readers import names
from eotdash.readers.cells import answer, tidy
from eotdash.readers.column import Column, determines
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool

_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def _flattened(table: Table) -> Table:
    cells = cells_from_records([_row(record) for record in table.records])
    files = cells.get(FILE) or Column.constant(table.stem, len(table.records))
    prefix = {
        file: _dataset_prefix(list(cells["annotator"].count(files.codes == n)), file)
        for n, file in enumerate(files.texts)
    }
    sessions = zip(cells["annotator"], files, strict=True)
    cells["annotator"] = Column.of(name.removeprefix(prefix[file]) or file for name, file in sessions)
    options = (option for record in table.records for option in as_records(record.get("options")))
    menu = tuple(filter(None, dict.fromkeys(tidy(option.get("id")) for option in options)))
    return replace(table.with_cells(cells), orders={"answer.accept": menu} if menu else {})


def _layouts(table: Table) -> list[Layout]:
    cells = table.cells
    # The hash of the input is the text. A text may be asked about once for each label.
    is_asked_again = not determines(cells["_input_hash"].codes, cells["label"].codes)
    question = (
        "label" if cells["label"].distinct > 1 and (is_asked_again or "answer.answer" in cells) else None
    )
    answers, fields = (list(names.with_prefix(cells, start)) for start in ("answer.", "data."))
    return form.of_form(
        cells,
        "_input_hash",
        "annotator",
        answers,
        fields,
        question=question,
        time="_timestamp",
        record="_task_hash",
    )


def _row(record: Record) -> Record:
    verdict = tidy(record.get("answer")).lower()
    if "accept" in record or "options" in record:
        answers = {"accept": answer(record.get("accept"))}
        status = {"reject": "rejected", "ignore": "ignored"}.get(verdict, "")
    else:
        # Here the question is whether the label fits, so "reject" is a vote.
        answers = {"answer": verdict} if "label" in record and not record.get("spans") else {}
        status = "ignored" if verdict == "ignore" else ""
    session = tidy(record.get("_annotator_id") or record.get("_session_id"))
    own = ("answer", "label", "score", "priority", "flagged", "user_input")
    data = {
        n: v for n, v in record.items() if n[:1] not in "_(" and n not in own and isinstance(v, str | int)
    }
    return {name: tidy(record.get(name)) for name in ("_input_hash", "_task_hash", "_timestamp", "label")} | {
        "annotator": "" if _UNNAMED_SESSION.fullmatch(session) else session,
        "data": as_record(record.get("meta")) | data,
        "answer": answers,
        STATUS: status,
        **origin(record),
    }


def _dataset_prefix(sessions: Sequence[str], file: str) -> str:
    """A session is called "<dataset>-<name>", and the name must match from one dataset to the next."""
    if len(sessions) == 1:
        # Either part may hold a hyphen. Cutting too much would make one source of ann-lee and bob-lee.
        return f"{file}-" if sessions[0].startswith(f"{file}-") else sessions[0][: sessions[0].find("-") + 1]
    shared = os.path.commonprefix(sessions)  # noqa: RUF071
    return shared[: shared.rfind("-") + 1]


TOOL = Tool(
    "a Prodigy export",
    lambda table: table.has_key("_input_hash", "answer"),
    _layouts,
    _flattened,
    revises=True,
)
