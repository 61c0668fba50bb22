"""Zooniverse's classifications: question, dropdown and survey tasks, as JSON inside a CSV."""

from collections.abc import Iterator
from typing import Any

from eotdash.readers import names
from eotdash.readers.cells import parsed, tidy
from eotdash.readers.column import Column, first_rows, taken
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    if not {"user_name", "annotations", "subject_ids"} <= set(table.keys):
        return
    cells = {name: column for name, column in table.cells.items() if name != "metadata"}
    tasks = cells.pop("annotations")
    workflow = cells.get("workflow_id")
    if workflow and workflow.distinct > 1:  # Each workflow has a task T0 of its own.
        called = cells.get("workflow_name", workflow).at(first_rows(workflow.codes))
        tasks = Column.joined([Column(workflow.codes, names.made_distinct(called)), tasks], ": \t")
    parts = (text.rpartition("\t") for text in tasks.texts)
    rows = [
        {"answer": {start + task: a for task, a in _answers(parsed(text)).items()}}
        for start, _, text in parts
    ]
    cells |= taken(cells_from_records(rows), tasks.codes)
    if subjects := cells.pop("subject_data", None):
        rows = [{"data": _subject(text)} for text in subjects.texts]
        cells |= taken(cells_from_records(rows), subjects.codes)
    answers, gold_of = names.with_prefix(cells, "answer."), {}
    if "gold_standard" in cells and (is_gold := form.ticked(cells["gold_standard"])).any():
        gold_of = {column: f"gold.{name}" for column, name in answers.items()}
        cells |= {gold: cells[column].only(is_gold) for column, gold in gold_of.items()}
        cells[STATUS] = Column.constant("gold", len(is_gold)).only(is_gold)
    layout = Layout(
        "a Zooniverse export",
        cells,
        item="subject_ids",
        source="user_name",
        time=names.find(cells, ("createdat",)),
        record=names.find(cells, ("classificationid",)),
        info={c: name for c, name in names.with_prefix(cells, "data.").items() if names.key(name) != "id"},
    )
    yield from form.readings(layout, answers, options, gold_of)


def _answers(tasks: Any) -> Record:
    found: Record = {}
    for task in as_records(tasks):
        value = task.get("value")
        inner = as_records(value)
        if inner and "task" in inner[0]:  # A combo task.
            found |= _answers(inner)
        elif inner:
            picked = (entry.get("choice") or entry.get("label") for entry in inner if "x" not in entry)
            found[tidy(task.get("task"))] = form.answer(list(filter(None, picked)) or None)
        else:
            found[tidy(task.get("task"))] = form.answer(value)
    return found


def _subject(text: str) -> Record:
    data = as_record(next(iter(as_record(parsed(text)).values()), None))
    return {name: value for name, value in data.items() if name != "retired"}
