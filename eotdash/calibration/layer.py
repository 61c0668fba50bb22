"""The calibration's regression for one fit: its evidence and its prior, and the weights that labels leave.

    logit(item, class) = Σ over the blocks of evidence, of the block's columns × its weights

A fit takes the sources' errors to be independent. Real sources share mistakes, and the votes can't show it.
So the weights' prior says how much is open, going by real sets like this one, and known labels close it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Floats, Mask
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.design import Design, chances_from
from eotdash.calibration.facts import Facts, facts_about
from eotdash.calibration.guards import GUARD, GUARD_SIZE, PICKED_WORTH, Guards
from eotdash.calibration.lessons import Lessons
from eotdash.calibration.prior import SHARED, LearnedPrior, Numbers, WeightPrior
from eotdash.calibration.regression import Regression
from eotdash.calibration.sampler import sample
from eotdash.calibration.sight import Sight
from eotdash.calibration.slicing import Slicing
from eotdash.votes import UNKNOWN, SourceKind

MOST_CHAINS, FEWEST_CHAINS, CELLS_AT_ONCE = 40, 5, 40_000
"""There are fewer chains where the known labels × the classes × the chains would be more than so many
cells."""
MOST_KEPT_ROUNDS = 10
"""Of each chain. With few chains, draws of the weights then repeat. Those of the labels still differ."""


@dataclass(frozen=True, eq=False)
class Layer:
    """No known label reaches its fields, so it lasts as long as its fit and the sources' kinds."""

    consensus: Consensus
    kinds: tuple[SourceKind, ...]
    learned: LearnedPrior
    slicing: Slicing | None = None

    @cached_property
    def sight(self) -> Sight:
        """Of the fit's own items."""
        consensus = self.consensus
        return Sight(consensus, consensus.profiles.votes, consensus.posterior.text_scores, self.slicing)

    @cached_property
    def design(self) -> Design:
        return Design.of(self.sight)

    @cached_property
    def facts(self) -> Facts:
        return facts_about(self.consensus, self.kinds)

    @cached_property
    def numbers(self) -> Numbers:
        return self.learned.numbers(self.facts)

    def weights(self, lessons: Lessons, count: int, rng: np.random.Generator) -> Floats:
        """(weights, count) Draws from their posterior."""
        return self.weights_by_fold(lessons, np.ones((len(lessons), 1), bool), count, rng)[0]

    def weights_by_fold(
        self, lessons: Lessons, learns: Mask, count: int, rng: np.random.Generator
    ) -> list[Floats]:
        """The same for each column of `learns`, (lessons, folds), which marks the lessons that it learns."""
        guards = self._guards(lessons)
        # A label that could have been nothing else teaches nothing, and would only add the sampler's noise.
        telling = (~guards.ruled_out).sum(axis=1) > 1
        guards, learns = guards.only(telling), learns[telling]
        lessons = guards.lessons
        numbers = self._under_the_preset(taught=len(lessons) > 0)
        prior = WeightPrior.of(numbers, self.design.block)
        z = np.array([prior.draw(count, rng) for _ in learns.T])
        if len(lessons):
            # Only the weights that the lessons touch can move.
            design, touched = self.design.rows(lessons.pattern).touched()
            moving = np.r_[np.ones(SHARED, bool), touched]
            z[:, moving] = _sampled(design, numbers, guards, learns, count, rng)
        return [prior.weights(each)[0] for each in z]

    def _guards(self, lessons: Lessons) -> Guards:
        prior = WeightPrior.of(self._under_the_preset(taught=False), self.design.block)
        typical, _ = prior.weights(np.zeros((prior.variables, 1), np.float32))
        return Guards.of(
            self.sight, lessons, chances_from(self.design.rows(lessons.pattern).logits(typical))[..., 0]
        )

    def _under_the_preset(self, taught: bool) -> Numbers:
        """The paper takes the fit at its word, and allows for nothing more until there are known labels."""
        if self.consensus.posterior.settings.assumes.calibrated:
            return self.numbers
        numbers = self.numbers if taught else dict.fromkeys(self.numbers, 0.0)
        return {**numbers, **dict.fromkeys(self.design.guide_names, 0.0), "fit": 1.0}


def _sampled(
    design: Design, numbers: Numbers, guards: Guards, learns: Mask, count: int, rng: np.random.Generator
) -> Floats:
    """(folds, the design's variables, count) Each fold has its share of the chains."""
    lessons, folds = guards.lessons, learns.shape[1]
    chains = max(1, int(np.clip(CELLS_AT_ONCE // lessons.labels.size, FEWEST_CHAINS, MOST_CHAINS)) // folds)
    labels = lessons.labels[:, :, None] * np.repeat(learns, chains, axis=1)[:, None]
    labels = labels * np.where(lessons.batch == UNKNOWN, 1, PICKED_WORTH)[:, None, None]
    design = guards.added_to(design).touched()[0]
    prior = WeightPrior.of({**numbers, GUARD: GUARD_SIZE}, design.block)
    regression = Regression(design, prior, labels.astype(np.float32), guards.ruled_out)

    is_guard = np.r_[np.zeros(SHARED, bool), design.block == GUARD]
    start = prior.draw(2 * folds * chains, rng)[:, : folds * chains]
    start[is_guard] = 0
    rounds = min(math.ceil(count / chains), MOST_KEPT_ROUNDS)
    kept = sample(regression, start, rounds, rng, groups=folds)[:, ~is_guard]
    by_fold = (
        kept.reshape(rounds, -1, folds, chains).transpose(2, 1, 0, 3).reshape(folds, -1, rounds * chains)
    )
    return by_fold[:, :, np.arange(count) % (rounds * chains)]
