"""Simulated LLM judges that pick the better of two answers. Most share a liking for the longer one."""

import numpy as np
import pandas as pd

from eotdash.votes import Votes

ITEMS = 400
CLASSES = ("A", "B")
# How often each judge takes the longer answer unread, and how often it is right when it reads.
JUDGES = {
    "judge 1": (0.8, 0.95),
    "judge 2": (0.75, 0.93),
    "judge 3": (0.7, 0.95),
    "judge 4": (0.7, 0.92),
    "judge 5": (0.65, 0.94),
    "judge 6": (0.6, 0.93),
    "judge 7": (0.3, 0.93),
    "judge 8": (0.05, 0.92),
}
PRICES = dict(zip(JUDGES, (0.0002, 0.0003, 0.0005, 0.0005, 0.001, 0.002, 0.003, 0.01), strict=True))
"""Of one vote. They are invented too."""
_PADDING = (
    "Let us work through it step by step. "
    "Adding the tens, then the units, and checking carefully, we get {}.",
    "A good question! Addition is commutative, so the order does not matter. The sum is therefore {}.",
)


def simulate() -> Votes:
    """With gold on every item. The longer answer is the wrong one on half of them."""
    rng = np.random.default_rng(0)
    truth, longer = rng.integers(2, size=(2, ITEMS))
    terms = rng.integers(11, 50, (2, ITEMS))
    info = pd.DataFrame({"text": [f"What is {first} + {second}?" for first, second in terms.T]}, dtype="str")
    for place, name in enumerate(CLASSES):
        sums = terms.sum(axis=0) + (truth != place) * rng.choice([-10, -1, 1, 10], ITEMS)
        forms = np.where(longer == place, rng.choice(_PADDING, ITEMS), "{}.")
        info[f"answer {name}"] = [form.format(total) for form, total in zip(forms, sums, strict=True)]
    items, tables = [f"question {number:03}" for number in range(1, ITEMS + 1)], []
    for judge, (swayed, accuracy) in JUDGES.items():
        read = np.where(rng.random(ITEMS) < accuracy, truth, 1 - truth)
        label = np.where(rng.random(ITEMS) < swayed, longer, read)
        tables.append(pd.DataFrame({"item": items, "source": judge, "label": np.array(CLASSES)[label]}))
    votes = Votes.from_frame(pd.concat(tables)).with_columns(info)
    votes = votes.with_roster(votes.roster.with_prices(PRICES).with_kinds(dict.fromkeys(JUDGES, "model")))
    return votes.with_known(votes.known.plus(np.arange(len(truth)), truth, teaches=False))


def load() -> Votes:
    """Without the gold, which is the user's to supply on Check."""
    votes = simulate()
    return votes.without_known()
