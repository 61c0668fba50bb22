"""Each walk-through's commands run, and what they find is what its text says."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import eotdash
from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.meetings import concerns
from eotdash.cli.main import main

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parents[2] / "docs/walkthroughs"


def blocks(name, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (FOLDER / f"{name}.md").read_text("utf-8"), re.S)


def decision(name):
    """The names in its last bold sentence."""
    (said,) = re.findall(r"\*\*The decision: (.*?)\*\*", (FOLDER / f"{name}.md").read_text("utf-8"))
    return re.findall("`(.*?)`", said)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a block of commands in an empty folder, and gives the fit in `results`."""
    monkeypatch.chdir(tmp_path)

    def run_block(block):
        for line in block.splitlines():
            command, _, target = line.partition(" > ")
            program, *arguments = shlex.split(command)
            assert (program, main(arguments)) == ("eotdash", 0)
            printed = capsys.readouterr().out
            if target:
                Path(target).write_text(printed, "utf-8")
        return eotdash.load("results")

    return run_block


def do_the_sums(path):
    sheet = pd.read_csv(path)
    right = sheet["text"].str.extract(r"(\d+) \+ (\d+)").astype(int).sum(axis=1)
    answer_a = sheet["answer A"].str.extract(r"(\d+)")[0].astype(int)
    sheet.assign(label=(answer_a == right).map({True: "A", False: "B"})).to_csv(path, index=False)


def test_judges(run):
    before, after = blocks("judges")
    result = run(before)
    assert (len(result.sources), len(result.items)) == (8, 400)
    larger, smaller = result.summary["camps"]
    assert (len(larger), sorted(smaller)) == (6, ["judge 7", "judge 8"])

    do_the_sums("check.csv")
    sources = run(after).sources.set_index("source")
    assert sources.loc[larger, "flags"].str.contains("favours longer answers").all()
    health = sources["health"]
    (chosen,) = decision("judges")
    assert health.idxmax() == chosen
    assert health[smaller].min() > health[larger].max()

    plans = pd.read_csv("plans.csv", index_col="plan")
    alone, majority = plans.loc[f"{chosen} alone"], plans.loc["The majority of every vote"]
    assert alone["accuracy"] > plans["accuracy"].max() - 0.03
    assert alone["accuracy_low"] > majority["accuracy_high"]
    assert 0.5 < alone["price"] / majority["price"] < 0.6


def test_team(run):
    (commands,) = blocks("team")
    result = run(commands)
    assert (len(result.sources), len(result.classes)) == (14, 5)
    assert result.summary["label_accuracy"]["items"] == 200
    sources = pd.read_csv("results/sources.csv", index_col="source")
    assert set(sources["health"].nsmallest(2).index) == {"annotator 06", "annotator 11"}
    assert "guesses" in sources.loc["annotator 06", "flags"]
    found = result.findings.groupby("source")["finding"].sum()
    assert "Nearly always votes “shipping”" in found["annotator 11"]
    own_report = Path("reports/sources/feedback-annotator-07.html").read_text("utf-8")
    assert "“bug” taken for “account”" in own_report

    compared = rounds.Rounds.of_batches(result.diagnosis.review.checks, "round 1", "round 2")
    outcome = rounds.source_changes(compared).set_index("source")["outcome"]
    assert (outcome["annotator 04"], outcome["annotator 09"]) == (rounds.BETTER, rounds.WORSE)

    first, one_class, other_class = decision("team")
    assert concerns(result.diagnosis)[0].source.name == first
    assert f"confuses “{one_class}” and “{other_class}”" in Path("reports/team.html").read_text("utf-8")


def test_rules(run):
    (commands,) = blocks("rules")
    result = run(commands)
    rules = pd.read_csv("results/rules.csv", index_col="source")
    assert (len(rules), len(result.items)) == (12, 1500)
    broad, weak = decision("rules")
    assert set(rules.index[rules["advice"] == "Drop or rewrite"]) == {broad, weak}
    assert rules.loc[broad, "side"] == "genuine"
    assert rules.loc[broad, "votes"] > 0.95 * 1500
    assert 0.5 < rules.loc[weak, "gold_accuracy"] < 0.6
    assert rules.loc[weak, "alone"] == 0
    assert rules.loc[broad, "alone"] == pytest.approx(1500 / 10, rel=0.1)

    score = result.summary["gold"]
    assert score["accuracy"] > score["majority_accuracy"] + rules["gain"].max()
    (script,) = blocks("rules", "python")
    names = {}
    exec(script, names)
    assert names["targets"].shape == (1500, 2)
