"""Label Studio: JSON, JSON-MIN, CSV, TSV, and the single annotations that it writes to cloud storage."""

import re
from collections import defaultdict
from dataclasses import replace

from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import NOTHING_TICKED, answer, fold, parsed, tidy
from eotdash.readers.column import Cells
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, cells_from_records, origin
from eotdash.readers.thresholds import SOME
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import STATUS, Tool

_BOOKKEEPING = ("id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "agreement")
_FIXED = "A reviewer fixed {n:answer}. The export holds only the fix, which flatters those sources."
_ALL_TRUE = (
    "Several users' annotations are marked as ground truth, as imported ones are. Took them all as votes."
)


def _tasks(table: Table) -> list[Record]:
    if table.has_key("task", "result", "completed_by"):
        return [as_record(each.get("task")) | {"annotations": [each]} for each in table.records]
    is_whole = table.has_key("data", "annotations") or table.has_key("data", "completions")
    return list(table.records) if is_whole else []


def _recognises(table: Table) -> bool:
    keys = set(map(names.key, table.keys))
    is_flat = {"id", "annotator", "annotationid"} <= keys and bool({"leadtime", "updatedat"} & keys)
    has_results = any("result" in each for task in _tasks(table) for each in _annotations(task))
    return is_flat or has_results


def _flattened(table: Table) -> Table:
    if tasks := _tasks(table):
        return _from_tasks(table, tasks)
    # JSON-MIN holds several choices as an object, which must stay one cell.
    cells = cells_from_records(table.records, table.keys) if table.records else table.cells
    cells = {name: column.recode(_answer_in_cell) for name, column in cells.items()}
    ids, voters = (str(names.find(cells, (key,))) for key in ("id", "annotator"))
    return table.with_cells(_with_empty_lists(cells, form.answers_among(cells, ids, _own(cells)), voters))


def _own(cells: Cells) -> list[str]:
    return [
        c for c in cells if names.key(c) not in (*_BOOKKEEPING, "history", FILE) and not names.is_unnamed(c)
    ]


def _layouts(table: Table) -> list[Layout]:
    cells, column = table.cells, {names.key(name): name for name in table.cells}
    answers, fields, gold = (list(names.with_prefix(cells, start)) for start in ("answer.", "data.", "gold."))
    if STATUS not in cells:
        answers = form.answers_among(cells, column["id"], _own(cells))
        fields = [name for name in _own(cells) if name not in answers]
    time, gold = (
        column.get("updatedat") or column.get("createdat"),
        [name for name in gold if cells[name].votes],
    )
    return form.of_form(
        cells,
        column["id"],
        column["annotator"],
        answers,
        fields,
        known=gold,
        time=time,
        record=column["annotationid"],
    )


def _from_tasks(table: Table, tasks: list[Record]) -> Table:
    rows, fixed, is_imported = list[Record](), 0, _is_imported(tasks)
    blank = {"annotator": None, "annotation_id": None, "updated_at": None, STATUS: ""}
    spelled: dict[str, str] = {}

    def question(result: Record) -> str:
        return spelled.setdefault(fold(name := tidy(result.get("from_name"))), name)

    for position, task in enumerate(tasks):
        annotations = _annotations(task)
        places = sorted({_place(r) for a in annotations for r in as_records(a.get("result"))} - {-1})
        for place in places or [-1]:
            about = _about(task, position, place)
            rows += [about | blank, *(about | {STATUS: "draft"} for _ in as_list(task.get("drafts")))]
            for annotation in annotations:
                results = [r for r in as_records(annotation.get("result")) if _place(r) in (place, -1)]
                answers = {question(result): _answer(result.get("value")) for result in results}
                cancelled = annotation.get("was_cancelled") or annotation.get("skipped")
                if annotation.get("ground_truth") and not cancelled and not is_imported:
                    rows.append(about | {"gold": answers})
                    continue
                rejected = annotation.get("last_action") == "rejected"
                fixed += annotation.get("last_action") == "fixed_and_accepted"
                vote = {
                    "annotator": _user(annotation),
                    "annotation_id": annotation.get("id"),
                    "updated_at": annotation.get("updated_at") or annotation.get("created_at"),
                    STATUS: "cancelled" if cancelled else "rejected" if rejected else "",
                }
                rows.append(about | vote | {"answer": answers})
    cells = cells_from_records(rows)
    cells = _with_empty_lists(cells, list(names.with_prefix(cells, "answer.")), "annotator")
    doubts = [Message(_FIXED, n=fixed)] if fixed else []
    doubts += [Message(_ALL_TRUE)] if is_imported else []
    return replace(table.with_cells(cells), doubts=tuple(doubts))


def _annotations(task: Record) -> list[Record]:
    return as_records(task.get("annotations", task.get("completions")))


def _user(annotation: Record) -> str:
    user = annotation.get("completed_by")
    return tidy(user.get("email") or user.get("id") if isinstance(user, dict) else user)


def _place(result: Record) -> int:
    """With `perItem`, a task holds a list of items, and each result says which it is about."""
    return result["item_index"] if isinstance(result.get("item_index"), int) else -1


def _about(task: Record, position: int, place: int) -> Record:
    name, data = tidy(task.get("id", position)), as_record(task.get("data"))
    if place >= 0:
        name = f"{name}/{place}"
        data = {k: v[place] if isinstance(v, list) and place < len(v) else v for k, v in data.items()}
    return {"id": name, "data": data} | origin(task)


def _is_imported(tasks: list[Record]) -> bool:
    """An import marks every annotation as ground truth. A true answer is one to a task, beside the votes."""
    marked, has_votes = defaultdict(set), False
    for task in tasks:
        for annotation in _annotations(task):
            has_votes |= not annotation.get("ground_truth")
            if annotation.get("ground_truth"):
                marked[tidy(task.get("data")) or tidy(task.get("id"))].add(_user(annotation))
    return bool(marked) and (
        not has_votes or sum(len(users) > 1 for users in marked.values()) > SOME * len(marked)
    )


def _with_empty_lists(cells: Cells, answers: list[str], source: str) -> Cells:
    """Where several choices may be ticked, an annotation that ticks none has no result at all."""
    ticks = [column for column in answers if any(text.startswith("[") for text in cells[column].texts)]
    return cells | {
        c: cells[c].recode(lambda text: text or NOTHING_TICKED).only(cells[source].filled) for c in ticks
    }


def _answer(value: object) -> str:
    """The class in a result's value. Regions and free text have none."""
    value = as_record(value)
    if "start" in value or "x" in value:
        return ""
    paths = [" > ".join(map(tidy, as_list(path))) for path in as_list(value.get("taxonomy"))]
    others = (value[kind] for kind in ("choices", "rating", "selected", "number") if kind in value)
    return answer(paths or next(others, None))


def _answer_in_cell(text: str) -> str:
    """All but a single choice is written as JSON: [{"rating": 4}]."""
    return _answer(as_list(parsed(text))[0]) or text if re.match(r'\[?\{"', text) else text


TOOL = Tool("a Label Studio export", _recognises, _layouts, _flattened, minted=("id",), revises=True)
