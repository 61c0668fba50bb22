"""Which column is what, in files and in DataFrames, and how a user corrects it."""

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.assembly.classes import in_natural_order
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.read import read_table

LONG = "item,source,label\nx,ann,a\nx,bob,b\ny,ann,b\ny,bob,b\n"


def test_columns_about_the_items_are_not_sources(gold_of):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(2, size=(60, 4)), columns=["gpt", "lf_short", "Ann", "label"]).assign(
        language=rng.choice(["en", "de"], 60),
        source=rng.choice(["mail", "chat"], 60),
        words=rng.integers(40, size=60),
        majority=1,
        ticket=[f"This is the message of day {n}" for n in range(60)],
    )
    reading = read_table(frame)
    votes = reading.votes
    assert any(str(note).startswith("Took 'language', 'source',") for note in reading.notes)
    assert votes.sources == ("gpt", "lf_short", "Ann")
    assert list(gold_of(votes).values()) == frame["label"].astype(str).tolist()
    assert set(votes.items.columns) == {"language", "source", "words", "majority", "text"}


def test_one_sided_rules_with_no_value_in_common_are_all_sources(read):
    votes = read("id,link,free,song,never\n1,spam,spam,,-1\n2,,,ham,-1\n3,spam,,ham,-1\n4,,,,-1\n").votes
    assert votes.sources == ("link", "free", "song", "never")
    assert (len(votes), len(votes.items)) == (5, 4)


@pytest.mark.parametrize("name", ["length", "title", "model", "key", "short_comment", "date"])
def test_a_source_may_have_any_name(name, read):
    rows = "".join(f"i{n},{'ab'[n % 2]},{'ab'[n % 2]},{'ab'[n % 3 > 0]}\n" for n in range(12))
    assert read(f"id,ann,bob,{name}\n{rows}").votes.sources == ("ann", "bob", name)


def test_two_columns_that_could_be_the_votes_are_asked_about(read):
    text = "item,rater,topic,tone\n1,ann,bug,calm\n1,bob,fee,angry\n2,ann,fee,calm\n2,bob,fee,calm\n"
    with pytest.raises(AmbiguousError, match="--label") as asked:
        read(text)
    assert [choice.changes["label"] for choice in asked.value.choices] == ["topic", "tone"]
    assert read(text, label="Tone").votes.classes == ("angry", "calm")


def test_every_role_can_be_set(read, triples, gold_of):
    text = "a,b,c,d,e,f,g\nx,ann,1,2,Hi,2024-01-05,r1\nx,bob,2,2,Hi,2024-01-06,r2\n"
    columns = {"gold_column": "d", "text_column": "e", "time_column": "f", "batch_column": "g"}
    votes = read(text, item="a", source="b", label="c", **columns).votes
    assert triples(votes) == [("x", "ann", "1"), ("x", "bob", "2")]
    assert (gold_of(votes), votes.batches) == ({"x": "2"}, ("r1", "r2"))
    assert votes.items.columns.to_dict("list") == {"text": ["Hi"]}
    assert votes.time[1] == np.datetime64("2024-01-06")
    assert triples(read(text, item="", sources=["c", "d"]))[:2] == [("0", "c", "1"), ("0", "d", "2")]
    with pytest.raises(InputError, match="no column called 'z'"):
        read(text, label="z")


def test_the_header_row_can_be_set(read):
    assert len(read("0,1\n1,1\n0,0\n", header_row=0).votes) == 6
    assert read("a,b\nb,a\na,a\nb,b\n", header_row=1).votes.sources == ("a", "b")


def test_a_status_column_leaves_rejected_rows_out(read):
    reading = read("item,source,label,status\n1,ann,a,Approved\n1,bob,b,REJECTED\n2,ann,b,\n,ann,b,\n")
    assert (reading.votes.sources, reading.left_out) == (("ann",), {"rejected": 1, "no item": 1})


def test_numbers_in_class_names_count_by_value(read):
    text = "item,source,label\n" + "".join(
        f"{item},{source},{label}\n"
        for item, label in enumerate(["topic 10", "Topic 2", "-1", "topic 1", "-3"])
        for source in ("ann", "bob")
    )
    assert read(text, abstain=[""]).votes.classes == ("-3", "-1", "topic 1", "Topic 2", "topic 10")
    assert in_natural_order(["a" + "9" * 5000, "a2"])[0] == "a2"


