"""Excel and OpenDocument workbooks: a table for each sheet that is shown."""

import io
import math
import re
import zipfile
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers.cells import tidy
from eotdash.readers.open.grid import table_from_rows
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>.*?</c>', re.DOTALL)
_SIZE = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_FAR = (200, 10_000)
"""So many empty columns or rows part a stray cell from the table."""


def accepts(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    strays, has_merges = list[str](), True
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            data = _without_strays(archive, strays) or data
            has_merges = "mimetype" not in archive.namelist()  # calamine can't tell those of OpenDocument.
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=has_merges)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (sheet.visible == SheetVisibleEnum.Visible or tidy(sheet.name) in (options.sheets or ()))
        ]
    except PasswordError:
        raise InputError("The workbook has a password. Save it without one.") from None
    except CalamineError as error:
        kind = "It can't be read as a workbook ({why}). It may be damaged or have a password. Save it as CSV."
        raise InputError(Message(kind, why=str(error))) from None
    found, problems = [], []
    for sheet in sheets:
        try:
            found.append(replace(_table(sheet, options, has_merges), sheet=tidy(sheet.name)))
        except limits.LimitError:
            raise
        except InputError as problem:
            problems.append(Message("Sheet {name}: {why:s}", name=sheet.name, why=problem.message))
    if not found:
        raise InputError(Message("No sheet holds a table. {why:s}", why=problems[:3] or "All are hidden."))
    if strays:
        note = Message("Skipped what stands far outside the table, in {cells}.", cells=strays)
        found[0] = replace(found[0], doubts=(note,))
    return found


def _table(sheet: CalamineSheet, options: ReadOptions, has_merges: bool) -> Table:
    limits.check_table(sheet.height, sheet.width)
    rows = ([tidy(value) for value in row] for row in sheet.iter_rows())
    margin = (sheet.start or (0, 0))[1]  # The rows come without the empty columns on their left.
    ranges = sheet.merged_cell_ranges if has_merges else []
    merged = [((top, left - margin), (bottom, right - margin)) for (top, left), (bottom, right) in ranges]
    return table_from_rows(rows, options, ragged=True, merged=merged)


def _without_strays(archive: zipfile.ZipFile, strays: list[str]) -> bytes | None:
    """The workbook less its stray cells, if it has any: calamine sets aside memory for all the gap."""
    changed = {}
    for name in (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
        sheet = archive.read(name)
        size = _SIZE.search(sheet, 0, 5000)
        if size and math.prod(_place(size)) < 4 * sheet.count(b"<v>") + 10_000:
            continue
        places = [_place(cell) for cell in _CELL.finditer(sheet)]
        edge = [_last_before_gap({place[axis] for place in places}, far) for axis, far in enumerate(_FAR)]
        far = [n for n, (column, row) in enumerate(places) if column > edge[0] or row > edge[1]]
        if not 0 < len(far) <= 20:
            limits.check_table(*(max((place[axis] for place in places), default=0) for axis in (1, 0)))
            continue
        for cell in [cell for n, cell in enumerate(_CELL.finditer(sheet)) if n in far]:
            strays.append((cell[1] + cell[2]).decode())
            changed[name] = sheet = sheet.replace(cell[0], b"")
    if not changed:
        return None
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in archive.namelist():
            target.writestr(name, changed.get(name) or archive.read(name))
    return copy.getvalue()


def _place(cell: re.Match[bytes]) -> tuple[int, int]:
    return reduce(lambda number, letter: 26 * number + letter - 64, cell[1], 0), int(cell[2])


def _last_before_gap(used: set[int], gap: int) -> int:
    return next((this for this, after in pairwise(sorted(used)) if after - this > gap), max(used, default=0))
