"""Exports of the same tools in other shapes than the samples."""

import json

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.read import read_table

TWO_VOTES = [("7", "1", "cat"), ("7", "2", "dog")]


def annotation(user, **values):
    results = [{"from_name": name, "value": value} for name, value in values.items()]
    return {"id": user, "completed_by": user, "result": results}


def task(*annotations):
    return {"id": 7, "data": {"image": "/data/upload/1.png"}, "annotations": list(annotations)}


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        ([{"rating": 4}, {"rating": 5}], ("4", "5")),
        ([{"taxonomy": [["pet", "cat"]]}, {"taxonomy": [["pet"]]}], ("pet", "pet > cat")),
        ([{"choices": ["N/A"]}, {"choices": ["-1"]}], ("-1", "N/A")),
        ([{"selected": "left"}, {"selected": "right"}], ("left", "right")),
    ],
)
def test_label_studio_controls(values, classes, read):
    votes = read(
        [task(*(annotation(n + 1, q=value, why={"text": ["Hm"]}) for n, value in enumerate(values)))]
    ).votes
    assert votes.classes == classes
    assert votes.items.columns["image"].tolist() == ["/data/upload/1.png"]


def test_label_studio_names_both_questions_and_refuses_boxes(read):
    reading = read([task(annotation(1, pet={"choices": ["cat"]}, size={"choices": ["big"]}))])
    assert (reading.question, reading.questions) == ("pet", ("pet", "size"))
    with pytest.raises(InputError, match="spans and boxes"):
        read([task(annotation(1, box={"x": 1, "y": 2, "rectanglelabels": ["cat"]}))])


def test_label_studio_storage_files_and_json_min(read, triples):
    files = {
        f"{user}": annotation(user, pet={"choices": [pet]}) | {"task": {"id": 7, "data": {}}}
        for user, pet in ((1, "cat"), (2, "dog"))
    }
    assert triples(read(files=files)) == TWO_VOTES
    answers = ["cat", "dog", {"choices": ["cat", "dog"]}]
    flat = [
        {"text": "Hi", "id": 7, "pet": pet, "annotator": n, "annotation_id": n, "lead_time": 2.5}
        for n, pet in enumerate(answers, 1)
    ]
    reading = read(flat)
    assert (triples(reading), reading.left_out) == (TWO_VOTES, {"several classes chosen": 1})


def test_label_studio_projects_of_one_annotator_each_are_not_merged_silently(read):
    files = {
        f"{name}.json": [task(annotation(1, pet={"choices": [pet]}))]
        for name, pet in [("ann", "cat"), ("bob", "dog")]
    }
    assert any("--source" in str(doubt) for doubt in read(files=files).doubts)
    assert read(files=files, source="").votes.sources == ("ann", "bob")


def test_label_studio_answers_that_a_reviewer_fixed_are_pointed_out(read):
    own, fixed = annotation(1, pet={"choices": ["cat"]}), annotation(2, pet={"choices": ["dog"]})
    assert not read([task(own, fixed)]).doubts
    (doubt,) = read([task(own, fixed | {"last_action": "fixed_and_accepted"})]).doubts
    assert str(doubt).startswith("A reviewer fixed 1 answer.")


def test_prodigy_sessions_exported_apart_keep_their_whole_names(read):
    line = {"text": "Hi", "_input_hash": 7, "label": "SPAM", "answer": "accept"}
    sessions = {"a.jsonl": "news-ann-lee", "b.jsonl": "news-bob-lee", "my-news.jsonl": "my-news-cy"}
    reading = read(files={name: [line | {"_session_id": session}] for name, session in sessions.items()})
    assert reading.votes.sources == ("ann-lee", "bob-lee", "cy")


def test_prodigy_accept_or_reject_and_declared_order(read, triples):
    line = {"text": "Hi", "_input_hash": 7, "label": "SPAM"}
    answers = {"d-1": "accept", "d-2": "reject", "d-3": "ignore"}
    reading = read([line | {"_session_id": who, "answer": answer} for who, answer in answers.items()])
    assert (triples(reading), reading.left_out) == (
        [("7", "1", "accept"), ("7", "2", "reject")],
        {"ignored": 1},
    )
    menu = [{"id": name} for name in ("low", "mid", "high")]
    votes = read([{"_input_hash": 7, "options": menu, "accept": ["high"], "answer": "accept"}]).votes
    assert (votes.classes, votes.sources) == (("low", "mid", "high"), ("votes",))


