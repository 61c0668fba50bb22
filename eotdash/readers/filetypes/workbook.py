"""Excel and OpenDocument workbooks: a table for each sheet that is shown."""

import io
import zipfile
from dataclasses import replace

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.cells import tidy
from eotdash.readers.grid import table_from_rows
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table
from eotdash.wording import listed

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def accepts(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (sheet.visible == SheetVisibleEnum.Visible or tidy(sheet.name) in (options.sheets or ()))
        ]
    except PasswordError:
        raise InputError("The workbook has a password. Save it without one.") from None
    except CalamineError as error:
        raise InputError(
            f"It can't be read as a workbook ({error}). It may be damaged or have a password. "
            "Save the table as CSV."
        ) from None
    found, problems = [], []
    for sheet in sheets:
        try:
            found.append(replace(_table(sheet, options), sheet=tidy(sheet.name)))
        except limits.LimitError:
            raise
        except InputError as problem:
            problems.append(f"sheet {listed([sheet.name])}: {problem}")
    if not found:
        raise InputError(f"No sheet holds a table ({'; '.join(problems[:3]) or 'all are hidden'})")
    return found


def _table(sheet: CalamineSheet, options: ReadOptions) -> Table:
    limits.check_table(sheet.height, sheet.width)
    rows = ([tidy(value) for value in row] for row in sheet.iter_rows())
    return table_from_rows(rows, options.header_row, ragged=True)
