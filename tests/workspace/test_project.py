import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eotdash.analysis.coaching.decisions import Decision, under_names
from eotdash.errors import InputError
from eotdash.readers.roster import renamed
from eotdash.settings import Settings
from eotdash.votes import UNKNOWN, Votes
from eotdash.votes.votes import PER_VOTE
from eotdash.workspace.changes import what_changed
from eotdash.workspace.disk import files
from eotdash.workspace.project import Project
from tests.changing import changed


def decision(item, note=""):
    return Decision("source 1", item, "spam", "eggs", "wrong", note)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_version_1_project_opens_whole(saved_project):
    votes = saved_project.votes()
    assert saved_project.name == "Simulated team, format 1"
    assert (len(votes), len(votes.items), len(votes.sources)) == (295, 60, 5)
    assert (votes.classes, votes.batches) == (("spam", "NA", "eggs"), ("first", "second"))
    assert (votes.items.names[7], votes.question.default_class) == ("007", "eggs")
    assert votes.time[-1] == np.datetime64("2024-03-03T19:00:00")
    assert ((votes.known.gold.labels != UNKNOWN).sum(), (votes.known.anchors.labels != UNKNOWN).sum()) == (
        20,
        1,
    )
    assert pd.isna(votes.items.columns["text"][0])
    assert votes.items.columns["text"][1] == "Simulated text nº 1"
    assert saved_project.settings() == Settings(seed=1, temperature=0.005, lam=100.0, exclude=("source 5",))
    assert [(made.item, made.verdict, made.note) for made in saved_project.decisions()] == [
        ("001", "wrong", "See the guidelines."),
        ("002", "right", ""),
        ("003", "unclear", "Ambiguous."),
    ]

    assert saved_project.questions() == {"": saved_project}
    assert saved_project.all_votes()[""].to_frame().equals(votes.to_frame())
    first, second = map(saved_project.diagnosis, saved_project.fits())
    assert saved_project.shown_fit().number == 2
    assert first.sources.sort_values("health")["source"].iloc[0] == "source 5"
    assert second.votes.sources == votes.sources[:4]
    assert second.labelling.answers.table()["label"][[1, 2, 59]].tolist() == ["NA", "eggs", "eggs"]
    for fit in (first, second):
        with np.load(saved_project.folder / f"fits/{1 + (fit is second)}.npz") as stored:
            free = fit.votes.known.anchors.labels == UNKNOWN
            assert np.abs(fit.consensus.probabilities - stored["soft_labels"])[free].mean() < 0.02
            np.testing.assert_array_equal(fit.confusions.costs, stored["cost"])


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(*[st.text(max_size=5)] * 3), min_size=1, max_size=8), st.none() | st.text())
def test_every_field_of_any_votes_comes_back(shelf, rows, text):
    votes = Votes.from_frame(pd.DataFrame(rows, columns=["item", "source", "label"]))
    info = pd.DataFrame({"text": [text] * len(votes.items)}, dtype="str")
    votes = changed(votes, item_info=info, default_class=votes.classes[0])
    votes = votes.with_known(votes.known.plus([0], [0], teaches=True, origin=1, chance=2.5, via=text or ""))
    loaded = shelf.create(votes, "any").votes()
    pd.testing.assert_frame_equal(loaded.items.columns, info)
    assert (loaded.items.ids, loaded.roster, loaded.question) == (
        votes.items.ids,
        votes.roster,
        votes.question,
    )
    pd.testing.assert_frame_equal(loaded.known.entries, votes.known.entries)
    for name in ("batches", *PER_VOTE):
        np.testing.assert_equal(getattr(loaded, name), getattr(votes, name))


def test_rename_and_delete(shelf, saved_project):
    twin = shelf.create(saved_project.votes(), saved_project.name)
    assert twin.name == "Simulated team, format 1 (2)"
    twin.rename(" ../other ")
    assert [project.name for project in shelf.projects()] == ["../other", saved_project.name]
    shelf.delete(twin)
    with pytest.raises(InputError, match="deleted"):
        twin.record(decision("001"))
    assert list(shelf.folder.iterdir()) == [saved_project.folder]


def test_an_id_from_the_address_bar_stays_on_the_shelf(shelf, saved_project):
    assert shelf.find(saved_project.id) == saved_project
    assert shelf.find(f"../projects/{saved_project.id}") is None
    assert shelf.find(str(saved_project.folder)) is None


def test_a_project_from_a_newer_version_is_refused_and_left_untouched(shelf, saved_project):
    (saved_project.folder / "project.json").write_text(json.dumps({"version": 99, "new": "layout"}))
    before = contents(shelf.folder)
    for act in (
        saved_project.votes,
        saved_project.mark_opened,
        lambda: saved_project.record(decision("001")),
    ):
        with pytest.raises(InputError, match="newer eotdash"):
            act()
    assert shelf.projects() == []
    assert "Upgrade" in shelf.refused()[saved_project]
    assert contents(shelf.folder) == before


