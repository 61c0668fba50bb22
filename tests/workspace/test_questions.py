"""A project with several questions."""

from pathlib import Path

import pandas as pd
import pytest

from eotdash.analysis.coaching.decisions import Decision
from eotdash.errors import InputError
from eotdash.readers.forms import add_round, with_sides, without_round
from eotdash.readers.table import Table
from eotdash.workspace.archive import export_project, import_project
from eotdash.workspace.fitting import due_fits, fit_due
from eotdash.workspace.reopening import reopen
from tests.changing import changed
from tests.forms import QUESTIONS, fitted_project, form, votes_by_question


@pytest.fixture
def project(shelf):
    return fitted_project(shelf)


def sizes(project):
    return {name: len(votes) for name, votes in project.all_votes().items()}


def test_each_question_keeps_its_own_work_through_an_export(shelf, project):
    accuracy = project.questions()["accuracy"]
    accuracy.record(Decision("eli", "i1", "ham", "eggs", "unclear", "Vague"))
    copy = import_project(shelf, export_project(accuracy))
    shelf.delete(accuracy)
    assert shelf.projects() == [copy]
    assert [len(each.decisions()) for each in copy.questions().values()] == [0, 1, 0, 0, 0]
    each, saved = copy.shown_fits()["accuracy"]
    assert each.diagnosis(saved).ranking.worst_first[0] == "eli"
    assert (shelf.find(each.id), shelf.find(f"{copy.id}.gone")) == (each, copy)
    assert reopen(Path(copy.name)).guidelines()[["note", "question"]].to_numpy().tolist() == [
        ["Vague", "accuracy"]
    ]


def test_settings_are_shared_and_only_what_is_old_is_fitted_again(project):
    accuracy = project.questions()["accuracy"]
    accuracy.change_settings(exclude=("eli",))
    assert list(due_fits(project)) == ["accuracy"]
    accuracy.change_settings(seed=4)
    assert (project.settings().seed, project.settings().exclude) == (4, ())
    assert list(due_fits(accuracy))[:2] == ["accuracy", "fluency"]


def test_a_question_that_is_refused_does_not_stop_the_others(shelf, project):
    votes = project.votes()
    lone = changed(votes, classes=("ham",), label=0 * votes.label)
    new = shelf.create({"lone": lone, "fluency": votes}, "New")
    with pytest.raises(InputError, match="'lone' was not fitted"):
        fit_due(due_fits(new))
    assert list(new.shown_fits()) == ["fluency"]


def test_a_fact_about_sources_reaches_every_question_or_none(project):
    project.change_all_votes(lambda votes: changed(votes, reference=("ana",)))
    assert {votes.roster.reference for votes in project.all_votes().values()} == {("ana",)}
    assert not any(each.needs_a_fit() for each in project.questions().values())
    before = project.manifest()
    with pytest.raises(InputError, match="no class"):
        project.change_all_votes(lambda votes: votes.with_gold({"i1": "ham"}))
    assert project.manifest() == before


def test_a_round_joins_each_question_once_and_can_be_removed(project):
    before = sizes(project)
    later = form(10, 100, 1)[0].query("rater != 'ben'")
    more = votes_by_question(
        later.assign(tone=later["accuracy"].to_numpy()[::-1], rater=later["rater"].str.upper())
    )
    project.change_questions(lambda old: add_round(old, more, "may"))
    assert sizes(project) == dict.fromkeys(QUESTIONS, 340) | {"tone": 40}
    assert project.all_votes()["tone"].sources == ("ana", "cleo", "dev", "eli")
    with pytest.raises(InputError, match="all of these votes already"):
        project.change_questions(lambda old: add_round(old, more, "again"))
    project.change_all_votes(lambda votes: without_round(votes, "may"))
    assert sizes(project) == before


def test_gold_goes_to_the_questions_that_it_names_or_else_to_the_open_one(project):
    def known(table):
        form, _ = with_sides(project.all_votes(), "accuracy", None, Table.from_frame(table), None)
        return [[v.classes[code] for code in v.known.labels if code >= 0] for v in form.values()]

    gold = pd.DataFrame({"item": ["i0", "i1"], "fluency": ["ham", ""], "topics": ["view;price", "staff"]})
    assert known(gold) == [["ham"], [], ["yes", "no"], ["no", "yes"], ["yes", "no"]]
    assert known(gold[["item"]].assign(label="eggs")) == [[], ["eggs", "eggs"], [], [], []]
