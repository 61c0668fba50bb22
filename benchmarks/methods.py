"""eotdash and its peers behind one interface, each at its own defaults and never shown the gold."""

import random
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.settings import Settings
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes
from eotdash.workspace.fitting import fit_votes


@dataclass(frozen=True)
class Output:
    soft_labels: np.ndarray
    """(items, classes)"""
    scores: np.ndarray | None = None
    """How good the method takes each source to be."""
    shares: np.ndarray | None = None
    """The method's own labels, with ties shared out, where they are not simply the largest probability."""


def output_of(fit):
    return Output(fit.labelling.answers.soft, fit.figures["health"].value, fit.labelling.answers.shares)


def eotdash_with(settings):
    return lambda votes: output_of(fit_votes(votes.without_known(), settings))


def majority_vote(votes):
    counts = vote_counts(votes) + 1e-9
    soft = counts / counts.sum(axis=1, keepdims=True)
    agrees = soft.argmax(axis=1)[votes.item] == votes.label
    return Output(soft, pd.Series(agrees).groupby(votes.source).mean().to_numpy())


def crowd_kit(name, score):
    def method(votes):
        from crowdkit import aggregation

        frame = pd.DataFrame({"task": votes.item, "worker": votes.source, "label": votes.label}).astype(int)
        model = getattr(aggregation, name)()
        soft = model.fit_predict_proba(frame).reindex(
            index=range(len(votes.items)), columns=range(len(votes.classes))
        )
        soft = soft.astype(float).fillna(0).to_numpy() + 1e-9
        return Output(
            soft / soft.sum(axis=1, keepdims=True), score(model, frame).sort_index().to_numpy(float)
        )

    return method


def _mean_diagonal(model, frame):
    errors = model.errors_
    voted = errors.index.get_level_values("label")
    right = errors.to_numpy()[np.arange(len(errors)), errors.columns.get_indexer(voted)]
    return pd.Series(right).groupby(errors.index.get_level_values("worker")).sum() / errors.shape[1]


def _mace_competence(model, frame):
    return pd.Series(model.spamming_[:, 1], index=pd.unique(frame["worker"]))


def _matrix(votes: Votes, silent):
    matrix = np.full((len(votes.items), len(votes.sources)), silent)
    matrix[votes.item, votes.source] = votes.label
    return matrix


def snorkel(votes):
    from snorkel.labeling.model import LabelModel

    matrix, classes = _matrix(votes, -1), len(votes.classes)
    model = LabelModel(cardinality=classes, verbose=False)
    model.fit(matrix, seed=0, progress_bar=False)
    voting = model.get_conditional_probs()[:, 1:]
    balanced = (np.einsum("lcc->lc", voting) / np.maximum(voting.sum(axis=1), 1e-9)).mean(axis=1)
    return Output(model.predict_proba(matrix), balanced)


def cleanlab(votes):
    """Its majority vote, with ties broken by class share and source quality. CROWDLAB needs a classifier."""
    from cleanlab.multiannotator import get_majority_vote_label

    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  Its last tie-break uses the global generator.
    voted, classes = np.unique(votes.item), len(votes.classes)
    soft = np.full((len(votes.items), classes), 1 / classes)
    matrix = _matrix(votes, np.nan)[voted]
    soft[voted] = np.eye(classes)[
        get_majority_vote_label(matrix[:, ~np.isnan(matrix).all(axis=0)], verbose=False)
    ]
    return Output(soft)


METHODS = {
    "eotdash": eotdash_with(Settings()),
    "Majority vote": majority_vote,
    "Dawid–Skene": crowd_kit("DawidSkene", _mean_diagonal),
    "GLAD": crowd_kit("GLAD", lambda model, frame: model.alphas_),
    "MACE": crowd_kit("MACE", _mace_competence),
    "Wawa": crowd_kit("Wawa", lambda model, frame: model.skills_),
    "Snorkel": snorkel,
    "cleanlab": cleanlab,
}
