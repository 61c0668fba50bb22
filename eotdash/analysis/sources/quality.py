"""How good each source is: its votes counted against the joint draws of the labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from eotdash.arrays import Floats
from eotdash.calibration.calibrated import Calibrated
from eotdash.posterior import INTERVAL
from eotdash.tally.counting import tally
from eotdash.votes import UNKNOWN

PRIOR_VOTES = 2
"""What the team's accuracy is worth beside a source's own votes, and the fit's response in each class."""


@dataclass(frozen=True, eq=False)
class Estimate:
    value: Floats
    """(L,)"""
    draws: Floats
    """(L, S) Each column goes with the same draw of the labels, so compare sources within a column."""

    def columns(self, name: str) -> dict[str, Floats]:
        low, high = np.quantile(self.draws, INTERVAL, axis=1)
        return {
            name: self.value,
            f"{name}_low": np.minimum(low, self.value),
            f"{name}_high": np.maximum(high, self.value),
        }


def quality(truth: Calibrated) -> dict[str, Estimate]:
    """`accuracy` and `health`, and on a scale the mean `error` in grades."""
    votes = truth.layer.consensus.profiles.votes
    closeness, health = _credit_and_health(truth, votes.question.closeness)
    if not votes.question.ordered:
        return {"health": health, "accuracy": closeness}
    length = len(votes.classes) - 1
    error = Estimate(length * (1 - closeness.value), length * (1 - closeness.draws))
    return {"health": health, "accuracy": _credit_and_health(truth, np.eye(length + 1))[0], "error": error}


def _credit_and_health(truth: Calibrated, credit: Floats) -> tuple[Estimate, Estimate]:
    """A source's mean `credit[true, vote]`, and its health, which is 0 for guessing and 1 for perfect:

        health = (A − B) / (1 − B), where A is its credit on each true class, averaged over the classes,

    and B is what the same votes would get if cast blindly. Without a scale, B = 1/d.

    A one-sided source is right on its own class alone. Its health is how far its credit has come from what
    voting that class blindly would get, towards 1.
    """
    profiles, votes = truth.layer.consensus.profiles, truth.scored.votes
    right, seen, items = _counts(truth, credit)
    hits, cast, classes = right.sum(axis=1), seen.sum(axis=1), right.shape[1]

    team = np.clip(hits[:, 0].sum() / cast[:, 0].sum(), 0.05, 0.95)
    prior = PRIOR_VOTES * np.array([team, 1 - team])[:, None, None]
    drawn = truth.random("sources").standard_gamma(prior, (2, len(hits), truth.size))
    drawn = drawn[:, profiles.patterns.order.source]
    prior_hits, prior_misses = np.dstack([prior * np.ones((len(hits), 1)), drawn])
    rate = np.clip((hits + prior_hits) / (cast + prior_hits + prior_misses), 1e-6, 1 - 1e-6)

    # Where a source met few items of a class, the fit says how that class differs from its others.
    fitted = logit(np.einsum("lck,ck->lc", truth.layer.consensus.response, credit).clip(1e-3, 1 - 1e-3))
    expected = expit((fitted - fitted.mean(axis=1, keepdims=True))[..., None] + logit(rate)[:, None])
    used = np.isin(np.arange(classes), np.r_[votes.label, truth.known[truth.known != UNKNOWN]])
    voted = tally(votes.weight, right.shape[:2], votes.source, votes.label) + 1e-9 * used
    chance = (voted @ credit[used].sum(axis=0) / voted.sum(axis=1) / max(used.sum(), 2))[:, None]
    balanced = ((right + PRIOR_VOTES * expected) / (seen + PRIOR_VOTES))[:, used].mean(axis=1)

    share = (credit @ items / items.sum(axis=0)).clip(1e-6, 1 - 1e-6)[profiles.side]
    lift = (rate - share) / np.where(rate > share, 1 - share, share * (1 - chance) / chance)
    health = np.where(profiles.one_sided[:, None], lift, (balanced - chance) / (1 - chance))
    accuracy = hits[:, 0] / np.where(cast[:, 0] > 0, cast[:, 0], np.nan)
    return Estimate(accuracy, rate[:, 1:]), Estimate(health[:, 0], health[:, 1:])


def _counts(truth: Calibrated, credit: Floats) -> tuple[Floats, Floats, Floats]:
    """By true class: (L, d, ·) each source's credit and all its votes, and (d, ·) the items.

    The last axis has the expected count, and then that of each draw.
    """
    votes, probabilities, labels, item = truth.scored
    weights = truth.resampling()[item]
    sources, classes = len(votes.sources), len(votes.classes)
    weight = votes.weight.astype(np.float32)
    place = votes.label * np.int64(sources) + votes.source, votes.item
    by_vote = sparse.csr_array((weight, place), (classes * sources, len(weights)))
    cast = sparse.csr_array((weight, (votes.source, votes.item)), (sources, len(weights)))
    right, seen = np.empty((2, sources, classes, 1 + truth.size), np.float32)
    items = np.empty((classes, 1 + truth.size))
    of_class = np.empty((len(weights), 1 + truth.size), np.float32)
    for label in range(classes):
        of_class[:, 0] = probabilities[:, label]
        np.multiply(weights, labels == label, out=of_class[:, 1:])
        near = np.flatnonzero(credit[label])
        by_class = by_vote[near[0] * sources : (near[-1] + 1) * sources] @ of_class
        right[:, label] = np.tensordot(credit[label, near], by_class.reshape(len(near), sources, -1), 1)
        seen[:, label], items[label] = cast @ of_class, of_class[: len(votes.items)].sum(axis=0)
    return right, seen, items
