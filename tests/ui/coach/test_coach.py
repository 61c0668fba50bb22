import re
from dataclasses import replace

import numpy as np
import pytest

from eotdash.analysis.coaching.decisions import Decision, labelling_decisions
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.ui.shell.page_files import page_files
from tests.changing import changed
from tests.coached import team_fit
from tests.driving import press, said


def corrected_labels(decisions):
    return {each.item: each.label for each in labelling_decisions(decisions)}


def choose(app, label, value):
    return next(box for box in app.selectbox if box.label == label).set_value(value).run()


def test_a_third_class_a_change_of_mind_and_undo(save_project, open_page):
    project = save_project(team_fit())
    app = open_page("coach", source="annotator 07")
    choose(app, "If the vote was wrong, the right class is", "refund")
    assert project.decisions() == []
    press(app, "The vote was wrong")
    [first] = project.decisions()
    assert corrected_labels(project.decisions()) == {first.item: "refund"}

    press(press(app, "Previous"), "The vote was right")
    assert corrected_labels(project.decisions()) == {first.item: first.voted}
    press(app, "Undo")
    assert project.decisions() == [first]
    assert "**1 of " in said(app)


def test_undo_leaves_another_meetings_decisions_alone(save_project, open_page):
    project = save_project(team_fit())
    own, other = (Decision(f"annotator 0{n}", "ticket 0001", "bug", "refund", "wrong") for n in (7, 3))
    project.record(own)
    project.record(other)
    press(open_page("coach", source="annotator 07"), "Undo")
    assert project.decisions() == [other]


def test_an_image_at_an_address_waits_to_be_asked_for(save_project, open_page):
    fit = team_fit()
    info = fit.votes.items.columns.assign(image="https://example.org/a.png")
    save_project(Diagnosis.of(changed(fit.votes, item_info=info), fit.posterior))
    app = open_page("coach", source="annotator 07")
    assert not app.get("image")
    assert app.toggle[0].set_value(True).run().get("image")


def open_findings(open_page):
    app = open_page("health")
    app.session_state["health tab"] = app.tabs[1].label
    return app.run()


def test_findings_can_be_searched(save_project, open_page, monkeypatch):
    save_project(team_fit())
    monkeypatch.setattr("eotdash.ui.results.findings.A_PAGE", 2)
    app = choose(open_findings(open_page), "Search the findings", "Source: annotator 02")
    assert re.search("Swaps `(account|shipping)` and `(account|shipping)`", said(app))
    assert [button.label for button in app.button if "-badge[" in button.label] == [
        "`annotator 02` :orange-badge[swaps]"
    ]


def on_rounds(app):
    """AppTest forgets the open tab on every run."""
    app.session_state["coach tab"] = "Rounds"
    return app


def test_rounds_by_batch_by_date_and_with_one_round(save_project, open_page):
    fit = team_fit()
    save_project(fit)
    app = open_page("rounds")
    assert "1 got better, 1 got worse" in said(app)
    assert "**Better:** `annotator 04`" in said(app)
    assert len(app.get("vega_lite_chart")) == 1
    assert "**A confusion clearly shrank:** `annotator 04`" in said(app)
    assert "**Worse:** `annotator 04`" in said(choose(on_rounds(app), "Before", fit.votes.batches[1]))
    assert "1 got better, 1 got worse" in said(
        on_rounds(app).segmented_control[0].set_value("Before and after a date").run()
    )

    undated = np.full_like(fit.votes.time, np.datetime64("NaT", "s"))
    save_project(
        Diagnosis.of(
            replace(fit.votes, time=undated, batch=0 * fit.votes.batch, batches=("1",)), fit.posterior
        )
    )
    app = open_page("rounds")
    assert "only one round" in said(app)
    assert not app.dataframe
    assert press(on_rounds(app), "Add the next round").title[0].value == "Add the next round"


def test_rounds_waits_for_a_fit_that_has_the_new_round(save_project, open_page):
    project = save_project(team_fit())
    project.change_votes(lambda votes: replace(votes, batches=(votes.batches[0], "later")))
    app = open_page("rounds")
    assert "older fit" in said(app)
    assert not app.dataframe


@pytest.mark.parametrize("page", ["Meeting", "Team", "Rounds"])
def test_a_page_says_what_it_needs(page, save_project, open_page):
    assert "no votes yet" in said(open_page("coach", tab=page, source="nobody"))
    save_project(team_fit().votes)
    assert "not been fitted" in said(open_page("coach", tab=page, source="annotator 07"))


def test_a_finding_starts_a_meeting_that_names_no_colleague(save_project, open_page):
    fit = team_fit()
    save_project(fit)
    app = press(open_findings(open_page), "Start a meeting")
    shown = "\n".join([app.title[0].value, said(app), *(str(box.options) for box in app.selectbox)])
    assert app.title[0].value.startswith("Feedback for")
    assert sum(source in shown for source in fit.votes.sources) == 1
    assert not app.sidebar.text

    app.switch_page(str(page_files()["health"])).run()  # As the browser's Back button would.
    assert app.title[0].value.startswith("Feedback for")
    assert press(app, "End the meeting").title[0].value == "Coach"
    assert "source" not in app.query_params


def test_a_first_visit_says_whom_to_meet_and_why_and_then_who_is_next(save_project, open_page):
    fit = team_fit()
    project, gravest = save_project(fit), fit.review.faults[0]
    app = open_page("coach")
    assert [tab.label for tab in app.tabs] == ["Meeting", "Team", "Rounds"]
    assert f"Meet `{gravest.source}` first.\n**Nearly always votes" in said(app)
    press(press(press(app, "Start a meeting"), "The vote was wrong"), "End the meeting")
    assert project.decisions()[0].source == gravest.source
    assert f"Meet `{fit.review.faults[1].source}` next" in said(app)
    assert "guidelines need to set `billing` and `refund` apart" in said(open_page("coach", tab="Team"))


def test_a_meeting_saves_ids_shows_no_files_name_and_outlasts_a_rename(save_project, open_page):
    fit = team_fit()
    names = tuple(f"annotator 03/{number}" for number in range(len(fit.votes.items)))
    items = replace(fit.votes.items, names=names, ids=tuple(f"id of {name}" for name in names))
    project = save_project(Diagnosis.of(replace(fit.votes, items=items), fit.posterior))
    app = press(open_page("coach", source="annotator 07"), "The vote was wrong")
    shown = said(app) + app.dataframe[0].value.to_csv() + " ".join(str(each.key) for each in app.button)
    assert "annotator 03" not in shown

    project.change_votes(lambda votes: votes.with_roster(votes.roster.renamed({"annotator 07": "Gita"})))
    press(app.run(), "The vote was right")
    assert app.title[0].value == "Feedback for Gita"
    assert "2 items gone through" in said(app)
    assert {(each.source, each.item[:5]) for each in project.decisions()} == {("annotator 07", "id of")}
    assert len(project.diagnosis(project.shown_fit()).votes.known) == 2
