"""An item is its content."""

import numpy as np
import pandas as pd
import pytest

from eotdash.readers.batches import add_batch
from eotdash.readers.options import AmbiguousError
from tests.readers.kinds.files import check, each, lines, read, studio, team, workbook


def shuffled(t, rows):
    return rows.iloc[t.rng.permutation(len(rows))]


@each(
    "data",
    lambda who, row: {"text": row.text},
    lambda who, row: {"text": row.text, "assigned": who},
    lambda who, row: {"prompt": "Is this review fair?", "response": row.text},
    lambda who, row: {"image": f"/data/upload/{len(who)}/{ord(who[0]):08x}-{row.item}.jpg"},
    lambda who, row: {"audio": f"https://files.example/{row.item}.wav?X-Amz-Signature={who}"},
    lambda who, row: {"word": f"w{row.item}"},
)
@each("step", 0, 100)
def test_a_project_for_each_labeler(t, data, step):
    files = {
        f"{who}.json": studio(shuffled(t, rows), 1 + n * step, data=lambda row, who=who: data(who, row))
        for n, (who, rows) in enumerate(t.rows.groupby("source"))
    }
    check(files, t, any_ids=True)


def test_a_task_copied_for_each_labeler_in_one_project(t):
    tasks = [task for n, (_, rows) in enumerate(t.rows.groupby("source")) for task in studio(rows, 100 * n)]
    check({"p.json": tasks}, t, any_ids=True)


def test_a_text_that_the_data_holds_twice_stays_two_items(t):
    rows = t.rows.replace(t.text.iloc[1], t.text.iloc[0])
    check({"p.json": studio(rows)}, t, any_ids=True)
    check(rows, t)
    check({f"{who}.csv": own[["item", "text", "label"]] for who, own in rows.groupby("source")}, t)


def batch(rows, prefix):
    return pd.DataFrame(
        {
            "HITId": prefix + rows["item"],
            "WorkerId": rows["source"],
            "Input.review": rows["text"],
            "Answer.kind": rows["label"],
        }
    )


def test_a_second_batch_of_the_same_inputs(t):
    first, second = batch(t.rows.query("source != 'pia'"), "A"), batch(t.rows.query("source == 'pia'"), "B")
    check({"1.csv": first, "2.csv": second}, t, any_ids=True)
    check(pd.concat([first, second]), t, any_ids=True)
    assert len(add_batch(read(first).votes, read(second).votes, "2").items) == 32


def test_a_few_inputs_that_come_again_in_a_tools_next_batch(t):
    first, second = (
        batch(t.rows[:60], "A"),
        batch(t.rows[51:], "B").replace({"mira": "x", "otto": "y", "pia": "z"}),
    )
    assert len(read({"1.csv": first, "2.csv": second}).votes.items.names) == 32
    assert len(add_batch(read(first).votes, read(second).votes, "2", minted=True).items) == 32


def test_toloka_pools(t):
    def pool(rows, start):
        names = {
            "text": "INPUT:text",
            "label": "OUTPUT:kind",
            "source": "ASSIGNMENT:worker_id",
            "item": "ASSIGNMENT:task_id",
        }
        return rows.assign(item=start + rows["item"]).rename(columns=names).to_csv(sep="\t", index=False)

    check({f"{who}.tsv": pool(rows, who) for who, rows in t.rows.groupby("source")}, t, any_ids=True)


@each("text", "text", "Sentence", "what they wrote")
@each("ids", lambda n: 100 * n + np.arange(32), lambda n: np.arange(32), None)
def test_plain_files_with_ids_of_their_own(t, text, ids):
    files = {}
    for n, (who, rows) in enumerate(t.rows.groupby("source")):
        rows = shuffled(t, rows)[["text", "label"]].rename(columns={"text": text})
        files[f"{who}.csv"] = rows.assign(id=ids(n)) if ids else rows
    check(files, t, any_ids=True)


def test_doccano_projects(t):
    files = {
        f"{who}.jsonl": lines(
            {"id": 50 * n + k, "text": v.text, "label": [v.label], "Comments": []}
            for k, v in enumerate(rows.itertuples())
        )
        for n, (who, rows) in enumerate(t.rows.groupby("source"))
    }
    check(files, t, any_ids=True)


