"""Known labels on Data: whether they are random, and taking them back. Sheets that come back on Check."""

import numpy as np
import pytest

from eotdash.examples import judges
from tests.coached import judges_fit
from tests.driving import named, press, said

VOTES = judges.simulate()


@pytest.fixture
def project(save_project):
    return save_project(judges_fit())


def add_file(project, items, via):
    def add(votes):
        return votes.with_known(votes.known.plus(items, VOTES.known.labels[items], teaches=True, via=via))

    project.change_votes(add)


def accuracy(project):
    return project.diagnosis(project.shown_fit()).measures.accuracy


def test_a_file_measures_the_labels_only_once_it_is_said_to_be_random(project, open_page):
    add_file(project, np.arange(60), "expert.csv")
    app = open_page("data")
    assert "Were the 60 known labels in `expert.csv` drawn at random?" in said(app)
    assert accuracy(project) is None
    assert "drawn at random?" not in said(press(app, "Yes, at random"))
    assert accuracy(project).items == 60
    assert "drawn at random?" not in said(press(app, "They were not random"))
    assert accuracy(project) is None


def test_a_file_is_taken_back_and_another_stays(project, open_page):
    add_file(project, np.arange(60), "first.csv")
    add_file(project, np.arange(60, 70), "second.csv")
    press(open_page("data"), "Remove 60 labels for good")
    assert np.flatnonzero(project.votes().known.has_label).tolist() == list(range(60, 70))


def test_one_click_changes_the_kind_of_the_sources_with_no_refit(project, open_page):
    app = open_page("data")
    assert app.segmented_control[0].value == "model"
    app.segmented_control[0].set_value("person").run()
    assert set(project.diagnosis(project.shown_fit()).kinds) == {"person"}
    assert "older fit" not in said(open_page("health"))


def test_a_typo_in_a_sheet_is_asked_about_before_anything_is_added(project, open_page):
    app = open_page("check")
    sheet = b"item,label,sample\nquestion 001,A,random\nquestion 002,Bb,random\n"
    named(app.file_uploader, "The filled sheet").set_value(("sheet.csv", sheet, "text/csv")).run()
    assert "none of the classes" in said(app)
    assert len(project.votes().known) == 0
    named(app.selectbox, "`Bb` means").set_value("(no label)")
    press(app, "Add the labels")
    assert (len(project.votes().known), project.votes().classes) == (1, ("A", "B"))


def test_undo_takes_back_only_what_was_answered_for_the_same_aim(project, open_page):
    app = press(open_page("check"), "`A`")
    press(app.segmented_control[0].set_value("labels").run(), "`B`")
    press(app.segmented_control[0].set_value("random").run(), "Undo")
    assert [each.asked_for for each in project.given_labels()] == ["labels"]
    assert named(app.button, "Undo").disabled
