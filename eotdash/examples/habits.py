"""Ways of voting, each as a table of P(vote | true class), for planting faults in simulated teams."""

import numpy as np
from numpy.typing import NDArray

from eotdash.arrays import Floats


def sound(classes: int, accuracy: float) -> Floats:
    """Errors spread evenly. At an accuracy of 1 / classes this is guessing."""
    error = (1 - accuracy) / (classes - 1)
    return np.full((classes, classes), error) + (accuracy - error) * np.eye(classes)


def leaning(habit: Floats, favourite: int, share: float) -> Floats:
    """Votes `favourite` without looking, on this share of the items."""
    return (1 - share) * habit + share * np.eye(len(habit))[favourite]


def mixing(habit: Floats, first: int, second: int, forth: float, back: float) -> Floats:
    """Takes `first` for `second` on the share `forth` of its items, and the reverse on the share `back`."""
    mixed = habit.copy()
    mixed[first] = (1 - forth) * habit[first] + forth * habit[second]
    mixed[second] = (1 - back) * habit[second] + back * habit[first]
    return mixed


def draw_votes(rng: np.random.Generator, chances: Floats) -> NDArray[np.intp]:
    """One class for each row of probabilities."""
    return rng.multinomial(1, chances).argmax(axis=1)
