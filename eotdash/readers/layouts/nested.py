"""Several votes in one row or under one heading, laid out as a row or a column each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits, names
from eotdash.readers.cells import parsed, tidy
from eotdash.readers.column import Cells, Column, count_distinct, height, taken
from eotdash.readers.layouts.plain import find_id
from eotdash.readers.names import FILE, KEY
from eotdash.readers.table import Record, Table, as_list, as_record, as_records, cells_from_records

SPANS = "It holds spans, boxes or a tag for each word. Only answers that pick a class for a whole item can be read."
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
    if not names.mentions(name, (*_VOTES, "label", "tags", "spans", "entities", "boxes")):
        return False
    if not any(text.startswith("[") for text in cells[name].some) or any(
        cells[c].votes and not cells[c].picks for c in names.find_all(cells, names.LABEL)
    ):
        return False
    entries = [entry for text in cells[name].some[:20] for entry in as_list(parsed(text))]
    has_offsets = any(
        (isinstance(e, list) and len(e) > 2 and isinstance(e[0], int) and isinstance(e[1], int))
        or {"start", "start_offset", "bbox"} & as_record(e).keys()
        for e in entries
    )
    tokens = names.find(cells, ("tokens", "words"))
    return (
        has_offsets
        or any(re.match("[BI]-[A-Za-z]", str(e)) for e in entries)
        or bool(
            tokens
            and all(
                len(as_list(parsed(a))) == len(as_list(parsed(b)))
                for a, b in zip(cells[tokens].at(slice(20)), cells[name].at(slice(20)), strict=True)
            )
        )
    )


def _from_records(cells: Cells) -> Cells | None:
    """{"id": 1, "votes": [{"rater": ..., "label": ...}]}, or "ann: yes; bob: no" in one cell."""
    for name, column in cells.items():
        first = [entry for text in column.some[:20] if text[:1] == "[" for entry in as_records(parsed(text))]
        fields = list(cells_from_records(first))
        if any(names.mentions(field, (*names.VOTER, "by", "who")) for field in fields) and len(fields) > 1:
            return _exploded(cells, [name], lambda text: as_records(parsed(text)))
        if names.mentions(name, _VOTES) and len(fields) > 1 and not names.find(cells, names.SURE_LABEL):
            return _exploded(cells, [name], lambda text: as_records(parsed(text)))
        pairs = [_pairs(text) for text in column.some[:20]]
        if (
            pairs
            and all(pairs)
            and max(map(len, pairs)) > 1
            and names.mentions(name, (*_VOTES, *names.LABEL))
        ):
            return _exploded(cells, [name], _pairs)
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
    for who in cells:
        some, last = cells[who].some[:50], names.words(who)[-2:]
        is_named = any(word.removesuffix("s") in names.VOTER for word in last) and not last[-1].isdecimal()
        marks = "|;, " if who.endswith("s") else "|;,"
        between = next((mark for mark in marks if any(mark in text for text in some)), None)
        if not some or not ((is_named and between) or (some[0][0] == "[" and " " in "".join(some))):
            continue
        split = partial(_entries, between=between or ",")
        lists = {name: [split(text) for text in cells[name].at(slice(50))] for name in cells}
        sizes, voters = list(map(len, lists[who])), {name for each in lists[who] for name in each}
        alike = [
            c for c in cells if np.mean([len(a) == n for a, n in zip(lists[c], sizes, strict=True)]) >= 0.8
        ]
        alike = [c for c in alike if names.key(c) not in names.TEXT]
        has_votes = any(voters != {entry for each in lists[c] for entry in each} for c in alike)
        is_roll = all(len(set(each)) == len(each) for each in lists[who]) and len(voters) < sum(sizes) / 2
        if max(sizes) < 2 or not has_votes or not (is_named or (is_roll and len(alike) == 2)):
            continue
        lengths = np.array([cells[c].look_up(lambda text: len(split(text))) for c in alike])
        if len(uneven := np.flatnonzero(np.ptp(lengths, axis=0))):
            kind = (
                "The lists in {names} differ in length in row {row:d} of the data, so they can't be paired."
            )
            raise InputError(Message(kind, names=alike, row=int(uneven[0]) + 1))
        inner = {}
        for name in alike:
            entries = [split(text) for text in cells[name].texts]
            inner["annotator" if name == who and is_named else _singular(name)] = Column.of(
                entry for code in cells[name].codes.tolist() for entry in entries[code]
            )
        return _beside(cells, alike, np.repeat(np.arange(height(cells)), lengths[0]), inner)
    return None


def _entries(text: str, between: str) -> list[str]:
    value = parsed(text)
    return list(map(tidy, value if isinstance(value, list) else text.split(between) if text else []))


def _singular(name: str) -> str:
    return name.rpartition(".")[2].removesuffix("s")


def _from_slots(cells: Cells) -> Cells | None:
    """A pair of columns per vote: annotator_1, label_1, annotator_2, label_2."""
    who, what = _by_number(cells, names.SOURCE), _by_number(cells, names.LABEL)
    if (
        len(who) < 2
        or who.keys() != what.keys()
        or not all(cells[c].votes or not cells[c].distinct for c in what.values())
    ):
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
            inner = cells_from_records([{name: dict(enumerate(split(text)))} for text in column.texts])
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
            others = (
                other
                for other in list(cells.values())[:10]
                if other.filled.mean() > 0.9 and not other.is_unique
            )
            if any(count_distinct(whole.codes, other.codes) >= 0.95 * len(column) for other in others):
                found[name] = whole
    return cells | found if found else None


def _exploded(cells: Cells, used: Sequence[str], records_of: Callable[[str], list[Record]]) -> Cells:
    column = cells[used[0]]
    records = [records_of(text) or [{}] for text in column.texts]
    rows = np.repeat(np.arange(len(column)), np.array(list(map(len, records)))[column.codes])
    inner = cells_from_records([record for code in column.codes.tolist() for record in records[code]])
    return _beside(cells, used, rows, inner)


def _beside(cells: Cells, used: Sequence[str], rows: np.ndarray, inner: Cells) -> Cells:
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
