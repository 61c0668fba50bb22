"""What 0.1.0 and 0.2.0 stored opens whole. Those releases wrote the fixtures, from simulated votes."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

import eotdash
from eotdash.votes import Origin
from eotdash.workspace.archive import export_project, import_project

HERE = Path(__file__).parent


@pytest.fixture(params=["as stored", "saved again"])
def project(request, shelf):
    project = import_project(shelf, (HERE / "version_2.eotdash").read_bytes())
    if request.param == "saved again":
        project.change_votes(lambda votes: votes.with_roster(votes.roster))
        project = import_project(shelf, export_project(project))
    return project


def test_a_project_of_format_2_keeps_its_votes_sources_and_fits(project):
    votes = project.votes()
    assert (len(votes), votes.batches, votes.items.columns["text"][3]) == (
        480,
        ("1", "second"),
        "Simulated ticket 3",
    )
    assert (votes.sources, votes.roster.ids) == (("a", "b", "c", "judge"), ("a", "b", "c", "d"))
    assert (votes.roster.groups["judge"], votes.roster.kinds["judge"], votes.roster.margin) == (
        "y",
        "model",
        0.1,
    )
    assert [len(project.diagnosis(fit).votes) for fit in project.fits()] == [320, 480]
    assert not project.needs_a_fit()
    assert [each.note for each in project.decisions()] == ["Read the last line.", ""]


def test_its_known_labels_keep_their_origins(project):
    known = project.diagnosis(project.shown_fit()).votes.known
    by_origin = known.anchors.entries.groupby("origin")["item"].agg(sorted).to_dict()
    assert by_origin == {
        Origin.FILE: [20, 21, 22, 23],
        Origin.DRAWN: [*range(10, 20), 40],
        Origin.PICKED: [30, 42],
    }
    assert known.gold.entries["item"].tolist() == list(range(12))


@pytest.mark.parametrize("version", [1, 2])
def test_a_result_folder_opens_with_its_items_and_sources(version, tmp_path):
    zipfile.ZipFile(HERE / f"version_{version}_results.zip").extractall(tmp_path)
    folder = next(tmp_path.rglob("fit.json")).parent
    result = eotdash.load(folder)
    labels, sources = (
        pd.read_csv(folder / f"{name}.csv", dtype="str", na_filter=False) for name in ("labels", "sources")
    )
    assert list(result.items) == labels["item"].tolist()
    assert result.sources["votes"].tolist() == sources["votes"].astype(int).tolist()
    assert result.labels["majority"].fillna("").equals(labels["majority"])
    result.save(folder)
    pd.testing.assert_frame_equal(eotdash.load(folder).sources, result.sources)


def test_a_rename_needs_no_refit(project):
    project.change_votes(lambda votes: votes.with_roster(votes.roster.renamed({"a": "first"})))
    assert not project.needs_a_fit()
    diagnosis = project.diagnosis(project.shown_fit())
    assert diagnosis.sources["source"][0] == diagnosis.confusions.table()["source"][0] == "first"
