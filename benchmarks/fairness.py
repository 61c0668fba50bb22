"""How often a sound source is blamed, and a planted fault found, under each way of sharing out work.

    python -m benchmarks.fairness [WAY ...] [--seeds N]

A source is *accused* if it has a finding, is called clearly weaker, or is said to have got worse between
rounds. Sound sources are counted in teams with no fault, and beside a faulty colleague.
"""

import argparse
from collections.abc import Iterable

import pandas as pd

from benchmarks.sharing import FAULTY, WAYS, faults_for, shared_out
from eotdash.analysis.coaching import rounds
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes


def accusations(diagnosis: Diagnosis) -> dict[str, list[str]]:
    """By source."""
    said: dict[str, list[str]] = {source: [] for source in diagnosis.votes.sources}
    for finding in diagnosis.review.faults:
        said[finding.source].append(finding.kind.flag)
    for source in diagnosis.ranking.weaker:
        said[source].append("weaker")
    if len(diagnosis.votes.batches) > 1:
        changes = rounds.source_changes(
            rounds.Rounds.of_batches(diagnosis.review.checks, "round 1", "round 2")
        )
        for source in changes.loc[changes["outcome"] == rounds.WORSE, "source"]:
            said[source].append("worse in round 2")
    return said


def judged(ways: Iterable[str], seeds: Iterable[int]) -> pd.DataFrame:
    """A row per source. Each seed gives a sound team, and one with a fault. The kinds of fault take turns."""
    rows = []
    for name in ways:
        way, faults = WAYS[name], faults_for(WAYS[name])
        for seed in seeds:
            for fault in [None, faults[seed % len(faults)]] if faults else [None]:
                diagnosis = fit_votes(shared_out(way, seed, fault), Settings())
                for source, said in accusations(diagnosis).items():
                    role = fault if fault and source == FAULTY else "sound"
                    rows.append((name, seed, fault, source, role, bool(said), role in said, "; ".join(said)))
    return pd.DataFrame(rows, columns=["way", "seed", "team", "source", "role", "accused", "named", "said"])


def summary(sources: pd.DataFrame) -> pd.DataFrame:
    sound, planted = sources[sources["role"] == "sound"], sources[sources["role"] != "sound"]
    wrongly = sound.groupby("way", sort=False)["accused"].agg(sound="size", accused="mean")
    found = planted.groupby("way").agg(
        planted=("accused", "size"), found=("accused", "mean"), named=("named", "mean")
    )
    return wrongly.join(found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ways", nargs="*", help="default: all")
    parser.add_argument("--seeds", type=int, default=40, help="teams of each kind")
    args = parser.parse_args()
    sources = judged(args.ways or WAYS, range(args.seeds))
    print(summary(sources).round(3).to_string(na_rep=""))
    print(summary(sources.assign(way="all")).round(4).to_string(header=False))


if __name__ == "__main__":
    main()
