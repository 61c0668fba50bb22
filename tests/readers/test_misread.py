"""Invented files, in the shapes that people who do this job have posted or described."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

from eotdash.cli.main import main

FOLDER = Path(__file__).parent / "misread"
CASES = pd.read_csv(FOLDER / "cases.csv", keep_default_na=False).set_index("case")
UNNAMED_ITEMS = ("ls-project-per-labeler", "ls-data-id-column")


def convert(case, capsys, *flags):
    files = sorted(map(str, (FOLDER / case / "in").iterdir()))
    status = main(["convert", *files, *shlex.split(CASES.loc[case, "flags"]), *flags])
    printed = capsys.readouterr()
    assert status == 0, printed.err
    return [tuple(line.rsplit(",", 2)) for line in printed.out.splitlines()[1:]], printed.err


def comparable(case, votes):
    """Where the file gives an item no name of its own, it is known by its votes."""
    frame = pd.DataFrame(votes, columns=["item", "source", "label"])
    if case == "judge-verdict-with-reasons":
        frame["source"] = frame["source"].str.removesuffix("_verdict")
    if case == "stray-word-among-codes":
        frame = frame[frame["label"] != "unclear"]
    by_item = frame.groupby("item")[["source", "label"]].apply(lambda rows: sorted(rows.to_numpy().tolist()))
    return sorted(by_item) if case in UNNAMED_ITEMS else by_item.to_dict()


@pytest.mark.parametrize("case", CASES.index.drop("counts-per-class"))
def test_it_is_read_right_with_no_question(case, capsys):
    expected = pd.read_csv(FOLDER / case / "expected.csv", dtype=str)
    votes, said = convert(case, capsys)
    if "question" not in expected:
        assert comparable(case, votes) == comparable(case, expected)
        return
    for name, rows in expected.groupby("question"):
        assert repr(name) in said
        assert comparable(case, convert(case, capsys, "--question", name)[0]) == comparable(case, rows)


def test_a_question_exits_with_2_and_flags_that_answer_it(tmp_path, capsys):
    path = tmp_path / "votes.csv"
    path.write_text("item,rater,it's topic,the tone\n1,ann,bug,calm\n1,bob,fee,angry\n2,ann,tax,calm\n")
    assert main(["convert", str(path)]) == 2
    answers = [part.partition("Add: ")[2] for part in capsys.readouterr().err.split("  (")[1:]]
    for flags, first in zip(answers, ("bug", "calm"), strict=True):
        assert main(["convert", str(path), *shlex.split(flags)]) == 0
        assert capsys.readouterr().out.splitlines()[1] == f"1,ann,{first}"


def test_counts_are_refused_by_name(capsys):
    assert main(["convert", str(FOLDER / "counts-per-class/in/rock_counts.csv")]) == 2
    assert "counts per class: each row sums to 5. The table names no sources" in capsys.readouterr().err
