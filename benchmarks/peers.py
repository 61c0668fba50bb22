"""eotdash beside its peers, with no known label, in one run.

python -m benchmarks.peers DATASETS [SET ...] [--methods NAME ...] [--limit SECONDS]

eotdash is scored with a prior that was learned without the set's family.
"""

import argparse
import logging
import signal
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.methods import METHODS, output_of
from benchmarks.sets import by_kind, catalog, on_gold, read_set, scored_items
from benchmarks.unseen import fit_unseen


def top_shares(values):
    top = values >= values.max(axis=1, keepdims=True) - 1e-9
    return top / top.sum(axis=1, keepdims=True)


def score(votes, output):
    items, truth = scored_items(votes), on_gold(votes)
    shares = top_shares(output.soft_labels) if output.shares is None else output.shares
    errors = output.soft_labels[items] - np.eye(len(votes.classes))[votes.known.gold.labels[items]]
    row = {
        "accuracy": shares[items, votes.known.gold.labels[items]].mean(),
        "brier": (errors**2).sum(axis=1).mean(),
    }
    if output.scores is not None and len(truth) > 2:
        row["rank"] = spearmanr(output.scores[truth.index], truth["balanced"]).statistic
    return row


def run(folder, name, limit):
    def out_of_time(*_):
        raise TimeoutError(f"over {limit} s")

    votes, row = read_set(folder), {"set": folder.name, "method": name}
    if name == "eotdash":  # Outside the limit, since the first run learns a prior without this family.
        return row | score(votes, output_of(fit_unseen(votes, folder)))
    signal.signal(signal.SIGALRM, out_of_time)
    signal.setitimer(signal.ITIMER_REAL, limit, 1)
    try:
        row |= score(votes, METHODS[name](votes.without_known()))
    except Exception as error:
        print(f"{name} on {folder.name}: {type(error).__name__}: {error}"[:100], flush=True)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="default: those with full gold")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    parser.add_argument("--limit", type=float, default=300, help="seconds that one method gets on one set")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    sets = catalog(args.datasets)
    names = args.sets or sets.index[sets["full_gold"]]
    results = pd.DataFrame(
        [run(args.datasets / each, name, args.limit) for each in names for name in args.methods]
    )
    accuracy = results.pivot(index="set", columns="method", values="accuracy").loc[names, args.methods]
    print(
        accuracy.round(3).to_string(),
        by_kind(results, sets, "method").unstack().round(3).to_string(),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
