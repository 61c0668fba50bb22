"""Who is the source, and what is not one."""

import json

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from tests.readers.kinds.files import check, each, lines, read, studio, team, workbook, zipped


def own(t, *columns):
    return {who: rows[list(columns)] for who, rows in t.rows.groupby("source")}


@each(
    "files",
    lambda t: {f"{who}.json": studio(rows, user=1) for who, rows in t.rows.groupby("source")},
    lambda t: {
        f"{who}/export.json": studio(rows, user={"email": "admin@localhost"})
        for who, rows in t.rows.groupby("source")
    },
    lambda t: {
        f"{who}.csv": r.rename(columns={"item": "id"}).assign(
            annotator=1, annotation_id=range(32), lead_time=2.5
        )
        for who, r in own(t, "item", "text", "label").items()
    },
    lambda t: {f"{who}.csv": rows.assign(user="admin") for who, rows in own(t, "item", "label").items()},
    lambda t: {f"{who}.csv": rows.assign(annotator_id=1) for who, rows in own(t, "item", "label").items()},
    lambda t: {
        f"{who}.csv": rows.rename(columns={"label": "Grund"})
        for who, rows in own(t, "item", "text", "label").items()
    },
    lambda t: {
        f"{who}.csv": rows.assign(**{"my notes": ""} if who == "pia" else {})
        for who, rows in own(t, "item", "label").items()
    },
    lambda t: {
        f"{who}.json": dict(rows.to_numpy().tolist()) for who, rows in own(t, "item", "label").items()
    },
    lambda t: {f"{who}.txt": "\n".join(votes) for who, votes in t.wide.items()},
    lambda t: {
        "all.zip": zipped({f"{who}/out/labels.csv": rows for who, rows in own(t, "item", "label").items()})
    },
    lambda t: {
        f"{who}.xlsx": workbook(Help=[["Pick one."]], Labels=rows)
        for who, rows in own(t, "item", "label").items()
    },
    lambda t: {
        "b.xlsx": workbook(
            **own(t, "item", "text", "label"),
            Consensus=t.majority.rename("label").rename_axis("item").reset_index(),
        )
    },
)
def test_a_file_for_each_person(t, files):
    check(files(t), t, any_ids=True)


@each(
    "names",
    ("user_id", "user_name"),
    ("annotator", "email"),
    ("worker_id", "nick"),
    ("rater_name", "rater_id"),
)
def test_an_id_with_gaps_beside_a_full_one(t, names):
    rows = t.long.rename(columns={"source": names[1]})
    rows.insert(1, names[0], rows[names[1]].map({"mira": "17", "otto": "18"}))
    check(rows, t)


@each(
    "files",
    lambda t: t.wide.T.to_csv(),
    lambda t: t.wide.T.rename_axis("Name").to_csv(),
    lambda t: t.wide.T.rename_axis("id").to_csv(),
    lambda t: t.wide.T.rename_axis("Coder").assign(age=[31, 45, 28]).to_csv(),
    lambda t: (
        t.wide.T.rename_axis("Email Address")
        .reset_index()
        .assign(Timestamp="2025/02/01 9:00:00")
        .iloc[:, np.r_[-1, :33]]
    ),
    lambda t: {"v.json": t.wide.to_dict()},
    lambda t: {"v.json": {"annotations": t.wide.to_dict(), "version": 2}},
    lambda t: {
        "v.json": {who: [{"id": i, "label": v} for i, v in votes.items()] for who, votes in t.wide.items()}
    },
    lambda t: {
        "v.json": {
            who: {i: {"label": v, "seconds": 3} for i, v in votes.items()} for who, votes in t.wide.items()
        }
    },
    lambda t: {
        "v.json": {i: {who: {"label": v} for who, v in votes.items()} for i, votes in t.wide.iterrows()}
    },
    lambda t: {"v.json": [{"annotator": who, "labels": votes.to_dict()} for who, votes in t.wide.items()]},
    lambda t: {
        "v.json": [
            {"rater": who, "answers": [{"id": i, "label": v} for i, v in votes.items()]}
            for who, votes in t.wide.items()
        ]
    },
    lambda t: {"v.json": t.wide.to_dict("list")},
    lambda t: {"v.jsonl": lines({"id": i, "votes": votes.to_dict()} for i, votes in t.wide.iterrows())},
    lambda t: t.long[["source", "item", "label"]].to_csv(index=False, header=False, sep="\t"),
    lambda t: t.long.assign(truth=t.long["item"].map(t.truth)).to_csv(index=False, header=False),
    lambda t: t.long.assign(at=range(1740000000, 1740000096)).to_csv(index=False, header=False, sep=" "),
    lambda t: t.long.set_axis(["question", "worker", "answer"], axis=1),
    lambda t: t.long.set_axis(["Dokument", "Prüferin", "Urteil"], axis=1),
    lambda t: t.long.rename(columns={"source": "annotator"}).assign(
        source=t.long["item"].str[-1].map(lambda n: "web" if n < "5" else "mail")
    ),
    lambda t: t.long.rename(columns={"source": "judge"}).assign(
        model=t.long["item"].str[-1].map(lambda n: "small" if n < "5" else "big")
    ),
)
def test_who_voted(t, files):
    check(files(t), t, any_ids=True)


