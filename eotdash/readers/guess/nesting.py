"""Which cells hold several votes, or several items, and so are to be unpacked."""

from itertools import chain

import numpy as np

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.apply.answers import prepared
from eotdash.readers.apply.unpack import entries_of, filled_down, pairs_in, separator
from eotdash.readers.cells import as_number, fold, is_number, parsed, tidy
from eotdash.readers.column import Cells, Column, count_distinct, height
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Unpack
from eotdash.readers.table import Table, as_list, as_record, as_records, flatten
from eotdash.readers.thresholds import (
    A_HANDFUL,
    ALL_BUT_SLIPS,
    FIRST_COLUMNS,
    MANY_CLASSES,
    MOST,
    NEARLY_ALL,
    PLENTY,
    SOME,
)
from eotdash.readers.tools.form import SPANS

_PLURALS = ("votes", "ratings", "answers", "annotations", "judgments", "judgements", "responses", "scores")
_VOTES = (*names.LABEL, *_PLURALS)
Steps = dict[str, Unpack]


def unnested(table: Table) -> tuple[Layout, Table]:
    """What to unpack, and the table that comes of it. Lists may stand within lists."""
    steps: Steps = {}
    for _ in range(A_HANDFUL):
        flat = prepared(Layout(unpack=steps), table)
        cells = {name: column for name, column in flat.cells.items() if name not in steps}
        if any(_holds_spans(name, cells) for name in cells):
            raise InputError(SPANS)
        has_votes = names.find(cells, names.SURE_SOURCE) and any(
            cells[c].votes for c in names.find_all(cells, names.LABEL)
        )
        ways = (_records, _parallel_lists) if has_votes else (_records, _parallel_lists, _spread)
        if not (more := next(filter(None, (way(cells) for way in (*ways, _filled_down))), None)):
            break
        steps = steps | more
    return Layout(unpack=steps), prepared(Layout(unpack=steps), table) if more else flat


def _holds_spans(name: str, cells: Cells) -> bool:
    is_answer = names.mentions(name, (*_VOTES, "tags", "spans", "entities", "boxes"))
    if not is_answer or not any(text.startswith("[") for text in cells[name].some):
        return False
    if any(cells[c].votes and not cells[c].picks for c in names.find_all(cells, names.LABEL)):
        return False  # The spans only go with a class.
    beside = (name, *names.find_all(cells, ("tokens",)))
    lists = [[as_list(parsed(text)) for text in cells[each].at(slice(PLENTY))] for each in beside]
    is_per_word = len(lists) > 1 and len({tuple(map(len, each)) for each in lists}) == 1
    return is_per_word or any(map(_is_span, chain.from_iterable(lists[0])))


def _is_span(entry: object) -> bool:
    if isinstance(entry, list):
        return len(entry) > 2 and isinstance(entry[0], int) and isinstance(entry[1], int)
    return bool({"start", "start_offset", "bbox"} & as_record(entry).keys()) or str(entry)[:2] in ("B-", "I-")


def _records(cells: Cells) -> Steps:
    """[{"rater": ..., "label": ...}], "ann: yes; bob: no", or the list of items in a file of one record."""
    is_document = height(cells) == cells[FILE].distinct
    for name in sorted(cells, key=lambda name: -len(cells[name].texts[0])) if is_document else cells:
        some = cells[name].some[:PLENTY]
        entries = [
            flatten(entry) for text in some if text[:1] == "[" for entry in as_records(parsed(text))[:PLENTY]
        ]
        fields, is_named = {field for entry in entries for field in entry}, names.mentions(name, _VOTES)
        has_voter = len(fields) > 1 and any(
            names.mentions(field, (*names.VOTER, "by", "who")) for field in fields
        )
        are_answers = is_named and len(entries) > len(some) and not names.find(cells, names.SURE_LABEL)
        pairs = [len(pairs_in(text)) for text in some if is_named]
        are_pairs = bool(pairs) and min(pairs) > 0 and max(pairs) > 1
        if has_voter or are_answers or are_pairs or (is_document and len(entries) > len(some)):
            return {name: "rows"}
    return {}


