"""What `eotdash fit --out DIR` and `eotdash report --out DIR` write."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.errors import InputError
from eotdash.workspace import stored
from eotdash.workspace.files import part_files, reading
from eotdash.workspace.output import Output

_FIT_FILES = {
    "labels.csv": b"item,label,status,majority,p_",
    "labels.parquet": None,
    "sources.csv": b"source,votes,health,health_low,",
    "costs.csv": b"source,true,voted,cost,cost_low,",
    "by_group.csv": None,
    "stand_ins.csv": None,
    "for_people.csv": None,
    "fit.json": b'"eotdash": "',
    "saved/votes.json": b'"item_info": ',
    "saved/votes.npz": b"anchor.npy",
    "saved/posterior.json": b'"diagnostics": ',
    "saved/posterior.npz": b"soft_labels.npy",
}
_REPORT_FILES = {
    "team.html": b"Written by eotdash",
    "sources/feedback-*.html": b"Written by eotdash",
    "sources/mistakes-*.csv": None,
    "guidelines.csv": b"classes,item,text,decision,note",
}


def report_output(folder: Path) -> Output:
    return Output(folder, "report", _REPORT_FILES)


def check_folder(folder: Path, inputs: Collection[Path]) -> None:
    _output(folder).check(_FIT_FILES, inputs)


def save_fit(fit: Diagnosis, folder: Path, tables: Mapping[str, bytes]) -> None:
    votes = part_files("saved/votes", *stored.votes_to_parts(fit.votes))
    posterior = part_files("saved/posterior", *fit.posterior.to_parts())
    _output(folder).write({**tables, **votes, **posterior}.items())


def load_fit(folder: Path) -> Diagnosis:
    path = _output(folder).path
    if not path("saved/votes.json").exists():
        raise InputError(
            f"There is no saved fit in {folder}. Give the folder that `eotdash fit --out` wrote."
        )
    votes = stored.load_votes(path("saved/votes.json"), path("saved/votes.npz"))
    return stored.load_fit(votes, path("saved/posterior.json"), path("saved/posterior.npz"))


def load_notes(folder: Path) -> tuple[str, ...]:
    """How the votes were read. The fit opens without them."""
    summary = _output(folder).path("fit.json")
    with reading("fit.json"):
        return tuple(json.loads(summary.read_bytes())["notes"]) if summary.exists() else ()


def _output(folder: Path) -> Output:
    return Output(folder, "fit", _FIT_FILES)
