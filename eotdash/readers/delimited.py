"""CSV and its kin: what a file is taken for when no other file type claims it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.grid import table_from_rows
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table
from eotdash.readers.text import open_text

_SEPARATORS = ",;\t|"
_SAMPLE = 20_000


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    text = open_text(data, options.encoding)
    separator = options.separator or _find_separator(text.read(_SAMPLE))
    try:
        table = table_from_rows(_rows(text, separator, quoted=True), options.header_row, ragged=False)
    except _QuoteError:
        # Tab-separated text is often written with no quoting at all, so that a quote is just a character.
        if separator != "\t":
            raise
        table = table_from_rows(_rows(text, separator, quoted=False), options.header_row, ragged=False)
    if options.encoding or data.isascii() or text.encoding.lower().startswith("utf"):
        return [table]
    note = f"Read the text as {text.encoding}. If letters look wrong, choose the encoding (--encoding)."
    return [replace(table, notes=(*table.notes, note))]


class _QuoteError(InputError):
    pass


def _find_separator(sample: str) -> str:
    import clevercsv

    if set(sample) <= set("0123456789-+.e \r\n"):
        return " "  # As numpy.savetxt writes a matrix.
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(_SEPARATORS))
    return (dialect and dialect.delimiter) or ","


def _rows(text: io.TextIOWrapper, separator: str, *, quoted: bool) -> Iterator[list[str]]:
    csv.field_size_limit(limits.MAX_FILE_BYTES)  # A cell may hold a whole document or image.
    text.seek(0)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    # Without `strict`, a quote that is never closed would swallow the rows after it.
    reader = csv.reader(text, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error:
        raise _QuoteError(
            f'The quotes on line {line + 1} don\'t pair up. Close them, and write a quote inside text as "".'
        ) from None
