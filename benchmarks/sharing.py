"""Simulated teams of equal sources, under each common way of sharing out work.

A way says who is asked about which item, and which items are hard. One source may be given a fault.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.examples.habits import draw_votes, leaning, mixing, sound
from eotdash.votes import Origin, Votes

SILENT = -1


@dataclass(frozen=True)
class Way:
    sources: int
    items: int
    share_out: Callable[["Way", np.random.Generator, np.ndarray, np.ndarray], np.ndarray]
    """Who is asked, (items, sources), from the hard items and the votes that all would cast."""
    classes: int = 2
    accuracy: float = 0.85
    hard_share: float = 0.0
    """The last items are hard, and everyone is right on them only `hard_accuracy` of the time."""
    hard_accuracy: float = 0.7
    per_item: int = 3
    rare: float | None = None
    """The share of a rare class, of which a source finds 80%."""
    ordered: bool = False
    rounds: bool = False
    """Whether the second half of the items is a second round."""
    known: int = 0
    """How many items have a known label, drawn at random."""
    shows_faults: bool = True
    """Whether the votes could show the second source's fault at all."""


def everyone(way, rng, hard, cast):
    return np.ones(cast.shape, bool)


def at_random(way, rng, hard, cast):
    return _turns(rng, cast) < way.per_item


def in_crews(way, rng, hard, cast):
    """Each crew has a block of the items to itself."""
    crews = way.sources // way.per_item
    block = np.arange(way.items) * crews // way.items
    return block[:, None] == np.arange(way.sources) // way.per_item


def in_crews_that_meet(way, rng, hard, cast):
    """Everyone also does one item in twenty."""
    return in_crews(way, rng, hard, cast) | (np.arange(way.items) % 20 == 0)[:, None]


def alone_but_for_a_sample(way, rng, hard, cast):
    return in_crews(replace(way, per_item=1), rng, hard, cast) | (np.arange(way.items) % 8 == 0)[:, None]


def first_on_the_hard_items(way, rng, hard, cast):
    asked = at_random(way, rng, hard, cast) if way.per_item < way.sources else everyone(way, rng, hard, cast)
    asked[~hard, 0] = False
    return asked


def first_on_the_easy_items(way, rng, hard, cast):
    asked = everyone(way, rng, hard, cast)
    asked[hard, 0] = False
    return asked


def first_breaks_ties(way, rng, hard, cast):
    """Two of the others vote on each item, and the first source where they disagree."""
    asked = np.zeros(cast.shape, bool)
    asked[:, 1:] = _turns(rng, cast[:, 1:]) < 2
    pair = cast[asked].reshape(-1, 2)
    asked[:, 0] = pair[:, 0] != pair[:, 1]
    return asked


def anyone_breaks_ties(way, rng, hard, cast):
    turn = _turns(rng, cast)
    disagree = cast[turn == 0] != cast[turn == 1]
    return (turn < 2) | ((turn == 2) & disagree[:, None])


def first_is_new(way, rng, hard, cast):
    """The first source came for the last 25 items."""
    asked = everyone(way, rng, hard, cast)
    asked[:-25, 0] = False
    return asked


