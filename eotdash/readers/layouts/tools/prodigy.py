"""Prodigy's db-out: the choice interface, and the accept-or-reject one."""

import os
import re
from collections.abc import Iterator, Sequence

from eotdash.readers import names
from eotdash.readers.cells import tidy
from eotdash.readers.column import Column, count_distinct
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records, origin

_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if not table.has_key("_input_hash", "answer"):
        return
    cells = cells_from_records([_row(record) for record in table.records])
    files = cells.get(FILE) or Column.constant(table.stem, len(table.records))
    prefix = {
        file: _dataset_prefix(list(cells["annotator"].count(files.codes == n)), file)
        for n, file in enumerate(files.texts)
    }
    sessions = zip(cells["annotator"], files, strict=True)
    cells["annotator"] = Column.of(name.removeprefix(prefix[file]) or file for name, file in sessions)
    # The hash of the input is the text. A text may be asked about once for each label.
    inputs, asked = cells["_input_hash"], cells["label"]
    is_asked_again = count_distinct(inputs.codes, asked.codes) > len(inputs.texts)
    is_binary = "answer.answer" in cells
    menu = (
        tidy(option.get("id")) for record in table.records for option in as_records(record.get("options"))
    )
    layout = Layout(
        "a Prodigy export",
        cells,
        item="_input_hash",
        source="annotator",
        time="_timestamp",
        record="_task_hash",
        question="label" if asked.distinct > 1 and (is_asked_again or is_binary) else None,
        info=names.with_prefix(cells, "data."),
        revises=True,
        classes=() if is_binary else tuple(filter(None, dict.fromkeys(menu))),
    )
    yield from form.readings(layout, names.with_prefix(cells, "answer."), options)


def _row(record: Record) -> Record:
    answer = tidy(record.get("answer")).lower()
    if "accept" in record or "options" in record:
        answers = {"accept": form.answer(record.get("accept"))}
        status = {"reject": "rejected", "ignore": "ignored"}.get(answer, "")
    else:
        # Here the question is whether the label fits, so "reject" is a vote.
        answers = {"answer": answer} if "label" in record and not record.get("spans") else {}
        status = "ignored" if answer == "ignore" else ""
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
