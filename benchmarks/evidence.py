"""What confidences and text add to the labels, and what they cost when they mean nothing.

python -m benchmarks.evidence DATASETS [--seen]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.calibration import about_labels
from benchmarks.sets import catalog, imdb_texts, item_columns, read_set, scored_items, with_confidence
from benchmarks.unseen import fit_unseen, with_known
from eotdash.tally.counting import tally
from eotdash.tally.majority import majority_labels, vote_counts
from eotdash.votes import UNKNOWN, Origin

LABELS, SAMPLES = 100, 3


def scores(votes, folder, seen):
    """With no known label, and with some random ones."""
    fit, scored, rows = fit_unseen(votes, folder, seen), scored_items(votes), []
    answers = fit.labelling.answers
    alone = about_labels(votes, answers.soft, answers.shares, scored)
    for seed in range(SAMPLES):
        given, rest = np.split(np.random.default_rng(seed).permutation(scored), [LABELS])
        answers = with_known(fit, votes, given, Origin.DRAWN).labelling.answers
        rows.append(about_labels(votes, answers.soft, answers.shares, rest))
    taught = pd.DataFrame(rows).mean()
    return {"accuracy": alone["accuracy"], "brier": alone["brier"]} | {
        f"{name}, {LABELS} known": taught[name] for name in ("accuracy", "brier")
    }


def averaged(votes):
    """The accuracy of averaging the confidences as probabilities. A vote with none counts as sure."""
    sure, shape = np.nan_to_num(votes.confidence, nan=1), (len(votes.items), len(votes.classes))
    sure = sure / 100 if sure.max() > 1 else sure
    lead = tally(sure - (1 - sure) / (shape[1] - 1), shape, votes.item, votes.label)
    scored = scored_items(votes)
    leads = lead[scored] >= lead[scored].max(axis=1, keepdims=True) - 1e-9
    return (leads[np.arange(len(scored)), votes.known.labels[scored]] / leads.sum(axis=1)).mean()


def confidence_rows(folder, seen):
    plain = read_set(folder)
    if (votes := with_confidence(plain, folder)) is None:
        return
    shuffled = np.random.default_rng(0).permutation(votes.confidence)
    ways = {
        "without": plain,
        "with": votes,
        "random": replace(votes, confidence=shuffled),
        "reversed": replace(votes, confidence=-votes.confidence),
    }
    yield from ({"way": way} | scores(each, folder, seen) for way, each in ways.items())
    yield {"way": "averaging them", "accuracy": averaged(votes)}


def text_rows(folder, seen):
    plain = read_set(folder)
    if (columns := texts(plain, folder)) is None:
        return
    shuffled = columns.sample(frac=1, random_state=0, ignore_index=True)
    ways = {"without": plain, "with": plain.with_columns(columns), "shuffled": plain.with_columns(shuffled)}
    yield from ({"way": way} | scores(each, folder, seen) for way, each in ways.items())


def unvoted_rows(folder, seen):
    """Rule sets as they are if they leave items with no vote, and without every other rule."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    whole = read_set(folder)
    if (columns := texts(whole, folder)) is None or catalog(folder.parent)["kind"].get(
        folder.name, "rules"
    ) != "rules":
        return
    words = CountVectorizer().fit_transform(columns["text"])
    for way, votes in (
        ("all rules", whole),
        ("half of the rules", whole.without_sources(whole.sources[1::2])),
    ):
        unvoted, gold = np.flatnonzero(~votes.voted & votes.known.has_label), votes.known.labels
        if len(unvoted) >= 100:
            answers = fit_unseen(votes.with_columns(columns), folder, seen).labelling.answers
            majority = majority_labels(vote_counts(votes), votes.question)
            peer = MultinomialNB().fit(words[majority != UNKNOWN], majority[majority != UNKNOWN])
            yield {
                "way": way,
                "items": len(unvoted),
                "eotdash": answers.best_shares[unvoted, gold[unvoted]].mean(),
                "naive Bayes": (peer.predict(words[unvoted]) == gold[unvoted]).mean(),
            }


def texts(votes, folder):
    if folder.name == "imdb_text":
        return pd.DataFrame({"text": imdb_texts(np.array(votes.items.names, int))})
    columns = item_columns(votes, folder)
    return columns[["text"]] if "text" in columns else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--seen", action="store_true", help="use the shipped prior, which is quicker")
    args = parser.parse_args()
    sets = catalog(args.datasets)
    names = [*sets.index[sets["full_gold"]], "imdb_text"]
    for rows_of in (confidence_rows, text_rows, unvoted_rows):
        table = pd.DataFrame(
            [{"set": name} | row for name in names for row in rows_of(args.datasets / name, args.seen)]
        )
        print(table.round(3).to_string(index=False, na_rep=""))
        print(
            table.drop(columns="set").groupby("way", sort=False).mean().round(3).to_string(na_rep=""),
            end="\n\n",
        )


if __name__ == "__main__":
    main()