def test_argilla_in_parquet_and_in_version_1(read, triples, samples):
    path = samples / "argilla_flat.jsonl"
    assert triples(read(pd.read_json(path, lines=True).to_parquet())) == triples(read(path.read_bytes()))
    given = [(1, "cat", "submitted"), (2, "dog", "submitted"), (3, "dog", "discarded")]
    by_question = [{"user_id": user, "value": pet, "status": status} for user, pet, status in given]
    by_user = [
        {"user_id": u, "values": {"pet": {"value": pet}}, "status": status} for u, pet, status in given
    ]
    for record in (
        {"pet": by_question},
        {"responses": by_user},
        {"pet": pd.DataFrame(by_question).to_dict("list")},
    ):
        assert triples(read([record | {"external_id": "7", "text": "Hi"}])) == TWO_VOTES


def test_nested_records_in_a_data_frame_read_as_their_file_does(read, triples, samples):
    for name in ("argilla_flat.jsonl", "label_studio.json", "prodigy_choice.jsonl"):
        frame = pd.read_json(samples / name, lines=name.endswith("l"))
        assert triples(read_table(frame)) == triples(read((samples / name).read_bytes())), name
    votes = pd.DataFrame(TWO_VOTES, columns=["item", "source", "label"])
    assert triples(read_table(votes.assign(embedding=list(np.eye(2))))) == TWO_VOTES
    answers = {
        "id": [7],
        "pet.responses": [np.array(["cat", "dog"])],
        "pet.responses.users": [np.arange(1, 3)],
    }
    assert triples(read_table(pd.DataFrame(answers))) == TWO_VOTES


def test_argilla_1_keeps_its_metadata_in_a_string(read, gold_of):
    answers = [{"user_id": user, "value": pet, "status": "submitted"} for _, user, pet in TWO_VOTES]
    record = {"text": "Hi", "pet": answers, "pet-suggestion": "dog", "external_id": "7"}
    votes = read([record | {"metadata": json.dumps({"gold": "cat", "shop": "north"})}]).votes
    assert (gold_of(votes), list(votes.items.columns)) == ({"7": "cat"}, ["text", "shop"])


def test_argilla_1_text_classification_has_a_dataset_for_each_source(read, triples):
    model = {"prediction": [{"label": "cat", "score": 0.9}], "prediction_agent": "model"}
    record = {"text": "Hi", "inputs": {"text": "Hi"}, "multi_label": False, "event_timestamp": None} | model
    given = [(7, "Validated"), (8, "Discarded"), (9, "Edited")]
    files = {
        f"{user}.json": [
            record | {"id": item, "annotation": pet, "annotation_agent": user, "status": status}
            for item, status in given
        ]
        + [record | {"id": 10, "annotation": None, "annotation_agent": None, "status": "Default"}]
        for _, user, pet in TWO_VOTES
    }
    reading = read(files=files)
    assert (triples(reading), reading.left_out) == (TWO_VOTES, {"discarded": 2, "draft": 2})
    assert (reading.votes.items.names, list(reading.votes.items.columns)) == (("7", "8", "9", "10"), ["text"])


def test_argilla_2_by_column_and_by_id_and_what_its_nested_export_hides(read, triples, samples):
    nested = json.loads((samples / "argilla_records.json").read_bytes())
    flat = [json.loads(line) for line in (samples / "argilla_flat.jsonl").read_bytes().splitlines()]
    for records, hides_drafts in ((nested, True), (flat, False)):
        reading = read(records)
        assert any("drafts" in str(doubt) for doubt in reading.doubts) == hides_drafts
        by_column = {name: [record[name] for record in records] for name in records[0]}
        by_id = {record["id"]: record for record in records}
        assert triples(read(by_column)) == triples(read(by_id)) == triples(reading)


