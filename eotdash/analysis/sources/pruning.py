"""How many of the worst sources to drop, decided without gold.

The model that ranks the sources also scores the pruning, so by its own lights pruning nearly always
helps. It can be worse than majority vote, though, and so each step here gives it less than full trust.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.sources.what_if import Pruner
from eotdash.arrays import Floats, Mask, Rows
from eotdash.posterior import Fit
from eotdash.tally.majority import majority_shares
from eotdash.tally.sides import only_class
from eotdash.votes import UNKNOWN

SOURCES_KEPT = 3
MOST_ONE_SIDED = 0.2
"""The share of the votes that rules may cast. A rule's errors can't be told from the class balance."""
MOST_DISPUTED = 0.1
"""How far the model may move the class balance. Mistakes that sources share show up as such a move."""
DOUBT = 0.3
"""What each changed label is charged, in right answers, for the chance that the model is wrong."""
WORTH_SUGGESTING = 0.002
"""The least gain in accuracy, after that charge, for which anyone should lose their votes."""


@dataclass(frozen=True)
class Suggestion:
    sources: tuple[str, ...] = ()
    """Worst first."""
    why_none: str = ""


def suggest(fit: Fit) -> tuple[str, ...]:
    """The sources that majority vote should do better without, worst first. There may be none."""
    return advise(fit)[1].sources


def advise(fit: Fit) -> tuple[Pruner, Suggestion]:
    pruner = Pruner(fit)
    return pruner, _suggestion(fit, pruner)


def _suggestion(fit: Fit, pruner: Pruner) -> Suggestion:
    votes, order = fit.votes, pruner.order
    if len(order) <= SOURCES_KEPT:
        return Suggestion(why_none="Three sources that can be assessed must stay, to tell quality apart.")
    if (only_class(votes)[votes.source] != UNKNOWN).mean() > MOST_ONE_SIDED:
        return Suggestion(
            why_none="Many votes come from sources that only ever vote one class, as rules do. The votes "
            "alone say too little about how often those are right, and dropping one costs coverage."
        )
    if _disputed_balance(pruner.answers) > MOST_DISPUTED:
        return Suggestion(
            why_none="The model and majority vote disagree on how common each class is. The votes alone "
            "can't tell which is right, and pruning would take the model's side."
        )
    weak = _outweighed(fit)[pd.Index(votes.sources).get_indexer(pd.Index(order))]
    candidates = order[: min(int(np.cumprod(weak).sum()), len(order) - SOURCES_KEPT)]
    if not candidates:
        return Suggestion(why_none="Even the worst source is good enough to earn its vote.")
    gain = _cautious_gain(pruner, candidates)
    if gain.max() < WORTH_SUGGESTING:
        return Suggestion(
            why_none="Dropping the weakest would gain too little, for the number of labels it changes."
        )
    return Suggestion(candidates[: gain.argmax() + 1])


def _disputed_balance(answers: Answers) -> float:
    """The share of the items that must change class to turn majority vote's balance into the model's."""
    moved = (answers.soft - majority_shares(answers.counts))[answers.counts.any(axis=1)]
    return float(np.abs(moved.mean(axis=0)).sum() / 2)


def _outweighed(fit: Fit) -> Mask:
    """(L,) Majority vote weighs a source 1 or 0. For these, 0 is nearer to what their vote is worth.

    A vote is worth the log odds that it adds to its class, and 1 is the worth of the average vote.
    """
    classes = len(fit.votes.classes)
    response = fit.posterior.response[0, :, :, :classes]
    right = np.einsum("lcc->lc", response / response.sum(axis=2, keepdims=True)).mean(axis=1)
    right = np.clip(right, 1e-3, 1 - 1e-3)
    worth = np.log(right / (1 - right) * (classes - 1))
    return worth < np.average(worth[fit.votes.source], weights=fit.votes.weight) / 2


def _cautious_gain(pruner: Pruner, candidates: tuple[str, ...]) -> Floats:
    """Majority vote's gain in accuracy by the model's probabilities, after each further source is dropped.

    An item that loses its last vote counts as wrong, and every changed label is charged for doubt.
    """
    answers = pruner.answers
    judged, original = answers.counts.any(axis=1) & ~answers.told, majority_shares(answers.counts)

    def worth(items: Rows, counts: Floats) -> float:
        shares = majority_shares(counts) * counts.any(axis=1, keepdims=True)
        value = shares * answers.soft[items] - DOUBT * np.maximum(original[items] - shares, 0)
        return float(value[judged[items]].sum())

    steps = [
        worth(items, after) - worth(items, before) for items, before, after in pruner.one_by_one(candidates)
    ]
    return np.cumsum(steps) / max(judged.sum(), 1)
