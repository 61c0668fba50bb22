"""More tools, files as they are saved, and times."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eotdash.errors import InputError
from eotdash.readers.options import AmbiguousError
from eotdash.readers.read import read_table
from tests.readers.kinds.files import by_item, check, each, lines, read, studio, team, workbook, zipped


def zooniverse(t, value):
    rows = t.long
    return pd.DataFrame(
        {
            "classification_id": range(96),
            "user_name": rows["source"],
            "user_id": "",
            "workflow_id": 5,
            "created_at": "2025-02-01 10:00:00 UTC",
            "gold_standard": "",
            "annotations": [
                json.dumps([value(label), {"task": "T9", "value": f"I saw it on day {n} too"}])
                for n, label in enumerate(rows["label"])
            ],
            "subject_data": [json.dumps({item: {"retired": None, "site": "north"}}) for item in rows["item"]],
            "subject_ids": rows["item"],
        }
    )


def sagemaker(t, content):
    answers = {
        f"job/annotations/worker-response/iteration-1/{n}/2025-02-01.json": {
            "answers": [{"workerId": who, "answerContent": content(v)} for who, v in row.items()]
        }
        for n, (_, row) in enumerate(t.wide.iterrows())
    }
    return zipped(
        answers | {"job/manifests/output/output.manifest": lines([{"source": "x", "job-metadata": {}}] * 2)}
    )


def appen(t):
    rows = t.rows.set_axis(["_unit_id", "_worker_id", "what_is_it", "review"], axis=1)
    rows = rows.assign(
        _tainted="false",
        _trust=0.9,
        _created_at="2/3/2025 10:00:00",
        orig__golden="",
        what_is_it_gold="",
        shop=rows["_unit_id"].str[-1],
    )
    return pd.concat([rows, rows[:5].assign(_worker_id="cheat", _tainted="true")])


def argilla(t):
    return [
        {
            "id": f"{n:036d}",
            "text": t.text[i],
            "item_id": i,
            "kind.responses": row.tolist(),
            "kind.responses.users": list(row.index),
            "kind.responses.status": ["submitted"] * 3,
        }
        for n, (i, row) in enumerate(t.wide.iterrows())
    ]


def per_item(t):
    return [
        {
            "id": start,
            "data": {"images": [f"{i}.png" for i in t.wide.index[start : start + 4]]},
            "annotations": [
                {
                    "completed_by": {"email": who},
                    "result": [
                        {"from_name": "kind", "item_index": n, "value": {"choices": [v]}}
                        for n, v in enumerate(votes[start : start + 4])
                    ],
                }
                for who, votes in t.wide.items()
            ],
        }
        for start in range(0, 32, 4)
    ]


def qrels(t, line):
    return {
        f"{who}.txt": "".join(line.format(q=400 + n // 8, d=f"FT-{n % 11}", v=v) for n, v in enumerate(votes))
        for who, votes in t.wide.items()
    }


def in_cells(t, join, names=("annotators", "labels")):
    return pd.DataFrame(
        {
            "id": t.wide.index,
            names[0]: join(list(t.wide)),
            names[1]: [join(row.tolist()) for _, row in t.wide.iterrows()],
            "label": t.majority.to_numpy(),
        }
    )


@each(
    "files",
    lambda t: zooniverse(t, lambda v: {"task": "T1", "value": v}),
    lambda t: zooniverse(t, lambda v: {"task": "T1", "value": [v]}),
    lambda t: zooniverse(t, lambda v: {"task": "T1", "value": [{"choice": v, "answers": {"HOWMANY": "1"}}]}),
    lambda t: zooniverse(t, lambda v: {"task": "T1", "value": [{"value": "9f", "option": True, "label": v}]}),
    lambda t: zooniverse(t, lambda v: {"task": "T3", "value": [{"task": "T1", "value": v}]}),
    lambda t: {"j.zip": sagemaker(t, lambda v: {"crowd-image-classifier": {"label": v}})},
    lambda t: {"j.zip": sagemaker(t, lambda v: {"kind": {name: name == v for name in set(t.truth)}})},
    lambda t: {"j.zip": sagemaker(t, lambda v: {"crowd-classifier-multi-select": {"labels": [v]}})},
    lambda t: {
        "r.json": [
            {
                "datasetObjectId": i,
                "dataObject": {"content": t.text[i]},
                "annotations": [
                    {"workerId": who, "annotationData": {"content": json.dumps({"c": {"label": v}})}}
                    for who, v in row.items()
                ],
            }
            for i, row in t.wide.iterrows()
        ]
    },
    appen,
    lambda t: {
        "job.json": lines(
            {
                "id": i,
                "data": {"text": t.text[i]},
                "results": {
                    "judgments": [
                        {"worker_id": who, "unit_id": i, "trust": 0.9, "data": {"kind": v}}
                        for who, v in row.items()
                    ]
                },
            }
            for i, row in t.wide.iterrows()
        )
    },
    lambda t: pd.DataFrame(argilla(t)),
    lambda t: pd.DataFrame(argilla(t)).map(lambda cell: np.array(cell) if isinstance(cell, list) else cell),
    lambda t: pd.DataFrame(
        {
            "text": t.text,
            "kind": [
                [{"user_id": who, "value": v, "status": "submitted"} for who, v in row.items()]
                for _, row in t.wide.iterrows()
            ],
        }
    ),
    lambda t: {"p.json": per_item(t)},
    lambda t: {"p.json": studio(t.rows, ground_truth=True)},
    lambda t: {f"{who}.json": studio(rows, ground_truth=True) for who, rows in t.rows.groupby("source")},
    lambda t: {
        "v.jsonl": lines(
            {
                "id": i,
                "text": t.text[i],
                "annotations": [{"label": v, "user": who} for who, v in row.items()],
                "meta": {},
            }
            for i, row in t.wide.iterrows()
        )
    },
    lambda t: in_cells(t, ",".join),
    lambda t: in_cells(t, "; ".join, ("worker_ids", "votes")),
    lambda t: in_cells(t, " ".join, ("raters", "ratings")),
    lambda t: in_cells(t, json.dumps, ("who", "what")),
    lambda t: pd.DataFrame(
        {
            "id": t.wide.index,
            "votes": ["; ".join(f"{who}: {v}" for who, v in row.items()) for _, row in t.wide.iterrows()],
        }
    ),
    lambda t: pd.DataFrame({"id": t.wide.index, "annotations": t.wide.to_dict("records")}),
    lambda t: {
        "v.json": {
            i: {
                "post_id": i,
                "annotators": [
                    {"label": v, "annotator_id": who, "target": ["None"]} for who, v in row.items()
                ],
                "post_tokens": t.text[i].split(),
            }
            for i, row in t.wide.iterrows()
        }
    },
    lambda t: {
        "v.jsonl": lines(
            {"text": t.text[i], "annotations": {"annotator": list(row.index), "label": row.tolist()}}
            for i, row in t.wide.iterrows()
        )
    },
    lambda t: t.long[["item", "source"]].join(pd.get_dummies(t.long["label"]).astype(int)),
)
def test_exports(t, files):
    check(files(t), t, any_ids=True)


def test_argilla_keeps_the_users_own_id(t):
    nested = [
        {
            "id": f"{n:036d}",
            "fields": {"text": t.text[i]},
            "metadata": {"item_id": i},
            "responses": {"kind": [{"value": v, "user_id": who} for who, v in row.items()]},
        }
        for n, (i, row) in enumerate(t.wide.iterrows())
    ]
    for files in (
        {"v.json": nested},
        {"v.json": argilla(t)},
        pd.DataFrame(argilla(t)).rename(columns={"item_id": "metadata.item_id"}),
    ):
        check(files, t)


@each("line", "{q} 0 {d} {v}\n", "{q}\tQ0\t{d}\t{v}\r\n", "{q}  0 {d}\t{v} \n", "{q}\t{d}\t{v}\n")
def test_qrels(seed, line):
    t = team(seed, classes="012", items=48)
    check(qrels(t, line), t, any_ids=True, may_ask="0" not in line)


@each(
    "records",
    {
        "0": {
            "data": {"text": ["Bo", "ran"]},
            "label": ["B-PER", "O"],
            "weak_labels": [["B-PER", "O"], ["O", "O"]],
        }
    },
    [{"id": 1, "text": "Bo ran", "label": [[0, 2, "PER"]], "Comments": []}],
    [
        {
            "id": 1,
            "text": "Bo ran",
            "entities": [{"label": "PER", "start_offset": 0, "end_offset": 2}],
            "Comments": [],
        }
    ],
    [{"id": n, "annotator": "ann", "tokens": ["Bo", "ran", "far"], "ner_tags": [1, 0, 0]} for n in (1, 2)],
    [{"id": 1, "annotator": "ann", "spans": [{"start": 0, "end": 2, "label": "PER"}]}],
    [
        {
            "_input_hash": 1,
            "answer": "accept",
            "text": "Bo ran",
            "spans": [{"start": 0, "end": 2, "label": "PER"}],
        }
    ],
)
def test_spans_are_refused_by_name(records):
    with pytest.raises(InputError, match=r"[Ss]pans"):
        read({"v.json": records})


def merged(rows, column, size):
    def merge(sheet):
        for top in range(4, len(rows) + 4, size):
            sheet.merge_cells(f"{column}{top}:{column}{top + size - 1}")
        sheet.merge_cells("B1:E1")

    return workbook(
        merge, Votes=[[None, "Pilot"], [], [None, *rows], *([None, *row] for row in rows.to_numpy().tolist())]
    )


def markdown(rows, edge="| ", rule="---"):
    cells = [list(rows), [rule] * rows.shape[1], *rows.to_numpy().tolist()]
    return (
        "Here are the votes:\n\n"
        + "".join(f"{edge}{' | '.join(row)}{edge[::-1]}\n" for row in cells)
        + "\nAnything else?\n"
    )


def quoted(t, separator, *rows):
    table = t.table(text=t.text).iloc[:, [0, 4, 1, 2, 3]]
    table.loc[rows[0], "text"] = '"' + table.loc[rows[0], "text"]
    table.loc[list(rows[1:]), "text"] += '"'
    return "\n".join(separator.join(row) for row in [list(table), *table.to_numpy().tolist()])


def with_map(t):
    votes = pa.array([list(row.items()) for _, row in t.wide.iterrows()], pa.map_(pa.string(), pa.string()))
    pq.write_table(pa.table({"id": list(t.wide.index), "votes": votes}), data := io.BytesIO())
    return data.getvalue()


@each(
    "files",
    lambda t: {"b.xlsx": merged(t.long, "B", 3)},
    lambda t: {"b.xlsx": merged(t.long.sort_values("source"), "C", 32)},
    lambda t: t.long.assign(item=t.long["item"].mask(t.long["item"].duplicated())),
    lambda t: markdown(t.table()),
    lambda t: markdown(t.long, "", ":-:"),
    lambda t: markdown(t.table().rename(columns="**{}**".format), "|", ":--"),
    lambda t: quoted(t, "\t", 4),
    lambda t: quoted(t, "\t", 4, 5),
    lambda t: quoted(t, "\t", 0, 31),
    lambda t: quoted(t, "|", 3, 20),
    lambda t: t.table(text=t.text.str.replace(" last", '\n"last"')).to_csv(sep="\t", index=False),
    lambda t: {
        "a.zip": zipped(
            {
                "v/votes.csv": t.long,
                "v/Thumbs.db": b"\xd0\xcf\x11\xe0",
                "v/.~lock.votes.csv#": "x",
                "__MACOSX/v/._votes.csv": b"\0\5",
                "v/a.png": b"\x89PNG",
                "v/ehthumbs.db": b"\0",
            }
        )
    },
    lambda t: {"votes.csv": t.long, "~$votes.xlsx": b"\3bob  "},
    lambda t: {"v.parquet": with_map(t)},
    lambda t: {"b.xlsx": workbook(lambda sheet: sheet.cell(900_000, 26, "x"), Votes=t.table())},
    lambda t: {"b.xlsx": workbook(lambda sheet: sheet.cell(2, 16_000, 1), Votes=t.long)},
)
def test_files_as_they_are_saved(t, files):
    check(files(t), t)


@each("orient", "split", "records", "index", "columns", "values", "table")
@each(
    "frame",
    lambda t: t.wide,
    lambda t: t.table(text=t.text),
    lambda t: t.long,
    lambda t: t.long.set_index(t.long.index.map("v{}".format)),
)
def test_every_orient(t, orient, frame):
    expected = t.long
    if orient == "values" and "mira" in frame(t):
        expected["source"] = expected["source"].map(lambda who: list(frame(t)).index(who))
    check({"v.json": frame(t).to_json(orient=orient)}, expected, any_ids=True)


def test_a_map_in_a_data_frame(t):
    assert by_item(read_table(pd.read_parquet(io.BytesIO(with_map(t)))).votes.to_frame(), False) == by_item(
        t.long, False
    )


def test_lone_quotes_in_a_csv_are_named(t):
    with pytest.raises(InputError, match="quotes on line 5"):
        read(quoted(t, ",", 3, 20))


def test_a_stray_cell_is_named(t):
    files = {"b.xlsx": workbook(lambda sheet: sheet.cell(1_048_576, 26, "x"), Votes=t.table())}
    assert "Z1048576" in str(check(files, t).doubts[0])


def test_a_lone_quote_beside_one_that_holds_a_line_break_is_named(t):
    with pytest.raises(InputError, match="quotes on line 2"):
        read(quoted(t, "\t", 4).replace(t.text.iloc[0], '"Two\nlines"'))


@each(
    "style", {}, {"fmt": "%.0f", "delimiter": ","}, {"fmt": "%4g"}, {"delimiter": "\t"}, {"header": "0 1 2"}
)
def test_savetxt(seed, style):
    t = team(seed, "012", "012")
    t.wide = t.wide.where(np.arange(96).reshape(32, 3) % 7 > 0)
    np.savetxt(text := io.StringIO(), t.wide.astype(float), **style)
    check(text.getvalue(), t, any_ids=True)


@each("word", "unclear", "?", "skip", "", "NA")
@each(
    ("classes", "is_wide"),
    (("-1", "0", "1"), False),
    (("-1", "0", "1"), True),
    (("-1", "1"), False),
    (("-1", "0", "1", "2"), True),
)
def test_one_stray_word_leaves_minus_one_as_it_was(seed, word, classes, is_wide):
    t = team(seed, classes=classes)
    before = "-1" in read(t.table() if is_wide else t.long).votes.classes
    t.wide.iloc[5, 1] = word
    assert ("-1" in read(t.table() if is_wide else t.long).votes.classes) == before


@each(
    "text",
    "2025-02-03 14:05:00 UTC",
    "2025/02/03 14:05",
    "2025.02.03 14:05:00",
    "2025-02-03T15:05:00+0100",
    "20250203T140500Z",
    "2025-02-03_14:05:00",
    "Mon Feb 03 06:05:00 PST 2025",
    "Mon Feb 03 09:05:00 EST 2025",
    "2025/02/03 3:05:00 PM GMT+1",
    "Mon Feb 03 2025 15:05:00 GMT+0100 (Central European Standard Time)",
    "Mon, 03 Feb 2025 14:05:00 GMT",
    "Feb 3, 2025, 2:05 PM",
    "3 February 2025 14:05",
    "03-Feb-2025 14:05",
    "1738591500",
    "1738591500000",
    "1738591500000000000",
    "45691.586805555555",
    "20250203140500",
    "2025-02-03 14:05:00.000000+00:00",
    "2025/2/3 14:05",
    "2025-02-03 2:05 pm",
)
@each("day_first", None, True, False)
def test_times(text, day_first):
    rows = pd.DataFrame({"item": 1, "source": ["a", "b"], "label": "x", "time": text})
    assert read(rows, day_first=day_first).votes.time[0] == np.datetime64("2025-02-03T14:05")


@each(
    "times",
    ["13/02/25 14:05", "1/3/25 9:00"],
    ["2/13/2025 2:05 PM", "3/1/2025 9:00 AM"],
    ["13.02.2025 14:05", "2025-03-01 09:00"],
    ["2025/02/13 14:05:00", "2025/03/01 09:00"],
)
def test_one_date_shows_the_order_of_the_others(times):
    rows = pd.DataFrame({"item": 1, "source": ["a", "b"], "label": "x", "time": times})
    assert read(rows).votes.time.astype(str).tolist() == ["2025-02-13T14:05:00", "2025-03-01T09:00:00"]


@each(
    ("times", "labels"),
    (["01/02/2025", "02/01/2025"], ["old", "new"]),
    (["2025-02-01", "2025-02-01"], ["new", "old new"]),
    (["2025-02-01", "soon"], ["new", "old new"]),
)
@each("as_tool", False, True)
def test_revisions_that_cannot_be_ordered_are_asked_about(times, labels, as_tool):
    rows = pd.DataFrame({"id": 1, "annotator": "a", "label": ["old", "new"], "updated_at": times})
    rows, options = (rows.assign(annotation_id=[1, 2]), {}) if as_tool else (rows, {"repeats": "latest"})
    with pytest.raises(AmbiguousError, match="changed its answer") as asked:
        read(rows, **options)
    readings = [read(rows, **options | dict(choice.changes)) for choice in asked.value.choices]
    assert [" ".join(reading.votes.to_frame()["label"]) for reading in readings] == labels
