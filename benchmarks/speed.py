"""A warm `eotdash.fit` beside crowd-kit's Dawid–Skene, from the same DataFrame.

python -m benchmarks.speed DATASETS [SET ...]

eotdash's time includes reading, the posterior and calibration: first to the labels, then also to the sources'
table, with its intervals, ranks and findings.
"""

import argparse
import time
import warnings
from pathlib import Path

import pandas as pd
from crowdkit.aggregation import DawidSkene

import eotdash
from benchmarks.sets import catalog, read_csv

REPEATS = 3


def one_round(frame):
    start = time.perf_counter()
    DawidSkene().fit_predict_proba(frame.set_axis(["task", "worker", "label"], axis=1))
    peer = time.perf_counter()
    result = eotdash.fit(frame)
    len(result.labels)
    labels = time.perf_counter()
    len(result.sources)
    return {"Dawid–Skene": peer - start, "labels": labels - peer, "sources": time.perf_counter() - peer}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="default: the crowds and the LLM panels")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {}
    for name in args.sets or catalog(args.datasets).query("kind != 'rules'").index:
        frame = read_csv(args.datasets / name / "labels.csv")[["item", "source", "label"]]
        rounds = pd.DataFrame([one_round(frame) for _ in range(1 + REPEATS)][1:])
        rows[name] = {"votes": len(frame), **rounds.median()}
    table = pd.DataFrame(rows).T
    ratios = table[["labels", "sources"]].div(table["Dawid–Skene"], axis=0).add_suffix(" ratio")
    print(table.join(ratios).round(3).to_string(), ratios.agg(["median", "max"]).round(2), sep="\n\n")


if __name__ == "__main__":
    main()
