"""One small data set in each export format gives the same votes."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eotdash.cli.main import main

MAPPING = json.loads((Path(__file__).parent / "samples/mapping.json").read_text())
GOLD = {"t01": "billing", "t03": "shipping", "t05": "bug", "t09": "shipping", "t11": "bug"}
WITHOUT_TEXT = {"snorkel_L.npy", "snorkel_L_pandas.csv", "cleanlab_wide.csv", "crowdkit.csv"}


def read_sample(read, samples, name, **options):
    names = [name, "wrench/label.json"] if name.startswith("wrench") else [name]
    return read(files={name: (samples / name).read_bytes() for name in names}, **options)


@pytest.mark.parametrize("name", MAPPING)
def test_convert_prints_the_expected_votes(name, samples, expected, capsys):
    assert main(["convert", str(samples / name)]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype=str)
    ids = {
        "item": MAPPING[name]["items"],
        "source": MAPPING[name]["sources"],
        "label": MAPPING[name]["labels"],
    }
    assert sorted(map(tuple, printed.replace(ids).to_numpy().tolist())) == expected


@pytest.mark.parametrize("name", MAPPING)
def test_items_gold_and_text_come_along(name, samples, read, gold_of):
    votes = read_sample(read, samples, name).votes
    items = [MAPPING[name]["items"].get(item, item) for item in votes.items.names]
    assert len(items) == MAPPING[name]["n_items"]
    assert len(votes.sources) == 4
    assert len(votes.classes) == 3
    gold = {MAPPING[name]["items"].get(item, item): label for item, label in gold_of(votes).items()}
    assert gold == (GOLD if MAPPING[name]["has_gold"] else {})
    if name not in WITHOUT_TEXT:
        texts = pd.read_csv(samples / "items.csv", index_col="item")["text"]
        assert votes.items.columns["text"].str.replace("\r\n", "\n").tolist() == texts[items].tolist()


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("toloka_assignments.tsv", {"rejected": 2}),
        ("mturk_batch_results.csv", {"rejected": 2}),
        ("label_studio.json", {"cancelled": 2, "draft": 1, "empty": 1, "revised later": 1}),
        ("label_studio.csv", {"empty": 1, "revised later": 1}),
        ("prodigy_choice.jsonl", {"rejected": 1, "ignored": 2, "empty": 1, "revised later": 1}),
        ("argilla_flat.jsonl", {"discarded": 1, "draft": 1}),
    ],
)
def test_what_is_left_out_is_counted(name, left_out, samples, read):
    assert read_sample(read, samples, name).left_out == left_out


def test_rejected_work_can_be_kept(samples, read):
    assert len(read_sample(read, samples, "mturk_batch_results.csv", keep=["rejected"]).votes) == 36


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("label_studio.json", "2024-03-04T09:00:00"),
        ("prodigy_choice.jsonl", "2024-03-04T09:00:00"),
        ("toloka_assignments.tsv", "2024-03-04T09:00:00"),
        ("mturk_batch_results.csv", "2024-03-04T17:00:28"),  # 09:00:28 PST
    ],
)
def test_times_are_in_utc(name, first, samples, read):
    assert read_sample(read, samples, name).votes.time.min() == np.datetime64(first)


def test_a_link_back_to_the_task_comes_along(samples, read):
    info = read_sample(read, samples, "toloka_assignments.tsv").votes.items.columns
    assert info["link"].str.startswith("https://toloka.example/task/").all()


def test_the_other_question_is_named_and_can_be_chosen(samples, read):
    name = "label_studio_user_objects.json"
    assert "'urgency'" in str(read_sample(read, samples, name).doubts[0])
    assert "high" in read_sample(read, samples, name, label="urgency").votes.classes


@pytest.mark.parametrize(
    ("votes", "gold"), [("crowdkit.csv", "crowdkit_gt.csv"), ("snorkel_L.npy", "snorkel_Y.npy")]
)
def test_a_gold_file_is_gold_whether_given_as_such_or_among_the_votes(votes, gold, samples, read, gold_of):
    files = {name: (samples / name).read_bytes() for name in (votes, gold)}
    classes = ["billing", "bug", "shipping"]
    for reading in (
        read(files=files, classes=classes),
        read(files[votes], gold=files[gold], classes=classes),
    ):
        assert len(reading.votes.sources) == 4
        assert {MAPPING[votes]["items"].get(item, item): c for item, c in gold_of(reading).items()} == GOLD


def test_bad_input_exits_with_2_and_one_line(tmp_path, capsys):
    (tmp_path / "empty.csv").touch()
    for name, cause in [("empty.csv", "nothing in it"), ("absent.csv", "No such file")]:
        assert main(["convert", str(tmp_path / name)]) == 2
        printed = capsys.readouterr()
        assert printed.out == ""
        assert printed.err.count("\n") == 1
        assert name in printed.err
        assert cause in printed.err


def test_converted_formulas_are_inert_and_read_back_as_they_were(tmp_path, capsys, read, triples):
    (tmp_path / "votes.csv").write_text("item,source,label\n-abc,=cmd(),a\n-abc,@ann,b\n")
    assert main(["convert", str(tmp_path / "votes.csv")]) == 0
    printed = capsys.readouterr().out
    assert ",=cmd" not in printed
    assert triples(read(printed)) == [("-abc", "=cmd()", "a"), ("-abc", "@ann", "b")]
