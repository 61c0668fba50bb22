"""Gold only scores: with it and without, a fit is given exactly the same votes."""

import pytest

from eotdash.workspace.disk.stored import same_to_a_fit, save_votes

VOTES = "item,source,label\nx,ann,a\nx,bob,b\ny,ann,b\nz,bob,a\n"
GOLD = "item,label\nx,a\ny,c\nnew,b\n"


@pytest.mark.parametrize(
    ("votes", "options"),
    [(VOTES, {}), (VOTES.replace(",b\n", ",a\n"), {"default_class": "b"})],
)
def test_gold_adds_no_class_and_no_item(read, gold_of, tmp_path, votes, options):
    plain, scored = read(votes, **options), read(votes, gold=GOLD, **options)
    assert same_to_a_fit(save_votes(tmp_path, plain.votes), save_votes(tmp_path, scored.votes))
    assert gold_of(scored) == {"x": "a"}
    assert sum("Left out the known labels of 1 item" in str(note) for note in scored.notes) == 2


def test_a_gold_column_adds_no_class(read):
    reading = read("item,source,label,gold\nx,ann,a,a\nx,bob,b,a\ny,ann,b,c\n")
    assert reading.votes.classes == ("a", "b")
    assert any("No source voted for 'c'" in str(doubt) for doubt in reading.doubts)


def test_declared_classes_and_items_keep_their_gold(read, gold_of):
    reading = read(VOTES, gold=GOLD, items="item\nx\ny\nz\nnew\n", classes=["a", "b", "c"])
    assert gold_of(reading) == {"x": "a", "y": "c", "new": "b"}


def test_a_check_sheet_gives_its_label_whatever_else_it_shows(read):
    sheet = "item,question,expected,response,label,sample\nx,Why?,b,b,a,random\ny,How?,a,a,,random\n"
    for reading in (read(VOTES, anchor=sheet), read(files={"votes.csv": VOTES, "sheet.csv": sheet})):
        assert (reading.votes.known.anchors.labels.tolist(), reading.votes.sources) == (
            [0, -1, -1],
            ("ann", "bob"),
        )


def test_gold_may_name_its_items_by_their_text(read, gold_of):
    votes = "id,text,ann,bob\n1,It came late,a,b\n2,It was fine,b,b\n"
    assert gold_of(read(votes, gold="text,label\nit was fine,a\n")) == {"2": "a"}


def test_anchors_bring_their_items(read):
    votes = read(VOTES, anchor=GOLD, classes=["a", "b", "c"]).votes
    assert (votes.classes, votes.items.names) == (("a", "b", "c"), ("x", "y", "z", "new"))
    assert votes.known.anchors.labels.tolist() == [0, 2, -1, 1]
