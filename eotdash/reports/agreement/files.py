"""Agreement and stand-ins as files to hand over."""

from collections.abc import Mapping

from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.reports.agreement import figures, paper, stand_ins
from eotdash.reports.render import render
from eotdash.reports.tables import csv_bytes


def stand_in_files(found: StandIns | None) -> dict[str, bytes]:
    if found is None:
        return {}
    return {
        "stand_ins.csv": csv_bytes(found.table),
        "for_people.csv": csv_bytes(found.handover().for_people()),
    }


def sections(
    studies: Mapping[str, Study], found: StandIns | None, target: float | None = None
) -> dict[str, object]:
    """What agreement_sections.html needs."""
    first = next(iter(studies.values()))
    values: dict[str, object] = {
        "finding": [figures.headline(first), *figures.differences(first)] if len(studies) == 1 else [],
        "paragraph": paper.paragraph(studies),
        "measures": paper.table(studies),
        "stand_ins": None,
    }
    if found is not None:
        table = stand_ins.readable(found.table)
        values["stand_ins"] = {
            "headline": stand_ins.headline(found),
            "reference": sorted(found.reference),
            "verdicts": stand_ins.verdicts(found),
            "table": [list(table), *table.to_numpy().tolist()],
            "notes": [*stand_ins.notes(found), stand_ins.METHOD],
            "handover": stand_ins.handover(found.handover(target)),
        }
    return values


def report(studies: Mapping[str, Study], found: StandIns | None, target: float | None = None) -> str:
    return render("agreement.html", agreement=sections(studies, found, target), with_measures=True, since=())
