"""How good each source is: its votes counted against the joint draws of the labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from eotdash.arrays import Floats
from eotdash.calibration.calibrated import Calibrated
from eotdash.posterior import INTERVAL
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


def accuracy_and_health(truth: Calibrated) -> tuple[Estimate, Estimate]:
    """Accuracy is the share of a source's votes that are right. Health is 0 for guessing and 1 for perfect:

        health = (A·d − 1) / (d − 1), where A is the accuracy on each true class, averaged over the classes.

    A one-sided source is right on its own class alone. Its health is how far its accuracy has come from that
    class's share of the items, which blind voting would get, towards 1.
    """
    profiles = truth.layer.consensus.profiles
    right, seen, items = _counts(truth)
    hits, cast, classes = right.sum(axis=1), seen.sum(axis=1), right.shape[1]

    team = np.clip(hits[:, 0].sum() / cast[:, 0].sum(), 0.05, 0.95)
    prior = PRIOR_VOTES * np.array([team, 1 - team])[:, None, None]
    drawn = truth.random("sources").standard_gamma(prior, (2, len(hits), truth.size))
    lucky, unlucky = np.dstack([prior * np.ones((len(hits), 1)), drawn[:, profiles.patterns.order.source]])
    rate = np.clip((hits + lucky) / (cast + lucky + unlucky), 1e-6, 1 - 1e-6)

    # Where a source met few items of a class, the fit says how that class differs from its others.
    fitted = logit(np.einsum("lcc->lc", truth.layer.consensus.response).clip(1e-3, 1 - 1e-3))
    expected = expit((fitted - fitted.mean(axis=1, keepdims=True))[..., None] + logit(rate)[:, None])
    used = np.isin(np.arange(classes), np.r_[profiles.votes.label, truth.known[truth.known != UNKNOWN]])
    chance = 1 / max(used.sum(), 2)
    balanced = ((right + PRIOR_VOTES * expected) / (seen + PRIOR_VOTES))[:, used].mean(axis=1)

    share = (items / items.sum(axis=0)).clip(1e-6, 1 - 1e-6)[profiles.side]
    lift = (rate - share) / np.where(rate > share, 1 - share, share * (1 - chance) / chance)
    health = np.where(profiles.one_sided[:, None], lift, (balanced - chance) / (1 - chance))
    accuracy = hits[:, 0] / np.where(cast[:, 0] > 0, cast[:, 0], np.nan)
    return Estimate(accuracy, rate[:, 1:]), Estimate(health[:, 0], health[:, 1:])


def _counts(truth: Calibrated) -> tuple[Floats, Floats, Floats]:
    """By true class: (L, d, ·) each source's right votes and all its votes, and (d, ·) the items.

    The last axis has the expected count, and then that of each draw.
    """
    votes, weights = truth.layer.consensus.profiles.votes, truth.resampling()
    sources, classes = len(votes.sources), len(votes.classes)
    place, weight = (
        (votes.label * np.int64(sources) + votes.source, votes.item),
        votes.weight.astype(np.float32),
    )
    by_vote = sparse.csr_array((weight, place), (classes * sources, len(votes.items)))
    cast = sparse.csr_array((weight, (votes.source, votes.item)), (sources, len(votes.items)))
    right, seen = np.empty((2, sources, classes, 1 + truth.size), np.float32)
    items, of_class = (
        np.empty((classes, 1 + truth.size)),
        np.empty((len(weights), 1 + truth.size), np.float32),
    )
    for label in range(classes):
        of_class[:, 0] = truth.probabilities[:, label]
        np.multiply(weights, truth.labels == label, out=of_class[:, 1:])
        right[:, label] = by_vote[label * sources : (label + 1) * sources] @ of_class
        seen[:, label], items[label] = cast @ of_class, of_class.sum(axis=0)
    return right, seen, items
