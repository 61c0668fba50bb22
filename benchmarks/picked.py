"""What known labels that were not drawn at random do to the other labels, in points of accuracy.

python -m benchmarks.picked DATASETS [SET ...] [--samples N]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import catalog, read_set, scored_items
from benchmarks.unseen import fit_unseen, with_known
from eotdash.analysis.known.aims import draw_items
from eotdash.votes import Origin


def ways_of_picking(fit, votes, rng):
    """By name, the items that a user might bring the labels of."""
    scored, gold, answers = rng.permutation(scored_items(votes)), votes.known.labels, fit.labelling.answers
    wrong = scored[answers.label[scored] != gold[scored]]
    shares = np.bincount(gold[scored])
    rarest = np.where(shares > 0, shares, np.inf).argmin()
    disputed = draw_items(fit, "labels", len(gold)).items
    disputed = disputed[np.isin(disputed, scored)]

    busiest = np.bincount(votes.source).argsort()[-5:]
    own = votes.select((votes.source == rng.choice(busiest)) & np.isin(votes.item, scored))
    dissent, upheld = own.label != answers.label[own.item], own.label == gold[own.item]
    return {
        "5 corrections": wrong[:5],
        "30 corrections": wrong[:30],
        "30 corrections of majority vote": scored[answers.majority[scored] != gold[scored]][:30],
        "50 of the rarest class": scored[gold[scored] == rarest][:50],
        "50 of the commonest class": scored[gold[scored] == shares.argmax()][:50],
        "50 of the most disputed": disputed[:50],
        "20 corrections and 20 at random": np.union1d(wrong[:20], scored[-20:]),
        "20 corrections, 20 of a class and 20 disputed": np.unique(
            np.r_[wrong[:20], scored[gold[scored] == rarest][:20], disputed[:20]]
        ),
        "30 mistakes of one source": rng.permutation(own.item[~upheld])[:30],
        "a meeting on 20 votes": rng.permutation(own.item[dissent])[:20],
        "a meeting that upholds 7 votes": rng.permutation(own.item[dissent & upheld])[:7],
        "100 at random, not said to be": scored[:100],
    }


def changes(fit, votes, rng):
    scored, gold = scored_items(votes), votes.known.labels
    for way, items in ways_of_picking(fit, votes, rng).items():
        rest = np.setdiff1d(scored, items)
        taught = with_known(fit, votes, items, Origin.FILE)
        before, after = (each.labelling.answers.shares[rest, gold[rest]].mean() for each in (fit, taught))
        yield way, 100 * (after - before)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("sets", nargs="*", help="default: those with full gold")
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--seen", action="store_true", help="use the shipped prior, which is quicker")
    args = parser.parse_args()
    sets, rows = catalog(args.datasets), []
    for name in args.sets or sets.index[sets["full_gold"]]:
        votes = read_set(args.datasets / name)
        fit = fit_unseen(votes, args.datasets / name, args.seen)
        for sample in range(args.samples):
            rows += [(name, *change) for change in changes(fit, votes, np.random.default_rng(sample))]
    table = pd.DataFrame(rows, columns=["set", "way", "change"])
    by_set = table.pivot_table("change", "set", "way", sort=False)
    columns = {"mean": by_set.mean(), "worst set": by_set.min(), "which": by_set.idxmin()}
    print(pd.DataFrame(columns | {"worst sample": table.groupby("way")["change"].min()}).round(1).to_string())


if __name__ == "__main__":
    main()
