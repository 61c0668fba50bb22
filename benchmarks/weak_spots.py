"""How often a failure planted on a word or a slice is found, and a sound source is given one.

    python -m benchmarks.weak_spots DATASETS [SET ...] [--seeds N]

On each real set with item columns, the votes on every item are first dealt out again among its voters. The
items stay as hard as they were, and no source has a weak spot of its own. Then one source is made wrong on
most items of one place. No known label is given, so the calibration's prior plays no part.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import catalog, read_csv, read_set
from benchmarks.teams import even_team
from eotdash.analysis.findings.kinds.weak_spots import WEAK_SPOT
from eotdash.analysis.findings.places import places_of
from eotdash.settings import Settings
from eotdash.votes import UNKNOWN, Votes
from eotdash.workspace.fitting import fit_votes

SMALLEST, LARGEST = 50, 150
"""The source's items in the place that is planted."""
SPOILED = 0.7
"""The share of its votes there that are made wrong."""


def with_texts(votes: Votes, rng: np.random.Generator, words: int = 20_000, length: int = 14) -> Votes:
    """Simulated texts, whose words follow Zipf's law, and a column with 30 values."""
    chances = 1 / np.arange(1, words + 1)
    drawn = rng.choice(words, (len(votes.items), length), p=chances / chances.sum())
    texts = [" ".join(f"word{number}" for number in row) + "." for row in drawn.tolist()]
    shop = [f"shop {number}" for number in rng.integers(30, size=len(texts))]
    return votes.with_columns(pd.DataFrame({"text": texts, "shop": shop}, dtype="str"))


def dealt_again(votes: Votes, rng: np.random.Generator) -> Votes:
    label = np.empty_like(votes.label)
    label[np.argsort(votes.item, kind="stable")] = votes.label[
        np.lexsort((rng.random(len(votes)), votes.item))
    ]
    return replace(votes, label=label)


def planted(votes: Votes, rng: np.random.Generator) -> tuple[Votes, int, np.ndarray] | None:
    """The votes, the source that fails, and (N,) where. None if no place has the right size."""
    places, truth = places_of(votes.items), votes.known.labels[votes.item]
    for source in rng.permutation(len(votes.sources)):
        own = (votes.source == source) & (truth != UNKNOWN)
        size = places.table[votes.item[own]].sum(axis=0)
        fitting = np.flatnonzero((size >= SMALLEST) & (size <= min(LARGEST, own.sum() / 3)))
        if len(fitting):
            there = places.holds(rng.choice(fitting))
            spoiled = own & there[votes.item] & (rng.random(len(votes)) < SPOILED)
            wrong = (truth + rng.integers(1, len(votes.classes), len(votes))) % len(votes.classes)
            return replace(votes, label=np.where(spoiled, wrong, votes.label).astype(np.int32)), source, there
    return None


def trial(votes: Votes, rng: np.random.Generator) -> dict[str, float] | None:
    """A failure is found if most of the items of one of the source's findings are in its place."""
    if (made := planted(dealt_again(votes, rng), rng)) is None:
        return None
    votes, source, there = made
    review = fit_votes(votes.without_known(), Settings()).review
    spots = [each for each in review.findings if each.kind is WEAK_SPOT]
    found = any(each.source == votes.sources[source] and there[each.items].mean() > 0.5 for each in spots)
    accused = {each.source for each in spots} - {votes.sources[source]}
    return {
        "planted": 1,
        "found": found,
        "sound": int(review.inquiry.judged.sum()) - 1,
        "accused": len(accused),
    }


def sets_with_columns(datasets: Path, names: list[str]) -> dict[str, Votes]:
    found = {}
    for name in names or catalog(datasets).query("kind != 'rules' and full_gold").index:
        path = datasets / name / "items.csv"
        if path.exists() and len((columns := read_csv(path).drop(columns="item")).columns):
            found[name] = read_set(datasets / name).with_columns(columns)
    return found


def seconds_for_texts(items: int) -> float:
    """The CPU time of the sources' table, with a text for each item."""
    votes = with_texts(even_team([0.85] * 3, items, 3).votes.without_known(), np.random.default_rng(0))
    diagnosis = fit_votes(votes, Settings())
    len(diagnosis.labels)
    start = time.process_time()
    len(diagnosis.sources)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="default: those with full gold and item columns")
    parser.add_argument("--seeds", type=int, default=30)
    args = parser.parse_args()
    rng, sets = np.random.default_rng(0), sets_with_columns(args.datasets, args.sets)
    sets["simulated, 5 on everything"] = with_texts(even_team([0.85] * 5, 2000, 3).votes, rng)
    sets["simulated, 3 of 10"] = with_texts(even_team([0.88] * 10, 5000, 2, per_item=3).votes, rng)
    trials = [(name, trial(votes, rng)) for name, votes in sets.items() for _ in range(args.seeds)]
    table = (
        pd.DataFrame([{"set": name, **row} for name, row in trials if row]).groupby("set", sort=False).sum()
    )
    table.loc["all"] = table.sum()
    shares = {"found": table["found"] / table["planted"], "accused": table["accused"] / table["sound"]}
    print(table.assign(**shares).round(3).to_string())
    print(f"The sources' table with 100,000 short texts: {seconds_for_texts(100_000):.1f} s")


if __name__ == "__main__":
    main()
