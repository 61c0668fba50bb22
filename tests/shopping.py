"""Simulated sources to make plans for."""

import numpy as np
import pandas as pd

from eotdash.votes import Votes

CLASSES = np.array(list("abc"))
PANEL = {"small": 0.7, "medium": 0.8, "large": 0.93, "other": 0.75, "poor": 0.5}
PRICES = {"small": 0.001, "medium": 0.004, "large": 0.02, "other": 0.004, "poor": 0.001}


def slips(skills, items=400, votes_an_item=None, seed=0):
    """A row per vote, and the true classes by item. Only `small` says how sure it is, and it knows."""
    rng = np.random.default_rng(seed)
    truth, rows = rng.integers(3, size=items), []
    for item in range(items):
        for source in rng.permutation(list(skills))[:votes_an_item]:
            is_right = rng.random() < skills[source]
            label = truth[item] if is_right else (truth[item] + rng.integers(1, 3)) % 3
            confidence = rng.normal(2.5 * is_right) if source == "small" else np.nan
            rows.append((f"item {item}", str(source), CLASSES[label], confidence))
    frame = pd.DataFrame(rows, columns=["item", "source", "label", "confidence"])
    return frame, pd.Series(CLASSES[truth], [f"item {item}" for item in range(items)])


def as_votes(frame):
    return Votes.from_frame(frame, classes=list(CLASSES))


def crowd_skills(size=30):
    """The last sixth only guess."""
    return {f"worker {number}": 0.8 if number < size * 5 / 6 else 0.33 for number in range(size)}
