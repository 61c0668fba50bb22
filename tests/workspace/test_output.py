"""Result folders: nothing of the user's is replaced, and a kill never mixes two results."""

import itertools
import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import eotdash.api.result
from eotdash.cli.main import main
from eotdash.workspace import fit_folder
from eotdash.workspace.disk import files
from eotdash.workspace.disk.output import FileSet

VOTES = "item,source,label\n" + "".join(f"-Q{i},{s},{'ab'[i % 2]}\n" for i in range(12) for s in "xyz")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text(VOTES + "-Q0,w,skip\n")
    return tmp_path


@pytest.fixture
def old(here):
    """What `eotdash fit` and `eotdash report` wrote in format 1, from simulated votes."""
    shutil.unpack_archive(Path(__file__).with_name("version_1_results.zip"), "old")
    return Path("old")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("mine", "command", "cause"),
    [
        ("labels.csv", "fit labels.csv --out .", "is an input"),
        ("sources.csv", "fit votes.csv --out .", "did not write it"),
        ("team.html", "report votes.csv --out .", "did not write it"),
        ("file", "fit votes.csv --out file/inside", "Could not write"),
    ],
)
def test_refused_before_fitting(mine, command, cause, here, capsys, monkeypatch):
    monkeypatch.setattr("eotdash.workspace.fitting.fit_votes", None)
    Path(mine).write_text(VOTES)
    before = contents(here)
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
    assert contents(here) == before


def test_a_refit_replaces_its_own_files_unless_they_were_edited(here):
    for _ in range(2):
        assert main(["fit", "votes.csv", "--out", "."]) == 0
    assert "'skip'" in json.loads(Path("fit.json").read_text())["notes"][-1]
    assert "'skip'" in eotdash.load(".").notes[-1]
    assert pd.read_parquet("labels.parquet")["item"][0] == "-Q0"
    with Path("labels.csv").open("a") as labels:
        labels.write("mine,a,decided,a,1,0\n")
    with pytest.raises(eotdash.InputError, match="changed since"):
        eotdash.load(".").save(".")


def test_a_folder_of_format_1_opens_whole(old):
    result, stored = eotdash.load(old), pd.read_csv(old / "labels.csv", dtype=str, keep_default_na=False)
    assert result.labels["item"].tolist() == stored["item"].tolist()
    decided = stored["label"] != ""
    assert result.labels["label"][decided].tolist() == stored["label"][decided].tolist()
    assert result.costs["cost"].tolist() == pytest.approx(pd.read_csv(old / "costs.csv")["cost"].tolist())
    assert result.summary["gold"].items() >= json.loads((old / "fit.json").read_text())["gold"].items()
    assert result.sources.sort_values("health")["source"].iloc[0] == "source 5"
    assert result.diagnosis.votes.items.columns["text"][1] == "Simulated text nº 1"
    new = pd.DataFrame({"item": "new", "source": ["Source 1", "source 2 "], "label": "eggs"})
    prediction = result.predict(new)
    assert (prediction.labels["label"][0], prediction.warnings) == ("eggs", ())


def test_writing_over_format_1_takes_away_the_reports_of_sources_that_are_gone(old):
    (old / "sources/feedback-mine.html").write_text("My own notes")
    assert main(["fit", "votes.csv", "--out", "old"]) == main(["report", "old", "--out", "old"]) == 0
    reports = {path.stem.removeprefix("feedback-") for path in (old / "sources").iterdir()}
    assert reports == {"mine", "x", "y", "z"}


class Killed(BaseException):
    pass


def test_a_kill_at_any_step_leaves_one_whole_set(tmp_path, monkeypatch):
    names = ("a.csv", "b.csv", "saved/c.npz")
    for step in itertools.count():
        output = FileSet(tmp_path / str(step), "test", dict.fromkeys(names))
        output.write((name, b"old") for name in names)
        with monkeypatch.context() as patch:
            calls = itertools.count()

            def mortal(real, calls=calls, step=step):
                def call(*args, **keywords):
                    if next(calls) >= step:
                        raise Killed
                    return real(*args, **keywords)

                return call

            for method in ("replace", "unlink"):
                patch.setattr(Path, method, mortal(getattr(Path, method)))
            try:
                output.write((name, b"new") for name in names)
                break
            except Killed:
                pass
        assert len({output.path(name).read_bytes() for name in names}) == 1
        assert len({path.read_bytes() for name in names if (path := output.folder / name).exists()}) <= 1
        output.write((name, b"next") for name in names)
        assert {(output.folder / name).read_bytes() for name in names} == {b"next"}
    assert step > 2 * len(names)


def test_a_save_waits_for_a_reader_as_it_must_on_windows(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def busy(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(Path, "replace", busy)
    files.write_json(tmp_path / "a.json", {"saved": True})
    assert files.read_json(tmp_path / "a.json") == {"saved": True}


@pytest.mark.slow
def test_a_folder_loads_while_it_is_written_again_and_again(old):
    result, stop = eotdash.load(old), threading.Event()
    files_of_fit = result.files()

    def write():
        while not stop.is_set():
            fit_folder.save(Path("busy"), files_of_fit.items())
            time.sleep(0.005)

    fit_folder.save(Path("busy"), files_of_fit.items())
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            assert {eotdash.load("busy").items for _ in range(40)} == {result.items}
        finally:
            stop.set()
        writing.result()


def test_loading_leaves_a_folder_as_it_is(old):
    before = contents(old)
    eotdash.load(old)
    assert contents(old) == before
