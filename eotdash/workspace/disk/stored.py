"""Votes and posteriors as files."""

import hashlib
import json
from pathlib import Path

import numpy as np

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.calibration.text_witness import texts_of
from eotdash.posterior import Posterior
from eotdash.votes import Votes
from eotdash.workspace.disk.files import read_parts, reading, write_parts
from eotdash.workspace.disk.stored_votes import votes_from_parts, votes_to_parts


def save_votes(folder: Path, votes: Votes, after: tuple[str, Votes] | None = None) -> str:
    """Save under a name made from the content: a hash of what a fit sees, a dash, and a hash of it all.

    `after` is the name and the votes that these replace. If a fit can't tell the two apart, the first part of
    that name is kept, since an older format hashed in another way.
    """
    record, arrays = votes_to_parts(votes)
    seen = _hash_for_a_fit(votes)
    if after and _hash_for_a_fit(after[1]) == seen:
        seen = after[0].partition("-")[0]
    name = f"{seen}-{_hash(record, *arrays.values())}"
    write_parts(folder / name, record, arrays)
    return name


def _hash_for_a_fit(votes: Votes) -> str:
    names = (
        votes.items.ids,
        votes.roster.ids,
        votes.classes,
        votes.question.ordered,
        votes.batches,
        texts_of(votes),
    )
    return _hash(names, votes.item, votes.source, votes.label, votes.batch, votes.time, votes.confidence)


def _hash(record: object, *arrays: np.ndarray) -> str:
    digest = hashlib.sha256(json.dumps(record).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def same_to_a_fit(one: str, other: str) -> bool:
    """Whether two names from `save_votes` differ only in what a fit never sees."""
    return one.partition("-")[0] == other.partition("-")[0]


def load_votes(*files: Path) -> Votes:
    with reading("The file of votes"):
        return votes_from_parts(*read_parts(*files))


def save_posterior(stem: Path, posterior: Posterior) -> None:
    write_parts(stem, *posterior.to_parts())


def load_fit(votes: Votes, *files: Path) -> Diagnosis:
    with reading("The saved fit"):
        posterior = Posterior.from_parts(*read_parts(*files))
        sizes = len(votes.sources), len(votes.classes), len(posterior.log_weights)
        same_names = (posterior.sources, posterior.classes) == (votes.sources, votes.classes)
        scores = posterior.text_scores
        same_names &= scores is None or scores.shape == (len(votes.items), len(votes.classes))
        if not same_names or posterior.evidence.shape != sizes:
            raise ValueError("The posterior was fitted on other votes.")
        return Diagnosis.of(votes, posterior)
