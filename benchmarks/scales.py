"""Labels and scores on the sets whose classes are grades, beside the median and the mean vote.

python -m benchmarks.scales DATASETS
"""

import argparse
from pathlib import Path

import pandas as pd
from scipy.stats import spearmanr

from benchmarks.sets import catalog, read_set, scored_items
from benchmarks.unseen import fit_unseen
from eotdash.tally.majority import vote_counts


def measure(folder):
    votes = read_set(folder)
    answers, items = fit_unseen(votes, folder).labelling.answers, scored_items(votes)
    gold = votes.known.labels[items]
    off, median = votes.question.distance[gold], votes.question.majority(vote_counts(votes))
    mean = pd.Series(votes.label).groupby(votes.item).mean()[items]
    return {
        "found a scale": votes.question.ordered,
        "error": (answers.shares[items] * off).sum(axis=1).mean(),
        "median vote's": (median[items] * off).sum(axis=1).mean(),
        "rank correlation": spearmanr(answers.table()["score"][items], gold).statistic,
        "mean vote's": spearmanr(mean, gold).statistic,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    datasets = parser.parse_args().datasets
    rows = {name: measure(datasets / name) for name in catalog(datasets).query("ordered").index}
    table = pd.DataFrame(rows).T.astype(float)
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())


if __name__ == "__main__":
    main()
