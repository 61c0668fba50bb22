"""The agreement figures on simulated crowds: their speed, and how often their intervals hold the truth.

python -m benchmarks.agreement [peers] [million] [coverage] [rare]

`peers` leaves out irrCAC unless it is there. Its pins are older than ours: `pip install --no-deps irrCAC`.
"""

import argparse
import time
from dataclasses import replace
from importlib.util import find_spec
from itertools import product

import krippendorff
import numpy as np
import pandas as pd

from benchmarks.teams import as_scale, confused_votes, even_team
from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.tally.agreement.coefficients import alpha
from eotdash.tally.agreement.pairing import Pairing
from eotdash.tally.counting import crosstab

TRIALS = 1000


def seconds(work, times=3):
    """Processor time, at best."""
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def crowd(items, sources, classes=5, per_item=5):
    return even_team(np.linspace(0.5, 0.95, sources), items, classes, per_item).votes


def peers():
    """Each is given its input ready made. `replace` empties the votes' caches."""
    rows = {}
    for classes in (5, 20):
        votes = crowd(20_000, 1_000, classes)
        table = np.full((len(votes.items), len(votes.sources)), np.nan)
        table[votes.item, votes.source] = votes.label
        counts = crosstab((len(votes.items), classes), votes.item, votes.label)
        rows[f"{classes} classes"] = compare(votes, table, counts)
    return pd.DataFrame(rows)


def compare(votes, table, counts):
    nominal = {"level_of_measurement": "nominal"}
    row = {
        "eotdash, alpha with its interval": seconds(lambda: alpha(Pairing(replace(votes)))),
        "eotdash, four measures with intervals": seconds(lambda: Study(replace(votes)).figures),
        "krippendorff, alpha from votes": seconds(lambda: krippendorff.alpha(table.T, **nominal)),
        "krippendorff, alpha from counts": seconds(
            lambda: krippendorff.alpha(value_counts=counts, **nominal)
        ),
    }
    if find_spec("irrCAC"):
        from irrCAC.raw import CAC

        peer = CAC(pd.DataFrame(table), categories=list(range(counts.shape[1])))
        row["irrCAC, alpha"] = seconds(peer.krippendorff, 1)
    return row


def million():
    shapes = {
        "10,000 sources": (200_000, 10_000),
        "56 classes": (200_000, 1_000, 56),
        "20 sources": (50_000, 20, 5, 20),
    }
    rows = {name: steps(crowd(*shape)) for name, shape in shapes.items()}
    rows["a scale"] = steps(as_scale(crowd(*shapes["20 sources"])))
    return pd.DataFrame(rows)


def steps(votes):
    """Every other source is in the reference."""
    study = Study(votes)
    stand_ins = StandIns.of_form({"": votes.with_roster(votes.roster.with_reference(votes.sources[::2]))})
    row = {
        name: seconds(lambda name=name: getattr(study, name), 1)
        for name in ("figures", "classes", "pairs", "sources")
    }
    return row | {"stand-ins": seconds(lambda: (stand_ins.table, stand_ins.handover().answered_by_models), 1)}


def coverage():
    """The share of 90% intervals that hold the value of 400,000 items. Three sources vote."""
    near = np.exp(-np.abs(np.subtract.outer(np.arange(5), np.arange(5))) * 1.5)
    designs = {
        "even": (np.array([[0.85, 0.15], [0.15, 0.85]]), None),
        "nearly perfect": (np.array([[0.99, 0.01], [0.01, 0.99]]), None),
        "a rare class": (np.array([[0.98, 0.02], [0.4, 0.6]]), [0.95, 0.05]),
        "a scale": (near / near.sum(axis=1, keepdims=True), [0.05, 0.1, 0.2, 0.35, 0.3]),
    }
    rows = {}
    for name, (habit, balance) in designs.items():
        truth = measures(habit, balance, 400_000, TRIALS)["value"]
        for items in (30, 300):
            found = (measures(habit, balance, items, seed) for seed in range(TRIALS))
            held = [
                ((each["low"] <= truth) & (truth <= each["high"])).where(each["low"].notna())
                for each in found
            ]
            rows[f"{name}, {items}"] = pd.concat(held, axis=1).astype(float).mean(axis=1)
    return pd.DataFrame(rows)


def measures(habit, balance, items, seed):
    votes = confused_votes(np.array([habit] * 3), items, balance=balance, seed=seed)
    return Study(as_scale(votes) if len(habit) > 2 else votes).measures.set_index("measure")


def rare():
    """The share of 80 panels in which a candidate passes the published test, and in which it gets a yes."""
    member = [[0.98, 0.02], [0.2, 0.8]]
    candidates = {
        "always safe": [[1, 0], [1, 0]],
        "finds half": [[0.995, 0.005], [0.6, 0.4]],
        "false alarms": [[0.88, 0.12], [0.05, 0.95]],
        "like a member": member,
    }
    habits = np.array([member] * 3 + list(candidates.values()))
    rows = {}
    for items, share in product((300, 1000), (0.02, 0.05, 0.15)):
        tables = []
        for seed in range(80):
            votes = confused_votes(habits, items, balance=[1 - share, share], seed=seed)
            votes = votes.with_roster(votes.roster.with_reference(votes.sources[:3]))
            table = StandIns.of_form({"": votes}).table.set_index("source").loc[list(votes.sources[3:])]
            tables.append(
                table.assign(yes=table["verdict"] == "yes")[["passes", "yes"]].set_axis(list(candidates))
            )
        rows[f"{items}, {share:.0%}"] = pd.concat(tables).astype(float).groupby(level=0).mean().stack()
    return pd.DataFrame(rows)


def main():
    parts = {part.__name__: part for part in (peers, million, coverage, rare)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    for name in parser.parse_args().parts:
        print(parts[name]().round(3).to_string(na_rep=""), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
