"""Filled sheets and anchor files: where each label came from, and what is no class."""

import pandas as pd
import pytest

from eotdash.cli.main import main
from eotdash.errors import InputError
from eotdash.readers.assembly.known import UnknownLabelsError
from eotdash.readers.forms import with_sides
from eotdash.readers.read import read_table
from eotdash.readers.table import Table
from eotdash.votes import Origin

ROWS = [(item, who, label) for item in "vwxyz" for who, label in (("ann", "spam"), ("bob", "ham"))]
FRAME = pd.DataFrame(ROWS, columns=["item", "source", "label"])
VOTES = FRAME.to_csv(index=False)


def test_a_sheet_says_where_each_label_came_from(read):
    sheet = (
        "item;label;sample;chance\nv;ham;random;\nw;ham;aimed;2,5\nx;ham;aimed;lost\n"
        "y;spam;doubtful;3\nz;spam;;\n"
    )
    entries = read(VOTES, anchor=sheet).votes.known.entries
    assert entries["origin"].tolist() == [Origin.DRAWN, Origin.DRAWN, *[Origin.PICKED] * 2, Origin.FILE]
    assert entries["chance"].tolist() == [1, 2.5, 1, 1, 1]
    assert set(entries["via"]) == {"side.csv"}


@pytest.mark.parametrize("word", ["not sure", "?", "Skip", "Don’t know"])
def test_an_abstention_is_no_label_and_that_is_said(word, read):
    reading = read(VOTES, anchor=f"item,label\nx,ham\ny,{word}\n")
    assert (reading.votes.classes, len(reading.votes.known)) == (("ham", "spam"), 1)
    assert f"Took {word!r} as no label, on 1 item." in map(str, reading.notes)


@pytest.mark.parametrize("role", ["gold", "anchor"])
def test_a_typo_in_a_sheet_is_asked_about(role, read):
    sheet = {role: "item,label,sample\nx,ham,random\ny,sapm,random\n"}
    with pytest.raises(UnknownLabelsError, match=r"'sapm' is 'spam'.*--merge.*--classes") as asked:
        read(VOTES, **sheet)
    assert asked.value.nearest == {"sapm": "spam"}
    assert read(VOTES, **sheet, merge={"sapm": "spam"}).votes.known.labels.tolist() == [-1, -1, 0, 1, -1]
    assert len(read(VOTES, **sheet, classes=["ham", "spam", "sapm"]).votes.known) == 2


@pytest.mark.parametrize(("choice", "labels"), [("spam", [1]), ("", []), ("sapm", [2])])
def test_a_page_can_answer_for_each_value(choice, labels, read):
    sheet = Table.from_frame(pd.DataFrame({"item": ["x"], "label": ["sapm"]}))
    form, _ = with_sides({"": read(VOTES).votes}, "", None, None, sheet, merge={"sapm": choice})
    assert form[""].known.entries["label"].tolist() == labels


def test_votes_of_one_class_take_the_other_from_the_anchors(read):
    assert read(VOTES.replace("ham", "spam"), anchor="item,label\nx,ham\n").votes.classes == ("spam", "ham")


def test_an_empty_sheet_is_refused(read):
    with pytest.raises(InputError, match="No label has been filled in"):
        read(VOTES, anchor="item,label,sample\nx,,random\ny,,random\n")


def test_sheets_add_up(tmp_path, capsys):
    sheets = [pd.DataFrame({"item": [item], "label": "ham", "sample": "random"}) for item in "xy"]
    assert read_table(FRAME, anchor=sheets).votes.known.drawn.sum() == 2
    FRAME.to_csv(tmp_path / "votes.csv", index=False)
    flags = []
    for number, sheet in enumerate(sheets):
        sheet.assign(label=f"typo{number}").to_csv(path := tmp_path / f"{number}.csv", index=False)
        flags += ["--anchor", str(path), "--merge", f"typo{number}=ham"]
    assert main(["convert", str(tmp_path / "votes.csv"), *flags]) == 0
    assert main(["convert", str(tmp_path / "votes.csv"), *flags[:2], *flags[4:]]) == 2
    assert "'0.csv': No source voted for 'typo0'" in capsys.readouterr().err
