"""A folder of label sets, listed in its sets.csv.

Each has labels.csv and gold.csv, and rules have items.csv.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from eotdash.readers.assembly.scale import with_scale
from eotdash.votes import UNKNOWN, Votes

MIN_VOTES_ON_GOLD = 20


def catalog(datasets: Path) -> pd.DataFrame:
    """By set: its `kind`, its `family`, and whether it is `ordered` and has `full_gold`."""
    return pd.read_csv(datasets / "sets.csv", index_col="set", true_values=["yes"], false_values=["no"])


def read_csv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype="str", na_filter=False)


def read_set(folder: Path) -> Votes:
    labels, gold = read_csv(folder / "labels.csv"), read_csv(folder / "gold.csv")
    items = list(read_csv(folder / "items.csv")["item"]) if (folder / "items.csv").exists() else None
    votes = Votes.from_frame(labels, items)
    gold = gold[gold["item"].isin(votes.items.names)]
    if unseen := set(gold["label"]) - set(votes.classes):
        raise ValueError(f"{folder.name} has gold for classes that nobody votes: {unseen}")
    return with_scale(votes.with_gold(gold.set_index("item")["label"].to_dict()), None, False)[0]


def scored_items(votes: Votes) -> np.ndarray:
    """Those with gold and a vote."""
    return np.intersect1d(np.flatnonzero(votes.known.gold.labels != UNKNOWN), votes.item)


def on_gold(votes: Votes) -> pd.DataFrame:
    """Each source's accuracy and balanced accuracy on gold, for those with enough votes there."""
    frame = pd.DataFrame({"source": votes.source, "gold": votes.known.gold.labels[votes.item]})
    frame = frame.assign(right=frame["gold"] == votes.label).query(f"gold != {UNKNOWN}")
    table = frame.groupby("source")["right"].agg(votes="size", accuracy="mean")
    table["balanced"] = frame.groupby(["source", "gold"])["right"].mean().groupby("source").mean()
    return table[table["votes"] >= MIN_VOTES_ON_GOLD]


def by_kind(results: pd.DataFrame, sets: pd.DataFrame, *by: str) -> pd.DataFrame:
    """Means over each kind's sets, in which the sets of a family count as one."""
    joined = results.join(sets[["kind", "family"]], on="set").drop(columns="set")
    return (
        joined.groupby([*by, "kind", "family"], sort=False).mean().groupby([*by, "kind"], sort=False).mean()
    )
