"""The calibration's regression for one fit: its evidence and its prior, and the weights that labels leave.

    logit(item, class) = Σ over the blocks of evidence, of the block's columns × its weights

A fit takes the sources' errors to be independent. Real sources share mistakes, and the votes can't show it.
So the weights' prior says how much is open, going by real sets like this one, and known labels close it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.consensus import Consensus
from eotdash.calibration.design import Design, chances_from
from eotdash.calibration.facts import Facts, facts_about
from eotdash.calibration.guards import CLEAR_MOVE, GUARD, GUARD_SIZE, PICKED_WORTH, Guards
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

    def untaught(self, pattern: Rows, count: int, rng: np.random.Generator) -> Floats:
        """(patterns, d) Their probabilities with no known label."""
        prior = WeightPrior.of(self._under_the_preset(taught=False), self.design.block)
        weights, _ = prior.weights(prior.draw(count, rng))
        return chances_from(self.design.rows(pattern).logits(weights)).mean(axis=2)

    def learn(self, lessons: Lessons, count: int, seed: Sequence[int]) -> tuple[Lessons, Floats]:
        """The lessons that are heeded, and (weights, count) draws from the posterior that they leave.

        Those that were not drawn blind are heeded only if they clearly move a weight.
        """

        def posterior(heeded: Lessons) -> tuple[WeightPrior, Floats]:
            learns = np.ones((len(heeded), 1), bool)
            prior, by_fold = self._variables(heeded, learns, count, np.random.default_rng(seed))
            return prior, by_fold[0]

        blind = lessons.only(lessons.batch == UNKNOWN)
        prior, z = posterior(blind)
        if len(blind) < len(lessons):
            prior_of_all, z_of_all = posterior(lessons)
            if np.abs(z_of_all.mean(axis=1) - z.mean(axis=1)).max() > CLEAR_MOVE:
                return lessons, prior_of_all.weights(z_of_all)[0]
        return blind, prior.weights(z)[0]

    def weights_by_fold(
        self, lessons: Lessons, learns: Mask, count: int, rng: np.random.Generator
    ) -> list[Floats]:
        """Draws of the weights for each column of `learns`, (lessons, folds), which marks its lessons."""
        prior, by_fold = self._variables(lessons, learns, count, rng)
        return [prior.weights(z)[0] for z in by_fold]

    def _variables(
        self, lessons: Lessons, learns: Mask, count: int, rng: np.random.Generator
    ) -> tuple[WeightPrior, Floats]:
        """The prior, and (folds, its variables, count) draws from their posterior."""
        guards = Guards.of(self.sight, lessons)
        # A label that could have been nothing else teaches nothing, and would only add the sampler's noise.
        telling = (~guards.ruled_out).sum(axis=1) > 1
        guards, learns = guards.only(telling), learns[telling]
        numbers = self._under_the_preset(taught=bool(telling.any()))
        prior = WeightPrior.of(numbers, self.design.block)
        z = np.array([prior.draw(count, rng) for _ in learns.T])
        if telling.any():
            # Only the weights that the lessons touch can move.
            design, touched = self.design.rows(guards.lessons.pattern).touched()
            moving = np.r_[np.ones(SHARED, bool), touched]
            z[:, moving] = _sampled(design, numbers, guards, learns, count, rng)
        return prior, z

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
