"""The calibration after some known labels: each item's probabilities, and joint draws of all the labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eotdash.arrays import Floats, Mask, Rows
from eotdash.calibration.design import Design, chances_from
from eotdash.calibration.layer import Layer
from eotdash.calibration.lessons import Lessons
from eotdash.calibration.sight import Sight
from eotdash.calibration.slicing import Slicing
from eotdash.tally.jury import Jury
from eotdash.tally.patterns import Patterns
from eotdash.threads import one_blas_thread
from eotdash.votes import UNKNOWN, Known, Votes

DRAWS, DRAWS_FOR_TOTALS, DRAWS_WHEN_LARGE, LARGE = 200, 400, 100, 20_000
"""There are fewer draws past so many votes."""
MOST_TAUGHT = 2000
"""So many known labels teach the weights about all that they can learn. Of more, a sample is taken."""
FOLDS, DRAWS_A_FOLD = 5, 16
_CELLS_AT_ONCE = 500_000

DrawnLabels = NDArray[np.uint8]
"""(N, S) Each column is one way that all the true classes could be."""


class Scored(NamedTuple):
    """The votes beside what they are scored against. Each vote's `item` is a row of the arrays."""

    votes: Votes
    probabilities: Floats
    labels: DrawnLabels
    item: Rows | slice
    """The item that each row is about."""


