"""Evaluation logs, surveys and numbers, in other shapes than those under misread/."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from eotdash.readers.open.files import zipfile
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.read import as_tables, read_questions, read_table
from tests.readers.kinds.files import check, each, lines, read, team, zipped


def inspect_log(model, scores):
    samples = [
        {"id": item, "epoch": 1, "input": f"About {item}", "target": "", "scores": own}
        for item, own in scores.items()
    ]
    return {"version": 2, "eval": {"task": "tickets", "model": model}, "samples": samples}


def test_an_inspect_log_packed_with_zstd():
    t = team(0, classes="CI")
    log = inspect_log(
        "wren", {item: {who: {"value": v} for who, v in row.items()} for item, row in t.wide.iterrows()}
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_ZSTANDARD) as archive:
        for sample in log.pop("samples"):
            archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
        archive.writestr("_journal/start.json", json.dumps(log))
    check({"run.eval": data.getvalue()}, t)


def test_inspect_logs_of_several_models_with_one_scorer():
    t = team(0, classes="CI")
    logs = {
        f"{n}.json": inspect_log(who, {item: {"match": {"value": v}} for item, v in votes.items()})
        for n, (who, votes) in enumerate(t.wide.items())
    }
    check(logs, t)


def test_promptfoo_with_several_models_that_pick_a_class():
    t = team(0)
    results = [
        {"testIdx": n, "promptIdx": place, "provider": {"id": who}, "response": {"output": vote}}
        for n, (_, votes) in enumerate(t.wide.iterrows())
        for place, (who, vote) in enumerate(votes.items())
    ]
    check({"results.jsonl": lines(results)}, t, any_ids=True)


def test_lm_eval_with_written_answers():
    t = team(0)
    logs = {
        f"{who}/samples_tickets_2025-03-04T09-00-00.jsonl": lines(
            {"doc_id": item, "target": t.truth[item], "filtered_resps": [vote]}
            for item, vote in votes.items()
        )
        for who, votes in t.wide.items()
    }
    assert len(check({"out.zip": zipped(logs)}, t).votes.known) == len(t.wide)


def test_langfuse_with_a_numeric_score_for_each_judge():
    t = team(0, classes="12345")
    scores = [
        {
            "id": f"s{n}",
            "traceId": item,
            "name": who,
            "source": "EVAL",
            "dataType": "NUMERIC",
            "value": int(vote),
        }
        for n, (item, who, vote) in enumerate(t.long.to_numpy())
    ]
    check({"scores.json": {"data": scores, "meta": {"page": 1}}}, t)


def test_google_forms():
    t = team(0, [f"p{n}@example.org" for n in range(7)], items=12)
    t.wide.index = "What is this about? " + t.text
    rows = (
        t.wide.T.rename_axis("Email Address")
        .reset_index()
        .assign(**{"Any comments?": ["Fine, thanks"] + [""] * 6})
    )
    rows.insert(0, "Timestamp", [f"2025/03/04 9:0{n}:00 AM GMT+1" for n in range(7)])
    check(rows, t, any_ids=True)


def test_zooniverse_dropdown_with_two_selects():
    place = team(0, classes=("north", "south"))
    kind = place.another(("oak", "elm", "ash"))
    tasks = [
        json.dumps(
            [
                {
                    "task": "T0",
                    "value": [{"select_label": "Place", "label": p}, {"select_label": "Tree", "label": k}],
                }
            ]
        )
        for p, k in zip(place.long["label"], kind.long["label"], strict=True)
    ]
    rows = pd.DataFrame(
        {"user_name": place.long["source"], "annotations": tasks, "subject_ids": place.long["item"]}
    )
    check(rows, place, question="T0 Place")
    check(rows, kind, question="T0 Tree")


def test_zooniverse_dropdown_with_one_select_that_was_typed_in():
    place = team(0, classes=("north", "south"))
    tasks = [
        json.dumps([{"task": "T0", "value": [{"option": False, "value": p}]}]) for p in place.long["label"]
    ]
    columns = {"user_name": place.long["source"], "annotations": tasks, "subject_ids": place.long["item"]}
    check(pd.DataFrame(columns), place)


def test_sagemaker_named_radio_buttons_and_check_boxes():
    tone = team(0, classes=("calm", "angry"))
    late, broken = tone.another(("no", "yes")), tone.another(("no", "yes"))

    def content(item, who):
        ticks = {"late": late.wide.loc[item, who] == "yes", "broken": broken.wide.loc[item, who] == "yes"}
        return {
            "tone": {name: tone.wide.loc[item, who] == name for name in ("calm", "angry")},
            "faults": ticks,
        }

    responses = {
        f"worker-response/iteration-1/{n}/a.json": {
            "answers": [{"workerId": who, "answerContent": content(item, who)} for who in tone.wide]
        }
        for n, item in enumerate(tone.wide.index)
    }
    check({"job.zip": zipped(responses)}, tone, any_ids=True, question="tone")
    check({"job.zip": zipped(responses)}, late, any_ids=True, question="faults: late")


@each("kind", set, frozenset, tuple, list, np.array)
def test_a_collection_in_a_cell_ticks_several(kind):
    late = team(0, classes=("no", "yes"))
    broken = late.another()
    ticks = zip(late.long["label"], broken.long["label"], strict=True)
    cells = [
        kind([name for name, said in zip(("late", "broken"), pair, strict=True) if said == "yes"])
        for pair in ticks
    ]
    readings = read_questions(*as_tables(late.long.assign(label=cells)))
    assert {name: each.votes.to_frame()["label"].tolist() for name, each in readings.items()} == {
        "broken": broken.long["label"].tolist(),
        "late": late.long["label"].tolist(),
    }


def test_a_probability_is_a_vote_with_its_confidence():
    t = team(0, ["p_heron", "p_otter", "p_lynx"], ("no", "yes"))
    sure = t.rng.uniform(0.55, 1, t.wide.shape).round(3)
    rows = pd.DataFrame(np.where(t.wide == "yes", sure, 1 - sure).round(3), t.wide.index, t.wide.columns)
    votes = check(rows.rename_axis("id").reset_index(), t).votes
    assert votes.confidence == pytest.approx(sure[votes.item, votes.source], abs=1e-6)
    with pytest.raises(AmbiguousError, match="What do the votes mean"):
        read(rows.set_axis(["ann", "bob", "cy"], axis=1))


@each(
    "headers",
    ["p_heron", "p_otter", "p_lynx"],
    ["Rater A", "Rater B", "Rater C"],
    ["score 1", "score 2", "score 3"],
)
def test_decimal_commas_are_no_lists(headers):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame((rng.random((60, 1)) * 0.8 + rng.random((60, 3)) / 5).round(3), columns=headers)
    with_points, with_commas = (
        read(rows.to_csv(sep=";", decimal=mark), ordered=None if "p_" in headers[0] else True)
        for mark in ".,"
    )
    assert with_commas.votes.to_frame().equals(with_points.votes.to_frame())


def test_a_cell_that_is_no_probability_is_named():
    reading = read("id,p_a,p_b\nx,0.9,0.8\ny,0.2,timeout\nz,0.1,0.3\n")
    assert (len(reading.votes), "'timeout'" in str(reading.doubts)) == (5, True)


@each("shape", lambda t: t.long, lambda t: t.table())
def test_a_name_that_looks_like_markup_is_a_name(shape):
    t = team(0, ["[l](zz:x) **b** | c", *"abcde"])
    check(shape(t), t)


@pytest.mark.parametrize("slope", [-1, 0.4])
def test_graders_who_use_the_scale_otherwise_than_most_stay_sources(slope):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=200)
    slopes = dict.fromkeys(("ann", "bob", "cy"), 1) | {f"llm {n}": slope for n in range(5)}
    grades = {
        name: (4 + 1.5 * (own * truth + rng.normal(0, 0.3, 200))).round().clip(1, 7)
        for name, own in slopes.items()
    }
    assert read_table(pd.DataFrame(grades).astype(int)).votes.sources == tuple(slopes)


def test_a_mark_that_the_sources_agree_on_is_asked_about():
    t = team(0, classes=("met", "unmet", "n/a"), items=60, skill=0.9)
    with pytest.raises(AmbiguousError, match="'n/a'") as question:
        read(t.long)
    sizes = {len(read_table(t.long, ReadOptions(**each.changes)).votes) for each in question.value.choices}
    assert sizes == {len(t.long), (t.long["label"] != "n/a").sum()}
