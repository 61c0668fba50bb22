"""A few facts about a set of votes. How far such votes can be believed is learned as a function of them."""

from typing import NamedTuple

import numpy as np

from eotdash.calibration.consensus import Consensus
from eotdash.votes import SourceKind


class Facts(NamedTuple):
    """Every source counts by its `Consensus.worth`, and copies once, so a useless one or a copy changes
    none."""

    filled: float
    """How much of the item × source table has a vote."""
    disagreement: float
    """The log of how far the votes are from the fit's labels, against how far guesses would be."""
    voters: float
    """The log of the votes on an item."""
    classes: float
    """The log of their number."""
    ordered: float
    """1 where they are a scale."""
    rules: float
    """The share of the votes that come from rules."""
    models: float
    """The share that come from models."""
    unchecked: float
    """The share that come from sources whose quality the overlaps can't show, such as a lone judge."""
    misfit: float
    """The log of how far the mistakes are from plain slips."""


def facts_about(consensus: Consensus, kinds: tuple[SourceKind, ...]) -> Facts:
    votes, worth = consensus.profiles.votes, consensus.worth
    weight = consensus.profiles.weight * worth[votes.source]
    cast = np.bincount(votes.source, weight, len(worth)) + 1e-9
    items = max(int(votes.voted.sum()), 1)
    distance = votes.question.distance
    off = (consensus.probabilities @ distance)[votes.item, votes.label]
    mean_off = (off @ weight + 1) / (cast.sum() + 1)
    return Facts(
        filled=float(np.average(consensus.profiles.items, weights=cast) / items),
        disagreement=float(np.log(mean_off / distance.mean())),
        voters=float(np.log1p(cast.sum() / items)),
        classes=float(np.log(len(votes.classes))),
        ordered=float(votes.question.ordered),
        rules=float(np.average(np.array(kinds) == "rule", weights=cast)),
        models=float(np.average(np.array(kinds) == "model", weights=cast)),
        unchecked=float(np.average(~consensus.overlap.assessable, weights=cast)),
        misfit=float(np.log(consensus.misfit)),
    )
