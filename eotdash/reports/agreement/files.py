"""Agreement and stand-ins as files to hand over."""

from collections.abc import Mapping, Sequence

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.reports.agreement import figures, stand_ins
from eotdash.reports.agreement.paragraph import paragraph
from eotdash.reports.agreement.table import measure_rows
from eotdash.reports.render import render
from eotdash.reports.tables import csv_bytes


def stand_in_files(found: StandIns | None) -> dict[str, bytes]:
    """What `eotdash fit` writes of the stand-ins, by file name."""
    if found is None:
        return {}
    return {
        "stand_ins.csv": csv_bytes(found.table),
        "for_people.csv": csv_bytes(found.handover().for_people()),
    }


def agreement_section(studies: Mapping[str, Study], excluded: int = 0) -> dict[str, object]:
    """The `agreement` of agreement_sections.html."""
    only = next(iter(studies.values())) if len(studies) == 1 else None
    return {
        "finding": figures.finding(only) if only else [],
        "paragraph": paragraph(studies, excluded),
        "measures": measure_rows(studies),
    }


def stand_in_section(
    found: StandIns | None, target: float | None = None, worst_first: Sequence[str] = ()
) -> dict[str, object] | None:
    """The `stand_ins` of agreement_sections.html."""
    if found is None:
        return None
    table = stand_ins.readable(found.table)
    return {
        "headline": stand_ins.headline(found),
        "reference": sorted(found.reference),
        "verdicts": stand_ins.verdicts(found, worst_first),
        "table": [list(table), *table.to_numpy().tolist()],
        "notes": [*stand_ins.notes(found), stand_ins.METHOD],
        "handover": stand_ins.handover(found.handover(target)),
    }


def report(studies: Mapping[str, Study], found: StandIns | None, target: float | None = None) -> str:
    """One page of HTML."""
    return render(
        "agreement.html",
        agreement=agreement_section(studies),
        stand_ins=stand_in_section(found, target),
        with_measures=True,
        since=(),
    )
