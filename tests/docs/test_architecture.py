"""The contributors' page names only what exists, and its examples work as they stand."""

import io
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from eotdash.analysis.findings import kinds
from eotdash.analysis.findings.review import Review
from eotdash.calibration import evidence
from eotdash.calibration.design import Design
from eotdash.readers import open as filetypes
from eotdash.readers.open.files import modules_in
from tests.coached import team_fit
from tests.reading import read_files

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
PAGE, FINDING, EVIDENCE, FILE_FORMAT = re.findall(r"```python\n(.*?)```", TEXT, re.S)


def test_every_path_and_function_exists():
    paths = re.findall(r"`((?:eotdash|tests)/[\w/.]*)`", TEXT)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    placed = re.findall(r"`(\w+)` (?:in|from) `([\w/]+\.py)`", TEXT)
    assert len(placed) > 10
    for name, path in placed:
        assert re.search(rf"(def|class) {name}\b", (ROOT / path).read_text(encoding="utf-8")), name


def test_a_page_is_one_file(saved_project, open_page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    (tmp_path / "pages/24_Weakest.py").write_text(PAGE)
    monkeypatch.setattr("eotdash.ui.shell.page_files.dashboard_folder", lambda: tmp_path)
    worst = saved_project.diagnosis(saved_project.shown_fit()).ranking.worst_first[0]
    assert any(text.value.startswith(f"Start with `{worst}`") for text in open_page("weakest").markdown)


def test_a_finding_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "idle.py").write_text(FINDING)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    monkeypatch.setitem(sys.modules, f"{kinds.__name__}.idle", None)
    del sys.modules[f"{kinds.__name__}.idle"]
    review = Review(team_fit().review.checks)
    assert [each.source for each in review.findings if each.kind.flag == "idle"] == ["annotator 14"]


def test_a_kind_of_evidence_is_one_file(tmp_path, monkeypatch, request):
    sight = team_fit().labelling.calibrated.layer.sight
    (tmp_path / "lone.py").write_text(EVIDENCE)
    monkeypatch.setattr(evidence, "__path__", [*evidence.__path__, str(tmp_path)])
    evidence.blocks.cache_clear()
    request.addfinalizer(evidence.blocks.cache_clear)
    assert list(Design.of(sight).block).count("lone votes") == 1


@pytest.fixture
def with_feather(tmp_path, monkeypatch):
    (tmp_path / "feather.py").write_text(FILE_FORMAT)
    monkeypatch.setattr(filetypes, "__path__", [*filetypes.__path__, str(tmp_path)])
    modules_in.cache_clear()
    yield
    modules_in.cache_clear()
    sys.modules.pop(f"{filetypes.__name__}.feather", None)


@pytest.mark.usefixtures("with_feather")
def test_a_file_format_is_one_file():
    frame = pd.DataFrame({"item": list("xxy"), "source": ["ann", "bob", "ann"], "label": list("abb")})
    frame.to_feather(saved := io.BytesIO())
    assert read_files([("votes.feather", saved.getvalue())]).votes.to_frame().equals(frame)
