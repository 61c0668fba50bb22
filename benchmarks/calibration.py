"""How sure eotdash is against how right, with no known label and with some, beside what a user would do
instead.

python -m benchmarks.calibration DATASETS [SET ...] [--samples N]

Figures about labels are on the items with gold and a vote that were not given as known. Those about sources
are against their accuracy on all the gold. Each set is scored with a prior that was learned without its
family.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.sets import by_kind, catalog, on_gold, read_set, scored_items
from benchmarks.unseen import fit_unseen, with_known
from eotdash.analysis.sources.ranking import CLEARLY
from eotdash.tally.binomial import Z, wilson
from eotdash.tally.majority import vote_counts
from eotdash.votes import UNKNOWN, Origin

KNOWN = (0, 20, 100, 400)


def about_labels(votes, soft, shares, items):
    accuracy = shares[items, votes.known.gold.labels[items]].mean()
    brier = (
        ((soft[items] - np.eye(len(votes.classes))[votes.known.gold.labels[items]]) ** 2).sum(axis=1).mean()
    )
    return {
        "accuracy": accuracy,
        "brier": brier,
        "overconfidence": abs(soft[items].max(axis=1).mean() - accuracy),
    }


def about_sources(truth, value, low=None, high=None):
    value, real = pd.Series(value)[truth.index], truth["accuracy"]
    row = {"error": (value - real).abs().mean(), "rank": spearmanr(value, real, nan_policy="omit").statistic}
    if low is None:
        return row
    low, high = pd.Series(low)[truth.index], pd.Series(high)[truth.index]
    return row | {
        "cover": ((low <= real + 1e-6) & (real <= high + 1e-6)).mean(),
        "width": (high - low).mean(),
    }


def about_pairs(diagnosis, truth):
    """Of the pairs of sources that vote several classes: the share told apart, and told apart rightly."""
    truth = truth[~diagnosis.profiles.one_sided[truth.index]]
    if len(truth) < 3:
        return {}
    draws, real = diagnosis.figures["health"].draws[truth.index], truth["balanced"].to_numpy()
    better, pairs = (draws[:, None] > draws).mean(axis=2) >= CLEARLY, len(real) * (len(real) - 1) / 2
    return {"told apart": better.sum() / pairs, "in order": (better & (real[:, None] > real)).sum() / pairs}


def eotdash(fit, votes, known, rest, truth):
    diagnosis = with_known(fit, votes, np.flatnonzero(known != UNKNOWN), Origin.DRAWN)
    row = about_labels(votes, diagnosis.labelling.answers.soft, diagnosis.labelling.answers.shares, rest)
    row |= about_sources(truth, *diagnosis.figures["accuracy"].columns("accuracy").values())
    pruned = votes.without_sources(diagnosis.suggestion.sources)
    gain = _majority_accuracy(pruned, rest) - _majority_accuracy(votes, rest)
    return row | about_pairs(diagnosis, truth) | {"pruning": gain}


def _majority_accuracy(votes, items):
    return votes.question.majority(vote_counts(votes))[items, votes.known.labels[items]].mean()


def _per_source(votes, values, counted):
    """The mean of `values` over each source's `counted` votes, its variance, and their number."""
    groups = pd.Series(values[counted]).groupby(votes.source[counted])
    return (each.reindex(range(len(votes.sources))) for each in (groups.mean(), groups.var(), groups.size()))


def counting(fit, votes, known, rest, truth):
    """A source with no vote on a known item gets the team's accuracy."""
    right, counted = 1.0 * (votes.label == known[votes.item]), known[votes.item] != UNKNOWN
    value, _, size = _per_source(votes, right, counted)
    value = value.fillna(right[counted].mean())
    return about_sources(truth, value, *wilson(value, size.fillna(0)))


