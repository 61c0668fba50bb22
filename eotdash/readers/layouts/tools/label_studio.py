"""Label Studio: JSON, JSON-MIN, CSV, TSV, and the single annotations that it writes to cloud storage."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import NOTHING_TICKED, fold, parsed, tidy
from eotdash.readers.column import Cells
from eotdash.readers.layout import STATUS, Layout
from eotdash.readers.layouts import form
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, cells_from_records, origin

_KIND = "a Label Studio export"
_BOOKKEEPING = ("id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "agreement")
_FIXED = "A reviewer fixed {n:answer}. The export holds only the fix, which flatters those sources."
_ALL_TRUE = (
    "Several users' annotations are marked as ground truth, as imported ones are. Took them all as votes."
)


def propose(table: Table, options: ReadOptions) -> Iterator[Layout]:
    column = {names.key(name): name for name in table.keys}
    if table.has_key("data", "annotations") or table.has_key("data", "completions"):
        yield from _from_tasks(list(table.records), options)
    elif table.has_key("task", "result", "completed_by"):
        yield from _from_tasks(
            [as_record(r.get("task")) | {"annotations": [r]} for r in table.records], options
        )
    elif {"id", "annotator", "annotationid"} <= column.keys() and {"leadtime", "updatedat"} & column.keys():
        # JSON-MIN holds several choices as an object, which must stay one cell.
        flat = [{name: tidy(value) for name, value in record.items()} for record in table.records]
        yield from _from_flat(cells_from_records(flat) if flat else table.cells, column, options)


def _from_tasks(tasks: list[Record], options: ReadOptions) -> Iterator[Layout]:
    rows, fixed, is_imported = list[Record](), 0, _is_imported(tasks)
    blank = {"annotator": None, "annotation": None, "updated_at": None, STATUS: ""}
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
                    "annotation": annotation.get("id"),
                    "updated_at": annotation.get("updated_at") or annotation.get("created_at"),
                    STATUS: "cancelled" if cancelled else "rejected" if rejected else "",
                }
                rows.append(about | vote | {"answer": answers})
    cells = cells_from_records(rows)
    if not tasks or "task" not in cells:
        return
    answers = names.with_prefix(cells, "answer.")
    doubts = [Message(_FIXED, n=fixed)] * bool(fixed) + [Message(_ALL_TRUE)] * is_imported
    layout = Layout(
        _KIND,
        _with_empty_lists(cells, list(answers), "annotator"),
        item="task",
        source="annotator",
        time="updated_at",
        record="annotation",
        info=names.with_prefix(cells, "data."),
        revises=True,
        minted=True,
        doubts=tuple(doubts),
    )
    gold_of = {column: f"gold.{name}" for column, name in answers.items() if f"gold.{name}" in cells}
    yield from form.readings(layout, answers, options, gold_of)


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
    return {"task": name, "data": data} | origin(task)


def _is_imported(tasks: list[Record]) -> bool:
    """An import marks every annotation as ground truth. A true answer is one to a task, beside the votes."""
    marked, has_votes = defaultdict(set), False
    for task in tasks:
        for annotation in _annotations(task):
            has_votes |= not annotation.get("ground_truth")
            if annotation.get("ground_truth"):
                marked[tidy(task.get("data")) or tidy(task.get("id"))].add(_user(annotation))
    return bool(marked) and (
        not has_votes or sum(len(users) > 1 for users in marked.values()) > len(marked) / 4
    )


def _from_flat(cells: Cells, column: dict[str, str], options: ReadOptions) -> Iterator[Layout]:
    rest = [
        c for c in cells if names.key(c) not in (*_BOOKKEEPING, "history", FILE) and not names.is_unnamed(c)
    ]
    cells = {c: cells[c].recode(_answer_in_cell) if c in rest else cells[c] for c in cells}
    answers = form.answers_among(cells, column["id"], rest)
    layout = Layout(
        _KIND,
        _with_empty_lists(cells, answers, column["annotator"]),
        item=column["id"],
        source=column["annotator"],
        time=column.get("updatedat") or column.get("createdat"),
        record=column["annotationid"],
        info={c: c for c in rest if c not in answers},
        revises=True,
        minted=True,
    )
    yield from form.readings(layout, {c: c for c in answers}, options)


def _with_empty_lists(cells: Cells, answers: list[str], source: str) -> Cells:
    """Where several choices may be ticked, an annotation that ticks none has no result at all."""
    ticks = [column for column in answers if any(text.startswith("[") for text in cells[column].texts)]
    return cells | {
        c: cells[c].recode(lambda text: text or NOTHING_TICKED).only(cells[source].filled) for c in ticks
    }


def _answer(value: Any) -> str:
    """The class in a result's value. Regions and free text have none."""
    value = as_record(value)
    if "start" in value or "x" in value:
        return ""
    paths = [" > ".join(map(tidy, as_list(path))) for path in as_list(value.get("taxonomy"))]
    others = (value[kind] for kind in ("choices", "rating", "selected", "number") if kind in value)
    return form.answer(paths or next(others, None))


def _answer_in_cell(text: str) -> str:
    """All but a single choice is written as JSON: [{"rating": 4}]."""
    return _answer(as_list(parsed(text))[0]) or text if re.match(r'\[?\{"', text) else text