def test_a_matrix_with_a_row_for_each_rater(seed):
    t = team(seed, "0123", "1234")
    check(t.wide.T.to_csv(header=False, index=False), t, any_ids=True)


@each(
    "name",
    "majority",
    "MV",
    "majority_vote",
    "Consensus label",
    "final",
    "adjudicated",
    "agreed",
    "kind_final",
    "aggregated_kind",
    "hard_label",
)
def test_a_majority_by_name(t, name):
    assert any(name in str(note) for note in check(t.table(**{name: t.majority}), t).notes)


@each("name", "result", "overall", "x")
def test_a_majority_under_any_name(seed, name):
    t = team(seed, ["coder_1", "coder_2", "coder_3"], items=50)
    check(t.table(**{name: t.majority}), t, may_ask=True)


@each("name", "gold_kind", "Truth", "expert_label", "correct", "reference", "kind_gt", "Expert decision")
def test_the_true_answer_is_gold(t, name):
    assert (check(t.table(**{name: t.truth}), t).votes.known.gold.labels >= 0).all()


def test_a_lone_expert_is_asked_about(t):
    assert (check(t.table(expert=t.truth), t, may_ask=True).votes.known.gold.labels >= 0).all()


@each(
    "columns",
    lambda v: {"avg": v.mean(axis=1).round(2), "sd": v.std(axis=1).round(2)},
    lambda v: {"m": v.mean(axis=1).round(1)},
    lambda v: {"Punkte": v.sum(axis=1)},
    lambda v: {"median": v.median(axis=1), "n_raters": 3},
    lambda v: {"mean_score": v.mean(axis=1).round()},
    lambda v: {"k": 3, "all_agree": (v.nunique(axis=1) == 1).astype(int)},
    lambda v: {"is_test": np.arange(32) % 2, "difficulty": np.arange(32) % 3},
)
@each("classes", "01", "12345")
def test_numbers_worked_out_from_the_sources(seed, columns, classes):
    t = team(seed, ["rater_a", "rater_b", "rater_c"], classes)
    check(t.table(**columns(t.wide.astype(int))), t)


def test_counts_beside_the_votes_that_were_counted(t):
    counts = {f"n_{name}": (t.wide == name).sum(axis=1) for name in ("defect", "praise", "size")}
    check(t.table(**counts, n_other=0), t)


@each("name", "majority", "gold", "Ground truth", "consensus")
def test_a_majority_or_the_truth_in_the_source_column(t, name):
    rows = pd.concat(
        [t.long, pd.DataFrame({"item": t.wide.index, "source": name, "label": t.truth.to_numpy()})]
    )
    check(rows, t)
    assert len(read(rows, keep=["gold", "derived"]).votes.sources) == 4


REASONS = (
    "It says so in the first line.",
    "Nothing else fits the words used.",
    "The tone gives it away, I think.",
)