def _parallel_lists(cells: Cells) -> Steps:
    """A list of annotators and a list of their labels pair up in order."""
    first = [name for name in list(cells)[:FIRST_COLUMNS] if names.key(name) != "text" and cells[name].some]
    for who in first:
        last, between = names.words(who)[-2:], separator([cells[who]])
        is_named = any(word.removesuffix("s") in names.VOTER for word in last) and not last[-1].isdecimal()
        is_list = between in "".join(cells[who].some) and (
            between in "|;," or (between == " " and who.endswith("s"))
        )
        if not is_list or _are_decimals(who, cells[who]) or not (is_named or cells[who].some[0][0] == "["):
            continue
        lists = {name: _first_lists(cells[name], between) for name in first}
        sizes, voters = np.array(list(map(len, lists[who]))), set(chain.from_iterable(lists[who]))
        alike = [name for name in lists if (sizes == list(map(len, lists[name]))).mean() > MOST]
        # A bar in one source's name makes no list, unless another column has as long a list in those rows.
        alike = [name for name in alike if max(map(len, lists[name])) > 1]
        has_votes = any(voters != set(chain.from_iterable(lists[name])) for name in alike)
        is_roll = all(len(set(each)) == len(each) for each in lists[who]) and len(voters) < sizes.sum() / 2
        if sizes.max() > 1 and has_votes and (is_named or (is_roll and len(alike) == 2)):
            return dict.fromkeys(alike, "rows")
    return {}


def _are_decimals(name: str, column: Column) -> bool:
    """Whether its commas are decimal ones. Under "labels" or "annotators", 0,1 is a list of two."""
    are_numbers = all(
        np.isfinite(as_number(text)) for text in column.some if fold(text) not in names.ABSTENTIONS
    )
    return are_numbers and (not name.endswith("s") or column.distinct > MANY_CLASSES)


def _first_lists(column: Column, between: str) -> list[list[str]]:
    column = column.take(np.arange(min(len(column), FIRST_COLUMNS)))
    entries, has_keys = entries_of(column, between)
    return [[] if has_keys else [tidy(entry) for _, entry in entries[code]] for code in column.codes]


def _spread(cells: Cells) -> Steps:
    """Objects, and lists such as ["b", "b", "a"]. A list that never names a class twice ticks several."""
    steps: Steps = {}
    for name, column in cells.items():
        is_object = bool(column.some) and all(_is_object(parsed(text)) for text in column.some[:PLENTY])
        between = mark if (mark := separator([column])) in "|;," else "|"
        is_named = names.mentions(name, _VOTES + names.PROBABILITY_WORDS) and not _are_decimals(name, column)
        lists = _first_lists(column, between) if is_named else [[]]
        has_places = all(len(each) == len(lists[0]) > 1 and all(map(is_number, each)) for each in lists)
        if is_object or has_places or sum(len(set(each)) < len(each) for each in lists) > SOME * len(lists):
            steps[name] = "columns"
    return steps


def _is_object(value: object) -> bool:
    """Or a list of just one, as an API's "choices" are."""
    return len(as_records(value)) == len(as_list(value)) == 1


def _filled_down(cells: Cells) -> Steps:
    """An id that heads a block of rows, as merged cells leave it in a CSV, holds for all of them."""
    steps: Steps = {}
    for name in dict.fromkeys([*list(cells)[:1], *names.find_all(cells, names.ITEM + names.SOURCE)]):
        column = cells[name]
        if column.filled[0] and column.filled.mean() < MOST and column.distinct > 1 and column.is_unique:
            others = [
                c for c in list(cells.values())[:PLENTY] if c.filled.mean() > NEARLY_ALL and not c.is_unique
            ]
            blocks = filled_down(column).codes
            if any(count_distinct(blocks, each.codes) >= ALL_BUT_SLIPS * len(column) for each in others):
                steps[name] = "down"
    return steps
