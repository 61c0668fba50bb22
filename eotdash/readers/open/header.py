"""Where a table starts among the first rows of a sheet, and whether it has a header."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest

from eotdash.readers import names
from eotdash.readers.cells import fold
from eotdash.readers.thresholds import NEARLY_ALL

_MOST_ROWS_ABOVE = 30
_ROLES = (names.ITEM, (*names.SOURCE, "responseid"), names.LABEL, ("text", "image", "gold"))


def find_start(head: list[list[str]]) -> tuple[int, bool]:
    """The header is the likeliest row above the first one whose values come again, as votes do."""
    sizes = [sum(map(bool, row)) for row in head]
    fullest = max(sizes)
    rows_with = Counter(cell for row in head for cell in set(row))
    distinct_rows_with = Counter(cell for row in set(map(tuple, head)) for cell in set(row))
    candidates: list[tuple[int, int, int]] = []
    for position, row in enumerate(head[:_MOST_ROWS_ABOVE]):
        cells = list(filter(None, row))
        own = {names.key(cell) for cell in cells if distinct_rows_with[cell] == 1}
        roles = sum(not own.isdisjoint(role) for role in _ROLES)
        heads_index = _heads_an_index(row, head[position + 1 :])
        is_numbered = _is_numbered(row) and not (cells[0].isalpha() and rows_with[cells[0]] > 1)
        is_header = roles or (not candidates and (heads_index or is_numbered))
        comes_again = cells and sum(rows_with[cell] > 1 for cell in cells) >= len(cells) / 2
        if comes_again and not is_header:
            if candidates:
                break
            if len(row) >= fullest:
                return position, False
        elif roles > 1 or sizes[position] + heads_index > fullest / 2:
            candidates.append((roles, sizes[position] + heads_index, -position))
    return (-max(candidates)[2] if candidates else sizes.index(fullest)), True


def joined_header(rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """The names and the captions. If the top row names every column, the next one describes them."""
    columns = list(zip_longest(*rows, fillvalue=""))
    tops = [column[0] for column in columns]
    if all(tops) and len(set(tops)) == len(tops):
        return tops, ["".join(column[1:2]) for column in columns]
    *upper, lowest = zip(*columns, strict=True)
    spans: list[Iterable[str]] = [accumulate(row, lambda left, name: name or left) for row in upper]
    return [" / ".join(filter(None, parts)) for parts in zip(*spans, lowest, strict=True)], []


def two_row_header(head: list[list[str]], start: int) -> tuple[int, list[str]] | None:
    """Names such as "Ann / tone", where each name in one row spans the same few in the row below it."""
    for top in (start - 1, start):
        if top < 0 or top + 2 >= len(head):
            continue
        upper, lower = zip(*zip_longest(head[top], head[top + 1], fillvalue=""), strict=True)
        again = {name for name, times in Counter(lower).items() if name and times > 1}
        below = {cell for row in head[top + 2 :] for cell in row}
        spans: list[str] = list(accumulate(upper, lambda left, name: name or left))
        pairs = [pair for pair in zip(spans, lower, strict=True) if pair[1] in again]
        is_spanned = len({above for above, _ in pairs}) <= len(pairs) / 2
        if len(again) > 1 and again.isdisjoint(below) and is_spanned and len(set(pairs)) == len(pairs):
            named = zip(spans, upper, lower, strict=True)
            return top, [f"{span} / {name}" if name in again else name or own for span, own, name in named]
    return None


def _heads_an_index(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """pandas and R leave the corner empty, above a column of ids."""
    ids = [other[0] for other in below if any(other)]
    named = list(filter(None, row))
    return (
        bool(named)
        and not row[0]
        and len(set(named)) == len(named)
        and len(set(ids) - {""}) > NEARLY_ALL * len(ids)
    )


def _is_numbered(row: Sequence[str]) -> bool:
    """pandas heads a matrix with 0, 1, 2, ..., and people with "Ticket", 1, 2, 3, ..."""
    cells = [fold(cell) for cell in row if cell]
    if len(cells) > 2 and cells[0].isalpha():
        return any(cells[1:] == [str(first + n) for n in range(len(cells) - 1)] for first in (0, 1))
    return len(cells) > 1 and cells == [str(n) for n in range(len(cells))]
