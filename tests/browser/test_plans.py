"""A click on the chart of plans."""

import pytest
from playwright.sync_api import expect

from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes
from tests.shopping import PANEL, PRICES, as_votes, slips

pytestmark = pytest.mark.browser


def test_a_clicked_plan_shows_in_the_what_if(save_project, server, page):
    votes = as_votes(slips(PANEL)[0])
    save_project(fit_votes(votes.with_roster(votes.roster.with_prices(PRICES)), Settings()))
    page.goto(f"{server.url}/pruning")
    page.locator('.mark-symbol.role-mark path[aria-label*="large alone"]').click()
    expect(page.get_by_text("This plan. Ask large. Take its answer.")).to_be_visible()
    expect(page.get_by_test_id("stMetric").filter(has_text="Price per 1,000 items")).to_contain_text("20")
    assert "Traceback" not in server.log.read_text()
