"""Several questions are never pooled, nor taken for sources or revisions."""

import json

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.open.files import open_files
from eotdash.readers.options import GUESS, ReadOptions
from eotdash.readers.read import read_questions
from tests.readers.kinds.files import as_bytes, by_item, check, each, lines, read, studio, team, workbook


def read_all(files, options=GUESS, **sides):
    def opened(files):
        return open_files([(name, as_bytes(data)) for name, data in files.items()], GUESS)

    files = files if isinstance(files, dict) else {"votes.csv": files}
    return read_questions(
        opened(files), options, **{role: opened({"k.csv": t})[0] for role, t in sides.items()}
    )


def stacked(asked, column, shape="long"):
    tables = [
        (t.long if shape == "long" else t.table()).assign(**{column: name}) for name, t in asked.items()
    ]
    return pd.concat(tables, ignore_index=True)


def crossed(asked, header):
    columns = {header.format(q=q, s=s): t.wide[s] for s in asked["wit"].wide for q, t in asked.items()}
    return pd.DataFrame(columns).rename_axis("id").reset_index()


def side_by_side(asked):
    return (
        asked["wit"].rows.drop(columns="label").assign(**{name: t.long["label"] for name, t in asked.items()})
    )


def two_rows(asked):
    return pd.concat({q: t.wide for q, t in asked.items()}, axis=1).rename_axis("id")


def with_merged_header(asked):
    frame = two_rows(asked)
    rows = [
        ["id", "wit", None, None, "pace"],
        [None, *frame.columns.get_level_values(1)],
        *frame.reset_index().to_numpy().tolist(),
    ]
    return workbook(
        lambda sheet: [sheet.merge_cells(cells) for cells in ("A1:A2", "B1:D1", "E1:G1")], Votes=rows
    )


def in_studio(asked):
    tasks, others = (studio(t.rows) for t in asked.values())
    for task, other in zip(tasks, others, strict=True):
        for ours, theirs in zip(task["annotations"], other["annotations"], strict=True):
            ours["result"] = [
                ours["result"][0] | {"from_name": "wit"},
                theirs["result"][0] | {"from_name": "pace"},
            ]
    return tasks


@each(
    "files",
    lambda asked: stacked(asked, "question"),
    lambda asked: stacked(asked, "Criterion"),
    lambda asked: stacked(asked, "question_id"),
    lambda asked: stacked(asked, "Merkmal"),
    lambda asked: stacked(asked, "task").rename(columns={"item": "segment"}),
    lambda asked: stacked(asked, "aspect", "wide"),
    lambda asked: stacked(asked, "what", "wide"),
    lambda asked: crossed(asked, "{s}_{q}"),
    lambda asked: crossed(asked, "{q} ({s})"),
    lambda asked: crossed(asked, "{q}.{s}"),
    lambda asked: two_rows(asked).to_csv(),
    lambda asked: {"b.xlsx": with_merged_header(asked)},
    side_by_side,
    lambda asked: {
        f"{who}.csv": rows.drop(columns="source") for who, rows in side_by_side(asked).groupby("source")
    },
    lambda asked: {f"{q}.csv": t.long.rename(columns={"label": q}) for q, t in asked.items()},
    lambda asked: {"v.json": in_studio(asked)},
    lambda asked: {
        "v.jsonl": lines(
            {
                "id": i,
                "ratings": [
                    {"rater": s, **{q: t.wide.at[i, s] for q, t in asked.items()}} for s in row.index
                ],
            }
            for i, row in asked["wit"].wide.iterrows()
        )
    },
    lambda asked: {
        "v.jsonl": lines(
            {
                "text": v.item,
                "_input_hash": v.item,
                "label": v.q,
                "accept": [v.label],
                "answer": "accept",
                "_session_id": f"d-{v.source}",
            }
            for v in stacked(asked, "q").itertuples()
        )
    },
)
@each("classes", None, ("slow", "quick"))
def test_each_question_has_its_own_votes(t, files, classes):
    asked = {"wit": t, "pace": t.another(classes)}
    readings = read_all(files(asked))
    assert {name: by_item(r.votes.to_frame(), True) for name, r in readings.items()} == {
        name: by_item(each.long, True) for name, each in asked.items()
    }
    reading = check(files(asked), asked["pace"], any_ids=True, question="pace")
    assert (reading.question, set(reading.questions)) == ("pace", set(asked))


@each("classes", None, ("slow", "quick"))
def test_a_sheet_for_each_question(seed, classes):
    t = team(seed, items=60)
    check({"b.xlsx": workbook(wit=t.table(), pace=t.another(classes).table())}, t, may_ask=True)


def test_one_is_read_and_the_others_are_named(t):
    rows = stacked({"wit": t, "pace": t.another()}, "question")
    assert "'pace'" in str(check(rows, t).doubts[0])
    assert len(read(rows, question_column="").votes) == 192
    with pytest.raises(InputError, match="no question called 'x'"):
        read(rows, question="x")
    assert (read(t.long).question, read(t.long).questions, list(read_all(t.long))) == (None, (), [""])


