"""How well findings and the list of doubtful labels work.

    python -m benchmarks.feedback DATASETS [SET ...] [--seeds N]

Planted faults and false flags are counted on simulated teams, and the list's lift on the crowd sets.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.planted import ORIGINAL, faults_for, planted_team
from benchmarks.sets import catalog, read_set
from eotdash.analysis.labels.doubtful import most_doubtful
from eotdash.settings import Settings
from eotdash.votes import UNKNOWN
from eotdash.workspace.fitting import fit_votes

# Classes, sources, and the mean number of votes on an item.
TEAMS = ((2, 5, 5), (2, 12, 5), (3, 6, 4), (4, 10, 5), (5, 24, 4), (10, 12, 5), (20, 15, 5))
TOP_SHARE = 0.05


def judged_teams(teams: Iterable[tuple[int, int, int]], seeds: Iterable[int]) -> pd.DataFrame:
    """One row per source: its role, whether its own fault was named, and whether it got any flag.

    A third of each team has a fault, and the kinds take turns.
    """
    rows = []
    for classes, size, votes_an_item in teams:
        kinds, faulty = faults_for(classes), size // 3
        for seed in seeds:
            faults = [kinds[(seed * faulty + turn) % len(kinds)] for turn in range(faulty)]
            votes, roles = planted_team(seed, classes, size, votes_an_item, faults)
            findings = fit_votes(votes, Settings()).review.findings
            for source, role in roles.items():
                found = [finding.kind.flag for finding in findings if finding.source == source]
                rows.append((classes, size, seed, role or "sound", role in found, "; ".join(found)))
    table = pd.DataFrame(rows, columns=["classes", "size", "seed", "role", "named", "flags"])
    return table[table["role"] != ORIGINAL]


def lift(fit) -> dict[str, float]:
    """Among the items with gold: the wrong labels in the list's first 5%, against those in any 5%."""
    order = most_doubtful(fit.labelling.answers)
    order = order[fit.votes.known.gold.labels[order] != UNKNOWN]
    wrong = 1 - fit.labelling.answers.shares[order, fit.votes.known.gold.labels[order]]
    top = wrong[: int(np.ceil(TOP_SHARE * len(order)))].mean()
    return {"wrong overall": wrong.mean(), "wrong in the first 5%": top, "lift": top / wrong.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="crowd sets to use (default: all)")
    parser.add_argument("--seeds", type=int, default=14, help="simulated teams of each shape")
    args = parser.parse_args()

    sources = judged_teams(TEAMS, range(args.seeds))
    planted, sound = sources[sources["role"] != "sound"], sources[sources["role"] == "sound"]
    print(f"Planted faults found and named: {planted['named'].mean():.1%} of {len(planted)}")
    print(f"Sound sources with any flag: {sound['flags'].ne('').mean():.1%} of {len(sound)}\n")
    for by in ("role", ["classes", "size"]):
        print(planted.groupby(by)["named"].agg(planted="size", found="mean").round(3), end="\n\n")

    names = args.sets or list(catalog(args.datasets).query("kind == 'crowd' and full_gold").index)
    lifts = pd.DataFrame(
        [lift(fit_votes(read_set(args.datasets / name), Settings())) for name in names], names
    )
    print(lifts.round(3), f"\nMean lift: {lifts['lift'].mean():.2f}", sep="\n")


if __name__ == "__main__":
    main()
