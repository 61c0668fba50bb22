"""Label sets that are reported to break other tools."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.open.files import load
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.read import read_table
from tests.reading import read_files

SHARED = next(
    (folder / "shared" for folder in Path(__file__).parents if (folder / "shared").is_dir()), Path()
)
DATASETS = SHARED / "datasets"
REAL_SETS = sorted(
    path.parent for kind in ("datasets", "panels") for path in SHARED.glob(f"{kind}/*/labels.csv")
)
needs_datasets = pytest.mark.skipif(not DATASETS.is_dir(), reason="needs the public label sets")


def wide(matrix, names):
    rows = [",".join([f"i{n}", *(names[code] for code in row)]) for n, row in enumerate(matrix)]
    return "\n".join(["id," + ",".join(f"s{n}" for n in range(len(matrix[0]))), *rows])


def long(matrix, names):
    rows = [f"i{n},s{s},{names[code]}" for n, row in enumerate(matrix) for s, code in enumerate(row)]
    return "\n".join(["item,source,label", *rows])


@pytest.mark.parametrize("gap", [".", "", "-1"])
def test_one_class_is_said_and_the_other_can_be_declared(gap, read):
    """snorkel#1433"""
    matrix = np.random.default_rng(0).integers(2, size=(200, 4))
    text = wide(matrix, [gap, "1"])
    reading = read(text)
    assert reading.votes.classes == ("1",)
    assert "Only one class has votes" in str(reading.doubts[0])

    votes = read(text, classes=["0", "1"], default_class="0").votes
    assert (votes.classes, votes.question.default_class) == (("0", "1"), "0")
    assert (len(votes), len(votes.items)) == (matrix.sum(), 200)
    assert (votes.label == 1).all()
    assert read(text, default_class="0").votes.classes == ("1", "0")
    with pytest.raises(InputError, match="default class '2'"):
        read(text, classes=["0", "1"], default_class="2")


def test_two_columns_with_one_header_are_both_kept(read, triples):
    """snorkel#1680"""
    frame = pd.DataFrame([["a", "b", "a"], ["b", "a", "b"]], columns=["lf", "lf", "other"])
    for reading in (read(frame.to_csv(index=False)), read_table(frame)):
        assert reading.votes.sources == ("lf", "lf (2)", "other")
        assert {("0", "lf", "a"), ("0", "lf (2)", "b")} < set(triples(reading))
        assert any("share a header" in str(note) for note in reading.notes)


@pytest.mark.parametrize("as_file", [False, True])
def test_only_the_classes_seen_are_used(as_file, read):
    """snorkel#1537"""
    matrix = np.full((1000, 15), -1)
    labels = 233 + 37 * np.arange(15)
    matrix[np.arange(900), np.arange(900) % 15] = labels[np.arange(900) % 15]
    votes = (
        read(pd.DataFrame(matrix).add_prefix("lf").to_csv(index=False)) if as_file else read_table(matrix)
    ).votes
    assert votes.classes == tuple(map(str, labels))
    assert (len(votes), len(votes.items), len(votes.sources)) == (900, 1000, 15)


@needs_datasets
def test_repeat_ratings_all_count_and_anchors_stay_apart_from_gold(read):
    """rater#184"""
    known = "item,label\n" + "".join(f"{n},1\n" for n in range(1, 6))
    reading = read((DATASETS / "anesthesia/labels.csv").read_bytes(), gold=known + "6,2\n", anchor=known)
    assert np.bincount(reading.votes.source).tolist() == [135, 45, 45, 45, 45]
    assert any(str(note).startswith("90 repeat votes") for note in reading.notes)
    assert np.flatnonzero(reading.votes.known.gold.labels != reading.votes.known.anchors.labels).tolist() == [
        5
    ]


@pytest.mark.parametrize("shape", [wide, long])
@pytest.mark.parametrize(
    "names",
    [("0", "1"), ("1", "2"), ("1.0", "2.0"), ("False", "True"), ("no", "yes"), ("NA", "None"), ("EU", "NA")],
)
def test_any_spelling_of_two_classes_gives_the_same_votes(names, shape, read):
    """crowd-kit#8"""
    matrix = np.random.default_rng(1).integers(2, size=(20, 4))
    votes = read(shape(matrix, names)).votes
    assert votes.classes == tuple(name.removesuffix(".0") for name in names)
    assert votes.label.tolist() == matrix.ravel().tolist()


