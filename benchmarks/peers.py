"""eotdash beside its peers, on a folder of label sets, in one run.

python -m benchmarks.peers DATASETS [SET ...] [--methods NAME ...] [--limit SECONDS]
"""

import argparse
import logging
import signal
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.intervals import holds
from benchmarks.methods import METHODS
from benchmarks.sets import HELD_OUT, kind_of, read_set, scored_sets
from eotdash.analysis.sources.pruning import suggest
from eotdash.tally.majority import vote_counts
from eotdash.votes import UNKNOWN

MIN_VOTES_ON_GOLD = 20
RESULTS = Path(__file__).parent / "results" / "peers.csv"


def top_shares(values):
    top = values >= values.max(axis=1, keepdims=True) - 1e-9
    return top / top.sum(axis=1, keepdims=True)


def on_gold(votes):
    """Each source's accuracy and balanced accuracy on gold, for those with enough votes there."""
    frame = pd.DataFrame({"source": votes.source, "gold": votes.gold[votes.item]})
    frame = frame.assign(right=frame["gold"] == votes.label).query(f"gold != {UNKNOWN}")
    table = frame.groupby("source")["right"].agg(votes="size", accuracy="mean")
    table["balanced"] = frame.groupby(["source", "gold"])["right"].mean().groupby("source").mean()
    return table[table["votes"] >= MIN_VOTES_ON_GOLD]


def as_sampled(accuracy, scored, votes):
    """Draws of accuracy on all of a source's votes, as a random sample of `scored` of them would show it."""
    cast = np.bincount(votes.source)[scored.index]
    right = np.rint(accuracy * cast).astype(int)
    return np.random.default_rng(0).hypergeometric(right, cast - right, scored) / scored.to_numpy()


def score(votes, output):
    scored = votes.gold != UNKNOWN
    covered = np.flatnonzero(scored & vote_counts(votes).any(axis=1))
    shares = top_shares(output.soft_labels) if output.shares is None else output.shares
    errors = output.soft_labels[scored] - np.eye(len(votes.classes))[votes.gold[scored]]
    row = {"accuracy": shares[covered, votes.gold[covered]].mean(), "brier": (errors**2).sum(axis=1).mean()}
    truth = on_gold(votes)
    if output.scores is not None:
        row["rank"] = spearmanr(output.scores[truth.index], truth["balanced"]).statistic
    if output.fit is not None:
        draws = output.fit.posterior.accuracy_draws[:, truth.index]
        row["interval holds gold"] = holds(draws, truth["accuracy"]).mean()
        row["with gold's error"] = holds(as_sampled(draws, truth["votes"], votes), truth["accuracy"]).mean()
        pruned = votes.without_sources(suggest(output.fit))
        before, after = (
            top_shares(vote_counts(each))[covered, votes.gold[covered]].mean() for each in (votes, pruned)
        )
        row |= {"pruned": len(votes.sources) - len(pruned.sources), "pruning gain": after - before}
    return row


def timed(method, votes, limit):
    def out_of_time(*_):
        raise TimeoutError(f"over {limit} s")

    signal.signal(signal.SIGALRM, out_of_time)
    signal.setitimer(signal.ITIMER_REAL, limit, 1)
    try:
        start = time.perf_counter()
        return method(votes), time.perf_counter() - start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run(folder, name, limit):
    """A run under two seconds is repeated, so that no method's time includes its imports. Ours always is."""
    votes = read_set(folder)
    blind = replace(votes, gold=np.full_like(votes.gold, UNKNOWN))
    row = {"set": folder.name, "kind": kind_of(folder), "method": name}
    try:
        output, seconds = timed(METHODS[name], blind, limit)
        row["first seconds"] = seconds
        if seconds < 2 or name == "eotdash":
            output, seconds = timed(METHODS[name], blind, limit)
        row |= score(votes, output) | {"seconds": seconds}
    except Exception as error:
        row["failure"] = f"{type(error).__name__}: {error}"[:60]
    print(pd.DataFrame([row]).round(3).to_string(header=False, index=False), flush=True)
    return row


def report(results):
    def table(measure, kind=None):
        rows = results if kind is None else results[results["kind"] == kind]
        return rows.pivot(index="set", columns="method", values=measure)[list(results["method"].unique())]

    for kind, measure in (
        ("crowd", "accuracy"),
        ("crowd", "brier"),
        ("crowd", "rank"),
        ("rules", "accuracy"),
    ):
        if kind not in set(results["kind"]):
            continue
        by_set = table(measure, kind)
        held_out = by_set.index.isin(HELD_OUT)
        means = {
            "Mean": by_set.mean(skipna=False),
            "Development": by_set[~held_out].mean(skipna=False),
            "Held out": by_set[held_out].mean(skipna=False),
        }
        print(f"\n{kind}: {measure}\n{pd.concat([by_set, pd.DataFrame(means).T]).round(3).to_string()}")
    accuracy, seconds = table("accuracy"), table("seconds")
    if "Majority vote" in accuracy:
        print(
            "\nWorst loss to majority vote\n", accuracy.rsub(accuracy["Majority vote"], axis=0).max().round(3)
        )
    print(f"\nSeconds\n{seconds.round(2).to_string()}")
    if "eotdash" in seconds:
        crowds = table("seconds", "crowd")
        print(
            "\nOur time over theirs, median over the crowd sets\n",
            crowds.rdiv(crowds["eotdash"], axis=0).median().round(2),
        )
        ours = results[results["method"] == "eotdash"].set_index("set")
        shown = ["interval holds gold", "with gold's error", "pruned", "pruning gain", "first seconds"]
        print(ours[shown].round(3).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    parser.add_argument("--limit", type=float, default=300, help="seconds that one method gets on one set")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    folders = [args.datasets / name for name in args.sets] or scored_sets(args.datasets)
    results = pd.DataFrame([run(folder, name, args.limit) for folder in folders for name in args.methods])
    RESULTS.parent.mkdir(exist_ok=True)
    results.to_csv(RESULTS, index=False)
    report(results)


if __name__ == "__main__":
    main()
