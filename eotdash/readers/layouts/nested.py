"""Several votes in one row or under one heading, laid out as a row or a column each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from eotdash.arrays import Rows
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import parsed, tidy
from eotdash.readers.column import Cells, Column, count_distinct, height, taken
from eotdash.readers.layouts.plain import find_id
from eotdash.readers.names import FILE, KEY
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, cells_from_records

SPANS = "It holds spans, boxes or a tag for each word. Only a class for a whole item can be read as a vote."
_VOTES = ("labels", "votes", "ratings", "answers", "annotations", "judgments", "responses", "scores")
_PAIR = re.compile(r"\s*([^:=,;|]{1,40}?)\s*[:=]\s*([^:=,;|]{1,40}?)\s*(?:[,;|\n]|$)")


def unnested(table: Table) -> Table:
    cells = table.cells
    if not height(cells):
        raise InputError("There are no rows in it.")
    if any(_holds_spans(name, cells) for name in cells):
        raise InputError(SPANS)
    for reshape in (_from_records, _from_parallel_lists, _from_slots, _spread, _filled_down):
        if found := reshape(cells):
            limits.check_table(height(found), len(found))
            return replace(table, columns=found, records=())
    return replace(table, columns=cells, records=())


def _holds_spans(name: str, cells: Cells) -> bool:
    is_answer = names.mentions(name, (*_VOTES, "label", "tags", "spans", "entities", "boxes"))
    if not is_answer or not any(text.startswith("[") for text in cells[name].some):
        return False
    if any(cells[c].votes and not cells[c].picks for c in names.find_all(cells, names.LABEL)):
        return False  # The spans only go with a class.
    lists = {
        c: [as_list(parsed(t)) for t in cells[c].at(slice(20))]
        for c in (name, *names.find_all(cells, ("tokens",)))
    }
    is_per_word = len(lists) > 1 and len({tuple(map(len, each)) for each in lists.values()}) == 1
    return is_per_word or any(_is_span(entry) for entries in lists[name] for entry in entries)


def _is_span(entry: object) -> bool:
    if isinstance(entry, list):
        return len(entry) > 2 and isinstance(entry[0], int) and isinstance(entry[1], int)
    return bool(
        {"start", "start_offset", "bbox"} & as_record(entry).keys() or re.match("[BI]-[A-Za-z]", str(entry))
    )


def _from_records(cells: Cells) -> Cells | None:
    """{"id": 1, "votes": [{"rater": ..., "label": ...}]}, or "ann: yes; bob: no" in one cell."""
    for name, column in cells.items():
        lists = [as_records(parsed(text)) for text in column.some[:20] if text[:1] == "["]
        fields = cells_from_records([entry for entries in lists for entry in entries])
        owner = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        is_votes = names.mentions(name, (*_VOTES, *names.LABEL))
        # With no name to go by, some field must tell a list's entries apart.
        has_key = is_votes and any(count_distinct(owner, f.codes) == len(owner) for f in fields.values())
        has_voter = any(names.mentions(field, (*names.VOTER, "by", "who")) for field in fields)
        if len(fields) > 1 and (has_voter or (has_key and not names.find(cells, names.SURE_LABEL))):
            return _exploded(cells, name, lambda text: as_records(parsed(text)))
        pairs = [len(_pairs(text)) for text in column.some[:20] if is_votes]
        if pairs and min(pairs) > 0 and max(pairs) > 1:
            return _exploded(cells, name, _pairs)
    return None


def _pairs(text: str) -> list[Record]:
    if isinstance(value := parsed(text), list):
        found = [entry for entry in value if isinstance(entry, list) and len(entry) == 2]
    else:
        found = (
            _PAIR.findall(text) if len(text) < 5000 and text[:1] != "{" and not _PAIR.sub("", text) else []
        )
    return [{"annotator": who, "label": what} for who, what in found]


def _from_parallel_lists(cells: Cells) -> Cells | None:
    """A list of annotators and a list of their labels pair up in order."""
    for who in list(cells)[:50]:
        some, last = cells[who].some[:50], names.words(who)[-2:]
        is_named = any(word.removesuffix("s") in names.VOTER for word in last) and not last[-1].isdecimal()
        marks = [mark for mark in "|;," + " " * who.endswith("s") if mark in "".join(some)]
        if not marks or not (is_named or some[0][0] == "["):
            continue
        split = partial(_entries, between=marks[0])
        lists = {
            c: list(map(split, cells[c].at(slice(50)))) for c in list(cells)[:50] if names.key(c) != "text"
        }
        rolls = lists.get(who, [[]])
        sizes, voters = np.array(list(map(len, rolls))), set(chain.from_iterable(rolls))
        alike = [c for c in lists if (sizes == list(map(len, lists[c]))).mean() >= 0.8]
        has_votes = any(voters != set(chain.from_iterable(lists[c])) for c in alike)
        is_roll = all(len(set(each)) == len(each) for each in rolls) and len(voters) < sizes.sum() / 2
        if sizes.max() > 1 and has_votes and (is_named or (is_roll and len(alike) == 2)):
            called = {
                c: "annotator" if c == who and is_named else c.rpartition(".")[2].removesuffix("s")
                for c in alike
            }
            return _paired(cells, called, split)
    return None


def _paired(cells: Cells, called: dict[str, str], split: Callable[[str], list[str]]) -> Cells:
    lists = {name: list(map(split, cells[name])) for name in called}
    lengths = np.array([list(map(len, each)) for each in lists.values()])
    if len(uneven := np.flatnonzero(np.ptp(lengths, axis=0))):
        kind = "The lists in {names} differ in length in row {row:d} of the data, so they can't be paired."
        raise InputError(Message(kind, names=list(called), row=int(uneven[0]) + 1))
    header = names.made_distinct(list(called.values()))
    inner = {
        name: Column.of(chain.from_iterable(each)) for name, each in zip(header, lists.values(), strict=True)
    }
    return _beside(cells, list(called), np.repeat(np.arange(height(cells)), lengths[0]), inner)


def _entries(text: str, between: str) -> list[str]:
    value = parsed(text)
    return list(map(tidy, value if isinstance(value, list) else text.split(between) if text else []))


def _from_slots(cells: Cells) -> Cells | None:
    """A pair of columns per vote: annotator_1, label_1, annotator_2, label_2."""
    who, what = _by_number(cells, names.SOURCE), _by_number(cells, names.LABEL)
    are_votes = all(cells[column].votes or not cells[column].distinct for column in what.values())
    if len(who) < 2 or who.keys() != what.keys() or not are_votes:
        return None
    # "rater 1" may hold the vote itself, beside a "score 1" for how sure it is. Names don't agree.
    first, second = (np.array(cells[column].at(slice(1000))) for column in list(who.values())[:2])
    if ((first == second) & (first != "")).mean() > 0.1:
        return None
    order = np.arange(height(cells) * len(who)).reshape(len(who), -1).T.ravel()
    inner = {
        role: Column.stacked([cells[slots[number]] for number in who]).take(order)
        for role, slots in (("annotator", who), ("vote", what))
    }
    return _beside(cells, [*who.values(), *what.values()], order % height(cells), inner)


def _by_number(cells: Cells, role: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for column in cells:
        match = re.fullmatch(r"(\D+)(\d+)(\D*)", names.key(column))
        if match and (match[3] or match[1]) in (*role, "id", "name") and {match[1], match[3]} & set(role):
            found[match[2]] = column
    return found


def _spread(cells: Cells) -> Cells | None:
    """A column for each key of a record in a cell, and for each place in a list such as ["b", "b", "a"].

    A list that never names a class twice is one answer that ticks several, and stays.
    """
    if names.find(cells, names.SURE_SOURCE) and names.find(cells, names.LABEL):
        return None
    found = dict(cells)
    for name, column in cells.items():
        if column.some and all(isinstance(parsed(text), dict) for text in column.some[:20]):
            inner = cells_from_records([{name: as_record(parsed(text))} for text in column.texts])
        elif names.mentions(name, (*_VOTES, *names.LABEL)) and (split := _list_of_votes(column)):
            inner = cells_from_records([{name: dict(enumerate(map(parsed, split(t))))} for t in column.texts])
        else:
            continue
        limits.check_table(len(column), len(found) + len(inner))
        del found[name]
        found |= taken(inner, column.codes)
    return found if found.keys() != cells.keys() else None


def _list_of_votes(column: Column) -> Callable[[str], list[str]] | None:
    between = next((mark for mark in "|;," if any(mark in text for text in column.some)), "|")
    split = partial(_entries, between=between)
    lists = list(map(split, column.some))
    return split if sum(len(set(each)) < len(each) for each in lists) > len(lists) / 4 else None


def _filled_down(cells: Cells) -> Cells | None:
    """An id that heads a block of rows, as merged cells leave it in a CSV, holds for all of them."""
    found = {}
    for name in dict.fromkeys([*list(cells)[:1], *names.find_all(cells, names.ITEM + names.SOURCE)]):
        column = cells[name]
        if column.filled[0] and column.filled.mean() < 0.7 and column.distinct > 1 and column.is_unique:
            whole = column.take(np.maximum.accumulate(np.where(column.filled, np.arange(len(column)), 0)))
            others = [c.codes for c in list(cells.values())[:10] if c.filled.mean() > 0.9 and not c.is_unique]
            if any(count_distinct(whole.codes, codes) >= 0.95 * len(column) for codes in others):
                found[name] = whole
    return cells | found if found else None


def _exploded(cells: Cells, name: str, records_of: Callable[[str], list[Record]]) -> Cells:
    column = cells[name]
    records = [records_of(text) or [{}] for text in column.texts]
    rows = np.repeat(np.arange(len(column)), np.array(list(map(len, records)))[column.codes])
    inner = cells_from_records([record for code in column.codes.tolist() for record in records[code]])
    return _beside(cells, [name], rows, inner)


def _beside(cells: Cells, used: Sequence[str], rows: Rows, inner: Cells) -> Cells:
    """The votes' own columns, beside those of the row that each came from."""
    outer = {name: column for name, column in cells.items() if name not in used}
    is_item = any(names.mentions(name, names.VOTER) for name in inner)
    if is_item and not (
        names.find(outer, (*names.ITEM, KEY)) or find_id(outer, [c for c in outer if c != FILE])
    ):
        outer = {"Unnamed: 0": Column.of(np.arange(height(cells)))} | outer
    if is_item:  # The item's own "label" is not a vote, and a vote's own "id" is not the item.
        roles = names.LABEL + names.SOURCE
        outer = {f"item's {name}" if names.key(name) in roles else name: c for name, c in outer.items()}
    return {name: column for name, column in inner.items() if name not in outer} | taken(outer, rows)