def prediction_powered(fit, votes, known, rest, truth):
    """Angelopoulos et al., 2023: agreement with majority vote, corrected by its mean error on known items."""
    guess = votes.question.majority(vote_counts(votes))[votes.item, votes.label]
    counted = known[votes.item] != UNKNOWN
    miss = (votes.label == known[votes.item]) - guess
    (plain, spread, many), (shift, scatter, few) = (
        _per_source(votes, guess, guess >= 0),
        _per_source(votes, miss, counted),
    )
    value = (plain + shift.fillna(miss[counted].mean())).clip(0, 1)
    reach = Z * np.sqrt(spread / many + scatter.fillna(miss[counted].var()) / few.fillna(1))
    return about_sources(truth, value, (value - reach).clip(0), (value + reach).clip(upper=1))


def crowdlab(fit, votes, known, rest, truth):
    """Goh et al., 2022. Its classifier is a logistic regression of the known labels on the votes."""
    from cleanlab.multiannotator import get_label_quality_multiannotator
    from sklearn.linear_model import LogisticRegression

    classes, given, voted = len(votes.classes), known != UNKNOWN, np.unique(votes.item)
    counts = vote_counts(votes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    classifier, chances = (
        LogisticRegression(C=10).fit(shares[given], known[given]),
        np.full(counts.shape, 1e-6),
    )
    chances[:, classifier.classes_] += classifier.predict_proba(shares)
    matrix = np.full((len(votes.items), len(votes.sources)), np.nan)
    matrix[votes.item, votes.source] = votes.label
    found = get_label_quality_multiannotator(
        matrix[voted],
        chances[voted],
        return_detailed_quality=False,
        return_annotator_stats=False,
        verbose=False,
    )
    label = np.zeros(len(votes.items), int)
    label[voted] = found["label_quality"]["consensus_label"]
    label[given] = known[given]
    value = pd.Series(label[votes.item] == votes.label).groupby(votes.source).mean()
    return {"accuracy": np.eye(classes)[label][rest, votes.known.gold.labels[rest]].mean()} | about_sources(
        truth, value
    )


METHODS = {"eotdash": eotdash, "counting": counting, "PPI": prediction_powered, "CROWDLAB": crowdlab}


def rows_of(folder, samples, methods, seen):
    votes = read_set(folder)
    fit = fit_unseen(votes, folder, seen)
    scored, truth = scored_items(votes), on_gold(votes)
    for size in KNOWN:
        for sample in range(samples if size else 1):
            given, rest = np.split(
                np.random.default_rng(sample).permutation(scored), [min(size, len(scored) - 50)]
            )
            known = np.where(
                np.isin(np.arange(len(votes.items)), given), votes.known.gold.labels, UNKNOWN
            ).astype(np.int32)
            for name in methods:
                # CROWDLAB is slow.
                if {"eotdash": True, "CROWDLAB": size == 100 and sample < 2}.get(name, size > 0):
                    row = METHODS[name](fit, votes, known, rest, truth)
                    yield {"set": folder.name, "method": name, "known": size} | row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="default: those with full gold")
    parser.add_argument("--samples", type=int, default=10, help="random choices of the known labels")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    parser.add_argument("--seen", action="store_true", help="use the shipped prior, which is quicker")
    parser.add_argument("--each", action="store_true", help="print every set too")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    sets = catalog(args.datasets)
    names = args.sets or sets.index[sets["full_gold"]]
    results = pd.DataFrame(
        [
            row
            for name in names
            for row in rows_of(args.datasets / name, args.samples, args.methods, args.seen)
        ]
    )
    per_set = results.groupby(["set", "method", "known"], sort=False).mean().reset_index()
    if args.each:
        print(per_set.round(3).to_string(na_rep="", index=False))
    table = by_kind(per_set, sets, "method", "known").sort_index()
    table["in order"] /= table["told apart"]
    print(table.round(3).to_string(na_rep=""))
    print("Worst suggested pruning:", per_set.groupby("known")["pruning"].min().dropna().round(4).to_dict())


if __name__ == "__main__":
    main()
