import re

import pytest

from eotdash.examples import judges
from tests.changing import changed
from tests.coached import judges_fit
from tests.driving import press, said

VOTES = judges.simulate()


@pytest.fixture
def project(save_project):
    return save_project(judges_fit())


def on_show(app):
    return next(text.value.strip("*`") for text in app.markdown if "`question" in text.value)


def answer(app):
    return press(app, f"`{VOTES.classes[VOTES.known.gold.labels[VOTES.items.names.index(on_show(app))]]}`")


def test_measuring_is_blind_saved_at_once_and_needs_no_refit(project, open_page):
    assert "the votes can't say which is right" in said(open_page("health"))
    app = press(open_page("health"), "Check some items")
    app = open_page("check") if app.title[0].value == "Check" else None
    first = on_show(app)
    assert "judge" not in said(app)
    fields = VOTES.items.columns.iloc[VOTES.items.names.index(first)]
    assert [text.value for text in app.text] == [*fields, "Project: Test project"]
    assert on_show(press(press(app, "Skip"), "Undo")) == first
    for _ in range(30):
        answer(app)
    assert "from 30 random items" in said(app)
    (first,) = re.findall(r"(`judge [78]`) ranks first", said(app))
    health = said(open_page("health"))
    assert health.index("`judge ") == health.index(first)
    assert "older fit" not in health


def test_settled_items_teach_but_are_not_counted(project, open_page):
    app = open_page("check").segmented_control[0].set_value("labels").run()
    item = on_show(app)
    assert "Votes:" in said(app.toggle[0].set_value(True).run())
    answer(app)
    diagnosis = project.diagnosis(project.shown_fit())
    assert (len(diagnosis.votes.known), diagnosis.measures.accuracy) == (1, None)
    assert on_show(press(app, "Undo")) == item


def test_one_click_lets_gold_teach_and_another_takes_it_back(project, open_page):
    project.change_votes(lambda votes: changed(votes, gold=VOTES.known.gold.labels))
    app = open_page("labels")
    assert app.warning[0].value.startswith("The sources share mistakes")
    before = app.metric[0].value
    assert "cross-validated" in said(press(app, "Let them correct the other labels"))
    assert float(before[:-1]) < float(app.metric[0].value[:-1]) < 100
    assert press(app, "Keep them for scoring only").metric[0].value == before
