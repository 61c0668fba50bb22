"""How good the plans and the aimed votes are, on gold that they never saw, and how long they take.

python -m benchmarks.plans DATASETS [cascade | panels | luck | crowds | speed ...] [--samples N] [--seen]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import catalog, read_csv, read_set, scored_items
from benchmarks.unseen import fit_unseen, with_known
from eotdash.analysis.plans.more_votes import Askable, purchase
from eotdash.analysis.plans.offers import offers_at
from eotdash.api.result import Result
from eotdash.settings import Settings
from eotdash.votes import Items, Origin, Question, Roster, Votes
from eotdash.workspace.fitting import fit_votes

KNOWN = 100
CASCADE = "cascade_medmcqa"
START, AIMED, FOR_ALL = 2, 4, 7
"""Votes an item."""
MOST_REPLAYED = 25_000
"""Votes in a crowd. A replay takes ten fits."""


def read_panel(folder):
    """With the confidences and prices, where the set has them."""
    votes = read_set(folder)
    if not (folder / "with_confidence.csv").exists():
        return votes
    more = read_csv(folder / "with_confidence.csv").drop_duplicates(["item", "source"])
    confidence = votes.to_frame().merge(more, "left", ["item", "source"])["confidence"]
    votes = replace(votes, confidence=pd.to_numeric(confidence).to_numpy(np.float32))
    if "cost" not in more:
        return votes
    prices = more["cost"].astype(float).groupby(more["source"]).mean()
    return votes.with_roster(votes.roster.with_prices(prices.to_dict()))


def scored_plans(folder, args):
    """For each sample of known labels: the plans with their `true` accuracy on the other items.

    With them come the accuracy there of the best single source, and its price.
    """
    votes = read_panel(folder)
    fit, gold = fit_unseen(votes, folder, args.seen), votes.known.labels
    for sample in range(args.samples):
        known, rest = np.split(np.random.default_rng(sample).permutation(scored_items(votes)), [KNOWN])
        result = Result(with_known(fit, votes, known, Origin.DRAWN))
        plans, answers = result.plans(), np.array(votes.classes)[gold[rest]]
        plans["true"] = [(result.labels_under(n).iloc[rest] == answers).mean() for n in plans.index]
        right = votes.weight * (votes.label == gold[votes.item]) * np.isin(votes.item, rest)
        alone = np.bincount(votes.source, right) / len(rest)
        yield plans, alone.max(), votes.roster.members[alone.argmax()].price


def cascade(args):
    """Points against the best model, of the plans at half its price or less."""
    rows = []
    for plans, best, price in scored_plans(args.datasets / CASCADE, args):
        cheap, suggested = plans[plans["price"] <= price / 2], plans[plans["suggested"]].iloc[0]
        rows.append(
            {
                "the best on offer": 100 * (cheap["true"].max() - best),
                "the one that looks best": 100 * (cheap["true"][cheap["accuracy"].idxmax()] - best),
                "suggested, at any price": 100 * (suggested["true"] - best),
                "its price over the best model's": suggested["price"] / price,
            }
        )
    table = pd.DataFrame(rows)
    print(table.agg(["mean", "median", "min", "max"]).round(2).to_string())
    print("Share of samples within 2 points:", (table.iloc[:, :2] >= -2).mean().to_dict())


def panels(args):
    sets, rows = catalog(args.datasets).query("kind == 'llm'"), []
    for name in sets.index:
        for plans, best, _ in scored_plans(args.datasets / name, args):
            suggested = plans[plans["suggested"]].iloc[0]
            rows.append(
                {
                    "set": name,
                    "points over the best source": 100 * (suggested["true"] - best),
                    "share of today's price": suggested["price"] / plans["price"].max(),
                    "said less true": 100 * (suggested["accuracy"] - suggested["true"]),
                    "intervals hold": plans["true"]
                    .between(plans["accuracy_low"], plans["accuracy_high"])
                    .mean(),
                    "width": (plans["accuracy_high"] - plans["accuracy_low"]).mean(),
                }
            )
    by_set = pd.DataFrame(rows).groupby("set").mean()
    means = {"Mean of sets": by_set.mean(), "Mean of families": by_set.groupby(sets["family"]).mean().mean()}
    print(pd.concat([by_set, pd.DataFrame(means).T]).round(2).to_string())


def simulated(items, skills, votes_an_item, seed=0, classes=4):
    """Sources that slip at random, with gold for every item."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=items)
    source = np.concatenate([rng.choice(len(skills), votes_an_item, replace=False) for _ in range(items)])
    item = np.repeat(np.arange(items), votes_an_item)
    slip = np.where(rng.random(len(item)) < skills[source], 0, rng.integers(1, classes, len(item)))
    votes = Votes.of(
        Items.named([f"item {number}" for number in range(items)]),
        Roster.named(f"model {number}" for number in range(len(skills))),
        Question(tuple("abcdefghij"[:classes])),
        item,
        source,
        (truth[item] + slip) % classes,
    )
    return votes.with_known(votes.known.plus(np.arange(items), truth, teaches=False))


