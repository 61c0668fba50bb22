"""A table of agreement to paste into a paper, in Markdown or LaTeX."""

import re
from collections.abc import Mapping
from typing import Literal

from eotdash.analysis.groups.agreement import Study
from eotdash.errors import InputError
from eotdash.reports.agreement.figures import NAMES, percent, stated

TableMarkup = Literal["markdown", "latex"]

_ACTIVE_IN_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~$&]")
_ESCAPED_IN_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def measure_rows(studies: Mapping[str, Study]) -> list[list[str]]:
    """The header, and then a row for each measure or, where there are several, for each question."""
    first = next(iter(studies.values()))
    interval = f"{percent(first.level)} CI"
    if len(studies) == 1:
        rows = [[NAMES[name], stated(figure)] for name, figure in first.figures.items()]
        return [["Measure", f"Value ({interval})"], *rows]
    rows = [["Question", "Items", f"Raw agreement ({interval})", "Measure", f"Value ({interval})"]]
    for name, study in studies.items():
        raw, lead = study.figures["raw_agreement"], study.figures[study.lead]
        rows.append([name, f"{study.items:,}", stated(raw), NAMES[study.lead], stated(lead)])
    return rows


def marked_up(studies: Mapping[str, Study], markup: TableMarkup) -> str:
    on_one_line = [[" ".join(cell.split()) for cell in row] for row in measure_rows(studies)]
    if markup == "markdown":
        return _markdown(on_one_line)
    if markup == "latex":
        return _latex(on_one_line)
    raise InputError(f"A table is written in 'markdown' or 'latex', not {markup!r}.")


def _markdown(rows: list[list[str]]) -> str:
    header, *body = ([_ACTIVE_IN_MARKDOWN.sub(r"\\\g<0>", cell) for cell in row] for row in rows)
    rule = ["---"] * len(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))


def _latex(rows: list[list[str]]) -> str:
    header, *body = map(_latex_row, rows)
    opening = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return "\n".join([opening, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _latex_row(cells: list[str]) -> str:
    line = " & ".join(cell.translate(_ESCAPED_IN_LATEX) for cell in cells)
    if line.startswith(("[", "*")):  # It would be read as an option of the line break before it.
        line = "{}" + line
    return line + r" \\"
