"""lm-evaluation-harness with --log_samples: a folder for each model, and in it a file for each task."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from eotdash.readers import names
from eotdash.readers.cells import as_number, tidy
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_list, as_record
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool

_FILE_NAME = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT.*")


def _recognises(table: Table) -> bool:
    return table.has_key("doc_id", "filtered_resps")


def _gathered(tables: list[Table]) -> list[Table]:
    """Only a file's path names its model and its task. The results beside it hold no votes."""
    if not (logs := list(filter(_recognises, tables))):
        return tables
    paths = [PurePosixPath(table.path) for table in logs]
    tasks = [found[1] if (found := _FILE_NAME.fullmatch(path.stem)) else "" for path in paths]
    by_folder = len({(path.parent.name, task) for path, task in zip(paths, tasks, strict=True)}) == len(logs)
    records = [
        {"model": (by_folder and path.parent.name) or table.stem, "task": task} | record
        for table, path, task in zip(logs, paths, tasks, strict=True)
        for record in table.records
    ]
    others = [t for t in tables if t not in logs and not PurePosixPath(t.path).name.startswith("results_")]
    return [replace(logs[0], records=records, file="samples"), *others]


def _row(record: Record) -> Record:
    """A choice among options has a log-likelihood for each. Else the model wrote its answer."""
    responses, target = as_list(record.get("filtered_resps")), tidy(record.get("target"))
    row = {name: record.get(name) for name in ("task", "doc_id", "model", "filter", "doc")}
    if len(responses) < 2 or not all(isinstance(each, list) and each for each in responses):
        return row | {"answer": tidy(next(iter(responses), None)), "target": target}
    options = [tidy(as_record(each).get("arg_1")) for each in as_record(record.get("arguments")).values()]
    place = str(options.index(target)) if target in options and not target.isdecimal() else target
    return row | {"likelihoods": [as_number(tidy(each[0])) for each in responses], "target": place}


def _layouts(table: Table) -> list[Layout]:
    cells = table.cells
    votes = {"probability": "likelihoods"} if "likelihoods" in cells else {"vote": "answer"}
    item, source = [*form.varying(cells, "task"), "doc_id"], ["model", *form.varying(cells, "filter")]
    return [
        form.layout(
            cells, item=item, source=source, known="target", about=names.with_prefix(cells, "doc."), **votes
        )
    ]


def _flattened(table: Table) -> Table:
    return table.with_rows([_row({"model": table.stem} | record) for record in table.records])


TOOL = Tool(
    "lm-evaluation-harness samples", _recognises, _layouts, _flattened, gathered=_gathered, trimmed=r"^doc\."
)
