"""What `eotdash fit --out DIR` and `eotdash report --out DIR` write."""

import json
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, suppress
from itertools import chain, count
from pathlib import Path

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.errors import InputError
from eotdash.wording import file_stem
from eotdash.workspace.disk import stored
from eotdash.workspace.disk.files import DAMAGE, part_files, reading
from eotdash.workspace.disk.output import FileSet
from eotdash.workspace.disk.stored_votes import votes_to_parts

_FIT_FILES = {
    "labels.csv": b"item,label,status,majority,p_",
    "labels.parquet": None,
    "sources.csv": b"source,votes,health,health_low,",
    "costs.csv": b"source,true,voted,cost,cost_low,",
    "by_group.csv": None,
    "rules.csv": None,
    "stand_ins.csv": None,
    "for_people.csv": None,
    "fit.json": b'"eotdash": "',
    "saved/votes.json": b'"item_info": ',
    "saved/votes.npz": b"anchor.npy",
    "saved/posterior.json": b'"diagnostics": ',
    "saved/posterior.npz": b"soft_labels.npy",
}
"""Each file of a fit, with the mark by which one of format 1 is known."""
_OVERVIEW_FILES = ("fit.json", "overview.csv", "all_labels.csv", "sets.csv", "stand_ins.csv")
_PORTS = [f"{port}{number}" for port in ("com", "lpt") for number in range(10)]
_RESERVED = ("saved", "sources", "con", "prn", "aux", "nul", *_PORTS)
"""Our own folders, and the names that Windows keeps for devices."""
_REPORT_FILES = {
    "team.html": b"Written by eotdash",
    "sources/feedback-*.html": b"Written by eotdash",
    "sources/mistakes-*.csv": None,
    "guidelines.csv": b"classes,item,text,decision,note",
}


def report_output(folder: Path) -> FileSet:
    return FileSet(folder, "report", _REPORT_FILES)


def check_folder(folder: Path, inputs: Collection[Path], questions: Collection[str] = ()) -> None:
    """Refuses, before any fit is made, a folder that its files could not be written to."""
    inside = [f"{place}/{name}" for place in folder_names(questions).values() for name in _FIT_FILES]
    _output(folder).check([*_OVERVIEW_FILES, *inside] if len(questions) > 1 else _FIT_FILES, inputs)


def saved_files(fit: Diagnosis) -> dict[str, bytes]:
    """The files from which the fit opens again."""
    votes = part_files("saved/votes", *votes_to_parts(fit.votes))
    return votes | part_files("saved/posterior", *fit.posterior.to_parts())


def save(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    _output(folder).write(files)


def folder_names(questions: Iterable[str]) -> dict[str, str]:
    """A folder for each question. Every file system takes them, and no two differ by case alone."""
    places, taken = {}, set(_RESERVED)
    for question in questions:
        stem = file_stem(unicodedata.normalize("NFC", question)) or "question"
        names = chain([stem], (f"{stem}-{copy}" for copy in count(2)))
        places[question] = next(name for name in names if name.casefold() not in taken)
        taken.add(places[question].casefold())
    return places


def at_rest(folder: Path) -> AbstractContextManager[None]:
    """While it lasts, no fit writes to the folder. Whatever is read within it is of one result."""
    return _output(folder).at_rest()


def question_folders(folder: Path) -> dict[str, str]:
    """Where each question's files are, as the start of their paths. Empty for a fit of one question."""
    with at_rest(folder), suppress(*DAMAGE):
        listed = json.loads(_output(folder).path("fit.json").read_bytes())["questions"]
        return {name: f"{place}/" for name, place in folder_names(q["question"] for q in listed).items()}
    return {}


def load_fit(folder: Path, within: str = "") -> Diagnosis:
    def parts(name: str) -> list[Path]:
        return [_output(folder).path(f"{within}saved/{name}.{suffix}") for suffix in ("json", "npz")]

    with at_rest(folder):
        if not parts("votes")[0].exists():
            raise InputError(
                f"There is no saved fit in {folder / within}. Give the folder that `eotdash fit --out` wrote."
            )
        return stored.load_fit(stored.load_votes(*parts("votes")), *parts("posterior"))


def load_notes(folder: Path, within: str = "") -> tuple[str, ...]:
    """How the votes were read. The fit opens without them."""
    with at_rest(folder), reading("fit.json"):
        summary = _output(folder).path(f"{within}fit.json")
        return tuple(json.loads(summary.read_bytes())["notes"]) if summary.exists() else ()


def _output(folder: Path) -> FileSet:
    """A fit's files, however many questions it has. Format 1 had only one, so the rest need no marks."""
    several = dict.fromkeys([*_OVERVIEW_FILES, *(f"*/{name}" for name in _FIT_FILES)])
    return FileSet(folder, "fit", several | _FIT_FILES)
