"""What surrounds the pages, where only a browser shows it."""

import pytest
from playwright.sync_api import expect

from tests.panels import panel

pytestmark = pytest.mark.browser


def test_a_refused_change_leaves_the_page_and_a_phone_keeps_its_menu(shelf, server, page):
    project = shelf.create({"tone": panel(), "facts": panel(seed=1)}, "Panel")
    page.goto(f"{server.url}/agreement")
    page.get_by_role("combobox", name="Reference").click()
    page.get_by_role("option", name="models (group)").click()
    expect(page.get_by_text("The reference holds every source")).to_be_visible()
    page.keyboard.press("Escape")  # An open list hides the rest of the page from assistive tools.
    expect(page.get_by_role("tab", name="Stand-ins")).to_be_visible()
    assert len(project.votes().roster.reference) == 3

    page.set_viewport_size({"width": 390, "height": 720})
    page.reload()
    expect(page.get_by_role("combobox", name="Question")).to_be_visible()
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Fit").click()
    expect(page.get_by_role("heading", name="Fit", exact=True)).to_be_visible()
