"""Invented files in shapes that no reader was written for, with their votes and how a user maps them."""

import json
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tests.readers.kinds.files import as_bytes, lines, team, workbook

CASES = {}


@dataclass
class Case:
    files: dict
    votes: pd.DataFrame
    """`item`, `source` and `label`. Items and sources may have any consistent names."""
    roles: dict
    more: dict = field(default_factory=dict)
    """The layout's other fields."""
    options: dict = field(default_factory=dict)

    @property
    def opened(self):
        return [(name, as_bytes(content)) for name, content in self.files.items()]


def case(make):
    CASES[make.__name__] = lambda seed=0: make(team(seed, items=40))
    return make


def given(role, *names):
    return dict.fromkeys(names, role)


@case
def two_reviewers_named_in_each_row(t):
    rows, kept = [], []
    for n, (item, votes) in enumerate(t.wide.iterrows()):
        one, two = np.roll(list(t.wide), n)[:2]
        rows.append([f"#{n}", t.text[item], one, votes[one], two, votes[two], t.truth[item]])
        kept += [(item, one, votes[one]), (item, two, votes[two])]
    header = ["Ref #", "Title", "First reviewer", "First vote", "Second reviewer", "Second vote", "Outcome"]
    roles = {"Ref #": "item"} | given("source", *header[2:5:2]) | given("vote", *header[3:6:2])
    return Case(
        {"screening.csv": pd.DataFrame(rows, columns=header)},
        pd.DataFrame(kept, columns=list(t.long)),
        roles,
        {"headers": ["block"]},
    )


@case
def double_entry_with_the_clerk_in_the_id(t):
    clerk = t.long["source"].map({name: n for n, name in enumerate(t.wide, 1)}).astype(str)
    rows = pd.DataFrame(
        {"record_id": t.long["item"] + "--" + clerk, "finding": t.long["label"], "form_complete": 2}
    )
    roles = {"record_id.0": "item", "record_id.1": "source", "finding": "vote"}
    return Case({"entry.csv": rows}, t.long, roles, {"unpack": {"record_id": "columns"}})


