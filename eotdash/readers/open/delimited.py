"""CSV and its kin: what a file is taken for when no other file type claims it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers.open.grid import table_from_rows
from eotdash.readers.open.text import open_text
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

_SEPARATORS = ",;\t|"
_SAMPLE = 20_000
_ALL_QUOTED = re.compile(r'"[^"\n]*"([ \t,;])"[^\n]*"\r?\n')
"""A header as R writes it."""
_BARE_NA = r"NA(?<![^\s,;]NA)(?![^\s,;])"


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    text = open_text(data, options.encoding)
    sample = text.read(_SAMPLE).replace("\0", " ")
    if by_r := _ALL_QUOTED.match(sample):
        text = _without_bare_na(text)
    separator = options.separator or (by_r[1] if by_r else _find_separator(sample))
    try:
        rows = _rows(text, separator)
        table = table_from_rows(
            _with_corner(rows) if by_r and separator.isspace() else rows, options, ragged=False
        )
    except _QuoteError:
        # Tab-separated text is often written with no quoting at all, so that a quote is just a character.
        if separator not in "\t|":
            raise
        table = table_from_rows(_unquoted_rows(text, separator), options, ragged=False)
    if options.encoding or data.isascii() or text.encoding.lower().startswith("utf"):
        return [table]
    # A small file has too few letters to be sure by, so the user is shown some.
    cells = [*table.columns, *(cell for column in table.columns.values() for cell in column.some)]
    words = dict.fromkeys(word for cell in cells if not cell.isascii() for word in cell.split())
    kind = "Read the text as {name:s}. If {words:3} looks wrong, choose the encoding{--encoding}."
    shown = [word for word in words if not word.isascii()][:3] or ["a letter"]
    return [replace(table, doubts=(Message(kind, name=text.encoding, words=shown),))]


class _QuoteError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f'The quotes on line {line} don\'t pair up. Close them, and write a quote inside text as "".'
        )


def _find_separator(sample: str) -> str:
    lines = [line for line in sample.splitlines()[: -1 if len(sample) == _SAMPLE else None] if line.strip()]
    counts = {mark: {line.count(mark) for line in lines} for mark in _SEPARATORS}
    steady = [mark for mark, each in counts.items() if len(each) == 1 and each != {0}]
    # A quote can mislead the sniffer, and so can a bar in a name. Most files don't need it.
    if len(steady) == 1 and (steady != [","] or not set(lines[0]) & {";", "\t"}):
        return steady[0]
    data = [line for line in lines if not line.startswith("#")]
    rows = [line.split() for line in data]
    if len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and not re.search("[,;|]", "".join(data)):
        return " "  # As numpy.savetxt and TREC write.
    import clevercsv  # Slow to import.

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(_SEPARATORS))
    return (dialect and dialect.delimiter) or ","


def _without_bare_na(text: io.TextIOWrapper) -> io.TextIOWrapper:
    """Where all text is quoted, NA without quotes is a gap and no class."""
    text.seek(0)
    if not re.search(_BARE_NA, whole := text.read()):
        return text
    blanked = re.sub(f'("[^"]*")|{_BARE_NA}', lambda found: found[1] or '""', whole)
    return io.TextIOWrapper(io.BytesIO(blanked.encode(text.encoding)), text.encoding, newline="")


def _with_corner(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """R's header leaves out the column of row names."""
    header, first = next(rows), next(rows, [])
    return chain([[""] * (len(first) == len(header) + 1) + header, first], rows)


def _rows(text: io.TextIOWrapper, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(limits.MAX_FILE_BYTES)  # A cell may hold a whole document or image.
    text.seek(0)
    lines = _without_comments(text) if separator == " " else text
    # Without `strict`, a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, before = 0, list[str]()
    try:
        for row in reader:
            line += 1
            if reader.line_num > line:
                # Two lone quotes pair up, and hide lines that are whole rows.
                hidden = [part.count(separator) for part in separator.join(row).splitlines() if part]
                if len(hidden) > 1 + (separator == ",") and set(hidden) == {len(before) - 1} != {0}:
                    raise _QuoteError(line)
                line = reader.line_num
            yield (before := row)
    except csv.Error:
        raise _QuoteError(line + 1) from None


def _without_comments(text: io.TextIOWrapper) -> Iterator[str]:
    """A comment right above the data with a word for each column is the header, as in numpy.savetxt."""
    header: list[str] | None = []
    for line in text:
        words = line.split() if '"' not in line else [line.replace("\t", " ").strip()]
        if line.startswith("#"):
            header = None if header is None else line[1:].split()
            continue
        if header and len(header) == len(words):
            yield " ".join(header)
        header = None
        yield " ".join(words)


def _unquoted_rows(text: io.TextIOWrapper, separator: str) -> Iterator[list[str]]:
    text.seek(0)
    width = 0
    for number, line in enumerate(text, 1):
        row = line.rstrip("\r\n").split(separator)
        width = max(width, len(row))
        if len(row) < width and line.count('"') % 2:  # Other quotes do hold a line break, so none is sure.
            raise _QuoteError(number)
        yield [cell[1:-1] if re.fullmatch('"[^"]*"', cell) else cell for cell in row]
