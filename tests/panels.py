"""Simulated panels of people and models, for the tests of agreement and stand-ins."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.changing import changed
from tests.coached import matrix_votes

PEOPLE, MODELS = ("ann", "bob", "cy"), ("good", "fair", "poor")


def noisy_table(accuracies, items=200, classes=3, missing=0.0, seed=0):
    """Items by sources, with -1 for no vote."""
    rng = np.random.default_rng(seed)
    shape = items, len(accuracies)
    table = np.where(
        rng.random(shape) < accuracies,
        rng.integers(classes, size=(items, 1)),
        rng.integers(classes, size=shape),
    )
    return np.where(rng.random(shape) < missing, -1, table)


def panel(items=200, seed=0, table=None, **changes):
    """Three people are the reference. `good` is better than they are, and `poor` guesses."""
    if table is None:
        table = noisy_table([0.8, 0.8, 0.8, 0.95, 0.6, 0.0], items, seed=seed)
    about = {
        "sources": PEOPLE + MODELS,
        "reference": PEOPLE,
        "groups": dict.fromkeys(PEOPLE, "people") | dict.fromkeys(MODELS, "models"),
        "item_info": pd.DataFrame({"half": np.where(np.arange(len(table)) % 2, "odd", "even")}, dtype="str"),
    }
    return changed(matrix_votes(table, 3), **about | changes)


def with_repeats(votes, seed=0):
    """A third of the votes are cast again, for any class."""
    rng = np.random.default_rng(seed)
    again = np.flatnonzero(rng.random(len(votes)) < 1 / 3)
    more = votes.select(np.r_[np.arange(len(votes)), again])
    return replace(
        more, label=np.r_[votes.label, rng.integers(len(votes.classes), size=len(again))].astype(np.int32)
    )
