"""Totals and an aimed Check, beside what a user would do instead.

python -m benchmarks.totals DATASETS [shares|slices|best|stopping ...] [--samples N] [--seen]

Each set is cut down to its items with gold, so that its true totals are known. Totals are of those items.
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import by_kind, catalog, item_columns, only_items, read_set, slice_names
from benchmarks.unseen import fit_unseen
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.aims import draw_items
from eotdash.analysis.known.firmness import contenders, firmness
from eotdash.analysis.totals.totals import Totals
from eotdash.calibration.consensus import Consensus
from eotdash.tally.majority import vote_counts
from eotdash.votes import Origin

LABELS, FOR_THE_BEST, A_ROUND = 100, 40, 10


def with_seed(fit: Diagnosis, seed: int) -> Diagnosis:
    """The same fit, with other draws and other sheets."""
    posterior = replace(fit.posterior, settings=replace(fit.settings, seed=seed))
    return replace(fit, fitted=replace(fit.fitted, consensus=Consensus(posterior, fit.profiles)))


def checked(fit: Diagnosis, gold, aim, count) -> Diagnosis:
    """After one more sheet has been filled in."""
    draw = draw_items(fit, aim, count)
    known = fit.votes.known.plus(
        draw.items, gold[draw.items], teaches=True, origin=Origin.DRAWN, chance=draw.chance
    )
    return replace(fit, votes=fit.votes.with_known(known))


def against_gold(table, truth):
    holds = (table["low"] <= truth + 1e-9) & (truth - 1e-9 <= table["high"])
    return {
        "squared error": ((table["value"] - truth) ** 2).mean(),
        "cover": holds.mean(),
        "width": (table["high"] - table["low"]).mean(),
    }


def shares(fit, votes, rng):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    gold, classes = votes.known.labels, len(votes.classes)
    is_class, guess = np.eye(classes)[gold], votes.question.majority(vote_counts(votes))
    truth, (given, rest) = is_class.mean(axis=0), np.split(rng.permutation(len(gold)), [LABELS])
    yield {"method": "no known label"} | against_gold(Totals.of(fit).table()[:classes], truth)
    yield {"method": "aimed"} | against_gold(
        Totals.of(checked(fit, gold, "totals", LABELS)).table()[:classes], truth
    )

    rows = []
    for column in range(classes):
        data = is_class[given, column], guess[given, column], guess[rest, column]
        rows.append(np.r_[ppi_mean_pointestimate(*data), *ppi_mean_ci(*data, alpha=0.1)])
    yield {"method": "PPI++"} | against_gold(
        pd.DataFrame(rows, columns=["value", "low", "high"]).fillna(0), truth
    )
    yield {"method": "counting", "squared error": ((is_class[given].mean(axis=0) - truth) ** 2).mean()}


def slices(fit, votes, rng):
    gold, classes = votes.known.labels, len(votes.classes)
    taught = checked(fit, gold, "totals", LABELS)
    given = rng.permutation(len(gold))[:LABELS]
    for column in slice_names(votes.items.columns):
        is_class = pd.DataFrame(np.eye(classes)[gold], votes.items.columns[column], votes.classes)
        truth = is_class.groupby(level=0).mean()
        for method, each in (("no known label", fit), ("aimed", taught)):
            totals = Totals.of(each, column)
            table = totals.table().set_index(["slice", "class"]).loc[truth.stack().index]
            pairs = totals.comparisons()
            pairs = pairs[pairs["class"].isin(votes.classes) & ((pairs["low"] > 0) | (pairs["high"] < 0))]
            one, other = (
                truth.stack().reindex(zip(pairs[side], pairs["class"], strict=True)).to_numpy()
                for side in ("slice", "other")
            )
            reversed_ = np.mean((one - other) * pairs["difference"] < 0)
            yield {"method": method, "reversed": reversed_} | against_gold(table, truth.stack())
        counted = (
            is_class.iloc[given]
            .groupby(level=0)
            .mean()
            .reindex(truth.index)
            .fillna(is_class.iloc[given].mean())
        )
        yield {"method": "counting", "squared error": ((counted - truth) ** 2).mean(axis=None)}


def best(fit, votes, rng):
    gold = votes.known.labels
    right = pd.Series(votes.question.closeness[votes.label, gold[votes.item]])
    merit = right.groupby(votes.source).mean()
    for _ in range(FOR_THE_BEST // A_ROUND):
        fit = checked(fit, gold, "best-source", A_ROUND)
    yield {"method": "40 aimed", "points lost": 100 * (merit.max() - merit[contenders(fit).index[0]])}
    seen = np.isin(votes.item, rng.permutation(len(gold))[:LABELS])
    counted = right[seen].groupby(votes.source[seen]).mean()
    yield {
        "method": "100 counted",
        "points lost": 100 * (merit.max() - merit[counted.index[counted == counted.max()]].mean()),
    }


def stopping(fit, votes, rng):
    gold, classes = votes.known.labels, len(votes.classes)
    while not firmness(fit, "totals").enough:
        fit = checked(fit, gold, "totals", max(A_ROUND, len(fit.votes.known) // 4))
    truth = np.bincount(gold, minlength=classes) / len(gold)
    yield {"method": "when told to", "labels": len(fit.votes.known)} | against_gold(
        Totals.of(fit).table()[:classes], truth
    )


def cases(part, folder, kind):
    """By name, the votes that a part is run on."""
    votes = read_set(folder)
    votes = only_items(
        votes.with_columns(item_columns(votes, folder).drop(columns="text", errors="ignore")),
        votes.known.has_label,
    )
    if part == "slices" and slice_names(votes.items.columns):
        yield "a panel", votes
        middle = (
            pd.Series(votes.label == votes.known.labels[votes.item])
            .groupby(votes.source)
            .mean()
            .sort_values()
            .index[len(votes.sources) // 2]
        )
        yield (
            "one judge",
            votes.without_sources([name for code, name in enumerate(votes.sources) if code != middle]),
        )
    elif part != "slices" and (part != "best" or kind == "llm"):
        yield "", votes


PARTS = {each.__name__: each for each in (shares, slices, best, stopping)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--samples", type=int, default=10)
    parser.add_argument("--seen", action="store_true", help="use the shipped prior, which is quicker")
    parser.add_argument("--each", action="store_true", help="print every set too")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    sets = catalog(args.datasets)
    for part in args.parts:
        rows = []
        for name in sets.index[sets["full_gold"]]:
            for case, votes in cases(part, args.datasets / name, sets["kind"][name]):
                fit = fit_unseen(votes, args.datasets / name, args.seen)
                for seed in range(args.samples):
                    found = PARTS[part](with_seed(fit, seed), votes, np.random.default_rng(seed))
                    rows += [{"set": name, "case": case} | row for row in found]
        per_set = pd.DataFrame(rows).groupby(["set", "case", "method"], sort=False).mean().reset_index()
        if part == "shares":
            errors = per_set.pivot(index="set", columns="method", values="squared error")
            print(
                "Aimed over PPI++, at the median set:", (errors["aimed"] / errors["PPI++"]).median().round(2)
            )
        if args.each:
            print(per_set.round(5).to_string(index=False, na_rep=""))
        print(
            part,
            by_kind(per_set, sets, "case", "method").sort_index().round(5).to_string(na_rep=""),
            sep="\n",
        )


if __name__ == "__main__":
    main()
