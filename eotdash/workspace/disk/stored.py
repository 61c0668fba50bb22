"""Votes and posteriors as files."""

import hashlib
import json
import operator
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.posterior import Posterior
from eotdash.votes import UNKNOWN, Votes
from eotdash.workspace.disk.files import Arrays, Record, read_parts, reading, write_parts

UNSEEN_BY_A_FIT: tuple[str, ...] = ("gold", "anchor", "sample", "picked", "item_info", "default_class")
UNSEEN_BY_A_FIT += ("groups", "kinds", "former", "reference", "margin", "question", "option", "rounded")


def save_votes(folder: Path, votes: Votes, after: tuple[str, Votes] | None = None) -> str:
    """Save under a name made from the content: a hash of what a fit sees, a dash, and a hash of the rest.

    If a fit can't tell them from the votes that they come `after`, the first part is kept as it was.
    """
    record, arrays = votes_to_parts(votes)
    seen, unseen = _hashes(record | arrays)
    if after and _hashes(operator.or_(*votes_to_parts(after[1])))[0] == seen:
        seen = after[0].partition("-")[0]
    name = f"{seen}-{unseen}"
    write_parts(folder / name, record, arrays)
    return name


def _hashes(values: Record) -> tuple[str, str]:
    seen, unseen = hashlib.sha256(), hashlib.sha256()
    for name, value in values.items():
        digest = unseen if name in UNSEEN_BY_A_FIT else seen
        digest.update(value.tobytes() if isinstance(value, np.ndarray) else json.dumps(value).encode())
    return seen.hexdigest()[:16], unseen.hexdigest()[:16]


def same_to_a_fit(one: str, other: str) -> bool:
    """Whether two names from `save_votes` differ only in what a fit never sees."""
    return one.partition("-")[0] == other.partition("-")[0]


def load_votes(*files: Path) -> Votes:
    with reading("The file of votes"):
        record, arrays = read_parts(*files)
        info = pd.DataFrame(record.pop("item_info"), index=range(len(record["items"])), dtype="str")
        record |= {name: tuple(value) for name, value in record.items() if isinstance(value, list)}
        record |= arrays
        votes = Votes(**record, item_info=info)
        _check(votes)
        return votes


def save_posterior(stem: Path, posterior: Posterior) -> None:
    write_parts(stem, *posterior.to_parts())


def load_fit(votes: Votes, *files: Path) -> Diagnosis:
    with reading("The saved fit"):
        posterior = Posterior.from_parts(*read_parts(*files))
        sizes = len(votes.sources), len(votes.classes), len(posterior.log_weights)
        same_names = (posterior.sources, posterior.classes) == (votes.sources, votes.classes)
        if not same_names or posterior.evidence.shape != sizes:
            raise ValueError("The posterior was fitted on other votes.")
        return Diagnosis.of(votes, posterior)


def votes_to_parts(votes: Votes) -> tuple[Record, Arrays]:
    values = {field.name: getattr(votes, field.name) for field in fields(votes)}
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    record = {name: value for name, value in values.items() if name not in arrays}
    record["item_info"] = {
        name: column.astype("str").to_numpy(dtype=object, na_value=None).tolist()
        for name, column in votes.item_info.items()
    }
    return record, arrays


def _check(votes: Votes) -> None:
    """Every code points at a name. The file may have come from someone else."""
    for codes, length, lowest, names in (
        (votes.item, len(votes), 0, votes.items),
        (votes.source, len(votes), 0, votes.sources),
        (votes.label, len(votes), 0, votes.classes),
        (votes.batch, len(votes), 0, votes.batches),
        (votes.gold, len(votes.items), UNKNOWN, votes.classes),
        (votes.anchor, len(votes.items), UNKNOWN, votes.classes),
    ):
        in_range = codes.dtype.kind == "i" and ((lowest <= codes) & (codes < len(names))).all()
        if codes.shape != (length,) or not in_range or set(map(type, names)) - {str}:
            raise ValueError("The codes don't match the names.")
    if votes.default_class not in (None, *votes.classes):
        raise ValueError("The default class is not one of the classes.")
    about_sources = (*votes.groups.values(), *votes.kinds.values(), *votes.former.values(), *votes.reference)
    if set(map(type, about_sources)) - {str} or not 0 <= votes.margin < 1:
        raise ValueError("What is said of the sources makes no sense.")
    if votes.time.shape != (len(votes),) or votes.time.dtype.kind != "M":
        raise ValueError("The times don't match the votes.")
