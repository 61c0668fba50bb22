"""A simulated team that sorts support tickets in two rounds, with one of each fault planted in it."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eotdash.arrays import Floats
from eotdash.examples.habits import draw_votes, leaning, mixing, sound
from eotdash.examples.tickets import CLASSES, write_tickets
from eotdash.votes import Origin, Votes

ACCOUNT, BILLING, BUG, REFUND, SHIPPING = range(len(CLASSES))
ITEMS_PER_ROUND = 600
ROUND_STARTS = np.array(["2025-03-03T09:00", "2025-04-07T09:00"], "datetime64[s]")
SECONDS_PER_ITEM = 1500
GOLD_ITEMS = 200
NEWCOMER_VOTES = 9

PLANTED = {
    "annotator 02": "swaps",
    "annotator 04": "over-uses",
    "annotator 06": "guesses",
    "annotator 07": "merges",
    "annotator 09": "got worse",
    "annotator 11": "near-constant",
    "annotator 13": "copies",
    "annotator 14": "too few votes",
}
"""Annotator 04 stops over-using `bug` in round 2. Annotator 07 goes on merging."""
COPIED = "annotator 12"


def _habits() -> dict[str, tuple[Floats, Floats]]:
    """How each independent source votes in the first round and in the second."""

    def right(accuracy: float) -> Floats:
        return sound(len(CLASSES), accuracy)

    steady = {
        1: right(0.96),
        2: mixing(right(0.92), ACCOUNT, SHIPPING, 0.9, 0.9),
        3: right(0.93),
        5: right(0.9),
        6: right(1 / len(CLASSES)),
        7: mixing(right(0.92), BUG, ACCOUNT, 0.85, 0),
        8: right(0.94),
        10: right(0.88),
        11: leaning(right(0.8), SHIPPING, 0.95),
        12: right(0.84),
        14: right(0.9),
    }
    changing = {4: (leaning(right(0.92), BUG, 0.5), right(0.92)), 9: (right(0.93), right(0.6))}
    both = {number: (habit, habit) for number, habit in steady.items()} | changing
    return {f"annotator {number:02}": both[number] for number in sorted(both)}


def _assigned(rng: np.random.Generator, source: str) -> NDArray[np.intp]:
    if PLANTED.get(source) == "too few votes":
        return np.arange(2 * ITEMS_PER_ROUND - NEWCOMER_VOTES, 2 * ITEMS_PER_ROUND)
    return np.flatnonzero(rng.random(2 * ITEMS_PER_ROUND) < 0.45)


def load() -> Votes:
    rng = np.random.default_rng(5)
    rounds, place = np.divmod(np.arange(2 * ITEMS_PER_ROUND), ITEMS_PER_ROUND)
    names = np.array([f"ticket {number:04}" for number in range(1, len(rounds) + 1)])
    truth = rng.choice(len(CLASSES), len(rounds), p=[0.2, 0.22, 0.18, 0.2, 0.2])
    vague = np.isin(truth, (BILLING, REFUND)) & (rng.random(len(truth)) < 0.55)
    info = write_tickets(rng, truth, vague)
    garbled = (info["channel"] == "phone").to_numpy() * 0.15

    tables = {}
    for source, habits in _habits().items():
        item = _assigned(rng, source)
        read_as = np.where(vague[item], rng.choice([BILLING, REFUND], len(item)), truth[item])
        read_as = np.where(
            rng.random(len(item)) < garbled[item], rng.choice(len(CLASSES), len(item)), read_as
        )
        seconds = place[item] * SECONDS_PER_ITEM + rng.integers(SECONDS_PER_ITEM, size=len(item))
        tables[source] = pd.DataFrame(
            {
                "item": names[item],
                "source": source,
                "label": np.array(CLASSES)[draw_votes(rng, np.array(habits)[rounds[item], read_as])],
                "time": ROUND_STARTS[rounds[item]] + seconds.astype("timedelta64[s]"),
                "batch": np.array(["round 1", "round 2"])[rounds[item]],
            }
        )
    original = tables[COPIED]
    tables["annotator 13"] = original.assign(
        source="annotator 13", time=original["time"] + pd.Timedelta("1h")
    )

    votes = Votes.from_frame(pd.concat(tables.values()), names.tolist(), sorted(tables), CLASSES)
    checked = rng.choice(len(truth), GOLD_ITEMS, replace=False)
    gold = {votes.items.names[i]: CLASSES[truth[i]] for i in checked}
    return votes.with_columns(info).with_gold(gold, Origin.DRAWN)
