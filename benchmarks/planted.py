"""Simulated teams in which it is known who has which fault."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eotdash.arrays import Floats
from eotdash.examples.habits import draw_votes, leaning, mixing, sound
from eotdash.votes import Votes

FAULTS = ("guesses", "near-constant", "swaps", "merges", "over-uses", "copies", "got worse")
VOTES_A_SOURCE = 200
ORIGINAL = "original"
"""The role of the sound source that is copied. Votes alone can't tell it from its copy."""


def faults_for(classes: int) -> list[str]:
    """To merge the only two classes is to guess."""
    return [kind for kind in FAULTS if classes > 2 or kind != "merges"]


def planted_team(
    seed: int, classes: int, size: int, votes_an_item: int, faults: Sequence[str]
) -> tuple[Votes, dict[str, str | None]]:
    """The votes, and each source's role: its fault, ORIGINAL, or None for a sound one.

    Sound sources are right 75% to 95% of the time, each with uneven errors of its own.
    """
    rng = np.random.default_rng(seed)
    items = VOTES_A_SOURCE * size // votes_an_item
    balance = rng.dirichlet(np.full(classes, 10))
    truth = rng.choice(classes, items, p=balance)
    roles: list[str | None] = [*faults, *[None] * (size - len(faults))]
    if "copies" in faults:
        roles[-1] = ORIGINAL

    cast = []
    for role in roles:
        item = np.sort(rng.choice(items, VOTES_A_SOURCE, replace=False))
        early, late = _habits(rng, classes, role)
        turned = np.arange(VOTES_A_SOURCE) >= rng.uniform(0.35, 0.65) * VOTES_A_SOURCE
        cast.append((item, draw_votes(rng, np.where(turned[:, None], late[truth[item]], early[truth[item]]))))
    for source in np.flatnonzero([role == "copies" for role in roles]):
        item, label = cast[-1]
        slips = rng.random(VOTES_A_SOURCE) < rng.uniform(0, 0.04)
        cast[source] = item, np.where(slips, rng.integers(classes, size=VOTES_A_SOURCE), label)

    names = [f"source {number:02}" for number in range(size)]
    frame = pd.concat(
        pd.DataFrame({"item": item, "source": name, "label": label, "time": item.astype("datetime64[h]")})
        for name, (item, label) in zip(names, cast, strict=True)
    ).astype({"item": "str", "label": "str"})
    votes = Votes.from_frame(
        frame, [str(item) for item in range(items)], names, [str(c) for c in range(classes)]
    )
    return votes, dict(zip(names, roles, strict=True))


def _habits(rng: np.random.Generator, classes: int, role: str | None) -> tuple[Floats, Floats]:
    accuracy = rng.uniform(0.85 if role == "got worse" else 0.75, 0.95)
    usual = np.array([rng.dirichlet(60 * row) for row in sound(classes, accuracy)])
    first, second = rng.choice(classes, 2, replace=False)
    guess = sound(classes, 1 / classes)
    match role:
        case "got worse":
            lapses = rng.uniform(0.5, 0.9)
            return usual, (1 - lapses) * usual + lapses * guess
        case "guesses":
            habit = guess
        case "near-constant":
            habit = leaning(usual, first, rng.uniform(0.9, 1))
        case "swaps":
            habit = mixing(usual, first, second, 1, 1)
        case "merges":
            habit = mixing(usual, first, second, *[(1, 0), (0.5, 0.5)][rng.integers(2)])
        case "over-uses":
            habit = leaning(usual, first, rng.uniform(0.3, 0.55))
        case _:
            habit = usual
    return habit, habit
