"""The items as a person looks through them: lists worth a look, and a page of rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import NO_VOTES, TIE, Answers, class_names
from eotdash.arrays import Floats, Rows
from eotdash.tally.majority import sole_leader
from eotdash.votes import UNKNOWN

ALL, DIFFERENT, TIES, UNVOTED, UNSUPPORTED, TOLD, WRONG = (
    "All",
    "Differs from majority",
    "Ties",
    "No votes",
    "Label got no vote",
    "Known",
    "Against a known label",
)
SURE = 0.9
BINS = 20


@dataclass(frozen=True, eq=False)
class LabelOverview:
    answers: Answers
    lists: dict[str, Rows]
    """Each is least certain first, with the items that have no vote last."""
    sure: int
    """Items whose label has a probability of SURE or more."""
    majority_ties: int
    certainty: pd.DataFrame
    """`low`, `high` and `items`: how many items with a vote have a label that probable."""


def label_overview(answers: Answers) -> LabelOverview:
    label, gold, probability = answers.label, answers.votes.known.gold.labels, answers.chance
    unvoted, voted = answers.status == NO_VOTES, answers.counts.any(axis=1)
    by_model = (label != UNKNOWN) & ~unvoted & ~answers.told
    members = {
        ALL: np.ones(len(label), bool),
        DIFFERENT: (label != UNKNOWN) & (answers.majority != UNKNOWN) & (answers.majority != label),
        TIES: answers.status == TIE,
        UNVOTED: ~voted,
        UNSUPPORTED: by_model
        & (not answers.votes.question.ordered)
        & (answers.counts[np.arange(len(label)), label] == 0),
        TOLD: answers.told,
        WRONG: by_model & (gold != UNKNOWN) & (gold != label),
    }
    order = np.lexsort((probability, unvoted))
    items, edges = np.histogram(probability[~unvoted].astype(float).clip(0, 1), BINS, (0, 1))
    certainty = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "items": items})
    return LabelOverview(
        answers=answers,
        lists={name: order[member[order]] for name, member in members.items()},
        sure=int((~unvoted & (probability >= SURE)).sum()),
        majority_ties=int((voted & (answers.majority == UNKNOWN)).sum()),
        certainty=certainty[certainty["high"] > 1 / len(answers.votes.classes)].round(3),
    )


def matching(answers: Answers, rows: Rows, query: str) -> Rows:
    """The rows whose name or text holds the query, in any letter case."""
    if not query:
        return rows
    votes = answers.votes
    found = np.asarray(pd.Index(votes.items.names, dtype="str").str.contains(query, case=False, regex=False))
    if "text" in votes.items.columns:
        found = found | votes.items.columns["text"].str.contains(query, case=False, regex=False, na=False)
    return rows[np.asarray(found)[rows]]


def item_rows(answers: Answers, rows: Rows) -> pd.DataFrame:
    """A page of items to read. `text`, `gold` and `link` are there where the votes have them."""
    votes, info, status = answers.votes, answers.votes.items.columns.iloc[rows], answers.status[rows]
    voted = answers.counts[rows].any(axis=1)
    table = pd.DataFrame({"item": [votes.items.names[row] for row in rows]})
    if "text" in info:
        table["text"] = info["text"].to_numpy()
    table["label"] = class_names(answers.label[rows], votes.classes).to_series(index=table.index)
    table["label"] = table["label"].fillna(pd.Series(np.where(status == TIE, "(tie)", "(no votes)")))
    if answers.guessed[rows].any():
        guess = class_names(sole_leader(answers.best_shares[rows]), votes.classes)
        table["guess"] = guess.where(answers.guessed[rows])
    table["probability"] = np.where(
        answers.answered[rows], (answers.best_shares[rows] * answers.soft[rows]).sum(axis=1), np.nan
    )
    if votes.question.ordered:
        table["score"] = answers.scores(rows)["score"]
    table["majority"] = class_names(answers.majority[rows], votes.classes).to_series(index=table.index)
    table["majority"] = table["majority"].fillna(pd.Series(np.where(voted, "(tie)", "(no votes)")))
    table["votes"] = [votes_in_words(counts, votes.classes) for counts in answers.counts[rows]]
    if (votes.known.gold.labels != UNKNOWN).any():
        table["known"] = class_names(votes.known.gold.labels[rows], votes.classes)
    if "link" in info:
        table["link"] = info["link"].where(info["link"].str.match("https?://", na=False)).to_numpy()
    return table


def votes_in_words(counts: Floats, classes: tuple[str, ...]) -> str:
    order = np.argsort(-counts, kind="stable")
    return ", ".join(f"{round(counts[code], 2):g} for “{classes[code]}”" for code in order if counts[code])
