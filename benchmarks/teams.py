"""Simulated teams whose true accuracy and health are known."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.votes import Votes


@dataclass(frozen=True)
class KnownTeam:
    votes: Votes
    accuracy: np.ndarray
    """The rate at which each source is right."""


def even_team(accuracy, items, classes=2, per_item=None, balance=None, seed=0):
    """Each source is right at its own rate and spreads its errors evenly. Gold is filled in."""
    accuracy = np.asarray(accuracy, float)
    confusion = np.where(
        np.eye(classes, dtype=bool), accuracy[:, None, None], (1 - accuracy[:, None, None]) / (classes - 1)
    )
    return KnownTeam(confused_votes(confusion, items, per_item, balance, seed), accuracy)


def confused_votes(confusion, items, per_item=None, balance=None, seed=0):
    """Votes from a (sources, classes, classes) table of P(vote | truth), `per_item` to an item."""
    rng = np.random.default_rng(seed)
    sources, classes, _ = confusion.shape
    truth = rng.choice(classes, items, p=balance)
    per_item = per_item or sources
    # Distinct offsets from a random start give each item distinct sources, with no items × sources table.
    steps = rng.integers(1, sources // per_item + 1, (items, per_item))
    source = ((rng.integers(sources, size=(items, 1)) + steps.cumsum(axis=1)) % sources).ravel()
    item = np.repeat(np.arange(items), per_item)
    edges = confusion.cumsum(axis=2)[source, truth[item], :-1]
    label = (rng.random((len(item), 1)) >= edges).sum(axis=1)

    names = [
        pd.Index([f"{kind} {number}" for number in range(count)])
        for kind, count in (("item", items), ("source", sources), ("class", classes))
    ]
    frame = pd.DataFrame({"item": names[0][item], "source": names[1][source], "label": names[2][label]})
    return Votes.from_frame(frame, *map(list, names)).with_gold(
        dict(zip(names[0], names[2][truth], strict=True))
    )


def as_scale(votes):
    return votes.with_question(replace(votes.question, ordered=True))
