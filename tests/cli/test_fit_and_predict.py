"""The command line and the Python API, on votes of one size, so that they share compiled code."""

import contextlib
import io
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main

ROOT = Path(__file__).parents[2]
TRUTH = np.random.default_rng(0).integers(3, size=60)
NAMES = np.array(["ham", "spam", "eggs"])


def snorkel_matrix():
    rng = np.random.default_rng(1)
    right = rng.random((60, 5)) < [0.95, 0.9, 0.9, 0.85, 0.35]
    matrix = np.where(right, TRUTH[:, None], (TRUTH[:, None] + rng.integers(1, 3, (60, 5))) % 3)
    matrix[4] = -1
    return matrix


def long_frame():
    matrix = snorkel_matrix()
    item, source = np.nonzero(matrix >= 0)
    columns = {"item": [f"i{59 - i}" for i in item], "source": [f"s{s}" for s in source]}
    return pd.DataFrame(columns | {"label": NAMES[matrix[item, source]]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    long_frame().to_csv(folder / "votes.csv", index=False)
    gold = pd.DataFrame({"item": [f"i{59 - i}" for i in range(60)], "label": NAMES[TRUTH]})
    gold[["item"]].to_csv(folder / "items.csv", index=False)
    gold[10:].to_csv(folder / "gold.csv", index=False)
    pd.DataFrame({"item": ["i0"], "label": NAMES[TRUTH[59:] - 1]}).to_csv(folder / "anchor.csv", index=False)
    sides = [f"--{name}={folder / name}.csv" for name in ("items", "gold", "anchor")]
    options = ["--classes", "ham,spam,eggs", "--seed", "3", "--temperature", "auto"]
    assert main(["fit", str(folder / "votes.csv"), "--out", str(folder / "out"), *sides, *options]) == 0
    return folder


@pytest.fixture(scope="module")
def result():
    return eotdash.fit(snorkel_matrix(), classes=NAMES, gold=TRUTH)


def test_fit_writes_the_promised_tables(folder):
    labels, sources, costs = (pd.read_csv(folder / f"out/{n}.csv") for n in ("labels", "sources", "costs"))
    assert list(labels) == ["item", "label", "status", "majority", "p_ham", "p_spam", "p_eggs"]
    assert " ".join(sources) == (
        "source votes health health_low health_high health_paper accuracy accuracy_low accuracy_high flags "
        "rank rank_low rank_high standing gold_votes gold_accuracy gold_recall"
    )
    assert list(costs) == [
        "source",
        "true",
        "voted",
        "cost",
        "cost_low",
        "cost_high",
        "share",
        "share_low",
        "share_high",
    ]
    labels = labels.set_index("item")
    assert (len(labels), labels["status"]["i55"]) == (60, "no_votes")
    assert labels["label"]["i0"] == NAMES[TRUTH[59] - 1]
    assert sources.sort_values("health")["source"].iloc[0] == "s4"
    np.testing.assert_allclose(costs.groupby(["source", "true"])["cost"].sum(), 1, atol=1e-4)


def test_fit_json_has_resolved_settings_and_scores_no_anchor(folder):
    record = json.loads((folder / "out/fit.json").read_text())
    assert {"settings", "versions", "diagnostics", "warnings", "seconds"} <= record.keys()
    assert (record["settings"]["temperature"], record["settings"]["seed"]) == (0.01 / 4, 3)
    assert record["gold"]["items"] == 49
    assert record["gold"]["accuracy"] > 0.9


def test_predict_gives_the_fits_own_labels_for_its_own_votes(folder, capsys):
    assert main(["predict", str(folder / "out"), str(folder / "votes.csv")]) == 0
    predicted = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="item").drop("i0")
    fitted = pd.read_csv(folder / "out/labels.csv", index_col="item").loc[predicted.index]
    assert list(predicted) == list(fitted)
    assert (predicted.filter(like="p_") - fitted.filter(like="p_")).abs().to_numpy().max() < 1e-5


def test_predict_takes_anchors_as_told(folder, capsys):
    assert (
        main(["predict", *(f"{folder}/{n}" for n in ("out", "votes.csv")), f"--anchor={folder}/anchor.csv"])
        == 0
    )
    predicted = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="item")
    assert predicted["label"]["i0"] == NAMES[TRUTH[59] - 1] != predicted["majority"]["i0"]


@pytest.mark.parametrize("bad", [{"temperature": "hot"}, {"psi": None}, {"exclude": 9}])
def test_a_bad_keyword_is_an_input_error(bad):
    with pytest.raises(eotdash.InputError, match=r"must be a number|no source called '9'"):
        eotdash.fit(snorkel_matrix(), **bad)