@pytest.mark.parametrize(
    ("listed", "ordered"),
    [
        (["2", "1"], ["1", "2"]),
        (["week 10", "Week 9"], ["Week 9", "week 10"]),
        (["2026-01-05", "2025-12-20"], ["2025-12-20", "2026-01-05"]),
        (["before", "after"], ["before", "after"]),
        (["31/01/2026", "01/02/2026"], ["31/01/2026", "01/02/2026"]),
    ],
)
def test_numbered_rounds_are_in_order_however_the_file_is_sorted(listed, ordered, read):
    rows = [f"x{n},{source},{'ab'[n]},{name}\n" for n, name in enumerate(listed) for source in ("ann", "bob")]
    votes = read("item,source,label,round\n" + "".join(rows)).votes
    assert list(votes.batches) == ordered
    assert [votes.batches[code] for code in votes.batch[::2]] == listed


def test_declared_classes_keep_their_order_and_name_numbers(read):
    assert read(LONG, classes=["c", "b", "a"]).votes.label.tolist() == [2, 1, 1, 1]
    votes = read_table(
        np.array([[0, 1, -1], [1, 1, 1]]), ReadOptions(classes=["spam", "ham"]), gold=[1, 0]
    ).votes
    assert votes.to_frame()["label"].tolist() == ["spam", "ham", "ham", "ham", "ham"]
    assert (votes.classes, votes.known.gold.labels.tolist()) == (("spam", "ham"), [1, 0])
    with pytest.raises(InputError, match="'b', not one of the classes"):
        read(LONG, classes=["a", "c"])
    scale = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"ann": ["high", "low"], "bob": ["high", None]}, dtype=scale)
    assert read_table(frame).votes.classes == ("low", "mid", "high")


def test_items_stay_in_the_order_of_the_input_even_with_no_vote():
    frame = pd.DataFrame({"ann": [1, None, 0, None], "bob": [1, None, 1, None]}, index=[30, 10, 20, 5])
    assert read_table(frame).votes.items.names == ("30", "10", "20", "5")
    assert read_table(frame.to_numpy()).votes.items.names == ("0", "1", "2", "3")
    assert read_table(pd.concat([frame, frame])).votes.items.names == tuple("01234567")
    long = pd.DataFrame({"task": list("zzya"), "worker": list("pqpp"), "label": [True, False, None, True]})
    votes = read_table(long.set_axis([7, 3, 9, 1])).votes
    assert (votes.items.names, votes.classes) == (("z", "y", "a"), ("False", "True"))
    assert read_table(long.set_index(["task", "worker"])).votes.items.names == votes.items.names


def test_a_matrix_is_never_taken_for_anything_else():
    votes = read_table(np.array([[5, 0, -1], [6, 0, -1], [7, 1, -1]])).votes
    assert (votes.items.names, votes.sources, len(votes)) == (("0", "1", "2"), ("0", "1", "2"), 6)
    assert read_table([[5, 0, -1], [6, 0, -1], [7, 1, -1]]).votes.sources == votes.sources


@pytest.mark.parametrize(
    "gold",
    [{"y": "b"}, pd.Series({"y": "B"}), [None, "b"], pd.DataFrame({"item": ["y"], "label": ["b"]})],
)
def test_gold_in_any_python_form(gold, gold_of):
    frame = pd.DataFrame({"ann": ["a", "b"], "bob": ["b", "b"]}, index=["x", "y"])
    assert gold_of(read_table(frame, gold=gold)) == {"y": "b"}


def test_a_series_of_gold_with_no_ids_of_its_own_follows_the_items_order(gold_of):
    frame = pd.DataFrame({"id": [1, 2, 3], "ann": list("aba"), "bob": list("bba")})
    assert gold_of(read_table(frame, gold=pd.Series(list("abb")))) == {"1": "a", "2": "b", "3": "b"}


