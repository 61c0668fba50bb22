"""Zooniverse's classifications: question, dropdown and survey tasks, as JSON inside a CSV."""

from dataclasses import replace

from eotdash.readers import names
from eotdash.readers.cells import answer, parsed, tidy
from eotdash.readers.column import Column, first_rows, taken
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_record, as_records, cells_from_records
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool


def _flattened(table: Table) -> Table:
    cells = {name: column for name, column in table.cells.items() if name != "metadata"}
    tasks = cells.pop("annotations")
    workflow = cells.get("workflow_id")
    if workflow and workflow.distinct > 1:  # Each workflow has a task T0 of its own.
        called = cells.get("workflow_name", workflow).at(first_rows(workflow.codes))
        # The workflow's name goes before a tab in each cell, so that each distinct pair is parsed once.
        tasks = Column.joined([Column(workflow.codes, names.made_distinct(called)), tasks], ": \t")
    parts = (text.rpartition("\t") for text in tasks.texts)
    rows = [
        {"answer": {prefix + task: given for task, given in _answers(parsed(text)).items()}}
        for prefix, _, text in parts
    ]
    cells |= taken(cells_from_records(rows), tasks.codes)
    if subjects := cells.pop("subject_data", None):
        rows = [{"data": _subject(text)} for text in subjects.texts]
        cells |= taken(cells_from_records(rows), subjects.codes)
    if "gold_standard" in cells and (is_gold := cells["gold_standard"].ticked).any():
        cells |= {
            f"gold.{name}": cells[c].only(is_gold) for c, name in names.with_prefix(cells, "answer.").items()
        }
        cells[STATUS] = Column.constant("gold", len(is_gold)).only(is_gold)
    return table.with_cells(cells)


def _layouts(table: Table) -> list[Layout]:
    answers, fields, gold = (
        list(names.with_prefix(table.cells, start)) for start in ("answer.", "data.", "gold.")
    )
    fields = [column for column in fields if names.key(column) != "dataid"]
    gold = [column for column in gold if table.cells[column].votes]
    (layout,) = form.of_form(
        table.cells,
        "subject_ids",
        "user_name",
        answers,
        fields,
        known=gold,
        time="created_at",
        record="classification_id",
    )
    return [replace(layout, skip={STATUS: ("gold",)}) if STATUS in table.cells else layout]


def _answers(tasks: object) -> Record:
    found: Record = {}
    for task in as_records(tasks):
        value = task.get("value")
        inner = as_records(value)
        if inner and "task" in inner[0]:  # A combo task.
            found |= _answers(inner)
        elif any(entry.keys() & {"option", "select_label"} for entry in inner):
            for number, select in enumerate(inner, 1):  # Of a dropdown.
                name = tidy(task.get("task"))
                if len(inner) > 1:
                    name += f" {tidy(select.get('select_label')) or number}"
                found[name] = tidy(select.get("label", select.get("value")))
        elif inner:  # An entry with an x is a mark that was drawn, and no choice.
            picked = (entry.get("choice") or entry.get("label") for entry in inner if "x" not in entry)
            found[tidy(task.get("task"))] = answer(list(filter(None, picked)) or None)
        else:
            found[tidy(task.get("task"))] = answer(value)
    return found


def _subject(text: str) -> Record:
    by_subject_id = as_record(parsed(text))
    data = as_record(next(iter(by_subject_id.values()), None))
    return {name: value for name, value in data.items() if name != "retired"}


def _recognises(table: Table) -> bool:
    return {"user_name", "annotations", "subject_ids"} <= set(table.keys)


TOOL = Tool("a Zooniverse export", _recognises, _layouts, _flattened)
