"""Health's answer, the view of a source, and a source that is alone."""

import numpy as np
import pytest

from benchmarks.sharing import WAYS, shared_out
from eotdash.examples.habits import mixing, sound
from eotdash.reports.team import Reports
from eotdash.reports.terminal import fit_summary
from eotdash.settings import Settings
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.coached import matrix_votes, team_fit, voting
from tests.driving import named, press, said


def test_the_answer_has_three_parts_and_its_button_starts_the_meeting(save_project, open_page):
    save_project(fit := team_fit())
    app = open_page("health")
    assert f"`{fit.ranking.first}` ranks first" in said(app)
    assert "labels to be right" in said(app)
    assert "Meet `annotator 11`" in said(app)
    assert press(app, "Start a meeting").title[0].value == "Feedback for annotator 11"


def test_a_model_is_offered_no_meeting(save_project, open_page):
    fit = team_fit()
    project = save_project(fit)
    project.change_votes(lambda votes: changed(votes, kinds=dict.fromkeys(votes.sources, "model")))
    assert [button.label for button in open_page("health").button] == ["Check some items"]


def test_a_finding_opens_its_source_at_its_items(save_project, open_page):
    save_project(fit := team_fit())
    app = open_page("health")
    app.session_state["health tab"] = app.tabs[1].label
    finding = fit.review.about("annotator 07")[0]
    app.run().session_state["health tab"] = app.tabs[1].label
    press(app, f"See the {len(finding.items)} items")
    listed = next(each.value for each in app.dataframe if "voted" in each.value)
    assert list(listed["item"]) == [fit.votes.items.names[item] for item in finding.items]
    assert set(listed["voted"]) == {"account"}
    assert {"Cost matrix", "Likely mistakes"} < {tab.label for tab in app.tabs}


def test_harder_items_are_said_on_health_and_in_the_view(save_project, open_page):
    save_project(fit_votes(shared_out(WAYS["one on the hard items"], 0), Settings()))
    app = open_page("health")
    assert "`source 000` had harder items" in said(app)
    assert "Its items were harder" in said(named(app.selectbox, "Open a source").select("source 000").run())


def alone(known, origin=Origin.DRAWN, **changes):
    truth, table = voting([mixing(sound(3, 0.95), 1, 2, 0.7, 0)], 600)
    gold = np.where(np.arange(600) < known, truth, -1)
    votes = changed(matrix_votes(table), gold=gold, origin=origin, sources=["judge"], **changes)
    return fit_votes(votes, Settings()), table[:, 0] == truth


@pytest.mark.parametrize("ordered", [False, True])
def test_one_source_is_told_of_no_team_and_no_ranking(save_project, open_page, ordered):
    fit, right = alone(200, ordered=ordered)
    save_project(fit)
    assert fit.sources["accuracy_low"][0] < right.mean() < fit.sources["accuracy_high"][0]
    report = Reports(fit).team().partition("<main>")[2].partition("</main>")[0]
    for text in (
        said(open_page("health")),
        said(open_page("confusions")),
        "\n".join(fit_summary(fit)),
        report,
    ):
        assert "commonest mistake" in text
        assert not any(word in text.lower() for word in ("team", "rank", "majority", "the others"))
    if ordered:
        assert fit.sources["leniency"][0] == pytest.approx(0.7 / 3, abs=0.1)
    else:
        assert list(fit.sources["flags"]) == ["merges"]


@pytest.mark.parametrize("page", ["health", "confusions"])
def test_without_known_labels_one_source_is_offered_check(save_project, open_page, page):
    save_project(alone(0)[0])
    app = open_page(page)
    assert "It takes known labels" in said(app)
    assert press(app, "Check some items").title[0].value == "Check"


def test_labels_that_may_have_been_picked_measure_no_lone_source():
    fit, right = alone(200, Origin.FILE)
    lines = "\n".join(fit_summary(fit))
    assert f"{right[:200].sum()} of 200" in lines
    assert "those items alone" in lines
    assert fit.review.faults == []
