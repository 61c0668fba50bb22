"""Decisions follow their items and sources by id, and each step of Undo is one thing that was done."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.coaching.decisions import Decision, under_names
from eotdash.analysis.coaching.meetings import decisions_of, guideline_list
from eotdash.analysis.fit_comparison import compare_fits
from eotdash.errors import InputError
from eotdash.readers.batches import add_batch, without_round
from eotdash.votes import Votes
from eotdash.workspace.archive import import_project
from eotdash.workspace.changes import what_changed


def a_round(first, text):
    items = [str(number) for number in range(first, first + 3)]
    frame = pd.DataFrame([(item, who, who[0]) for item in items for who in ("ann", "bob")])
    votes = Votes.from_frame(frame.set_axis(["item", "source", "label"], axis=1))
    return votes.with_columns(pd.DataFrame({"text": [f"{text} {item}" for item in items]}))


def save_as_format_2(project, *records):
    old = [{"voted": "a", "other": "b", "verdict": "unclear", "note": "Vague"} | each for each in records]
    (project.folder / "decisions.json").write_text(json.dumps({"version": 2, "decisions": old}))


def rename(project, **names):
    project.change_all_votes(lambda votes: votes.with_roster(votes.roster.renamed(names)))


def test_the_next_round_does_not_inherit_the_decisions_of_one_that_was_removed(shelf):
    project = shelf.create(add_batch(a_round(0, "First"), a_round(10, "Second"), "second"), "Rounds")
    for item in ("0", "10"):
        project.record(Decision("ann", item, "a", "b", "wrong", "Vague"))
    project.change_votes(lambda votes: without_round(votes, "second"))
    project.change_votes(lambda votes: add_batch(votes, a_round(10, "Third"), "third"))
    votes = project.votes()
    assert "10" in votes.items.names
    assert guideline_list(votes, project.decisions())["item"].tolist() == ["0"]

    project.record(Decision("ann", votes.items.ids[-1], "a", "b", "unclear"))
    assert guideline_list(votes, project.decisions())["text"].tolist() == ["First 0", "Third 12"]


def test_nor_those_of_a_round_that_an_older_release_removed(shelf):
    project = shelf.create(a_round(0, "First"), "Rounds")
    save_as_format_2(project, {"source": "ann", "item": "10"})
    project.change_votes(lambda votes: add_batch(votes, a_round(10, "Third"), "third"))
    assert len(project.decisions()) == 1
    assert guideline_list(project.votes(), project.decisions()).empty


def test_an_old_decision_may_name_its_source_by_any_former_name_and_then_keeps_to_it(shelf):
    project = shelf.create(a_round(0, "First"), "Renamed")
    rename(project, ann="anna")
    rename(project, anna="Anna K")
    save_as_format_2(project, *({"source": name, "item": "0"} for name in ("ann", "anna", "Anna K")))
    assert {each.source for each in project.decisions()} == {"ann"}
    rename(project, **{"Anna K": "bob", "bob": "anna"})
    assert [each.source for each in under_names(project.decisions(), project.votes())] == ["bob"] * 3


@pytest.mark.parametrize("damage", [{"verdict": "maybe"}, {"item": 7}, {"extra": ""}, {"source_id": "ann"}])
def test_a_damaged_decision_is_refused(shelf, damage):
    project = shelf.create(a_round(0, "First"), "Damaged")
    save_as_format_2(project, {"source": "ann", "item": "0"} | damage)
    with pytest.raises(InputError):
        project.decisions()


def test_undo_takes_back_a_notes_edit_and_leaves_the_verdict(shelf):
    project = shelf.create(a_round(0, "First"), "Notes")
    note = Decision("ann", "0", "a", "b", None, time="2024-01-01T10:00:00+00:00")
    steps = [(None, "V"), (None, "Vague"), ("wrong", "Vague"), ("wrong", "Vague, a"), ("wrong", "Vague, ask")]
    for verdict, text in steps:
        project.record(replace(note, verdict=verdict, note=text))
    project.record(replace(note, verdict="wrong", note="Asked", time="2024-01-02T10:00:00+00:00"))
    for expected in (steps[4], steps[2], steps[1]):
        project.undo()
        standing = decisions_of(project.decisions(), "ann")["0"]
        assert (standing.verdict, standing.note) == expected


def test_fits_are_compared_by_source_under_todays_names(shelf):
    project = import_project(shelf, Path(__file__).with_name("version_2.eotdash").read_bytes())
    rename(project, a="b", b="a")
    before, after = map(project.diagnosis, project.fits())
    found = compare_fits(before, after, project.votes().roster).sources.set_index("source")
    assert sorted(found.index) == ["a", "b", "c", "judge"]
    assert np.isfinite(found["change"]).all()
    assert found.loc["b", "accuracy_before"] == before.sources.set_index("source").loc["a", "accuracy"]


def test_a_source_that_is_left_out_stays_so_when_names_are_swapped(saved_project):
    rename(saved_project, **{"source 5": "source 1", "source 1": "source 5"})
    shown = saved_project.shown_fit()
    assert saved_project.settings().exclude == saved_project.left_out_of(shown) == ("source 1",)
    assert what_changed(saved_project.renamed(shown.request), saved_project.request()) == []