@pytest.mark.parametrize(
    "answers",
    [
        lambda pet: {"Answer.pet.cat": pet == "cat", "Answer.pet.dog": pet == "dog"},
        lambda pet: {"Answer.cat.on": pet == "cat", "Answer.dog.on": pet == "dog"},
        lambda pet: {"Answer.first.cat": pet == "cat", "Answer.second.dog": pet == "dog"},
        lambda pet: {"Answer.cat.yes": pet == "cat", "Answer.dog.yes": pet == "dog"},
        lambda pet: {"Answer.pet.cat.on": pet == "cat", "Answer.pet.dog.on": pet == "dog"},
        lambda pet: {"Answer.taskAnswers": json.dumps([{"pet": {"label": pet}}])},
        lambda pet: {"Answer.taskAnswers": json.dumps([{"pet": {"labels": [pet]}}])},
        lambda pet: {"Answer.taskAnswers": json.dumps([{c: {"on": c == pet} for c in ("cat", "dog")}])},
        lambda pet: {"Answer.taskAnswers": json.dumps([{"pet": {"cat": pet == "cat", "dog": pet == "dog"}}])},
    ],
)
def test_mechanical_turk_forms(answers, read, triples):
    rows = [{"HITId": i, "WorkerId": s, "Input.image_url": "1.png"} | answers(pet) for i, s, pet in TWO_VOTES]
    assert triples(read(pd.DataFrame(rows).to_csv(index=False))) == TWO_VOTES


@pytest.mark.parametrize(
    "answers",
    [
        lambda ticks: {"Answer.size": "|".join(ticks)},
        lambda ticks: {f"Answer.size.{size}": size in ticks for size in ("0.5", "1", "etc.")},
        lambda ticks: {"Answer.taskAnswers": json.dumps([{"size": {"labels": ticks}}])},
    ],
)
def test_mechanical_turk_leaves_out_several_ticks_and_rejected_work(answers, read, triples):
    given = [(["0.5"], "Approved"), (["etc."], "Submitted"), (["0.5", "1"], "Approved"), (["1"], "Rejected")]
    rows = [
        {"HITId": 7, "WorkerId": worker, "AssignmentStatus": status} | answers(ticks)
        for worker, (ticks, status) in enumerate(given, 1)
    ]
    reading = read(pd.DataFrame(rows).to_csv(index=False))
    assert triples(reading) == [("7", "1", "0.5"), ("7", "2", "etc.")]
    assert reading.left_out == {"several classes chosen": 1, "rejected": 1}


def test_toloka_as_toloka_kit_gives_it_and_aggregated(read, triples):
    frame = pd.DataFrame(
        {
            "INPUT:image": "1.png",
            "OUTPUT:pet": ["cat", "dog", None, "dog"],
            "ASSIGNMENT:task_id": 7,
            "ASSIGNMENT:worker_id": [1, 2, 3, 4],
            "ASSIGNMENT:status": ["APPROVED", "SUBMITTED", "EXPIRED", "REJECTED"],
            "ASSIGNMENT:rejected": [None, None, None, "2024-03-04T09:00:00"],
        }
    )
    for content in (frame.to_csv(sep="\t"), frame.to_json(orient="records")):
        reading = read(content)
        assert (triples(reading), reading.left_out) == (TWO_VOTES, {"expired": 1, "rejected": 1})
    with pytest.raises(InputError, match="does not say who answered"):
        read("INPUT:image\tOUTPUT:pet\tCONFIDENCE:pet\n1.png\tcat\t99.5%\n2.png\tdog\t80.1%\n")


def test_toloka_with_no_id_takes_the_input_as_the_item(read, triples):
    rows = ["INPUT:image\tOUTPUT:result\tASSIGNMENT:worker_id", "7\tcat\t1", "7\tdog\t2"]
    assert triples(read("\n".join(rows))) == TWO_VOTES


def test_wrench_splits_keep_their_items_apart(read, samples):
    train, names = ((samples / "wrench" / name).read_bytes() for name in ("train.json", "label.json"))
    votes = read(files={"train.json": train, "test.json": train, "label.json": names}).votes
    assert votes.items.names[10:14] == ("train/10", "train/11", "test/0", "test/1")
    assert (len(votes), votes.classes) == (68, ("billing", "bug", "shipping"))


def test_label_studio_text_that_was_touched_up_is_not_a_question(read, samples):
    text = (samples / "label_studio.csv").read_text("utf-8").replace("charged twice", "charged\xa0twice", 1)
    votes = read(text).votes
    assert (len(votes), list(votes.items.columns)) == (34, ["text"])
