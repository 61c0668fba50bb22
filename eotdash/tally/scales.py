"""Whether the classes are the grades of a scale: by what they are called, and by which the votes confuse."""

import re
from collections.abc import Sequence

import numpy as np

from eotdash.arrays import Floats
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


def find_scale(votes: Votes) -> tuple[str, ...] | None:
    """The classes from lowest to highest, or None where they are no scale.

    Plain integers may be mere codes, so there the votes must show it clearly. Three words or signed numbers
    need only some support, and more of them are a scale unless the votes say otherwise.
    """
    if len(votes.classes) < 3:
        return None
    numbers, words = _numbers(votes.classes), _rungs(votes.classes)
    values = numbers if numbers is not None else words
    if values is None:
        return None
    order = np.argsort(values)
    named = words is not None or values.min() == -values.max() or (values % 1 > 0).any()
    counts = vote_counts(votes)[:, order]
    nearness, unbroken = _evidence(counts, bool(named))
    doubted = len(order) == 3 and ((counts > 0).sum(axis=1) > 1).sum() >= 20
    bar = CLEAR if not named else CLEAR / 2 if doubted else -CLEAR
    return tuple(votes.classes[each] for each in order) if unbroken and nearness > bar else None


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


def _evidence(counts: Floats, named: bool) -> tuple[float, bool]:
    """How much nearer than chance the disagreements are, and whether each grade is confused with its next."""
    voters = counts.sum(axis=1)
    counts, share = counts[voters > 1], 1 / (voters[voters > 1] - 1)
    grade, given = np.arange(counts.shape[1]), counts.sum(axis=0)
    steps = np.abs(np.subtract.outer(grade, grade))
    pairs = counts.T @ (counts * share[:, None]) * (steps > 0)
    chance = np.outer(given, given) * (steps > 0) / max(given.sum(), 1)
    if not pairs.any():
        return 0.0, True
    nearer = (np.average(steps, weights=chance) - steps) * (steps > 0)
    by_item = ((counts @ nearer) * counts).sum(axis=1) * share
    nearness = by_item.sum() / np.sqrt(by_item @ by_item + 1e-9)

    # Each link is a count of pairs, and is given the benefit of its noise.
    links, expected = pairs.diagonal(1), chance.diagonal(1) + 1e-9
    strongest = (links + 2 * np.sqrt(links + 1)) / expected
    across = [(grade[:, None] <= cut) & (grade > cut) & (steps > 1) for cut in grade[:-1]]
    beyond = np.array([pairs[each].sum() / (chance[each].sum() + 1e-9) for each in across])
    # Three arbitrary codes fall into the right order one time in three.
    lead = 2 if len(grade) == 3 and not named else 1
    floor = np.maximum(lead * beyond, (not named) * WEAKEST_LINK * min(np.median(links / expected), 1))
    return float(nearness), bool((strongest >= floor).all())
