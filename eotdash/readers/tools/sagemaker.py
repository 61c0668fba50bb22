"""SageMaker Ground Truth: the workers' responses, a file for each item, or consolidation requests."""

from dataclasses import replace
from pathlib import PurePosixPath

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.cells import answer, parsed, tidy
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records, flatten
from eotdash.readers.tools import buttons, form
from eotdash.readers.tools.tool import Tool


def _gathered(tables: list[Table]) -> list[Table]:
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


def _recognises(table: Table) -> bool:
    if any(name.endswith("-metadata") for name in table.keys) and {"source", "source-ref"} & set(table.keys):
        raise InputError(
            "This manifest holds only the consolidated labels. Zip the folder worker-response instead."
        )
    return table.has_key("datasetObjectId", "annotations") or table.has_key(
        "answerContent", "workerId", "line"
    )


def _flattened(table: Table) -> Table:
    rows, given = list[Record](), list[Record]()
    for record in table.records:
        shown = as_record(record.get("dataObject"))
        item = {"line": record.get("datasetObjectId", record.get("line"))}
        item["data"] = {"text": shown.get("content"), "image": shown.get("s3Uri")}
        for vote in as_records(record.get("annotations")) or [record]:
            content = vote.get("answerContent") or parsed(
                tidy(as_record(vote.get("annotationData")).get("content"))
            )
            rows.append(item | {name: vote.get(name) for name in ("workerId", "submissionTime")})
            fields = flatten(as_record(content)).items()
            given.append({name: answer(value) for name, value in fields if "ImageProperties" not in name})
    answers = buttons.joined(cells_from_records(given))
    return table.with_cells(cells_from_records(rows) | {f"answer.{name}": c for name, c in answers.items()})


def _layouts(table: Table) -> list[Layout]:
    answers = list(names.with_prefix(table.cells, "answer."))
    fields = form.varying(table.cells, "data.text", "data.image")
    return form.of_form(table.cells, "line", "workerId", answers, fields, time="submissionTime")


TOOL = Tool(
    "a SageMaker job",
    _recognises,
    _layouts,
    _flattened,
    gathered=_gathered,
    trimmed=r"^(answer|data)\.|\.labels?$",
)
