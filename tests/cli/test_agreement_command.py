"""`eotdash agreement`, `eotdash.agreement`, and the stand-ins of a fit."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main
from eotdash.reports.terminal import fit_summary
from eotdash.tally.agreement.overall import agreement
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import noisy_table, panel, with_repeats

TABLES = (
    "measures",
    "classes",
    "pairs",
    "sources",
    "groups",
    "stand_ins",
    "margins",
    "for_people",
    "for_models",
)


@pytest.fixture
def run(tmp_path, capsys):
    def run_(frame, *flags, status=0):
        frame.to_csv(tmp_path / "votes.csv", index=False)
        assert main(["agreement", str(tmp_path / "votes.csv"), *flags]) == status
        return capsys.readouterr()

    return run_


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_it_prints_the_measures_and_says_the_finding(run):
    frame = panel().to_frame()
    printed = run(frame)
    found = table(printed)
    assert list(found) == ["measure", "value", "low", "high"]
    assert list(found["measure"]) == ["raw_agreement", "alpha_nominal", "fleiss_kappa", "gwet_ac1"]
    pd.testing.assert_frame_equal(found, eotdash.agreement(frame).measures)
    assert f"agree poorly: Krippendorff's alpha is {agreement(panel()).alpha:.2f}" in printed.err
    assert (table(run(frame, "--level", "0.99"))["low"] < found["low"]).all()
    assert "are 95% confidence intervals" in run(frame, "--level", "0.95", "--show", "paragraph").out
    two = run(frame[frame["source"].isin(["ann", "bob"])])
    assert "cohen_kappa," in two.out
    assert "Cohen's kappa is" in two.err


def test_all_questions(run):
    frame = pd.concat(
        [panel(seed=seed).to_frame().assign(question=name) for seed, name in enumerate(("a_%", "b"))]
    )
    found = table(run(frame, "--all-questions")).set_index(["question", "measure"])
    assert found.loc[("b", "alpha_nominal"), "value"] == pytest.approx(agreement(panel(seed=1)).alpha)
    assert r"a\_\% & 200 &" in run(frame, "--all-questions", "--show", "latex").out
    assert r"| a\_% | 200 |" in eotdash.agreement(frame, all_questions=True).table()


def test_slices_and_stand_ins(run, monkeypatch):
    monkeypatch.setattr(
        "eotdash.Agreement.read", lambda _, __, *rest: eotdash.Agreement({"": panel()}, *rest)
    )
    frame = panel().to_frame()
    assert list(table(run(frame, "--by", "half"))["slice"]) == ["even", "odd"]
    printed = run(frame, "--show", "stand-ins")
    assert list(table(printed))[:4] == ["source", "winning_rate", "advantage", "passes"]
    assert "Yes: 'good' can stand in" in printed.err
    assert "'poor' can't stand in: it matches 0 of 3 members." in printed.err
    assert len(table(run(frame, "--show", "stand-ins", "--by", "half"))) == 10
    assert len(table(run(frame, "--show", "for-people", "--target", "0.99"))) == 200
    assert "Yes: “good” can stand in" in run(frame, "--show", "report").out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--level", "95"], "such as 0.95"),
        (["--show", "stand-ins"], "--reference"),
        (["--by", "x"], "no item column 'x'"),
    ],
)
def test_refusals_name_the_cause(run, flags, cause):
    assert cause in run(panel(40).to_frame(), *flags, status=2).err


def test_differences_between_the_measures_are_explained():
    rng = np.random.default_rng(0)
    rare = eotdash.Agreement({"": matrix_votes((rng.random((300, 3)) < 0.05).astype(int))})
    assert re.search(
        r"can't be told from chance.*The class '0' has 9\d% of the votes.*AC1.* is 0\.[89]", rare.summary
    )
    graded = rng.integers(1, 6, size=(200, 1)) + np.array([0, 0, 2])
    lenient = eotdash.Agreement({"": changed(matrix_votes(graded, 8), ordered=True)})
    assert re.search("ordinal alpha.*near miss.*grade higher.* to 1.00", lenient.summary)
    assert "AC1" not in eotdash.Agreement({"": panel()}).summary


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_any_small_set_has_every_table_and_sentence(seed):
    """With one source, one class, one item, no overlap, repeats, or no one outside the reference."""
    sources, classes, items = (1, 2, 3, 5)[seed % 4], (3, 1, 2)[seed % 3], (1, 4, 40, 2, 60)[seed % 5]
    cells = noisy_table([1 - seed % 7 / 7] * sources, items, classes, (0, 0, 0.7)[seed // 4], seed)
    votes = with_repeats(matrix_votes(cells, classes)) if seed % 2 else matrix_votes(cells, classes)
    found = eotdash.Agreement({"": changed(votes, ordered=seed > 4, reference=("0", "1"), groups={"0": "a"})})
    assert all(
        isinstance(getattr(found, name), pd.DataFrame) for name in TABLES[: None if sources > 2 else 5]
    )
    assert not re.search(r"\b(nan|inf)\b|<NA>", found.summary + found.report + found.table("latex"))
    measures = found.measures.dropna()
    assert (measures["low"] <= measures["value"]).all()
    assert (measures["value"] <= measures["high"]).all()


def test_a_fit_has_stand_ins_only_with_a_reference(saved_project, tmp_path):
    plain = saved_project.diagnosis(saved_project.fits()[0], meetings=False)
    judged = replace(plain, votes=changed(plain.votes, reference=plain.votes.sources[:3]))
    result = eotdash.Result(judged)
    result.save(tmp_path)
    written = pd.read_csv(tmp_path / "stand_ins.csv")
    assert list(written["source"]) == list(result.stand_ins["source"])
    assert not written.set_index("source").loc["source 5", "passes"]
    assert (tmp_path / "for_people.csv").read_text().startswith("item,")
    assert "- 'source 5' can't stand in" in "\n".join(fit_summary(judged))
    eotdash.load(tmp_path).report(tmp_path)
    team = (tmp_path / "team.html").read_text("utf-8")
    assert "“source 5” can&#39;t stand in" in team
    assert "We measured agreement among 5" in team

    eotdash.Result(plain).save(tmp_path)
    assert eotdash.Result(plain).stand_ins is None
    assert not (tmp_path / "stand_ins.csv").exists()


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    panel().to_frame().to_csv(tmp_path / "votes.csv", index=False)
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/agreement.md").read_text("utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.S)[0])
    assert "95% confidence" in capsys.readouterr().out
