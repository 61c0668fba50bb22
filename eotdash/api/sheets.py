"""Writes the sheets for more votes, for a fit of one question or of several."""

from collections.abc import Iterable
from pathlib import Path

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.plans.more_votes import purchase
from eotdash.reports.sheets import FOR_AN_EXPERT, sheet_files
from eotdash.workspace.disk.output import FileSet


def write_sheets(fits: Iterable[Diagnosis], folder: Path, count: int) -> list[Path]:
    """Earlier sheets that are still blank are replaced. One that has been filled in never is."""
    files = sheet_files([fit.once(purchase, count) for fit in fits])
    FileSet(folder, "sheets", dict.fromkeys(["votes-*.csv", FOR_AN_EXPERT])).write(files.items())
    return [folder / name for name in files]
