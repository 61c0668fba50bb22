"""Check in a browser: answering by key faster than the page is drawn, and what is in sight."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes
from tests.shopping import PANEL, as_votes, slips

pytestmark = pytest.mark.browser


def test_no_key_answers_an_item_that_has_gone(server, page, shelf):
    page.goto(f"{server.url}/data")
    page.locator("[class*=st-key-example][class*=judges] button").first.click()
    page.get_by_role("button", name="Check some items").click()
    shown, seen = page.locator(".st-key-item code").first, []
    for key in "121221":
        seen.append(shown.inner_text())
        # A key is ignored until its button has woken.
        while shown.inner_text() == seen[-1]:
            page.keyboard.press(key)
            page.wait_for_timeout(400)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    answered = [verdict.item for verdict in shelf.projects()[0].given_labels()]
    assert len(set(answered)) == len(answered)
    assert set(seen) <= set(answered)


def test_a_long_text_leaves_the_buttons_in_sight(save_project, server, new_page):
    votes = as_votes(slips(PANEL, 40)[0])
    texts = pd.DataFrame(
        dict.fromkeys(("prompt", "first", "second"), ["many words " * 200] * 40), dtype="str"
    )
    save_project(fit_votes(replace(votes, items=replace(votes.items, columns=texts)), Settings()))
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}/check")
    expect(page.get_by_text("many words")).to_have_count(3)
    expect(page.locator(".st-key-answers button").first).to_be_in_viewport(ratio=1)
