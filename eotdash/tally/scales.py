"""Whether the classes are the grades of a scale: by what they are called, and by which the votes confuse."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import softmax

from eotdash.arrays import Counts, Floats
from eotdash.tally.counting import crosstab
from eotdash.tally.majority import vote_counts
from eotdash.votes import Votes
from eotdash.votes.question import numbers_in

# Each ladder runs from low to high. Words that share a rung are joined by a slash.
_LADDERS = (
    "disagree, neutral/neither/neither agree nor disagree/undecided, agree",
    "dissatisfied/unsatisfied, neutral/neither satisfied nor dissatisfied, satisfied",
    "negative/neg, neutral/neu, positive/pos",
    "impolite/rude, neutral, polite",
    "unlikely, neutral/possible, likely",
    "terrible/awful/unacceptable, bad, poor, below average, fair/mediocre, "
    "average/ok/okay/neutral/acceptable/adequate/satisfactory, above average, good, great, "
    "excellent, outstanding/perfect",
    "none/absent/no/normal, minimal, low/mild/minor/slight, medium/moderate/mid, high/major/severe, "
    "critical/extreme/urgent",
    "never, rarely/seldom, occasionally, sometimes, often/frequently, usually, always",
    "easy, medium/moderate, hard/difficult",
    "irrelevant/not relevant, related, relevant",
    "not helpful/unhelpful, neutral, helpful",
    "incorrect/wrong/false, half true, correct/true",
    "worse, same/about the same/equal, better",
)
_STRENGTH = dict.fromkeys(("very", "strongly", "highly", "much"), 0.2)
_STRENGTH |= dict.fromkeys(("extremely", "completely", "perfectly", "totally", "fully"), 0.4)
_STRENGTH |= dict.fromkeys(("somewhat", "mostly", "moderately", "fairly"), -0.2)
_STRENGTH |= dict.fromkeys(("slightly", "partially", "partly", "weakly"), -0.4)

CLEAR = 3.0
"""The standard errors by which disagreements must be nearer than chance, where only codes suggest a scale."""
WEAKEST_LINK = 0.25
"""Of the usual confusion between neighbours. Below it, the classes fall into kinds that don't mix."""
ENOUGH_VOTES = 20
"""Fewer votes can't show that a source is useless, and fewer disputed items can't overrule a name."""
MOST_VOTES = 250_000
"""Of more, only some items are looked at."""
USEFUL = 2.5
"""The standard errors by which a source must follow the others to have a say."""
USUAL_TOPS = (5, 7, 10)
"""People grade from 1 to one of these. Codes mostly start at 0, and end anywhere."""
HARDLY_USED = 0.05
"""A source that gives a grade no more often than this keeps away from it."""
LEAST_OUTWARD = 0.25
"""On a scale, middle items stray to the ends at least this often, for each time that the ends stray in."""
LEAST_BEYOND_PULL = 0.4
"""The share of the nearness that must be left, allowing for classes that draw mistakes from all over."""
STEPS = 300
"""Of the two small fits here, which settle long before."""