def restarting(t):
    return t.rows.assign(item=np.arange(96) // 3 % 16)


@each(
    "files",
    lambda rows: {"may.csv": rows[:48], "june.csv": rows[48:]},
    lambda rows: {"all.csv": rows},
    lambda rows: {"all.csv": rows.rename(columns={"text": "complaint", "item": "nr"})},
    lambda rows: {"a.json": studio(rows[:48]), "b.json": studio(rows[48:])},
    lambda rows: {
        "a.json": studio(
            rows.assign(item=np.arange(96) // 3), data=lambda v: {"id": v.item % 16, "text": v.text}
        )
    },
    lambda rows: {"b.xlsx": workbook(first=rows[:48], second=rows[48:])},
    lambda rows: {
        f"{n}.csv": part.pivot(index=["item", "text"], columns="source", values="label").reset_index()
        for n, part in enumerate([rows[:48], rows[48:]])
    },
)
def test_ids_that_restart(t, files):
    check(files(restarting(t)), t, any_ids=True)


def test_ids_that_restart_with_nothing_to_tell_by_are_asked_about(seed):
    t = team(seed, items=80)
    rows = t.long.assign(item=np.arange(240) // 3 % 40)
    check({"north.csv": rows[:120], "south.csv": rows[120:]}, t, any_ids=True, may_ask=True)


def test_a_text_that_was_touched_up_is_the_same_item(t):
    files = {f"{who}.csv": rows[["item", "text", "label"]] for who, rows in t.rows.groupby("source")}
    files["pia.csv"] = files["pia.csv"].replace(t.text.iloc[3], t.text.iloc[3].replace("tent", "tentt"))
    check(files, t)


def test_each_models_own_words_are_not_the_item(t):
    said = [f"I would say that it is number {n}, on the whole" for n in range(96)]
    check(
        {
            f"{who}.csv": rows[["item", "response", "label"]]
            for who, rows in t.long.assign(response=said).groupby("source")
        },
        t,
    )
    check(t.long.assign(text=said), t)


@each("counter", "id", "ID", "index", "no", "uuid", "row_id", "response_id")
@each("item", "photo", "Fall", "sentence_no")
def test_a_column_that_counts_the_rows(t, counter, item):
    rows = shuffled(t, t.long).rename(columns={"item": item})
    check(pd.concat([pd.Series(range(96), rows.index, name=counter), rows], axis=1), t)


@each("names", ("query_id", "doc_id"), ("topic", "docno"), ("prompt_id", "model"), ("dialogue", "turn"))
@each("is_wide", False, True)
def test_an_item_that_takes_two_columns(seed, names, is_wide):
    t = team(seed, items=60)
    rows = t.table() if is_wide else t.long.rename(columns={"item": "id", "source": "rater"})
    number = rows.pop("id").str[1:].astype(int)
    keys = pd.DataFrame({names[0]: "a" + (number // 4).astype(str), names[1]: "b" + (number % 4).astype(str)})
    check(pd.concat([keys, rows], axis=1), t, any_ids=True)


def test_every_text_of_an_item_is_kept(t):
    rows = t.rows.rename(columns={"text": "prompt"})
    rows = rows.assign(response_a="Sorry! " + rows["prompt"], response_b="Oh dear. " + rows["prompt"])
    assert list(check(rows, t).votes.items.columns) == ["text", "response_a", "response_b"]


def test_votes_that_make_no_sense_are_asked_about_once(t):
    rows = t.long.assign(
        item=np.arange(96) % 2, source=t.rng.choice(list("ab"), 96), label=t.rng.choice(list("xyz"), 96)
    )
    with pytest.raises(AmbiguousError, match="many votes repeat") as asked:
        read(rows.to_csv(header=False, index=False))
    for choice in asked.value.choices:
        assert len(read(rows.to_csv(header=False, index=False), **choice.changes).votes) >= 96


def test_no_overlap_is_never_silent(t):
    assert "No item has votes from two" in str(read(t.long.assign(item=range(96))).doubts[0])