@dataclass(frozen=True, eq=False)
class Calibrated:
    layer: Layer
    known: Known
    reference: Jury | None = None
    """Its consensus is taken as known, where nothing else is. The layer must be without its members."""

    @cached_property
    def told(self) -> Mask:
        """(N,) The items whose label is known, or the reference's."""
        if self.reference is None:
            return self.known.has_label
        return self.known.has_label | self.reference.counts[: self.known.size].any(axis=1)

    @property
    def probabilities(self) -> Floats:
        """(N, d) The mean over the draws. A known label has all of its item's."""
        return self._outcome[0]

    @property
    def labels(self) -> DrawnLabels:
        return self._outcome[1]

    @property
    def size(self) -> int:
        """S, the number of draws."""
        if len(self.layer.sight.votes) > LARGE:
            return DRAWS_WHEN_LARGE
        return DRAWS if self.layer.slicing is None else DRAWS_FOR_TOTALS

    @cached_property
    def scored(self) -> Scored:
        """Each vote with what it is scored against.

        A member of the reference is scored by the others alone.
        """
        if (jury := self.reference) is None:
            return Scored(self.layer.sight.votes, self.probabilities, self.labels, slice(None))
        shares = self._given(np.arange(self.known.size, len(jury.item)))
        probabilities = np.r_[self.probabilities, shares]
        judged = probabilities.any(axis=1)[jury.case]
        votes = replace(jury.votes, item=jury.case.astype(np.int32)).select(judged)
        return Scored(votes, probabilities, np.r_[self.labels, self._drawn_from(shares)], jury.item)

    def resampling(self) -> Floats:
        """(N, S) Weights of the Bayesian bootstrap (Rubin, 1981), since the items are a sample of others."""
        rng, items = self.random("items"), self.known.size
        # Each item takes a run from one long row, at a random start. That spares N × S random numbers.
        row = rng.standard_exponential(items + self.size, np.float32)
        return sliding_window_view(row, self.size)[rng.permutation(items)[self._place]]

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(self._seed(purpose))

    def predict(self, votes: Votes, text: Floats | None = None) -> Floats:
        """(items, d) The probabilities for other votes from the same sources.

        `text` has the `TextWitness`'s scores for their items. The fit's own items need none.
        """
        own = self.layer.sight.text
        if own is not None and text is None:
            text = (
                own
                if votes.items.ids == self.layer.sight.votes.items.ids
                else np.zeros((len(votes.items), own.shape[1]))
            )
        sight = Sight(self.layer.consensus, votes, text, of_the_fit=self.layer.sight)
        return self._mean_chances(Design.of(sight), sight.patterns)

    def for_totals(self, slicing: Slicing) -> Self:
        """The same, allowing for errors that add up over all the items, and within each of these slices."""
        return replace(self, layer=replace(self.layer, slicing=slicing))

    def cross_validated(self) -> Floats:
        """(N, d) The same as `probabilities`, but for each known item as if its label were not known."""
        lessons, _ = self._learned
        taught = lessons.item
        if len(taught) < self.told.sum():
            chances = self._mean_chances(self.layer.design, self._patterns)
        else:
            chances = self.probabilities.copy()
        if not len(taught):
            return chances
        fold = np.arange(len(taught)) % FOLDS
        learns = fold[:, None] != np.arange(fold.max() + 1)
        for number, weights in enumerate(
            self.layer.weights_by_fold(lessons, learns, DRAWS_A_FOLD, self.random("folds"))
        ):
            held_out = self.layer.design.rows(lessons.pattern[fold == number])
            chances[taught[fold == number]] = chances_from(held_out.logits(weights)).mean(axis=2)[
                :, self._patterns.order.label
            ]
        return chances

    @cached_property
    @one_blas_thread()
    def _outcome(self) -> tuple[Floats, DrawnLabels]:
        patterns, rng, told = self._patterns, self.random("labels"), self.told
        in_order, ends = np.argsort(self._place), np.r_[0, patterns.count.cumsum()]
        by_class = self.layer.sight.by_class.astype(np.uint8)
        means, labels = [], np.empty((len(told), self.size), np.uint8)
        for part, chances in self._chances(self.layer.design):
            items = in_order[ends[part[0]] : ends[part[-1] + 1]]
            local = patterns.of_item[items] - part[0]
            levels = rng.random((len(items), self.size), np.float32)
            drawn = classes_at(levels, (chances[local, label] for label in range(patterns.classes - 1)))
            labels[items] = by_class.take(drawn)
            means.append(chances.mean(axis=2))
        probabilities = np.concatenate(means)[:, patterns.order.label][patterns.of_item]
        probabilities[told] = given = self._given(np.flatnonzero(told))
        labels[told] = self._drawn_from(given)
        return probabilities, labels

    def _mean_chances(self, design: Design, patterns: Patterns) -> Floats:
        means = [chances.mean(axis=2) for _, chances in self._chances(design)]
        return np.concatenate(means)[:, patterns.order.label][patterns.of_item]

    def _chances(self, design: Design) -> Iterator[tuple[Rows, Floats]]:
        """Some patterns at a time, and their (patterns, d, S) probabilities under each draw of the
        weights."""
        total, step = len(design.guides), max(1, _CELLS_AT_ONCE // (design.classes * self.size))
        for start in range(0, total, step):
            part = np.arange(start, min(start + step, total))
            yield part, chances_from(design.rows(part).logits(self._weights))

    def _given(self, cases: Rows) -> Floats:
        """(cases, d) For items, or other cases of the reference: the known label, or else its consensus."""
        jury, classes = self.reference, self._patterns.classes
        known = self.known.labels[jury.item[cases] if jury else cases, None]
        consensus = jury.shares[cases] if jury else 0.0
        return np.where(known == UNKNOWN, consensus, known == np.arange(classes))

    def _drawn_from(self, shares: Floats) -> DrawnLabels:
        """Where the reference is tied, each class has its share of the draws."""
        labels = np.repeat(shares.argmax(axis=1).astype(np.uint8)[:, None], self.size, axis=1)
        tied = shares.any(axis=1) & (shares.max(axis=1) < 1)
        levels = self.random("ties").random((tied.sum(), self.size), np.float32)
        labels[tied] = classes_at(levels, shares[tied].T[:-1, :, None])
        return labels

    @property
    def _weights(self) -> Floats:
        return self._learned[1]

    @cached_property
    def _learned(self) -> tuple[Lessons, Floats]:
        return self.layer.learn(self._lessons, self.size, self._seed("weights"))

    def _seed(self, purpose: str) -> list[int]:
        return [self.layer.consensus.posterior.settings.seed, *purpose.encode()]

    @cached_property
    def _lessons(self) -> Lessons:
        items = self._taught
        labels = self._given(items)[:, self.layer.sight.by_class]
        pattern, batch, before = self._patterns.of_item[items], self.known.batch[items], labels.astype(float)
        if (picked := batch != UNKNOWN).any():
            # The very draws that the user saw, since other draws would break a near tie another way.
            before[picked] = self.layer.untaught(pattern[picked], self.size, self.random("weights"))
        return Lessons(items, pattern, labels, batch, before)

    @cached_property
    def _taught(self) -> Rows:
        """The items that teach the weights, shuffled. Those that were drawn blind come first."""
        told = np.flatnonzero(self.told)
        shuffled = self.random("taught").permutation(told[np.argsort(self._place[told])])
        return shuffled[np.argsort(self.known.batch[shuffled] != UNKNOWN, kind="stable")][:MOST_TAUGHT]

    @cached_property
    def _place(self) -> Rows:
        """(N,) Each item's place in an order that owes nothing to the file."""
        label = np.full(self.known.size, UNKNOWN)
        label[self.told] = (self._given(np.flatnonzero(self.told)) > 0) @ self._patterns.order.label
        return np.argsort(np.lexsort((self.known.batch, label, self._patterns.of_item)))

    @property
    def _patterns(self) -> Patterns:
        return self.layer.sight.patterns


def classes_at(levels: Floats, chances: Iterable[Floats]) -> DrawnLabels:
    """A class for each uniform level, from each class's chances but the last's. It uses up the levels."""
    drawn = np.zeros(levels.shape, np.uint8)
    for chance in chances:
        levels -= chance
        drawn += levels > 0
    return drawn
