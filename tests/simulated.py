"""Simulated teams, as a column of votes for each source."""

import numpy as np
import pandas as pd

from eotdash.readers.options import ReadOptions
from eotdash.readers.read import read_table


def read(frame, **options):
    return read_table(frame, ReadOptions(layout="wide", item="", sources=list(frame), **options)).votes


def raters(habits, items=300, seed=0):
    """`habits` has each rater's (leniency, spread, noise).

    Returns their grades of 1 to 7, and the true ones.
    """
    rng = np.random.default_rng(seed)
    level = rng.normal(0, 1.2, items)
    grades = {
        name: np.rint(4 + shift + spread * level + rng.normal(0, noise, items)).clip(1, 7).astype(int)
        for name, (shift, spread, noise) in habits.items()
    }
    return pd.DataFrame(grades), np.rint(4 + level).clip(1, 7).astype(int)


def voters(rng, skills, items, classes=3, swayed=0):
    """The first `swayed` mostly vote by something else than the truth, and all by the same."""
    truth, other = rng.integers(classes, size=(2, items, 1))
    shape = items, len(skills)
    seen = np.where((np.arange(len(skills)) < swayed) & (rng.random(shape) < 0.75), other, truth)
    votes = np.where(rng.random(shape) < skills, seen, rng.integers(classes, size=shape))
    names = np.array(list("xqkwz"))
    return pd.DataFrame(names[votes], columns=[f"s{n:02}" for n in range(len(skills))]), names[truth[:, 0]]
