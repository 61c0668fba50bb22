"""Markdown's tables, as chat assistants and `DataFrame.to_markdown` write them."""

import re
from dataclasses import replace
from itertools import takewhile

from eotdash.readers.open.grid import table_from_rows
from eotdash.readers.open.text import open_text
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

_RULE = r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t\r]*$"
_MARKED = re.compile(r"(\*\*|\*|`)(.+)\1")


def accepts(data: bytes) -> bool:
    """A table's header has a bar and is above a rule. In a CSV, such lines would be inside quotes."""
    head = data[:5000].replace(b"\0", b"")
    found = re.search(rf"\|.*\n(?=.*(--|:-|-:| - )){_RULE}".encode(), head, re.MULTILINE)
    return found is not None and head[: found.start()].count(b'"') % 2 == 0


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    """Several tables are like sheets, named by the heading above each."""
    lines, found, heading = open_text(data, options.encoding).read().splitlines(), list[Table](), ""
    for number, line in enumerate(lines):
        heading = line.strip("# ") if line.startswith("#") and "|" not in line else heading
        starts = number == 1 or (number > 1 and "|" not in lines[number - 2])
        if starts and "|" in lines[number - 1] and re.match(_RULE, line):
            rows = [lines[number - 1], *takewhile(lambda row: "|" in row, lines[number + 1 :])]
            table = table_from_rows(map(_cells, rows), ReadOptions(header_row=1), ragged=False)
            found.append(replace(table, sheet=heading or f"table {len(found) + 1}"))
            heading = ""
    return [replace(found[0], sheet="")] if len(found) == 1 else found


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    plain = (cell.strip().replace("\\|", "|").replace("\\_", "_") for cell in cells)
    return [match[2] if (match := _MARKED.fullmatch(cell)) else cell for cell in plain]