def first_moves_to_the_hard_items(way, rng, hard, cast):
    """In the second round it gets only the hard ones."""
    asked = everyone(way, rng, hard, cast)
    asked[(np.arange(way.items) >= way.items // 2) & ~hard, 0] = False
    return asked


def _turns(rng, cast):
    return rng.random(cast.shape).argsort(axis=1)


_HARD = {"accuracy": 0.95, "hard_share": 1 / 3}
WAYS = {
    "everyone on everything": Way(5, 300, everyone, classes=3),
    "everyone, three sources": Way(3, 300, everyone),
    "everyone, few items": Way(5, 40, everyone, classes=3, shows_faults=False),
    "everyone, many items": Way(6, 5000, everyone, classes=4, **_HARD),
    "random overlap": Way(12, 800, at_random, classes=4),
    "random overlap, a crowd": Way(150, 5000, at_random, classes=3, per_item=5, **_HARD),
    "changing pairs": Way(8, 1200, at_random, classes=3, per_item=2, accuracy=0.9),
    "fixed pairs": Way(6, 900, in_crews, per_item=2, **_HARD, shows_faults=False),
    "fixed pairs that meet": Way(6, 1800, in_crews_that_meet, classes=3, per_item=2, **_HARD),
    "blocks": Way(9, 1200, in_crews, classes=3, **_HARD),
    "blocks that meet": Way(9, 1200, in_crews_that_meet, classes=3, **_HARD),
    "blocks, with known labels": Way(9, 1200, in_crews, classes=3, known=300, **_HARD),
    "alone, but for a sample": Way(6, 1200, alone_but_for_a_sample, classes=3, known=600, **_HARD),
    "one on the hard items": Way(5, 1500, first_on_the_hard_items, per_item=5, **_HARD),
    "one on the hard items, of three": Way(3, 1500, first_on_the_hard_items, classes=3, **_HARD),
    "one on the hard items, in a crowd": Way(
        12, 3000, first_on_the_hard_items, classes=4, per_item=4, **_HARD
    ),
    "one on the hard items, all known": Way(5, 900, first_on_the_hard_items, per_item=5, known=900, **_HARD),
    "one on the easy items": Way(5, 900, first_on_the_easy_items, accuracy=0.95, hard_share=2 / 3),
    "a tie-breaker": Way(3, 1000, first_breaks_ties, shows_faults=False),
    "a tie-breaker for six": Way(7, 1500, first_breaks_ties, classes=3, **_HARD),
    "a tie-breaker, with known labels": Way(3, 1000, first_breaks_ties, known=300, **_HARD),
    "a third vote on disputes": Way(8, 1500, anyone_breaks_ties),
    "a third vote, in a crowd": Way(40, 4000, anyone_breaks_ties, classes=4, **_HARD),
    "a rare class": Way(60, 1200, at_random, rare=0.05, shows_faults=False),
    "a rare class, more votes": Way(12, 4000, at_random, rare=0.05, per_item=4),
    "a newcomer": Way(6, 400, first_is_new, classes=3, **_HARD),
    "a harder second round": Way(6, 800, everyone, classes=3, accuracy=0.92, hard_share=0.5, rounds=True),
    "one moves to the hard items": Way(
        6, 1200, first_moves_to_the_hard_items, classes=3, accuracy=0.92, hard_share=0.2, rounds=True
    ),
    "rounds in changing pairs": Way(6, 2400, at_random, classes=3, per_item=2, accuracy=0.9, rounds=True),
    "a scale": Way(6, 300, everyone, classes=5, accuracy=0.7, ordered=True),
    "a scale, one on the hard items": Way(
        5, 900, first_on_the_hard_items, 5, 0.85, 1 / 3, 0.45, per_item=5, ordered=True
    ),
    "a scale, a third vote": Way(8, 1200, anyone_breaks_ties, classes=5, accuracy=0.7, ordered=True),
}

FAULTY = "source 001"
"""The first source has a part of its own in some ways, so a fault goes to the second."""
WEAKER, WORSE = "weaker", "got worse"


def faults_for(way: Way) -> list[str]:
    if not way.shows_faults:
        return []
    if way.rounds:
        return [WORSE]
    if way.ordered:
        return ["guesses", "lenient", "reverses the scale", WEAKER]
    return ["guesses", "near-constant", "swaps", "over-uses", WEAKER]


def shared_out(way: Way, seed: int, fault: str | None = None) -> Votes:
    rng = np.random.default_rng(seed)
    balance = None if way.rare is None else [1 - way.rare, way.rare]
    truth = rng.choice(way.classes, way.items, p=balance)
    hard = np.arange(way.items) >= round((1 - way.hard_share) * way.items)
    late = np.arange(way.items) >= way.items // 2

    habits = np.array([_habit(way, way.accuracy), _habit(way, way.hard_accuracy)])
    chances = habits[hard.astype(int), truth]
    cast = np.column_stack([draw_votes(rng, chances) for _ in range(way.sources)])
    if fault:
        faulty = np.array([_with_fault(habit, fault) for habit in habits])[hard.astype(int), truth]
        affected = late if fault == WORSE else np.ones(way.items, bool)
        cast[affected, 1] = draw_votes(rng, faulty)[affected]

    item, source = np.nonzero(way.share_out(way, rng, hard, cast))
    frame = pd.DataFrame({"item": item, "source": source, "label": cast[item, source]}).astype("str")
    frame["source"] = "source " + frame["source"].str.zfill(3)
    if way.rounds:
        frame["batch"] = np.where(late[item], "round 2", "round 1")
        frame["time"] = item.astype("datetime64[h]")
    items, classes = ([str(number) for number in range(size)] for size in (way.items, way.classes))
    votes = Votes.from_frame(frame, items, sorted(frame["source"].unique()), classes)
    votes = votes.with_question(replace(votes.question, ordered=way.ordered))
    drawn = rng.choice(way.items, way.known, replace=False)
    return votes.with_known(votes.known.plus(drawn, truth[drawn], teaches=False, origin=Origin.DRAWN))


def _habit(way: Way, accuracy: float) -> np.ndarray:
    if way.rare is not None:
        return np.array([[0.98, 0.02], [0.2, 0.8]])
    if not way.ordered:
        return sound(way.classes, accuracy)
    # Each further grade away is less likely by the same factor.
    steps = np.abs(np.subtract.outer(range(way.classes), range(way.classes)))
    chances = ((1 - accuracy) / (1 + accuracy)) ** steps
    return chances / chances.sum(axis=1, keepdims=True)


def _with_fault(habit: np.ndarray, fault: str) -> np.ndarray:
    classes = len(habit)
    guess = sound(classes, 1 / classes)
    one_higher = np.eye(classes)[np.minimum(np.arange(classes) + 1, classes - 1)]
    return {
        "guesses": guess,
        "near-constant": leaning(habit, 0, 0.95),
        "swaps": mixing(habit, 0, 1, 1, 1),
        "over-uses": leaning(habit, classes - 1, 0.45),
        "lenient": habit @ one_higher,
        "reverses the scale": habit[:, ::-1],
        WEAKER: 0.55 * habit + 0.45 * guess,
        WORSE: 0.5 * habit + 0.5 * guess,
    }[fault]