def luck(args):
    """Twenty simulated sources that are all right 70% of the time, on 300 items with gold."""
    rows = []
    for sample in range(args.samples):
        result = Result(fit_votes(simulated(300, np.full(20, 0.7), 20, sample), Settings()))
        plans = result.plans()
        said = plans.loc[plans["plan"].str.endswith("alone"), "accuracy"].max()
        rows.append({"as counted": result.sources["gold_accuracy"].max(), "as a plan": said})
    print("The best single source:", pd.DataFrame(rows).mean().round(3).to_dict())


def replayed(votes, folder, args, rng):
    """Accuracy with so many votes for all, and with votes that are aimed a quarter of the items at a time.

    The source that `purchase` names has seldom voted on the item. So the vote is either any that is left, or
    that of the source which it would ask first.
    """
    scored, gold = scored_items(votes), votes.known.labels
    shuffled = rng.random(len(votes))
    turn = pd.Series(shuffled).groupby(votes.item).rank().to_numpy()

    def fitted(bought):
        return fit_unseen(votes.select(bought), folder, args.seen)

    def accuracy(fit):
        return fit.labelling.answers.shares[scored, gold[scored]].mean()

    row = {f"{number} for all": accuracy(fitted(turn <= number)) for number in (AIMED, FOR_ALL)}
    start, step = fitted(turn <= START), len(votes.items) // 4
    for way in ("any source", "the best source"):
        bought, fit = turn <= START, start
        for number in range(4 * (AIMED - START)):
            place = np.full(len(votes.sources), len(votes.sources))
            if way == "the best source":
                place[Askable(fit).members] = np.arange(len(Askable(fit).members))
            left = np.flatnonzero(~bought)
            next_vote = (
                pd.Series(place[votes.source[left]] + shuffled[left], left).groupby(votes.item[left]).idxmin()
            )
            wanted = next_vote.reindex(purchase(fit, len(votes.items)).item).dropna()
            bought[wanted.to_numpy(int)[:step]] = True
            fit = fitted(bought)
            if number == 0 and way == "the best source":
                row["first round: points said"] = 100 * purchase(start, step).labels_gained / len(votes.items)
                row["first round: points got"] = 100 * (accuracy(fit) - accuracy(start))
        row[f"aimed, {way}"] = accuracy(fit)
    return row | {"votes aimed": bought.sum() / len(votes.items)}


def crowds(args):
    """Those whose usual item has enough votes to replay, and that have gold on a hundred items."""
    sets, rows = catalog(args.datasets).query(f"kind == 'crowd' and votes <= {MOST_REPLAYED}"), []
    for name in sets.index:
        votes = read_set(args.datasets / name)
        if np.median(np.bincount(votes.item)) >= FOR_ALL and len(scored_items(votes)) >= KNOWN:
            for sample in range(max(args.samples // 5, 1)):
                rng = np.random.default_rng(sample)
                rows.append({"set": name} | replayed(votes, args.datasets / name, args, rng))
    by_set = pd.DataFrame(rows).groupby("set").mean()
    print(pd.concat([by_set, by_set.mean().to_frame("Mean").T]).round(3).to_string())


def speed(args):
    """Seconds of CPU, after the fit and its ranking. The slider's are without the drawing."""
    rows = {}
    for items, sources, votes_an_item in (
        (2000, 50, 50),
        (20_000, 50, 5),
        (20_000, 1000, 5),
        (200, 1000, 1000),
        (200_000, 1000, 5),
    ):
        rng = np.random.default_rng(0)
        votes = simulated(items, rng.uniform(0.4, 0.9, sources), votes_an_item)
        prices = dict(zip(votes.sources, rng.lognormal(size=sources), strict=True))
        votes = replace(
            votes, confidence=rng.random(len(votes), np.float32), roster=votes.roster.with_prices(prices)
        )
        fit = with_known(fit_votes(votes.without_known(), Settings()), votes, np.arange(KNOWN), Origin.DRAWN)
        half = fit.pruner.order[: sources // 2]
        jobs = {
            "plans": lambda fit=fit: offers_at(fit),
            "curve": lambda fit=fit: fit.pruner.curve,
            "slider": lambda fit=fit, half=half: fit.pruner.outcome(half),
            "1,000 more votes": lambda fit=fit: purchase(fit, 1000).labels_gained,
        }
        rows[f"{len(votes):,} votes, {sources:,} sources, {votes_an_item} an item"] = {
            name: seconds(job) for name, job in jobs.items()
        }
    print(pd.DataFrame(rows).T.round(2).to_string())


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


PARTS = {part.__name__: part for part in (cascade, panels, luck, crowds, speed)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("parts", nargs="*", help=f"default: {', '.join(PARTS)}")
    parser.add_argument("--samples", type=int, default=20, help="a fifth as many for the crowds")
    parser.add_argument("--seen", action="store_true", help="use the shipped prior, which is quicker")
    args = parser.parse_args()
    for name in args.parts or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name](args)


if __name__ == "__main__":
    main()
