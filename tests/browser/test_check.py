"""Answering by key, faster than the page is drawn."""

import pytest
from playwright.sync_api import expect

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
