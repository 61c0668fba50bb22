"""A paragraph and a table to paste into a paper."""

import re
from collections.abc import Mapping
from typing import Literal

import numpy as np

from eotdash.analysis.groups.agreement import Study
from eotdash.errors import InputError
from eotdash.reports.agreement.figures import NAMES, stated
from eotdash.wording import count

Markup = Literal["markdown", "latex"]
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    sign: rf"\text{name}{{}}"
    for sign, name in zip(
        "\\~^<>|", ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar"), strict=True
    )
}


def paragraph(studies: Mapping[str, Study]) -> str:
    """It holds none of the user's names."""
    if not (measured := [study for study in studies.values() if study.items]):
        return "No item had votes from two annotators, so agreement could not be measured."
    level = f"{100 * measured[0].level:g}%"
    found = _one(measured[0]) if len(studies) == 1 else _several(measured)
    icc = ", and from the F distribution for intraclass correlations" * any(
        s.votes.question.ordered for s in measured
    )
    return (
        f"{found} Intervals are {level} confidence intervals over items, from Gwet's linearised variance "
        f"with the rule of three as a floor on their width{icc}."
    )


def table(studies: Mapping[str, Study]) -> list[list[str]]:
    """The header first. A row is a measure, or where there are several questions a question."""
    first = next(iter(studies.values()))
    interval = f"{100 * first.level:g}% CI"
    if len(studies) == 1:
        rows = [[NAMES[name], stated(figure)] for name, figure in first.figures.items()]
        return [["Measure", f"Value ({interval})"], *rows]
    rows = [
        [name, f"{s.items:,}", stated(s.figures["raw_agreement"]), NAMES[s.lead], stated(s.figures[s.lead])]
        for name, s in studies.items()
    ]
    return [["Question", "Items", f"Raw agreement ({interval})", "Measure", f"Value ({interval})"], *rows]


def marked_up(studies: Mapping[str, Study], markup: Markup) -> str:
    header, *rows = ([" ".join(cell.split()) for cell in row] for row in table(studies))
    if markup == "markdown":
        cells = ([re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", cell) for cell in row] for row in rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))
    if markup != "latex":
        raise InputError(f"A table is written in 'markdown' or 'latex', not {markup!r}.")
    # Braces keep a name that starts with a bracket from being read as the line break's option.
    head, *body = (
        re.sub(r"^(?=[\[*])", "{}", " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in row))
        + r" \\"
        for row in (header, *rows)
    )
    opening = rf"\begin{{tabular}}{{{'l' * len(header)}}}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _one(study: Study) -> str:
    voters, classes = study.pairing.voters[study.pairing.shared], len(study.votes.classes)
    each = f"{voters.min():,.0f} to {voters.max():,.0f}" if np.ptp(voters) else f"{voters[0]:,.0f}"
    scale = (
        f"on a scale of {count(classes, 'grade')}"
        if study.votes.question.ordered
        else f"with {count(classes, 'class')}"
    )
    models = sum(study.votes.roster.kinds.get(name) == "model" for name in study.votes.sources)
    who = f"{study.voting:,} annotators" + f" (including {count(models, 'model')})" * bool(models)
    said = (
        f"We measured agreement among {who} on {count(study.items, 'item')}, each "
        f"labelled by {each} of them {scale}. {NAMES[study.lead]} was "
        f"{stated(study.figures[study.lead], study.level)}, and raw agreement was "
        f"{stated(study.figures['raw_agreement'])}."
    )
    if (inner := study.in_reference) and inner.items:
        said += (
            f" Among the {inner.voting:,} reference annotators alone, {NAMES[inner.lead]} was "
            f"{stated(inner.figures[inner.lead])}."
        )
    return said


def _several(studies: list[Study]) -> str:
    said = (
        f"We measured agreement separately for each of {count(len(studies), 'question')}.{_ranges(studies)}"
    )
    if inner := [study.in_reference for study in studies if study.in_reference and study.in_reference.items]:
        said += f" Among the reference annotators alone:{_ranges(inner)}"
    return said


def _ranges(studies: list[Study]) -> str:
    said = ""
    for lead in dict.fromkeys(study.lead for study in studies):
        figures = sorted(
            s.figures[lead] for s in studies if s.lead == lead and not np.isnan(s.figures[lead].value)
        )
        if len(figures) > 1:
            middle = np.median([figure.value for figure in figures])
            said += (
                f" {NAMES[lead]} ranged from {stated(figures[0])} to {stated(figures[-1])}, with a median "
                f"of {middle:z.2f}."
            )
        elif figures:
            said += f" {NAMES[lead]} was {stated(figures[0])} on one."
    return said
