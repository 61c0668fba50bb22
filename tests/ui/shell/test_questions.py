"""The dashboard with several questions."""

import pytest

from eotdash.analysis.coaching.decisions import Decision
from eotdash.workspace.reopening import reports_of
from tests.driving import named, press, said
from tests.forms import QUESTIONS, fitted, fitted_project, form


@pytest.fixture
def project(shelf):
    return fitted_project(shelf)


@pytest.fixture
def started(monkeypatch):
    """The questions of each fit that was asked for. None runs."""
    asked = []
    monkeypatch.setattr("eotdash.ui.shell.jobs.start", lambda name, job, due: asked.append(list(due)))
    return asked


def upload(app, frame, label="Files of votes"):
    return (
        named(app.file_uploader, label)
        .set_value([("may.csv", frame.to_csv(index=False).encode(), "text/csv")])
        .run()
    )


def test_one_question_shows_nothing_of_it(open_page, saved_project):
    for page in ("health", "labels"):
        app = open_page(page)
        assert "question" not in said(app).lower()
        assert "Question" not in [box.label for box in app.selectbox]


def test_one_click_fits_them_all(open_page, started):
    press(upload(open_page("data"), form()[0]), "Fit these 5 questions")
    assert started == [QUESTIONS]


def test_the_overview_leads_and_the_selector_moves_the_page_and_the_address(open_page, project):
    app, accuracy = open_page("health"), project.questions()["accuracy"]
    assert "`eli` is clearly weaker on `accuracy`" in said(app)
    named(app.selectbox, "Question").set_value(accuracy.id).run()
    assert "`eli` ranks last" in said(app)
    assert accuracy.id in app.query_params["project"]
    assert named(open_page("labels", project=accuracy.id).selectbox, "Question").value == accuracy.id


def test_a_meeting_offers_only_the_persons_questions_and_names_no_colleague(open_page, shelf):
    names = {"first": "fluency", "Ben_may": "accuracy", "third": "topics: view"}
    project = shelf.create({name: fitted().votes[own] for name, own in names.items()}, "Reviews")
    for name in ("Ben_may", "third"):
        each = project.questions()[name]
        each.add_fit(each.request(), fitted()[names[name]].diagnosis.posterior)
    app = open_page("coach", source="eli")
    assert app.title[0].value == "Feedback for eli"
    assert named(app.selectbox, "Question").options == ["Question 1", "third"]
    assert "ben" not in reports_of(*project.shown_fits()["third"]).person("eli").lower()


def test_a_round_that_names_no_question_waits_for_one(open_page, project, started):
    plain = form(4, 100)[0][["item", "rater", "accuracy"]].rename(columns={"accuracy": "label"})
    app = upload(open_page("data", add="round"), plain)
    assert "Add and fit" not in [button.label for button in app.button]
    named(app.selectbox, "Which question do they answer?").set_value("accuracy").run()
    press(app, "Add and fit")
    assert [len(votes) for votes in project.all_votes().values()] == [300, 320, 300, 300, 300]
    assert started == [["accuracy"]]


def test_an_option_that_nobody_ticks_in_a_round_is_no(open_page, project, started):
    later = form(4, 100)[0][["item", "rater"]].assign(topics=["price", "view"] * 10)
    press(upload(open_page("data", add="round"), later), "Add and fit")
    assert project.all_votes()["topics: staff"].to_frame()["label"][300:].tolist() == ["no"] * 20


def test_new_votes_are_labelled_on_every_question(open_page, project):
    app = upload(open_page("labels", tab="Label new votes"), form(4, 100)[0], "Files of new votes")
    assert app.dataframe[-1].value["question"].unique().tolist() == QUESTIONS


def test_a_reference_holds_for_every_question(open_page, project):
    named(open_page("data").multiselect, "Reference").set_value(["ana", "ben"]).run()
    assert {votes.roster.reference for votes in project.all_votes().values()} == {("ana", "ben")}


def test_the_teams_list_has_the_decisions_of_every_question(open_page, project):
    project.questions()["accuracy"].record(Decision("eli", "i1", "ham", "eggs", "unclear", "Vague"))
    app = open_page("coach", tab="Team")
    assert "left 1 item for the guidelines" in said(app)
    assert app.dataframe[0].value[["Note", "Question"]].to_numpy().tolist() == [["Vague", "accuracy"]]