def test_ids_keep_their_zeros_and_points(read):
    """crowd-kit#8"""
    votes = read("item,source,label\n007,01,a\n7,1,b\n1.0,NA,a\n1.10,1,a\n1,1,b\n").votes
    assert votes.items.names == ("007", "7", "1.0", "1.10", "1")
    assert votes.sources == ("01", "1", "NA")


def test_a_task_that_is_exported_twice_counts_once(read, samples, triples):
    """label-studio#1289"""
    tasks = json.loads((samples / "label_studio.json").read_text())
    reading = read([*tasks, tasks[0]])
    assert triples(reading) == triples(read(tasks))
    assert reading.left_out["exported twice"] == 3
    assert any("3 exported twice" in str(note) for note in reading.notes)


@pytest.mark.parametrize("shape", [wide, long])
@pytest.mark.parametrize(
    ("values", "abstain", "classes"),
    [
        (("-2", "-1", "0", "1", "2"), None, ("-2", "-1", "0", "1", "2")),
        (("-1", "0", "1"), ["0"], ("-1", "1")),
        (("0", "1", "2"), ["0"], ("1", "2")),
        (("-1", "0", "1", "2"), None, ("0", "1", "2")),
    ],
)
def test_each_value_is_counted_and_one_option_says_which_abstains(values, abstain, classes, shape, read):
    """conversationai-models#52, fonduer#320"""
    matrix = np.random.default_rng(2).integers(len(values), size=(30, 4))
    reading = read(shape(matrix, values), abstain=abstain)
    assert reading.votes.classes == classes
    assert reading.values["value"].tolist() == list(values)
    assert reading.values["count"].tolist() == np.bincount(matrix.ravel()).tolist()
    assert reading.values["class"].tolist() == [value if value in classes else "" for value in values]


@pytest.mark.parametrize(("shape", "classes"), [(wide, ("0", "1")), (long, ("-1", "0", "1"))])
def test_minus_one_beside_zero_and_one_is_never_guessed_silently(shape, classes, read):
    reading = read(shape(np.random.default_rng(3).integers(3, size=(30, 4)), ("-1", "0", "1")))
    assert reading.votes.classes == classes
    assert "-1" in str(reading.doubts[0])


def test_na_beside_numbers_is_no_vote(read):
    assert read("id,a,b,c\n1,0,NA,1\n2,1,1,NA\n").votes.classes == ("0", "1")


@pytest.mark.parametrize("folder", REAL_SETS, ids=lambda folder: folder.name)
def test_public_sets_read_as_they_are(folder, gold_of):
    paths = {part: folder / f"{part}.csv" for part in ("labels", "items", "gold")}
    plain = {
        part: pd.read_csv(p, dtype=str, keep_default_na=False) for part, p in paths.items() if p.exists()
    }
    sides = {part: load(paths[part]) for part in plain if part != "labels"}
    reading = read_files([load(paths["labels"])], ReadOptions(), **sides)
    votes = plain["labels"]
    if "question" in votes:
        assert set(reading.questions) == set(votes["question"])
        votes = votes[votes.pop("question") == reading.question].reset_index(drop=True)
    assert reading.votes.to_frame().equals(votes)
    assert reading.left_out == {}
    assert all("as a class" in str(doubt) or reading.question for doubt in reading.doubts)
    if "gold" in plain:
        assert gold_of(reading).items() <= dict(plain["gold"].to_numpy().tolist()).items()
    if "items" in plain:
        assert list(reading.votes.items.names) == plain["items"]["item"].tolist()
        assert len(gold_of(reading)) == len(plain.get("gold", ()))


@needs_datasets
@pytest.mark.parametrize("name", ["imdb_text", "politifact_6", "quiz_science", "snow_valence"])
@pytest.mark.parametrize("order", [["item", "source", "label"], ["source", "item", "label"]])
def test_real_votes_with_no_header_are_read_right_or_asked_about(name, order, read):
    frame = pd.read_csv(DATASETS / name / "labels.csv", dtype=str)
    with contextlib.suppress(AmbiguousError):
        votes = read(frame[order].to_csv(header=False, index=False)).votes
        assert (set(votes.sources), len(votes)) == (set(frame["source"]), len(frame))