def find_scale(votes: Votes) -> tuple[str, ...] | None:
    """The classes from lowest to highest, or None where they are no scale.

    Words such as "good", decimals and signed numbers are a scale unless the votes say otherwise. Plain
    integers may be mere codes, so there the votes must show it. Useless sources have no say.
    """
    numbers, rungs = _numbers(votes.classes), _rungs(votes.classes)
    values = rungs if numbers is None else numbers
    if values is None or len(values) < 3:
        return None
    votes = votes.select(votes.item % (1 + len(votes) // MOST_VOTES) == 0)
    votes = votes.with_classes([votes.classes[each] for each in np.argsort(values)])
    values = np.sort(values)
    useful = _useful_votes(votes)
    if len(np.unique(useful.label)) < min(len(np.unique(votes.label)), 3):
        return None
    counts = vote_counts(useful)
    is_signed = values[0] == -values[-1]
    is_graded = (values[0] >= 1 and values[-1] in USUAL_TOPS) or (values[0], values[-1]) == (0, 10)
    if rungs is not None or is_signed or (values % 1 > 0).any():
        is_scale = _bears_out_the_names(counts)
    else:
        is_scale = (is_graded and _fits_grades(counts, values)) or _shows_a_scale(counts) or _slides(votes)
    return votes.classes if is_scale else None


def natural_order(classes: Sequence[str]) -> tuple[str, ...]:
    """Lowest first if their names say so, and else as they are."""
    values = _numbers(classes)
    values = _rungs(classes) if values is None else values
    return tuple(classes if values is None else (classes[each] for each in np.argsort(values)))


def _numbers(classes: Sequence[str]) -> Floats | None:
    values = numbers_in(classes)
    return values if np.isfinite(values).all() and len(set(values)) == len(values) else None


def _rungs(classes: Sequence[str]) -> Floats | None:
    names = [" ".join(re.findall(r"[^\W\d_]+", name.casefold())) for name in classes]
    for ladder in _LADDERS:
        rungs = ladder.split(", ")
        place = {word: float(step) for step, rung in enumerate(rungs) for word in rung.split("/")}
        for word, step in list(place.items()):
            outward = 1 if step >= len(rungs) // 2 else -1
            place |= {f"{more} {word}": step + outward * by for more, by in _STRENGTH.items()}
        if all(name in place for name in names) and len({place[name] for name in names}) == len(names):
            return np.array([place[name] for name in names])
    return None


def order_by_name(classes: Sequence[str]) -> tuple[str, ...] | None:
    """Lowest first, or None where their names don't say."""
    is_told = _numbers(classes) is not None or _rungs(classes) is not None
    return natural_order(classes) if is_told else None


def confuses_neighbours(votes: Votes) -> bool:
    """Whether the votes alone show that the classes, in their order, are a scale."""
    useful = _useful_votes(votes)
    return _shows_a_scale(vote_counts(useful)[:, np.unique(useful.label)])


def _useful_votes(votes: Votes) -> Votes:
    """Without the sources whose votes have nothing to do with the item, as long as a team is left."""
    given = crosstab((len(votes.sources), len(votes.classes)), votes.source, votes.label)
    cast = given.sum(axis=1)
    # A rule that fires on few items says something by firing.
    is_constant = ((given > 0).sum(axis=1) == 1) & (cast > votes.voted.sum() / 2)
    if is_constant.all():
        return votes
    votes = votes.select(~is_constant[votes.source])
    is_shared = np.bincount(votes.item)[votes.item] > 1
    can_tell = np.bincount(votes.source[is_shared], minlength=len(cast)) >= ENOUGH_VOTES
    can_tell &= (given > 0).sum(axis=1) > 1
    by_class = np.eye(len(votes.classes), dtype=np.float32)
    by_grade = np.arange(len(votes.classes), dtype=np.float32)[:, None]
    follows = np.maximum(_following(votes, given, by_class), _following(votes, given, by_grade))
    useful = votes.select(~(can_tell & (follows < USEFUL))[votes.source])
    return useful if len(np.unique(useful.source)) > 1 else votes


def _following(votes: Votes, given: Counts, coding: Floats) -> Floats:
    """(L,) In standard errors, how far each source departs from its habit when the others do from theirs."""
    habit = given / np.maximum(given.sum(axis=1, keepdims=True), 1) @ coding
    product = np.zeros(len(votes))
    for values, usual in zip(coding.T, habit.T, strict=True):
        own = values[votes.label] - usual[votes.source]
        product += own * (np.bincount(votes.item, own)[votes.item] - own)
    total, squares = (np.bincount(votes.source, each, len(given)) for each in (product, product**2))
    return total / np.sqrt(squares + 1e-9)


def _bears_out_the_names(counts: Floats) -> bool:
    """Three names may be mere kinds, as "neutral" often is, so many disputes must give some support."""
    disputes = _Disputes(counts)
    is_doubted = counts.shape[1] == 3 and len(disputes.counts) >= ENOUGH_VOTES
    return disputes.is_unbroken(named=True) and disputes.nearness > (CLEAR / 2 if is_doubted else -CLEAR)


def _fits_grades(counts: Floats, values: Floats) -> bool:
    """For numbers such as 1 to 5: no dispute skips a grade, as none does where a source is alone.

    Codes seldom leave a number out, so there the disputes need only lean towards neighbours.
    """
    disputes = _Disputes(counts)
    skips_a_number = bool((np.diff(values) > 1).any())
    return not np.triu(disputes.pairs, 2).any() or (skips_a_number and disputes.nearness > CLEAR / 3)


def _shows_a_scale(counts: Floats) -> bool:
    if counts.shape[1] < 3:
        return False
    disputes = _Disputes(counts)
    if disputes.nearness <= CLEAR or not disputes.is_unbroken(named=False):
        return False
    if counts.shape[1] == 3:
        return _middle_strays(counts)
    return disputes.nearness_beyond_pull > min(LEAST_BEYOND_PULL * disputes.nearness, 2 * CLEAR)


def _middle_strays(counts: Floats) -> bool:
    """Whether an end is voted more often for a middle item than for one at the other end.

    Pairs of votes can't tell three grades from three codes whose mistakes all go to the second. What tells
    them apart is where the true middle goes, so this fits one confusion matrix to the team, by EM.
    """
    patterns, times = np.unique(counts[counts.sum(axis=1) > 1], axis=0, return_counts=True)
    belief = patterns / patterns.sum(axis=1, keepdims=True)
    for _ in range(STEPS):
        voted = (belief.T * times) @ patterns + 0.5
        confusion = voted / voted.sum(axis=1, keepdims=True)
        belief = softmax(patterns @ np.log(confusion).T + np.log(times @ belief + 0.5), axis=1)
    outward = confusion[1, 0] + confusion[1, 2]
    across = confusion[2, 0] + confusion[0, 2]
    inward = (confusion[0, 1] + confusion[2, 1]) / 2
    low, middle, high = voted.sum(axis=1)
    error = np.sqrt(outward / middle + confusion[2, 0] / high + confusion[0, 2] / low)
    return bool(outward - across > max(LEAST_OUTWARD * inward, 2 * error))


def _slides(votes: Votes) -> bool:
    """Whether harsh and lenient sources use stretches of the classes that overlap, as they do of a scale."""
    given = crosstab((len(votes.sources), len(votes.classes)), votes.source, votes.label)
    given = given[given.sum(axis=1) >= max(ENOUGH_VOTES, votes.voted.sum() / 2)]
    uses = given > HARDLY_USED * given.sum(axis=1, keepdims=True)
    uses = uses[uses.sum(axis=1) > 1]
    stretches = (np.diff(uses.astype(int), prepend=0, axis=1) == 1).sum(axis=1)
    harsh, lenient = uses[:, 0] & ~uses[:, -1], uses[:, -1] & ~uses[:, 0]
    # One source on either side may be a useless one.
    return bool((stretches == 1).all() and min(harsh.sum(), lenient.sum()) > 1)


class _Disputes:
    """The pairs of votes on one item that disagree, by their two classes, beside those that chance gives."""

    def __init__(self, counts: Floats) -> None:
        counts = counts[counts.sum(axis=1) > 1]
        given = counts.sum(axis=0)
        self.counts = counts[(counts > 0).sum(axis=1) > 1]
        self.share = 1 / (self.counts.sum(axis=1) - 1)
        grade = np.arange(counts.shape[1])
        self.steps = np.abs(grade[:, None] - grade)
        self.differ = self.steps > 0
        self.pairs = np.where(self.differ, self.counts.T @ (self.counts * self.share[:, None]), 0)
        self.chance = np.where(self.differ, np.outer(given, given) / max(given.sum(), 1), 0) + 1e-12

    @cached_property
    def nearness(self) -> float:
        """The standard errors by which they are nearer than chance."""
        return self._nearer_than(np.average(self.steps, weights=self.chance))

    @cached_property
    def nearness_beyond_pull(self) -> float:
        """The same where each class may draw more or fewer mistakes than its share (quasi-independence)."""
        pull = np.ones(len(self.steps))
        for _ in range(STEPS):
            pull = np.sqrt(pull * self.pairs.sum(axis=1) / (pull.sum() - pull + 1e-9))
        weight = np.where(self.differ, np.outer(pull, pull), 0)
        # The part of each distance that is a sum of one term for each class, by least squares.
        normal = np.diag(weight.sum(axis=1)) + weight
        term = np.linalg.lstsq(normal, (weight * self.steps).sum(axis=1))[0]
        return self._nearer_than(term[:, None] + term)

    def is_unbroken(self, named: bool) -> bool:
        """Whether each grade is confused with its next more than the classes on either side of them are."""
        if not len(self.counts):
            return True
        # Each link is a count of pairs, and is given the benefit of its noise.
        links, expected = self.pairs.diagonal(1), self.chance.diagonal(1)
        strongest = (links + 2 * np.sqrt(links + 1)) / expected
        grade = np.arange(len(self.steps))
        across = [(grade[:, None] <= cut) & (grade > cut) & (self.steps > 1) for cut in grade[:-1]]
        floor = np.array([self.pairs[each].sum() / self.chance[each].sum() for each in across])
        if not named:
            if len(grade) == 3:  # Three arbitrary codes fall into the right order one time in three.
                floor *= 2
            floor = np.maximum(floor, WEAKEST_LINK * min(np.median(links / expected), 1))
        return bool((strongest >= floor).all())

    def _nearer_than(self, expected: Floats) -> float:
        nearer = np.where(self.differ, expected - self.steps, 0)
        by_item = ((self.counts @ nearer) * self.counts).sum(axis=1) * self.share
        return float(by_item.sum() / np.sqrt(by_item @ by_item + 1e-9))
