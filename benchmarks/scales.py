"""Labels and scores on the sets whose classes are grades, beside the median and the mean vote.

python -m benchmarks.scales DATASETS
"""

import argparse
from pathlib import Path

import pandas as pd
from scipy.stats import spearmanr

from benchmarks.sets import catalog, read_set, scored_items
from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes


def measure(votes):
    diagnosis, items, stick = fit_votes(votes, Settings()), scored_items(votes), len(votes.classes) - 1
    mean = pd.Series(votes.label).groupby(votes.item).mean()[items]
    return {
        "found a scale": votes.question.ordered,
        "error": (1 - diagnosis.measures.against_majority.model_closeness) * stick,
        "median vote's": (1 - diagnosis.measures.against_majority.majority_closeness) * stick,
        "rank correlation": spearmanr(
            diagnosis.labels["score"][items], votes.known.gold.labels[items]
        ).statistic,
        "mean vote's": spearmanr(mean, votes.known.gold.labels[items]).statistic,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    datasets = parser.parse_args().datasets
    rows = {name: measure(read_set(datasets / name)) for name in catalog(datasets).query("ordered").index}
    table = pd.DataFrame(rows).T.astype(float)
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())


if __name__ == "__main__":
    main()
