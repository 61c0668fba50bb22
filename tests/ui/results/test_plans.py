"""Plans, prices and more votes on the Pruning page."""

from dataclasses import replace

import numpy as np
import pytest

from eotdash.analysis.plans.offers import offers_at
from eotdash.settings import Settings
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.driving import named, press, said
from tests.shopping import PANEL, PRICES, as_votes, crowd_skills, slips
from tests.simulated import read, voters


@pytest.fixture(scope="module")
def panel():
    frame, truth = slips(PANEL)
    return fit_votes(as_votes(frame).with_anchors(truth[:100].to_dict(), Origin.DRAWN), Settings())


def priced(fit, prices=PRICES):
    return replace(fit, votes=fit.votes.with_roster(fit.votes.roster.with_prices(prices)))


def metrics(app):
    return {each.label: each.value for each in app.metric}


def test_a_small_team_sees_no_plan_until_it_asks(panel, save_project, open_page):
    save_project(panel)
    app = open_page("pruning")
    assert "plan" not in said(app).lower()
    assert "Try a plan" not in app.segmented_control[0].options
    assert "All the plans" in said(app.toggle[0].set_value(True).run())


def test_the_price_follows_the_slider(panel, save_project, open_page):
    save_project(priced(panel))
    app = open_page("pruning").segmented_control[0].set_value("Drop the worst").run()
    assert metrics(app.slider[0].set_value(0).run())["Price per 1,000 items"] == "30"
    assert metrics(app.slider[0].set_value(1).run())["Price per 1,000 items"] == "29"


def test_a_plan_shows_in_the_what_if(panel, save_project, open_page):
    save_project(priced(panel))
    offers = offers_at(priced(panel))
    app = open_page("pruning").segmented_control[0].set_value("Try a plan").run()
    assert metrics(app)["Estimated accuracy"] == f"{offers.accuracy.value[offers.suggested()]:.1%}"
    picker = named(app.selectbox, "Plan")
    picker.set_value(next(row for row, name in enumerate(picker.options) if "large alone" in name)).run()
    assert metrics(app)["Price per 1,000 items"] == "20"
    assert "Ask `large`. Take its answer." in said(app)


def test_a_wide_tolerance_suggests_the_cheapest(panel, save_project, open_page):
    save_project(priced(panel))
    app = open_page("pruning")
    assert ": `small` alone." in said(named(app.number_input, "Tolerance, in points").set_value(40.0).run())
    assert "Ask `small`. Take its answer." in said(app)


def test_a_missing_price_is_named_and_can_be_filled_in_with_no_refit(panel, save_project, open_page):
    project = save_project(priced(panel, {"small": 0.5}))
    app = open_page("pruning")
    assert "There is no price for" in said(app)
    named(app.button, "Save the prices").click().run()
    assert "`large`" in app.error[0].value
    named(app.number_input, "For those left empty").set_value(2.0)
    assert "All the plans" in said(press(app, "Save the prices"))
    assert {each.name: each.price for each in project.votes().roster.members} == dict.fromkeys(PANEL, 2) | {
        "small": 0.5
    }
    assert not project.needs_a_fit()


def test_more_votes_follow_the_budget(save_project, open_page):
    save_project(fit_votes(as_votes(slips(crowd_skills(12), 200, votes_an_item=2)[0]), Settings()))
    app = open_page("pruning", tab="More votes")
    named(app.number_input, "Votes to buy").set_value(30)
    app.query_params["tab"] = "More votes"
    assert "30 more votes should put about" in said(app.run())
    assert len(app.dataframe[0].value) == 30


def test_the_page_opens_at_the_plan_that_its_headline_names(panel, save_project, open_page):
    save_project(priced(panel))
    offers, app = offers_at(priced(panel)), open_page("pruning")
    assert metrics(app)["Estimated accuracy"] == f"{offers.accuracy.value[offers.suggested()]:.1%}"
    assert "No pruning is suggested" not in said(app)


def test_a_divided_team_is_shown_no_plan(save_project, open_page):
    fit = fit_votes(read(voters(np.random.default_rng(0), [0.9] * 6, 400, swayed=3)[0]), Settings())
    assert fit.divided
    save_project(fit)
    assert "All the plans" not in said(open_page("pruning"))