@case
def a_crowd_compares_two_models_over_two_turns(t):
    t = team(t.rng.integers(99), [f"expert_{n}" for n in range(30)], ("model_a", "model_b", "tie"), 120)
    votes = t.long[t.rng.random(len(t.long)) < 0.12]
    n, pairs = votes["item"].str[1:].astype(int), np.array([["fox", "owl"], ["fox", "yak"], ["owl", "yak"]])
    rows = pd.DataFrame(
        {"question_id": n // 6, "model_a": pairs[n // 2 % 3, 0], "model_b": pairs[n // 2 % 3, 1]}
    )
    rows = rows.assign(winner=votes["label"], judge=votes["source"], turn=n % 2 + 1)
    roles = given("item", "question_id", "model_a", "model_b", "turn") | {"judge": "source", "winner": "vote"}
    return Case({"judgments.csv": rows}, votes, roles)


@case
def nameless_experts_in_a_list(t):
    t = team(t.rng.integers(99), classes="12345", items=40)
    records = [
        {
            "id": f"doc{n // 4}",
            "model_id": f"M{n % 4}",
            "decoded": t.text[item],
            "expert_annotations": [{"coherence": int(v)} for v in votes],
        }
        for n, (item, votes) in enumerate(t.wide.iterrows())
    ]
    roles = given("item", "id", "model_id") | {
        "expert_annotations[].(place)": "source",
        "expert_annotations[].coherence": "vote",
    }
    return Case(
        {"summaries.jsonl": lines(records)}, t.long, roles, {"unpack": {"expert_annotations": "rows"}}
    )


@case
def an_experiments_log_with_instructions_between_the_trials(t):
    files = {}
    for who, votes in t.wide.items():
        rows = [("instructions", "<p>Press a key to begin.</p>", "space")]
        for item in t.rng.permutation(votes.index):
            rows += [("fixation", "+", None), ("image-button", f"img/{item}.png", votes[item])]
        log = pd.DataFrame(rows, columns=["trial_type", "stimulus", "response"])
        files[f"{who}.csv"] = log.assign(rt=t.rng.integers(300, 3000, len(log)), trial_index=range(len(log)))
    roles = {"stimulus": "item", "(file)": "source", "response": "vote"}
    return Case(files, t.long, roles, {"skip": {"trial_type": ["instructions", "fixation"]}})


@case
def a_batch_of_chat_completions_for_each_judge(t):
    def line(who, item, vote):
        body = {
            "model": who,
            "choices": [
                {"index": 0, "message": {"role": "assistant", "content": vote}, "finish_reason": "stop"}
            ],
        }
        return {
            "id": f"req_{who}{item}",
            "custom_id": item,
            "response": {"status_code": 200, "body": body},
            "error": None,
        }

    files = {
        f"{who}.jsonl": lines(line(who, *pair) for pair in votes.items()) for who, votes in t.wide.items()
    }
    roles = {"custom_id": "item", "(file)": "source", "response.body.choices[].message.content": "vote"}
    return Case(files, t.long, roles, {"unpack": {"response.body.choices": "rows"}})


@case
def a_survey_with_a_second_row_of_sub_headers(t):
    t = team(t.rng.integers(99), [f"1100{n}" for n in range(14)], items=9)
    rows = [
        ["Respondent ID", "Collector ID", "Start Date", "IP Address", *t.text],
        [""] * 4 + ["Response"] * 9,
    ]
    rows += [
        [who, "4471", f"2025-03-04 09:{n:02}:00", f"192.0.2.{n}", *votes]
        for n, (who, votes) in enumerate(t.wide.items())
    ]
    roles = {"Respondent ID": "source"} | given("vote", *t.text)
    return Case(
        {"survey.csv": pd.DataFrame(rows).to_csv(header=False, index=False)},
        t.long,
        roles,
        {"skip": {t.text.iloc[0]: ["Response"]}},
    )


@case
def a_cross_under_the_code_that_applies(t):
    marks = pd.get_dummies(t.long["label"]).map({True: "x", False: ""}.get)
    rows = pd.concat(
        [t.rows[["item", "text", "source"]].set_axis(["Segment", "Excerpt", "Initials"], axis=1), marks],
        axis=1,
    )
    roles = {"Segment": "item", "Initials": "source"} | given("vote", *marks)
    return Case({"coding.xlsx": workbook(Codes=rows)}, t.long, roles, {"headers": ["class"]})


@case
def each_persons_table_beside_the_next(t):
    own = [
        votes.sample(frac=1, random_state=n).reset_index().to_numpy()
        for n, (_, votes) in enumerate(t.wide.items())
    ]
    rows = [[cell for who in t.wide for cell in (who, "")], ["id", "label"] * 3, *np.hstack(own).tolist()]
    roles = given("item", *(f"{who} / id" for who in t.wide)) | given(
        "vote", *(f"{who} / label" for who in t.wide)
    )
    return Case(
        {"all.csv": pd.DataFrame(rows).to_csv(header=False, index=False)},
        t.long,
        roles,
        {"headers": ["block"]},
    )


@case
def how_sure_on_the_same_scale_as_the_grade(t):
    t = team(t.rng.integers(99), classes="12345", items=40)
    rows = pd.DataFrame({"Essay": t.wide.index})
    for who, votes in t.wide.items():
        rows[f"{who} grade"], rows[f"{who} how sure"] = votes.to_numpy(), t.rng.integers(1, 6, 40)
    return Case(
        {"essays.csv": rows}, t.long, {"Essay": "item"} | given("vote", *(f"{who} grade" for who in t.wide))
    )


@case
def a_models_label_that_each_person_checks(t):
    sheet = pd.DataFrame({"id": t.wide.index, "text": t.text, "label": t.another().truth})
    files = {f"{who}.csv": sheet.assign(**{"should be": votes}) for who, votes in t.wide.items()}
    return Case(files, t.long, {"id": "item", "(file)": "source", "should be": "vote"})


@case
def german_headers_with_a_confidence_and_a_duration(t):
    rows = t.long.set_axis(["Bild", "Gutachter", "Befund"], axis=1)
    rows = rows.assign(
        Sicherheit=t.rng.integers(1, 4, 120),
        Dauer=t.rng.integers(4, 90, 120),
        Klinik=rows["Bild"].str[-1].map(lambda n: "Nord" if n < "5" else "Süd"),
    )
    return Case(
        {"befunde.csv": rows.to_csv(sep=";", index=False)},
        t.long,
        {"Bild": "item", "Gutachter": "source", "Befund": "vote"},
    )


@case
def a_list_of_labels_beside_their_majority(t):
    records = [
        {
            "annotator_labels": votes.tolist(),
            "gold_label": t.majority[item],
            "pairID": item,
            "sentence1": t.text[item],
            "genre": "ab"[n % 2],
        }
        for n, (item, votes) in enumerate(t.wide.iterrows())
    ]
    roles = {"pairID": "item"} | given("vote", *(f"annotator_labels.{n}" for n in range(3)))
    return Case({"dev.jsonl": lines(records)}, t.long, roles, {"unpack": {"annotator_labels": "columns"}})


@case
def the_voters_listed_under_each_class(t):
    rows = t.long.pivot_table(index="item", columns="label", values="source", aggfunc=", ".join).reset_index()
    roles = {"item": "item"} | given("source", "defect", "praise", "size")
    return Case({"poll.csv": rows}, t.long, roles, {"headers": ["class"]})


@case
def an_evaluation_with_a_column_for_each_grader(t):
    t = team(t.rng.integers(99), ["correct_heron", "correct_otter", "correct_lynx"], "01", 40)
    rows = t.table(
        input=t.text,
        latency=t.rng.random(40).round(2) * 9,
        total_tokens=t.rng.integers(90, 900, 40),
        repetition=1,
        error=0,
    )
    return Case({"experiment.csv": rows}, t.long, {"id": "item"} | given("vote", *t.wide))


@case
def a_form_that_is_sent_once_for_each_item(t):
    rows = t.long.set_axis(["Which ticket did you read?", "Who are you?", "What is it about?"], axis=1)
    rows.insert(0, "Timestamp", [f"2025/03/04 9:{n // 60:02}:{n % 60:02} AM GMT+1" for n in range(120)])
    return Case(
        {"responses.csv": rows}, t.long, dict(zip(rows.columns[1:], ("item", "source", "vote"), strict=True))
    )


@case
def a_test_run_with_metrics_in_each_case(t):
    t = team(t.rng.integers(99), classes=("True", "False"), items=40)
    cases = [
        {
            "name": f"case_{item}",
            "input": t.text[item],
            "success": all(v == "True" for v in votes),
            "metricsData": [
                {"name": "Correctness", "threshold": 0.5, "success": v == "True", "evaluationModel": who}
                for who, v in votes.items()
            ],
        }
        for item, votes in t.wide.iterrows()
    ]
    inner = "testCases[].metricsData[]"
    roles = {"testCases[].name": "item", f"{inner}.evaluationModel": "source", f"{inner}.success": "vote"}
    run = {
        "testFile": "test_bot.py",
        "testCases": cases,
        "metricsScores": [{"metric": "Correctness", "passes": 9}],
        "runDuration": 4.2,
    }
    return Case(
        {"run.json": run}, t.long, roles, {"unpack": {"testCases": "rows", "testCases[].metricsData": "rows"}}
    )


@case
def a_log_of_clicks(t):
    rows = pd.concat(
        [
            t.long.assign(action="open", label=""),
            t.long.assign(action="label"),
            t.long[::4].assign(action="zoom", label="2x"),
        ]
    )
    rows = rows.sort_index(kind="stable").set_axis(["target", "user", "value", "action"], axis=1)
    rows.insert(0, "ts", 1740000000 + 7 * np.arange(len(rows)))
    return Case(
        {"events.csv": rows},
        t.long,
        {"target": "item", "user": "source", "value": "vote"},
        {"skip": {"action": ["open", "zoom"]}},
    )


@case
def a_box_for_each_person_and_class(t):
    boxes = pd.get_dummies(t.wide).astype(int)
    roles = {"image": "item"} | given("vote", *boxes)
    return Case(
        {"boxes.csv": boxes.rename_axis("image").reset_index()},
        t.long,
        roles,
        {"headers": ["source", "class"]},
    )


@case
def judgements_in_xml(t):
    documents = "".join(
        f'<document ref="{item}"><body>{t.text[item]}</body>'
        + "".join(f'<judgement by="{who}">{v}</judgement>' for who, v in votes.items())
        + "</document>"
        for item, votes in t.wide.iterrows()
    )
    roles = {
        "document[].ref": "item",
        "document[].judgement[].by": "source",
        "document[].judgement[].value": "vote",
    }
    unpack = {"document": "rows", "document[].judgement": "rows"}
    return Case(
        {"corpus.xml": f'<?xml version="1.0"?><corpus>{documents}</corpus>'},
        t.long,
        roles,
        {"unpack": unpack},
    )


@case
def nested_scores_for_each_judge(t):
    records = [
        {
            "qid": item,
            "answer": t.text[item],
            "judges": {
                who: {"verdict": v, "reason": f"It reads so to me, {who} of {item}", "tokens": 90 + n}
                for who, v in votes.items()
            },
        }
        for n, (item, votes) in enumerate(t.wide.iterrows())
    ]
    return Case(
        {"judged.jsonl": lines(records)},
        t.long,
        {"qid": "item"} | given("vote", *(f"judges.{who}.verdict" for who in t.wide)),
    )


@case
def raters_with_their_ages_beside_many_boxes(t):
    t = team(t.rng.integers(99), [f"{n}" for n in range(1, 7)], "01", 40)
    rows = t.rows.set_axis(["comment_id", "rater_id", "hateful", "comment"], axis=1)
    number = rows["rater_id"].astype(int)
    rows = rows.assign(
        rater_is_female=number % 2,
        rater_age=20 + 5 * number,
        platform=rows["comment_id"].str[-1].astype(int) % 2,
    )
    return Case({"hate.csv": rows}, t.long, {"comment_id": "item", "rater_id": "source", "hateful": "vote"})


@case
def features_of_the_item_beside_named_raters(t):
    t = team(t.rng.integers(99), ["Imre", "Noor", "Tavi"], "01", 40)
    rows = t.table(
        contains_url=t.rng.integers(2, size=40),
        retweet=t.rng.integers(2, size=40),
        verified=t.rng.integers(2, size=40),
    )
    return Case({"tweets.csv": rows}, t.long, {"id": "item"} | given("vote", *t.wide))


@case
def whether_each_model_was_right_beside_its_answer(t):
    t = team(t.rng.integers(99), ["heron", "otter", "lynx"], "ABCD", 40)
    rows = pd.DataFrame({"question": t.text, "answer": t.truth})
    for who, votes in t.wide.items():
        rows[f"{who}_pred"], rows[f"{who}_ok"] = votes, (votes == t.truth).astype(int)
    return Case(
        {"exam.csv": rows},
        t.long,
        {"question": "item", "answer": "known"} | given("vote", *(f"{who}_pred" for who in t.wide)),
    )


@case
def predictions_beside_the_data_sets_label(t):
    files = {
        f"{who}.csv": pd.DataFrame(
            {"idx": range(40), "label": t.truth, "pred": votes, "prob": t.rng.random(40).round(3)}
        )
        for who, votes in t.wide.items()
    }
    return Case(files, t.long, {"idx": "item", "(file)": "source", "pred": "vote", "label": "known"})


@case
def a_model_and_a_prompt_make_a_source(t):
    t = team(t.rng.integers(99), ["heron plain", "heron stepwise", "otter plain", "otter stepwise"], items=40)
    rows = t.long.assign(
        model=t.long["source"].str.split().str[0], template=t.long["source"].str.split().str[1]
    ).drop(columns="source")
    return Case(
        {"runs.csv": rows}, t.long, {"item": "item", "model": "source", "template": "source", "label": "vote"}
    )


@case
def each_persons_votes_under_their_name(t):
    rows = [["id", "label"]]
    for who, votes in t.wide.items():
        rows += [[who, ""], *votes.reset_index().to_numpy().tolist(), ["", ""]]
    roles = {"id": "item", "label": "vote", "(heading)": "source"}
    return Case(
        {"pasted.csv": pd.DataFrame(rows).to_csv(header=False, index=False)},
        t.long,
        roles,
        {"unpack": {"id": "headings"}},
    )


@case
def a_summary_beside_the_votes(t):
    rows = t.table()
    rows[" "], rows["Class"], rows["Times"] = (
        "",
        ["defect", "praise", "size", *[""] * 37],
        [12, 15, 13, *[""] * 37],
    )
    return Case({"sheet.xlsx": workbook(Votes=rows)}, t.long, {"id": "item"} | given("vote", *t.wide))


@case
def an_annotators_sheet_with_the_machines_guess_under_a_plain_name(t):
    sheet = pd.DataFrame({"nr": range(40), "zin": t.text, "klasse": t.truth})
    files = {f"{who}.xlsx": workbook(Blad=sheet.assign(oordeel=votes)) for who, votes in t.wide.items()}
    return Case(files, t.long, {"nr": "item", "(file)": "source", "oordeel": "vote"})


@case
def five_workers_in_a_row_with_their_ids_after_the_labels(t):
    t = team(t.rng.integers(99), list("abcde"), items=40)
    who = np.array([t.rng.permutation(30)[:5] for _ in range(40)])
    rows = t.wide.set_axis([f"label{n}" for n in range(1, 6)], axis=1).assign(
        **{f"turk{n + 1}": [f"A{w}" for w in who[:, n]] for n in range(5)}
    )
    roles = {"pair": "item"} | given("vote", *rows.columns[:5]) | given("source", *rows.columns[5:])
    return Case(
        {"dev.tsv": rows.rename_axis("pair").to_csv(sep="\t")},
        t.long.assign(source=who.ravel()),
        roles,
        {"headers": ["block"]},
    )


@case
def the_chosen_and_the_rejected_reply(t):
    t = team(t.rng.integers(99), classes=("heron", "otter"), items=40)
    rows = t.long.set_axis(["prompt_id", "annotator", "chosen"], axis=1)
    rows["rejected"] = rows["chosen"].map({"heron": "otter", "otter": "heron"})
    return Case(
        {"prefs.jsonl": rows.to_json(orient="records", lines=True)},
        t.long,
        {"prompt_id": "item", "annotator": "source", "chosen": "vote"},
    )


@case
def a_quiz_with_attention_checks_and_demographics(t):
    t = team(t.rng.integers(99), [f"P{n:02}" for n in range(25)], "12345", 12)
    rows = t.wide.T.rename_axis("participant").assign(
        gender=t.rng.integers(1, 3, 25), education=t.rng.integers(1, 6, 25), attention=3
    )
    return Case(
        {"study.csv": rows.to_csv()}, t.long, {"participant": "source"} | given("vote", *t.wide.index)
    )


@case
def a_verdict_in_json_inside_a_cell(t):
    said = [json.dumps({"verdict": v, "reason": f"Row {n} reads so"}) for n, v in enumerate(t.long["label"])]
    rows = t.long.assign(label=said).set_axis(["example_id", "judge", "output"], axis=1)
    return Case(
        {"raw.csv": rows},
        t.long,
        {"example_id": "item", "judge": "source", "output.verdict": "vote"},
        {"unpack": {"output": "columns"}},
    )


@case
def coded_passages_with_a_number_in_each_document(t):
    number = t.long["item"].str[1:].astype(int)
    rows = pd.DataFrame(
        {
            "Document group": "Interviews",
            "Document name": "int" + (number // 8).astype(str),
            "Beginning": number % 8 + 1,
            "Code": t.long["label"],
            "Weight score": 0,
            "Created by": t.long["source"],
        }
    )
    return Case(
        {"segments.xlsx": workbook(Coded=rows)},
        t.long,
        given("item", "Document name", "Beginning") | {"Created by": "source", "Code": "vote"},
    )


@case
def readers_of_scans_with_a_side_and_a_grade(t):
    t = team(t.rng.integers(99), ["R1", "R2", "R3"], "01234", 40)
    number = t.wide.index.str[1:].astype(int)
    rows = pd.DataFrame({"Patient": number // 2, "Side": 1 + number % 2, "Sex": number // 2 % 2}).join(
        t.wide.reset_index(drop=True)
    )
    return Case({"knees.csv": rows}, t.long, given("item", "Patient", "Side") | given("vote", *t.wide))


@case
def labels_keyed_by_person_within_each_row_of_an_export(t):
    records = [
        {
            "data_row": {"id": f"cl{n}", "external_id": item},
            "projects": {
                "p1": {
                    "name": "pilot",
                    "labels": [
                        {
                            "label_details": {"created_by": who},
                            "annotations": {
                                "classifications": [{"name": "kind", "radio_answer": {"name": v}}]
                            },
                        }
                        for who, v in votes.items()
                    ],
                }
            },
        }
        for n, (item, votes) in enumerate(t.wide.iterrows())
    ]
    inner = "projects.p1.labels[]"
    roles = {
        "data_row.external_id": "item",
        f"{inner}.label_details.created_by": "source",
        f"{inner}.annotations.classifications[].radio_answer.name": "vote",
    }
    return Case(
        {"export.ndjson": lines(records)},
        t.long,
        roles,
        {"unpack": {"projects.p1.labels": "rows", f"{inner}.annotations.classifications": "rows"}},
    )


@case
def reviews_of_papers_with_a_confidence_under_another_name(t):
    t = team(t.rng.integers(99), list("abcdefgh"), "12345", 40)
    votes = t.long[t.rng.random(320) < 0.45]
    rows = votes.set_axis(["Paper", "PC member", "Overall evaluation"], axis=1)
    rows.insert(2, "Expertise", t.rng.integers(1, 6, len(rows)))
    return Case(
        {"reviews.csv": rows}, votes, {"Paper": "item", "PC member": "source", "Overall evaluation": "vote"}
    )


@case
def two_rounds_side_by_side_with_a_note_on_disagreement(t):
    t = team(t.rng.integers(99), ["AB", "GT"], ("include", "exclude"), 40)
    rows = t.table(
        conflict=np.where(t.wide["AB"] == t.wide["GT"], "no", "yes"),
        resolution=t.truth.where(t.wide["AB"] != t.wide["GT"]),
    )
    return Case({"screen.csv": rows}, t.long, {"id": "item", "AB": "vote", "GT": "vote"})


@case
def a_text_file_with_a_line_for_each_item_and_a_gap(t):
    t.wide.iloc[[0, 7], 1] = None
    files = {f"{who}.txt": "\n".join(votes.fillna("")) + "\n" for who, votes in t.wide.items()}
    return Case(files, t.long, {"(file)": "source", "0": "vote"})


@case
def a_melted_table_with_the_row_names_of_r(t):
    rows = t.long.set_axis(["subj", "variable", "value"], axis=1).set_axis(range(1, 121))
    return Case(
        {"melted.csv": rows.to_csv()}, t.long, {"subj": "item", "variable": "source", "value": "vote"}
    )


@case
def a_raw_output_beside_what_was_parsed_from_it(t):
    def log(votes):
        rows = pd.DataFrame(
            {"idx": range(40), "gold": t.truth, "raw": "I think it is " + votes, "parsed": votes}
        )
        return rows.assign(correct=votes == t.truth)

    files = {f"{who}.csv": log(votes) for who, votes in t.wide.items()}
    return Case(files, t.long, {"idx": "item", "(file)": "source", "parsed": "vote"})


@case
def a_listening_test_with_several_stimuli_in_each_trial(t):
    t = team(t.rng.integers(99), [f"s{n}" for n in range(8)], "12345", 24)
    number = t.long["item"].str[1:].astype(int)
    rows = pd.DataFrame({"session_uuid": t.long["source"], "trial_id": "t" + (number // 4).astype(str)})
    rows = rows.assign(rating_stimulus="C" + (number % 4).astype(str), rating_score=t.long["label"])
    roles = given("item", "trial_id", "rating_stimulus") | {"session_uuid": "source", "rating_score": "vote"}
    return Case({"mushra.csv": rows}, t.long, roles)


def shape_of(votes):
    """What stays of some votes under any names for their items and sources."""
    votes = votes.astype(str)
    habit = votes.groupby("source")["label"].transform(lambda labels: json.dumps(sorted(labels)))
    return sorted((habit + votes["label"]).groupby(votes["item"]).agg(sorted))