def test_tabs_that_write_at_once_lose_nothing(saved_project):
    def tab(number):
        own = Project(saved_project.folder)
        own.record(decision(f"{number:03}", str(number)))
        own.change_votes(lambda votes: votes.with_gold({f"{30 + number:03}": "NA"}))
        own.change_settings(**({"seed": 7} if number % 2 else {"psi": 0.1}))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(tab, range(24)))
    assert sorted(int(made.note) for made in saved_project.decisions()[3:]) == list(range(24))
    assert (saved_project.votes().known.gold.labels[30:54] == 1).all()
    assert (saved_project.settings().seed, saved_project.settings().psi) == (7, 0.1)


def test_undo_takes_back_the_named_decision_or_the_last(saved_project):
    first, second, third = saved_project.decisions()
    assert saved_project.undo(first) == first
    assert saved_project.undo(first) is None
    assert saved_project.undo() == third
    assert saved_project.decisions() == [second]


def test_a_kill_in_mid_write_leaves_the_old_file(saved_project):
    script = """
import os, pathlib, sys
from eotdash.workspace.disk.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(b'{"version": 1, "na')
    file.flush()
    os._exit(9)
"""
    before = saved_project.manifest()
    assert (
        subprocess.run([sys.executable, "-c", script, saved_project.folder / "project.json"]).returncode == 9
    )
    assert saved_project.manifest() == before


@pytest.mark.parametrize("files_written", range(3))
def test_a_fit_that_is_cut_off_between_its_files_changes_nothing(saved_project, monkeypatch, files_written):
    posterior, before = saved_project.diagnosis(saved_project.shown_fit()).posterior, saved_project.manifest()
    allowed = iter(range(files_written))

    def fill_the_disk(descriptor):
        if next(allowed, None) is None:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files.os, "fsync", fill_the_disk)
        with pytest.raises(InputError, match="No space left"):
            saved_project.add_fit(saved_project.request(), posterior)
    assert saved_project.manifest() == before
    saved = saved_project.add_fit(saved_project.request(), posterior)
    np.testing.assert_array_equal(saved_project.diagnosis(saved).posterior.cost, posterior.cost)


def test_gold_added_later_scores_the_fit_without_making_it_old(saved_project):
    saved_project.change_votes(lambda votes: votes.with_gold({"050": "NA"}))
    saved = saved_project.shown_fit()
    assert saved_project.diagnosis(saved).votes.known.gold.labels[50] == 1
    assert what_changed(saved.request, saved_project.request()) == []


def test_an_earlier_fit_keeps_its_votes_and_is_marked_old(saved_project):
    saved_project.change_votes(lambda votes: votes.without_sources(["source 5"]))
    saved_project.record(decision("010"))
    saved_project.record(decision("an item of no batch"))
    saved_project.change_settings(temperature=None)
    assert len(saved_project.diagnosis(saved_project.fits()[0]).votes) == 295
    votes = saved_project.diagnosis(saved_project.fits()[0]).votes
    picked = votes.known.anchors.has_label & ~votes.known.anchors.unpicked.has_label
    assert np.array(votes.items.names)[picked].tolist() == ["001", "002", "010"]
    assert what_changed(saved_project.shown_fit().request, saved_project.request()) == [
        "the votes",
        "T from 0.005 to auto",
        "1 source brought back",
    ]


def test_going_back_to_a_fit_and_deleting_one(saved_project):
    first, second = saved_project.fits()
    saved_project.go_back_to(first)
    assert (saved_project.shown_fit(), saved_project.settings()) == (first, Settings(lam=100.0))
    with pytest.raises(InputError, match="can't be deleted"):
        saved_project.delete_fit(first)
    saved_project.go_back_to(second)
    saved_project.delete_fit(first)
    assert saved_project.fits() == (second,)
    assert sorted(path.name for path in saved_project.folder.glob("fits/*")) == ["2.json", "2.npz"]


def test_a_renamed_source_keeps_its_decisions_and_stays_left_out(saved_project):
    met, [left_out] = saved_project.decisions()[0].source, saved_project.settings().exclude
    saved_project.change_all_votes(lambda votes: renamed(votes, {met: "Met", left_out: "Gone"}))
    assert under_names(saved_project.decisions(), saved_project.votes())[0].source in ("Met", "Gone")
    assert saved_project.settings().exclude == ("Gone",)
    assert saved_project.undo(saved_project.decisions()[0]) is not None
