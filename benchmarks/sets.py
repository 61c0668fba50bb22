"""A folder of label sets: each has labels.csv and gold.csv, and a set of rules has items.csv too."""

from pathlib import Path

import pandas as pd

from eotdash.votes import Votes

HELD_OUT = ("face", "product", "relevance", "hausa", "spouse", "youtube")
"""No default is tuned on these."""


def scored_sets(datasets: Path) -> list[Path]:
    """imdb_text repeats imdb, for Table 2."""
    return [path.parent for path in sorted(datasets.glob("*/gold.csv")) if path.parent.name != "imdb_text"]


def kind_of(folder: Path) -> str:
    return "rules" if (folder / "items.csv").exists() else "crowd"


def read_set(folder: Path) -> Votes:
    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{name}.csv", dtype="str", na_filter=False)

    labels, gold = read("labels"), read("gold")
    votes = Votes.from_frame(
        labels, items=list(read("items")["item"]) if kind_of(folder) == "rules" else None
    )
    gold = gold[gold["item"].isin(votes.items)]
    if unseen := set(gold["label"]) - set(votes.classes):
        raise ValueError(f"{folder.name} has gold for classes that nobody votes: {unseen}")
    return votes.with_gold(gold.set_index("item")["label"].to_dict())