@each("style", "{}: {}", "{} - {}", "**{}**\n{}", "{}. {}", "Verdict: {}. {}", "{} ({})")
def test_a_verdict_with_its_reason(t, style):
    said = t.wide.map(lambda vote: style.format(vote, t.rng.choice(REASONS)))
    check(t.table(pia=said["pia"]), t)
    check(said.rename_axis("id").reset_index(), t)
    check(t.long.assign(label=said.stack().to_numpy()), t)


@each("end", "_reason", " explanation", ".rationale", "_why", "_confidence", "_certainty")
def test_columns_about_each_vote(t, end):
    values = ("low", "high") if end.startswith("_c") else REASONS
    check(t.table(**{who + end: t.rng.choice(values, 32) for who in t.wide}), t)


@each(
    "table",
    lambda counts: counts.rename_axis("id").reset_index(),
    lambda counts: counts.assign(total=counts.sum(axis=1), label=counts.idxmax(axis=1)),
    lambda counts: counts.assign(**{"class": counts.to_numpy().argmax(axis=1)}),
    lambda counts: counts.div(counts.sum(axis=1), axis=0).round(2).reset_index(),
    lambda counts: counts.replace(0, None).reset_index(),
    lambda counts: counts.to_csv(header=False, index=False),
    lambda counts: {"v.json": [{"id": i, "label_count": row.tolist()} for i, row in counts.iterrows()]},
    lambda counts: {"v.json": [{"id": i, "votes": row.to_dict()} for i, row in counts.iterrows()]},
)
@each("gaps", 0, 0.1)
def test_counts_per_class_are_refused(seed, table, gaps):
    t = team(seed, "abcdef")
    rows = t.long[t.rng.random(192) >= gaps]
    with pytest.raises(InputError, match="counts per class"):
        read(table(pd.crosstab(rows["item"], rows["label"]).rename_axis(columns=None)))


@each(
    ("name", "header"),
    ("anchors.csv", "label"),
    ("gold_labels.csv", "label"),
    ("answer_key.csv", "answer"),
    ("answers.csv", "label"),
    ("solutions.csv", "label"),
    ("checked.csv", "true_label"),
    ("reference.csv", "label"),
    ("final.csv", "label"),
)
@each("is_one_file", True, False)
def test_an_answers_file_among_the_votes(t, name, header, is_one_file):
    files = (
        {"votes.csv": t.long}
        if is_one_file
        else {f"{who}.csv": r for who, r in own(t, "item", "label").items()}
    )
    votes = check(files | {name: t.truth[:12].rename(header).rename_axis("item").reset_index()}, t).votes
    assert (
        (votes.known.anchors.labels if name == "anchors.csv" else votes.known.gold.labels) >= 0
    ).sum() == (0 if name == "final.csv" else 12)


@each(
    "other",
    lambda t: {"splits.csv": pd.DataFrame({"item": t.wide.index, "split": ["train", "test"] * 16})},
    lambda t: {"folds.csv": pd.DataFrame({"item": t.wide.index, "part": ["train", "test"] * 16})},
    lambda t: {"corpus.csv": t.text.rename("text").rename_axis("item").reset_index()},
    lambda t: {"people.csv": pd.DataFrame({"source": list(t.wide), "group": ["new", "old", "old"]})},
    lambda t: {
        "annotators.csv": pd.DataFrame(
            {"annotator": list(t.wide), "age": [30, 41, 30], "country": list("ABA")}
        )
    },
    lambda t: {"codebook.csv": pd.DataFrame({"label": ["defect", "praise", "size"], "meaning": REASONS})},
    lambda t: {
        "SOURCE.txt": "Collected in May, by the team.\nSee the guide, page 2, for more.\n",
        "README.md": "# Votes",
    },
    lambda t: {
        "config.json": json.dumps({"seed": 1, "name": "pilot", "classes": ["defect", "praise", "size"]})
    },
)
@each("is_one_file", True, False)
def test_other_files_among_the_votes(t, other, is_one_file):
    files = (
        {"votes.csv": t.long}
        if is_one_file
        else {f"{who}.csv": r for who, r in own(t, "item", "label").items()}
    )
    check(files | other(t), t)
