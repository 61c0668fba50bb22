"""Several questions in Python and on the command line."""

import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eotdash
from eotdash.cli.main import main
from eotdash.workspace.fit_folder import folder_names
from tests.forms import QUESTIONS, fitted, form

VOTES, TRUTH = form()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In a folder that has ratings.csv, and its fit in `out`."""
    monkeypatch.chdir(tmp_path)
    VOTES.to_csv("ratings.csv", index=False)
    fitted().save("out")

    def run(command, code=0):
        assert main(shlex.split(command)) == code
        said = capsys.readouterr()
        return said.err if code else said.out

    return run


def table(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


def test_each_question_is_fitted_as_it_would_be_alone():
    assert list(fitted()) == QUESTIONS
    alone = eotdash.fit(VOTES, question="accuracy")
    np.testing.assert_allclose(fitted()["accuracy"].soft_labels, alone.soft_labels)
    weak = fitted().overview.query("standing == 'Clearly weaker'")
    assert weak[["question", "source"]].to_numpy().tolist() == [["accuracy", "eli"]]


def test_the_sets_are_the_true_ones():
    assert fitted().sets["labels"].tolist() == TRUTH["topics"].map(json.loads).tolist()
    assert not fitted().sets["undecided"].any()


def test_a_question_that_cannot_be_fitted_is_named_and_a_source_may_be_in_only_some():
    long = VOTES.melt(["item", "rater"], ["fluency", "accuracy"], "question", "label")
    same = long.query("question == 'fluency' and rater != 'eli'").assign(question="safe", label="yes")
    with pytest.warns(UserWarning, match="'safe' was not fitted. Only one class"):
        results = eotdash.fit_questions(pd.concat([long, same]), exclude="eli")
    assert list(results) == ["fluency", "accuracy"]
    assert "eli" not in set(results.overview["source"])
    for keywords, cause in (
        ({"exclude": "zed"}, "no source called"),
        ({"class_balance": [1]}, "one question"),
    ):
        with pytest.raises(eotdash.InputError, match=cause):
            eotdash.fit_questions(long, **keywords)


def test_the_manual_runs(run):
    form(5, 100)[0].to_csv("new_ratings.csv", index=False)
    manual = (Path(__file__).parents[2] / "docs/questions.md").read_text("utf-8")
    (commands,), (code,) = (re.findall(rf"```{kind}\n(.*?)```", manual, re.S) for kind in ("sh", "python"))
    fit, _, sheet, labels = (run(line.removeprefix("eotdash ")) for line in commands.splitlines())
    exec(code, {})
    assert "'eli' is clearly weaker on 'accuracy'" in fit
    assert len(table(sheet)) == 50 * 5
    assert table(labels)["question"].tolist() == np.repeat(QUESTIONS, 5).tolist()
    pd.testing.assert_frame_equal(eotdash.load("results").overview, fitted().overview)
    assert eotdash.load("results/topics-view").labels.equals(fitted()["topics: view"].labels)
    assert pd.read_csv("results/sets.csv")["labels"].equals(TRUTH["topics"])
    own = Path("reports/sources/feedback-eli.html").read_text("utf-8")
    assert re.findall('class="question".*?>(.*?)<', own) == QUESTIONS
    assert not re.search(r"\b(ana|ben|cleo|dev)\b", own)
    assert Path("reports/team.html").read_text("utf-8").count("<h2>Ranking</h2>") == 5


def test_a_filled_sheet_goes_back_to_its_questions(run):
    sheet = table(run("check out --count 6"))
    truth = TRUTH.set_index("item")
    filled = sheet["question"] == "accuracy"
    sheet.loc[filled, "label"] = truth["accuracy"][sheet["item"][filled]].to_numpy()
    results = fitted().with_known(anchor=sheet)
    assert [each.diagnosis.votes.known.drawn.sum() for each in results.values()] == [0, 6, 0, 0, 0]
    assert fitted()["fluency"].with_known(anchor=sheet[filled]).summary["label_accuracy"] is None
    sheet.to_csv("sheet.csv", index=False)
    run("fit ratings.csv --all-questions --anchor sheet.csv --out out")
    assert eotdash.load("out")["accuracy"].summary["label_accuracy"]["items"] == 6


def test_new_votes_are_read_as_the_fit_knows_them(run):
    """One tick each would otherwise be a single choice, and a file's first question is not every fit's."""
    new = pd.DataFrame({"item": ["x", "y"] * 2, "rater": ["ana", "ana", "ben", "ben"]})
    new = new.assign(fluency=["ham", "eggs"] * 2, accuracy=["spam", "ham"] * 2, topics=["view", "price"] * 2)
    new.to_csv("new.csv", index=False)
    assert table(run("predict out new.csv --sets"))["labels"].tolist() == ['["view"]', '["price"]']
    for command in ("predict out/accuracy new.csv", "predict out new.csv --question accuracy"):
        assert table(run(command))["label"].tolist() == ["spam", "ham"]
    assert fitted()["topics: staff"].predict(new).labels["label"].tolist() == ["no", "no"]
    assert fitted().predict(new)["fluency"].labels["label"].tolist() == ["ham", "eggs"]
    new[["item", "rater"]].assign(label=new["accuracy"]).to_csv("plain.csv", index=False)
    assert "name none of the fitted questions" in run("predict out plain.csv", 2)
    assert table(run("predict out plain.csv --question accuracy"))["label"].tolist() == ["spam", "ham"]


def test_a_fit_replaces_only_its_own_folders(run):
    fitted()["fluency"].save("out/mine")
    Path("out/accuracy/notes.txt").write_text("Mine")
    run("fit ratings.csv --question fluency --out out")
    assert {path.name for path in Path("out").iterdir() if path.is_dir()} == {"mine", "accuracy", "saved"}
    assert [path.name for path in Path("out/accuracy").iterdir()] == ["notes.txt"]
    assert isinstance(eotdash.load("out"), eotdash.Result)
    Path("out/fluency").write_text("Mine")
    assert "Could not write" in run("fit ratings.csv --all-questions --out out", 2)
    assert eotdash.load("out").items == eotdash.load("out/mine").items


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("aA./\\-2 é") | st.sampled_from(["CON", "saved", "fit.json"]), unique=True))
def test_folder_names_are_safe_and_distinct(questions):
    names = [name.casefold() for name in folder_names(questions).values()]
    assert len(set(names) - {"con", "saved"}) == len(questions)
    assert all(re.fullmatch(r"\w[\w-]*", name) for name in names)