def test_a_list_of_items_sets_their_order_and_may_add_some(read, gold_of):
    reading = read(LONG, items="item,Message,lang\nw,Hi,en\ny,Ho,de\n", gold="item,label\nx,A\nz,c\ny,-1\n")
    votes = reading.votes
    assert (votes.items.names, votes.classes) == (("w", "y", "x"), ("a", "b"))
    assert votes.to_frame()["item"].tolist() == ["x", "x", "y", "y"]
    assert gold_of(votes) == {"x": "a"}
    assert votes.items.columns.to_dict("list") == {"text": ["Hi", "Ho", ""], "lang": ["en", "de", ""]}


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ("item,label\np,a\nq,b\n", "None of its items"),
        ("item,label\nx,0\ny,1\n", "the same names in both"),
        ("label\na\nb\na\n", "3 rows and no item column"),
    ],
)
def test_gold_that_does_not_match_is_refused(gold, cause, read):
    with pytest.raises(InputError, match=cause):
        read(LONG, gold=gold)


def test_gold_with_no_header_or_with_two_answers(read, gold_of):
    assert gold_of(read(LONG, gold="x,a\ny,b\n")) == {"x": "a", "y": "b"}
    reading = read(LONG, gold="item,label\nx,a\nx,b\ny,b\n")
    assert gold_of(reading) == {"y": "b"}
    assert any("two different classes" in str(note) for note in reading.notes)


def test_confidences_and_reasons_are_not_sources():
    models = {
        f"{model}{column}": values
        for model in ("small", "large")
        for column, values in [("_confidence", [1, 0.9, 0.9]), ("", list("aba")), (" reason", list("xyz"))]
    }
    votes = read_table(pd.DataFrame(models)).votes
    assert (votes.items.names, votes.sources) == (("0", "1", "2"), ("small", "large"))


def test_probabilities_are_not_classes():
    scores = pd.DataFrame(np.random.default_rng(0).random((30, 3)))
    for table in (
        scores.to_numpy(),
        scores.stack().rename_axis(["item", "source"]).reset_index(name="label"),
    ):
        with pytest.raises(InputError, match="measurements"):
            read_table(table)


def test_files_with_one_question_each_are_the_sources(read):
    files = {f"{name}.csv": "id,tone\nx,calm\ny,angry\n" for name in ("ann", "bob")}
    assert read(files=files).votes.sources == ("ann", "bob")


def test_pairs_of_columns_name_their_sources(read, triples):
    text = "id,annotator_1,label_1,annotator_2,label_2\nx,ann,a,bob,b\ny,bob,b,ann,b\nz,,,,\n"
    assert triples(read(text)) == triples(read(LONG))
    assert read("id,rater1,score1,rater2,score2\nx,a,1,a,2\ny,b,3,b,4\n").votes.sources == (
        "rater1",
        "rater2",
    )


def test_a_list_of_labels_has_a_vote_of_each_source(read):
    votes = read([{"id": "x", "labels": ["a", "b"]}, {"id": "y", "labels": ["b", "b", "a"]}]).votes
    assert (len(votes), len(votes.sources), votes.classes) == (5, 3, ("a", "b"))


def test_an_item_may_come_again_in_each_round(read):
    votes = read("Ticket,round,ann,bob\nx,1,a,b\ny,1,b,b\nx,2,a,b\ny,2,a,a\n").votes
    assert (votes.items.names, votes.batches, len(votes)) == (("x", "y"), ("1", "2"), 8)


def test_a_column_that_only_marks_test_tasks_is_not_gold(read, gold_of):
    reading = read("item,source,label,golden\nx,ann,a,true\ny,ann,b,false\n")
    assert (gold_of(reading), reading.votes.classes) == ({}, ("a", "b"))
    assert "Left out the column of known labels" in str(reading.doubts[0])


def test_many_classes_with_long_names_are_not_free_text():
    classes = np.array([f"customer complaint of kind {n}" for n in range(56)], object)
    frame = pd.DataFrame(classes[np.random.default_rng(0).integers(56, size=(200, 3))]).add_prefix("rater ")
    votes = read_table(frame.assign(newcomer=pd.Series(classes[:5]))).votes
    assert (len(votes), len(votes.sources), len(votes.classes)) == (605, 4, 56)