def test_help_loads_no_table_library():
    script = (
        "import sys, eotdash.cli.main as m; m.build_parser(); print({'pandas', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"


def test_predict_matches_by_name_and_says_whom_it_left_out(folder, capsys, tmp_path):
    (tmp_path / "new.csv").write_text("item,source,label\na,s1,Eggs\na,s0,eggs\na,new,ham\nb,new,ham\n")
    assert main(["predict", str(folder / "out"), str(tmp_path / "new.csv")]) == 0
    printed = capsys.readouterr()
    table = pd.read_csv(io.StringIO(printed.out), keep_default_na=False)
    assert table.iloc[:, :4].to_numpy().tolist() == [
        ["a", "eggs", "decided", "eggs"],
        ["b", "", "no_votes", ""],
    ]
    assert "never seen 'new'" in printed.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit missing.csv --out x", "missing.csv"),
        ("fit votes.csv", "--out"),
        ("fit votes.csv --out votes.csv", "votes.csv"),
        ("fit votes.csv --out x --temperature hot", "hot"),
        ("fit votes.csv --out x --temperature nan", "temperature"),
        ("fit votes.csv --out x --lam 0", "lam"),
        ("fit votes.csv --out x --class-balance 0.5,0.5", "3 classes"),
        ("fit votes.csv --out x --exclude nobody", "nobody"),
        ("predict . votes.csv", "no saved fit"),
        ("--port 70000", "port"),
        ("--listen localhost", "--shared"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(folder, monkeypatch, capsys, command, cause):
    monkeypatch.chdir(folder)
    assert main(command.split()) == 2
    (line,) = (line for line in capsys.readouterr().err.splitlines() if not line.startswith("Read it as"))
    assert cause in line


def test_soft_labels_keep_the_order_of_a_snorkel_matrix(result):
    assert result.classes == tuple(NAMES)
    assert result.soft_labels.shape == (60, 3)
    np.testing.assert_allclose(result.soft_labels.sum(axis=1), 1, atol=1e-5)
    assert result.labels["status"][4] == "no_votes"
    assert (result.soft_labels.argmax(axis=1) == TRUTH).mean() > 0.9


def test_wide_and_long_frames_give_the_same_labels(result):
    long = long_frame()
    wide = long.pivot(index="item", columns="source", values="label").loc[long["item"].unique()]
    for frame in (long, wide):
        found = eotdash.fit(frame, classes=NAMES)
        assert found.items == tuple(wide.index)
        assert np.abs(found.soft_labels - np.delete(result.soft_labels, 4, axis=0)).mean() < 0.02


def test_class_balance_goes_by_name():
    balance = pd.Series({"spam": 0.2, "eggs": 0.3, "ham": 0.5})
    found = eotdash.fit(snorkel_matrix(), classes=NAMES, class_balance=balance, exclude=[4])
    assert found.summary["settings"]["class_balance"] == [0.5, 0.2, 0.3]
    assert found.sources["source"].tolist() == ["0", "1", "2", "3"]
    with pytest.raises(eotdash.InputError, match="exactly these classes"):
        eotdash.fit(snorkel_matrix(), class_balance=balance)


def test_a_saved_result_predicts_with_no_jax(result, tmp_path):
    result.save(tmp_path)
    script = f"""
import sys, numpy, eotdash, eotdash.cli.main
eotdash.cli.main.build_parser()
saved = eotdash.load({str(tmp_path)!r})
print(*saved.predict(numpy.array([[2, 2, -1, -1, 0], [1, 1, 1, -1, -1]])).labels["label"], len(saved.sources))
assert not {{"jax", "streamlit"}} & set(sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "eggs spam 5\n"


def test_the_examples_in_the_manual_run(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in {"votes": "votes", "gold": "gold", "new_votes": "votes"}.items():
        Path(f"{name}.csv").write_bytes((folder / f"{source}.csv").read_bytes())
    blocks = re.findall(r"```(python|sh)\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)
    assert {language for language, _ in blocks} == {"python", "sh"}
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        else:
            assert [main(shlex.split(line)[1:]) for line in code.splitlines()] == [0] * len(code.splitlines())


def test_the_examples_in_the_readme_run(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_bytes((folder / "votes.csv").read_bytes())
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"`eotdash (fit \S+ --out [^`]+)`", readme)
    (call,) = re.findall(r"`(eotdash\.fit\([^`]*\))`", readme)
    assert main(shlex.split(command)) == 0
    result = eval(call, {"eotdash": eotdash, "frame": pd.read_csv("votes.csv")})
    np.testing.assert_allclose(eotdash.load(command.split()[-1]).soft_labels, result.soft_labels, atol=1e-6)


@pytest.mark.parametrize("command", ["fit --help", "fit votes.csv --out 結果"])
def test_a_console_that_lacks_letters_is_no_crash(command, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with contextlib.suppress(SystemExit):
        main(command.split())
    sys.stdout.flush()
    assert b"fit" in sys.stdout.buffer.getvalue()
