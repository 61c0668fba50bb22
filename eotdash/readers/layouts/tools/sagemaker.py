"""SageMaker Ground Truth: the workers' responses, a file for each item, or consolidation requests."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import parsed, tidy
from eotdash.readers.layout import Layout
from eotdash.readers.layouts import form
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records, flatten


def gather(tables: list[Table]) -> list[Table]:
    """A response's folder is its line in the manifest. The job's other files only repeat the answers."""
    responses = [table for table in tables if table.has_key("answerContent", "workerId")]
    if not responses:
        return tables
    paths = [PurePosixPath(table.path) for table in responses]
    jobs = [path.as_posix().rpartition("annotations/worker-response")[0] for path in paths]
    several, records = len(set(jobs)) > 1, []
    for table, path, job in zip(responses, paths, jobs, strict=True):
        line = path.parent.name if path.parent.name.isdecimal() else table.stem
        item = f"{PurePosixPath(job).name}/{line}" if several else line
        records += [{"line": item} | record for record in table.records]
    of_job = ("annotations/", "manifests/", "activelearning/")
    others = [t for t in tables if t not in responses and not any(folder in t.path for folder in of_job)]
    return [replace(responses[0], records=records, file="worker-response", stem="votes"), *others]


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if table.has_key("datasetObjectId", "annotations"):
        rows = [
            _row(
                record["datasetObjectId"],
                vote,
                parsed(tidy(as_record(vote.get("annotationData")).get("content"))),
            )
            | {
                "data": {
                    "text": (data := as_record(record.get("dataObject"))).get("content"),
                    "image": data.get("s3Uri"),
                }
            }
            for record in table.records
            if "datasetObjectId" in record
            for vote in as_records(record.get("annotations")) or [{}]
        ]
    elif table.has_key("answerContent", "workerId", "line"):
        rows = [_row(record.get("line"), record, record.get("answerContent")) for record in table.records]
    elif (
        table.records
        and any(name.endswith("-metadata") for name in table.keys)
        and {"source", "source-ref"} & set(table.keys)
    ):
        raise InputError(
            "This manifest holds only the consolidated labels. Zip the folder worker-response instead."
        )
    else:
        return
    cells = cells_from_records(rows)
    info = names.with_prefix(cells, "data.")
    layout = Layout("a SageMaker job", cells, "line", "workerId", time="submissionTime", info=info)
    yield from form.readings(layout, names.with_prefix(cells, "answer."), options)


def _row(item: object, vote: Record, content: object) -> Record:
    answers: Record = {}
    for name, value in flatten(as_record(content)).items():
        if isinstance(value, bool):  # A radio button or a tick box.
            question, _, option = name.removesuffix(".on").rpartition(".")
            ticks = answers.setdefault(question or "choice", [])
            answers[question or "choice"] = [*ticks, option] if value and isinstance(ticks, list) else ticks
        elif "ImageProperties" not in name:
            answers[name.removesuffix(".labels").removesuffix(".label")] = value
    known = {"line": item, "workerId": vote.get("workerId"), "submissionTime": vote.get("submissionTime")}
    return known | {"answer": {name: form.answer(value) for name, value in answers.items()}}