@pytest.fixture
def ticks(t):
    """Each option's yes or no, and the options that each vote ticks."""
    asked = {name: t.another(("no", "yes")) for name in ("price", "staff", "view")}
    rows = zip(*(each.long["label"] for each in asked.values()), strict=True)
    picked = [[name for name, vote in zip(asked, row, strict=True) if vote == "yes"] for row in rows]
    return asked, t.rows.assign(label=[t.rng.permutation(each).tolist() for each in picked])


@each(
    "files",
    lambda rows: {"v.jsonl": rows.to_json(orient="records", lines=True)},
    lambda rows: rows,
    lambda rows: rows.assign(label=rows["label"].map(lambda each: str(np.array(each)))),
    lambda rows: {"v.parquet": rows.to_parquet()},
    lambda rows: {"v.json": studio(rows)},
    lambda rows: rows.pivot(index="item", columns="source", values="label").reset_index(),
    lambda rows: {
        f"{who}.jsonl": own[["item", "label"]].rename(columns={"label": "labels"}).to_json(orient="records")
        for who, own in rows.groupby("source")
    },
    lambda rows: {
        f"{who}.csv": pd.DataFrame(
            {"id": own["item"], "text": own["text"], "label": own["label"].map("#".join), "Comments": "[]"}
        )
        for who, own in rows.groupby("source")
    },
    lambda rows: pd.DataFrame(
        {
            "HITId": rows["item"],
            "WorkerId": rows["source"],
            **{
                f"Answer.{name}.on": [name in each for each in rows["label"]]
                for name in ("price", "staff", "view")
            },
        }
    ),
    lambda rows: rows[["item", "source"]].assign(
        **{
            name: ["yes" if name in each else "no" for each in rows["label"]]
            for name in ("price", "staff", "view")
        }
    ),
)
def test_each_option_of_a_list_is_a_question(ticks, files):
    asked, rows = ticks
    readings = read_all(files(rows))
    assert {name: by_item(r.votes.to_frame(), True) for name, r in readings.items()} == {
        name: by_item(each.long, True) for name, each in asked.items()
    }


@each("between", "|", ";", ", ", "\n")
def test_options_joined_in_a_cell(ticks, between):
    asked, rows = ticks
    joined = rows.assign(label=rows["label"].map(between.join))
    check(joined, asked["view"].long[rows["label"].map(bool)], question="view", abstain=["[]"])
    reading = check(joined, asked["view"], question="view")
    assert reading.fields == dict.fromkeys(asked, "label")


@each(
    "classes",
    ("Yes", "No", "Yes, partly"),
    ("Yes, surely", "Yes, maybe", "No, surely", "No, maybe"),
    ("1", "1,5", "2", "2,5", "5"),
    ("Fee: charged twice", "Fee: charged late", "Bug: crash"),
    ("C#", "C", "F#"),
    ("[A]", "[B]"),
    ("1 - Not at all useful to me", "2 - Of some use to me at times", "3 - Very useful to me indeed"),
)
def test_classes_that_only_look_like_lists_or_reasons(seed, classes):
    t = team(seed, classes=classes)
    check(t.long, t)
    check(t.table(), t)


def test_gold_goes_to_its_question(t, ticks):
    asked = {"wit": t, "pace": t.another(("slow", "quick"))}
    by_column = pd.DataFrame({q: each.truth for q, each in asked.items()}).rename_axis("item").reset_index()
    by_row = by_column.melt("item", var_name="question", value_name="label")
    for gold in (by_column, by_row):
        for name, reading in read_all(stacked(asked, "question"), gold=gold, anchor=gold[:4]).items():
            assert [reading.votes.classes[code] for code in reading.votes.known.gold.labels] == asked[
                name
            ].truth.tolist()
    plain = read_all(
        stacked(asked, "question"),
        ReadOptions(question="pace"),
        gold=by_column[["item", "pace"]].set_axis(["item", "label"], axis=1),
    )
    assert [(reading.votes.known.gold.labels >= 0).sum() for reading in plain.values()] == [0, 32]
    sheet = pd.DataFrame({"item": ["r700", "r701"], "label": ["yes", "no"], "sample": "random"})
    one = read_all(ticks[1], ReadOptions(question="staff"), anchor=sheet)
    assert [reading.votes.known.anchors.labels[:2].tolist() for reading in one.values()] == [
        [-1, -1],
        [1, 0],
        [-1, -1],
    ]
    lists = read_all(
        ticks[1],
        gold=pd.DataFrame({"item": ["r700", "r701"], "label": [json.dumps(["view", "price"]), "staff"]}),
    )
    assert [reading.votes.known.gold.labels[:3].tolist() for reading in lists.values()] == [
        [1, 0, -1],
        [0, 1, -1],
        [1, 0, -1],
    ]
