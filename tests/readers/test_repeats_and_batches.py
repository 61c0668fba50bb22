import json

import pytest

from eotdash.errors import InputError
from eotdash.readers.batches import add_batch

FIRST = "item,source,label\nx,ann,a\nx,bob,b\ny,ann,b\n"
TIMED = "item,source,label,time\nx,ann,a,2024-01-05 09:00\nx,bob,b,2024-01-05 09:10\n"


@pytest.mark.parametrize(
    ("text", "options", "labels"),
    [
        (FIRST + "x,ann,a\n", {}, "abba"),
        (FIRST + "x,ann,c\n", {"repeats": "latest"}, "bbc"),
        (TIMED + "x,ann,a,2024-01-05 09:00\n", {}, "ab"),
        (TIMED + "x,ann,a,2024-01-05 09:00\n", {"repeats": "all"}, "aba"),
        (TIMED + "x,ann,c,2024-01-04 09:00\n", {}, "abc"),
        (TIMED + "x,ann,c,2024-01-04 09:00\n", {"repeats": "latest"}, "ab"),
        ("item,source,label,date\nx,ann,a,2024-01-05\nx,ann,a,2024-01-05\n", {}, "aa"),
        ("item,source,label,annotation_id\nx,ann,a,1\nx,ann,a,1\nx,ann,a,2\n", {}, "aa"),
        ("id,ann,bob\nx,a,b\ny,b,a\nx,a,b\n", {}, "abba"),
    ],
)
def test_which_repeats_count(text, options, labels, read):
    assert "".join(read(text, **options).votes.to_frame()["label"]) == labels


def test_files_are_batches_unless_each_is_one_source(read):
    votes = read(files={"jan.csv": FIRST, "feb.csv": "task,worker,label\nz,ann,a\nz,cy,a\n"}).votes
    assert (votes.batches, votes.batch.tolist()) == (("jan", "feb"), [0, 0, 0, 1, 1])
    votes = read(files={"ann.csv": "id,label\nx,a\ny,b\n", "bob.csv": "id,label\ny,b\nx,a\n"}).votes
    assert (votes.sources, len(votes.batches), len(votes)) == (("ann", "bob"), 1, 4)


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (FIRST, FIRST + "z,ann,a\n", 4),  # A later export of the same work.
        (FIRST, "item,source,label\nx,ann,a\nx,bob,a\ny,ann,b\n", 6),  # A second round on the same items.
        (TIMED, TIMED.replace("x,bob", "y,bob"), 3),
    ],
)
def test_files_and_batches_follow_one_rule(first, second, count, read, triples):
    together = read(files={"1.csv": first, "2.csv": second}).votes
    assert len(together) == count
    assert triples(add_batch(read(first).votes, read(second).votes, "2")) == triples(together)


def test_a_later_export_replaces_an_answer_that_was_revised_since(read, samples, triples):
    tasks = json.loads((samples / "label_studio.json").read_text())
    before = read(tasks).votes
    revised = tasks[0]["annotations"][0]
    revised["updated_at"], revised["result"][0]["value"]["choices"] = "2024-05-01T00:00:00Z", ["bug"]
    after = read(tasks).votes
    assert triples(before) != triples(after)
    assert triples(add_batch(before, after, "May")) == triples(after)


def test_a_batch_keeps_what_the_project_has(read, gold_of):
    old = read(FIRST, gold="item,label\nx,a\n", items="item,text\nx,Hi\ny,Ho\n", default_class="b").votes
    new = read("item,source,label,gold,lang\nz,cy,c,c,en\ny,Ann,B,,de\n").votes
    votes = add_batch(old, new, "1")
    assert (votes.items.names, votes.sources, votes.classes) == (
        ("x", "y", "z"),
        ("ann", "bob", "cy"),
        ("a", "b", "c"),
    )
    assert votes.to_frame().to_numpy().tolist()[3:] == [["z", "cy", "c"], ["y", "ann", "b"]]
    assert (votes.batches, votes.batch.tolist()) == (("1", "1 (2)"), [0, 0, 0, 1, 1])
    assert (gold_of(votes), votes.question.default_class) == ({"x": "a", "z": "c"}, "b")
    assert votes.items.columns.to_dict("list") == {"text": ["Hi", "Ho", ""], "lang": ["", "de", "en"]}


def test_a_batch_that_adds_nothing_or_has_other_classes_is_refused(read):
    votes = read(FIRST).votes
    with pytest.raises(InputError, match="already"):
        add_batch(votes, votes, "again")
    with pytest.raises(InputError, match="same names"):
        add_batch(votes, read("item,source,label\nx,cy,0\ny,cy,1\n").votes, "coded")
    assert add_batch(votes, votes, "test", new_items=True).items.names == ("x", "y", "round 2/x", "round 2/y")
