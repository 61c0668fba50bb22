"""Several questions side by side: each source's health on each, and all their labels."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.stacking import stacked
from eotdash.analysis.sources.ranking import STRONGER, WEAKER
from eotdash.tally.agreement.overall import agreement
from eotdash.votes import Votes

SLIGHT = 0.2
"""An alpha below this is little better than chance."""
LOPSIDED = 0.9
"""With this share of the votes in one class, alpha is about the other classes."""
MARKS = {STRONGER: "▲", WEAKER: "▼"}


def standings(diagnosis: Diagnosis) -> pd.DataFrame:
    """One question's rows of the overview."""
    columns = ["source", "votes", "health", "health_low", "health_high", "standing"]
    votes = diagnosis.votes
    alpha, commonest = agreement(votes).alpha, np.bincount(votes.label).max() / len(votes)
    return diagnosis.sources[columns].assign(alpha=np.nan if alpha is None else alpha, commonest=commonest)


@dataclass(frozen=True, eq=False)
class QuestionGrid:
    """Every source on every question."""

    table: pd.DataFrame
    """The questions' `standings`, stacked."""

    @cached_property
    def alphas(self) -> pd.Series:
        """By question."""
        return self.table.groupby("question", sort=False)["alpha"].first()

    @property
    def disputed(self) -> list[str]:
        """The questions with hardly any agreement, the worst first."""
        return list(self.alphas[self.alphas < SLIGHT].sort_values().index)

    @property
    def lopsided(self) -> list[str]:
        """The disputed questions on which nearly all votes are the same."""
        found = set(self.table.loc[self.table["commonest"] >= LOPSIDED, "question"])
        return [name for name in self.disputed if name in found]

    @cached_property
    def uneven(self) -> dict[str, tuple[list[str], list[str]]]:
        """The questions that a source is clearly stronger and clearly weaker on, if it has a weak one.

        Those with both come first.
        """
        found = defaultdict[str, tuple[list[str], list[str]]](lambda: ([], []))
        clear = self.table.loc[self.table["standing"].isin(MARKS), ["source", "question", "standing"]]
        for source, question, standing in clear.itertuples(index=False):
            stronger, weaker = found[source]
            (weaker if standing == WEAKER else stronger).append(question)
        weak = [(source, both) for source, both in found.items() if both[1]]
        return dict(sorted(weak, key=lambda pair: (-min(map(len, pair[1])), -len(pair[1][1]), pair[0])))

    def sources(self, most: int) -> list[str]:
        """Those with the most votes, the healthiest on average first."""
        each = self.table.groupby("source").agg(votes=("votes", "sum"), health=("health", "mean"))
        return list(each.nlargest(most, "votes").sort_values("health", ascending=False).index)


def all_labels(labels: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """From each question's labels.csv. Their classes differ, so only the likeliest's probability is kept."""
    return stacked(
        {
            name: table.filter(["item", "label", "status", "majority", "score"]).assign(
                probability=table.filter(regex="^p_").max(axis=1)
            )
            for name, table in labels.items()
        }
    )


def label_sets(labels: Mapping[str, pd.DataFrame], form: Mapping[str, Votes]) -> pd.DataFrame:
    """A row per multi-label answer and item: the options in its `labels`, and those `undecided`.

    An option is undecided with a tie, no vote or no fit.
    """
    rows = defaultdict[tuple[str, str], tuple[list[str], list[str]]](lambda: ([], []))
    options = {name: votes.question.option for name, votes in form.items() if votes.question.option}
    for name, table in labels.items():
        if name not in options:
            continue
        answer, option = options[name]
        for item, label in zip(table["item"], table["label"].fillna(""), strict=True):
            ticked, undecided = rows[answer, item]
            if not label:
                undecided.append(option)
            elif label != "no":
                ticked.append(option)
    unfitted = [option for name, option in options.items() if name not in labels]
    for (answer, _), (_, undecided) in rows.items():
        undecided += [option for of, option in unfitted if of == answer]
    columns = ["question", "item", "labels", "undecided"]
    return pd.DataFrame([(*key, *lists) for key, lists in rows.items()], columns=columns)


def sets_as_text(sets: pd.DataFrame) -> pd.DataFrame:
    """For CSV, with each list as JSON."""
    lists = sets[["labels", "undecided"]].map(lambda names: json.dumps(names, ensure_ascii=False))
    return sets.assign(**lists)
