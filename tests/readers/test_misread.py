"""Invented files, in the shapes that people who do this job have posted or described."""

import io
import shlex
from pathlib import Path

import pandas as pd
import pytest

from eotdash.cli.main import main
from eotdash.readers.recipe import Layout, Recipe

FOLDER = Path(__file__).parent / "misread"
CASES = pd.read_csv(FOLDER / "cases.csv", keep_default_na=False).set_index("case")
UNNAMED_ITEMS = ("ls-project-per-labeler", "ls-data-id-column")
ASKED = ("kept-lists-per-screener", "pairwise-left-right")


def roles(**columns):
    return {name: role for role, names in columns.items() for name in names.split()}


def numbered(name, count):
    return " ".join(f"{name}{n + 1}" for n in range(count))


MAPPED = {
    "kept-lists-per-screener": Layout(
        roles(item="record_id", source="(file)"), skip={"(file)": ("all_records",)}, listed=True
    ),
    "qualtrics-three-headers": Layout(
        roles(source="ResponseId", vote=numbered("Q", 14)),
        skip={"ResponseId": ("Response ID", '{"ImportId":"_recordId"}')},
    ),
    "rayyan-notes": Layout(
        roles(item="key", source="notes[].(key)", vote="notes[]"), unpack={"notes": "rows"}
    ),
    "pairwise-left-right": Layout(
        roles(item="prompt", pair="left_system right_system", source="worker", vote="winner")
    ),
    "mturk-several-items-per-hit": Layout(
        roles(item=numbered("Input.text", 5), source="WorkerId", vote=numbered("Answer.label", 5)), ("block",)
    ),
    "langfuse-scores": Layout(roles(item="traceId", source="authorUserId", vote="stringValue")),
    "doccano-idle-members": Layout(
        roles(item="id", source="(file)", vote="label"), skip={"(file)": ("admin", "wren")}
    ),
    "qrels-minus-one": Layout(roles(item="0 2", source="(file)", vote="3"), skip={"3": ("-1",)}),
    "vendor-y-file": Layout(roles(item="id", source="(file)", vote="label")),
    "plus-minus-zero": Layout(roles(item="id", vote="Imre Noor Tavi")),
    "multi-label-nothing-ticked": Layout(roles(item="comment_id", source="annotator", vote="labels")),
    "probability-columns": Layout(roles(item="id", probability="p_heron p_otter p_lynx")),
}
"""What a user would choose in a blank mapper, where the file is a table."""


def convert(case, capsys, *flags):
    files = sorted(map(str, (FOLDER / case / "in").iterdir()))
    status = main(["convert", *files, *shlex.split(CASES.loc[case, "flags"]), *flags])
    printed = capsys.readouterr()
    assert status == 0, printed.err
    return pd.read_csv(io.StringIO(printed.out), dtype=str, keep_default_na=False), printed.err


def comparable(case, votes):
    """Where the file gives an item no name of its own, it is known by its votes."""
    frame = pd.DataFrame(votes, columns=["item", "source", "label"])
    if case == "judge-verdict-with-reasons":
        frame["source"] = frame["source"].str.removesuffix("_verdict")
    if case == "stray-word-among-codes":
        frame = frame[frame["label"] != "unclear"]
    by_item = frame.groupby("item")[["source", "label"]].apply(lambda rows: sorted(rows.to_numpy().tolist()))
    return sorted(by_item) if case in UNNAMED_ITEMS else by_item.to_dict()


def check(case, capsys, *flags):
    expected = pd.read_csv(FOLDER / case / "expected.csv", dtype=str)
    votes, said = convert(case, capsys, *flags)
    assert said.startswith("Read it as ")
    if "question" not in expected:
        assert comparable(case, votes) == comparable(case, expected)
        return
    for name, rows in expected.groupby("question"):
        assert repr(name) in said
        assert comparable(case, convert(case, capsys, *flags, "--question", name)[0]) == comparable(
            case, rows
        )


@pytest.mark.parametrize("case", CASES.index.drop(["counts-per-class", *ASKED]))
def test_it_is_read_right_with_no_question_and_again_by_its_recipe(case, capsys, tmp_path):
    check(case, capsys, f"--save-recipe={tmp_path}/recipe.json")
    check(case, capsys, f"--recipe={tmp_path}/recipe.json")


@pytest.mark.parametrize("case", ASKED)
def test_the_first_answer_to_its_question_is_right(case, capsys):
    assert main(["convert", str(FOLDER / case / "in")]) == 2
    first = capsys.readouterr().err.split("  (")[1]
    check(case, capsys, *shlex.split(first.partition("Add: ")[2]))


@pytest.mark.parametrize("case", MAPPED)
def test_a_table_can_be_mapped_with_no_guess_and_no_tool(case, capsys, tmp_path):
    (tmp_path / "recipe.json").write_bytes(Recipe((MAPPED[case],)).to_bytes())
    check(case, capsys, f"--recipe={tmp_path}/recipe.json")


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
