"""Simulated teams, written in every layout with decoy columns and with helpful or unhelpful names."""

import json
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

CLASSES = (["no", "yes"], ["0", "1"], ["1", "2", "3", "4", "5"], ["bug", "fee", "praise"], list("ABCD"))
NAMES = (["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"], [f"rater_{n}" for n in range(1, 8)], list("pqrstuv"))
HEADERS = {
    "item": (["item", "task_id", "id", "doc_id"], ["clip", "Fall", "ref", "c1"]),
    "source": (["annotator", "worker_id", "Rater"], ["wer", "initials", "c2"]),
    "label": (["label", "answer", "Rating"], ["Urteil", "outcome", "c3"]),
}


@dataclass
class Team:
    rng: np.random.Generator
    helpful: bool
    wide: pd.DataFrame
    """A row per item and a column per source."""
    truth: list

    @classmethod
    def draw(cls, seed):
        rng = np.random.default_rng(seed)
        classes, sources = pick(rng, CLASSES), pick(rng, NAMES)[: rng.integers(2, 8)]
        items = pick(rng, [12, 30, 80])
        truth = rng.integers(len(classes), size=items)
        skill = rng.uniform(*pick(rng, [(0.55, 0.9), (0.55, 0.9), (0.2, 0.6)]), len(sources))
        guesses = rng.integers(len(classes), size=(items, len(sources)))
        votes = np.array(classes, object)[
            np.where(rng.random(guesses.shape) < skill, truth[:, None], guesses)
        ]
        votes[rng.random(votes.shape) < pick(rng, [0, 0, 0.2])] = None
        ids = list(map(pick(rng, ["{}", "T-{}", "img_{}.png"]).format, range(101, 101 + items)))
        return cls(rng, bool(rng.integers(2)), pd.DataFrame(votes, ids, sources), [classes[n] for n in truth])

    def name(self, role):
        return pick(self.rng, HEADERS[role][0 if self.helpful else self.rng.integers(2)])

    @property
    def long(self):
        return self.wide.stack().dropna().rename_axis(["item", "source"]).reset_index(name="label")

    def about_items(self):
        """Some of a text, a category and the true answer."""
        size, rng = len(self.wide), self.rng
        decoys = {
            pick(rng, ["text", "Beschreibung"]): [f"The parcel of day {n} came late" for n in range(size)],
            pick(rng, ["region", "x7"]): rng.choice(["north", "south", "west"], size),
            pick(rng, ["gold", "true_class", "ground truth"]): self.truth,
        }
        return pd.DataFrame({name: v for name, v in decoys.items() if rng.random() < 0.5}, self.wide.index)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def as_file(team, frame, stem="votes"):
    kind = pick(team.rng, ["csv", "csv", "tsv", "jsonl", "json"])
    if kind == "jsonl":
        return {f"{stem}.jsonl": frame.to_json(orient="records", lines=True)}
    if kind == "json":
        return {f"{stem}.json": frame.to_json(orient=pick(team.rng, ["split", "table", "columns", "index"]))}
    return {f"{stem}.{kind}": frame.to_csv(index=False, sep="\t" if kind == "tsv" else ",")}


def a_row_per_vote(team):
    rng, rows = team.rng, team.long.join(team.about_items(), on="item")
    decoys = {
        "row": np.arange(1, len(rows) + 1),
        pick(rng, ["seconds", "x8"]): rng.integers(2, 90, len(rows)),
        pick(rng, ["confidence", "sure"]): rng.choice(["low", "mid", "high"], len(rows)),
        "country": rows["source"].map({name: "XY"[n > 1] for n, name in enumerate(team.wide)}),
    }
    rows = rows.assign(**{name: values for name, values in decoys.items() if rng.random() < 0.35})
    rows = rows.iloc[rng.permutation(len(rows)), rng.permutation(rows.shape[1])].reset_index(drop=True)
    return as_file(team, rows.rename(columns={role: team.name(role) for role in HEADERS}))


def no_header(team):
    return {"votes.csv": team.long.iloc[:, team.rng.permutation(3)].to_csv(index=False, header=False)}


def a_column_per_source(team):
    rows = team.about_items().join(team.wide)
    if team.rng.random() < 0.4:
        most = [Counter(filter(pd.notna, row)).most_common(1) for row in team.wide.to_numpy()]
        rows[pick(team.rng, ["majority", "Final label", "consensus"])] = [
            m[0][0] if m else None for m in most
        ]
    if team.rng.random() < 0.3:
        rows["n"] = team.wide.count(axis=1)
    return as_file(team, rows.rename_axis(team.name("item")).reset_index())


def a_row_per_source(team):
    return {"votes.csv": team.wide.T.rename_axis(pick(team.rng, [None, team.name("source")])).to_csv()}


def a_file_per_source(team):
    about, header = team.about_items(), {role: team.name(role) for role in HEADERS}
    about = about.drop(columns=["gold", "true_class", "ground truth"], errors="ignore")
    tables = {
        name: about.assign(label=votes).rename_axis("item").reset_index() for name, votes in team.wide.items()
    }
    return {f"{name}.csv": rows.rename(columns=header).to_csv(index=False) for name, rows in tables.items()}


def keys_within_keys(team):
    outer, inner = team.rng.permutation(["item", "source"])
    nested = {
        key: dict(zip(rows[inner], rows["label"], strict=True)) for key, rows in team.long.groupby(outer)
    }
    return {"votes.json": json.dumps(nested)}


def lists_in_a_cell(team):
    join = pick(team.rng, [",".join, "|".join, json.dumps, str])
    rows = (
        team.long.groupby("item").agg(lambda cells: join(list(cells))).join(team.about_items()).reset_index()
    )
    return as_file(
        team, rows.rename(columns={"item": team.name("item"), "source": "annotators", "label": "labels"})
    )


def records_in_records(team):
    item, header = team.name("item"), {role: team.name(role) for role in ("source", "label")}
    records = [
        {item: name, "annotations": rows[["source", "label"]].rename(columns=header).to_dict("records")}
        for name, rows in team.long.groupby("item")
    ]
    return {"votes.json": json.dumps(records)}


def beside_another_question(team):
    other = team.long.assign(label=lambda rows: team.rng.choice(["calm", "angry"], len(rows)))
    column = "question" if team.helpful else "Frage"
    rows = pd.concat(
        [team.long.assign(**{column: "first"}), other.assign(**{column: "second"})], ignore_index=True
    )
    return as_file(team, rows.rename(columns={role: team.name(role) for role in HEADERS}))


LAYOUTS = (
    a_row_per_vote,
    no_header,
    a_column_per_source,
    a_row_per_source,
    a_file_per_source,
    keys_within_keys,
    lists_in_a_cell,
    records_in_records,
    beside_another_question,
)
