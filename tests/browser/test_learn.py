"""What only a browser can show: the camera, the history, and what fits on a projector."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

EYE = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
CORNERS_INSIDE = """plot => {
    const frame = plot.getBoundingClientRect();
    const names = [...plot.querySelectorAll(".annotation-text")].map(name => name.getBoundingClientRect());
    const inside = names.filter(name => frame.left <= name.left && name.right <= frame.right);
    return frame.height > 500 && plot._fullLayout.height > 500 && inside.length == 3;
}"""
OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def test_a_lesson_on_a_projector(server, new_page, saved_project):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}/density")
    surface = page.get_by_role("figure", name="Density of nu")
    expect(surface).to_contain_text("abstain")
    expect(surface.locator(".modebar-btn")).to_have_count(2)  # Download and reset: none that uploads.
    start = surface.evaluate(EYE)
    surface.drag_to(page.get_by_role("figure", name="Figure 2"), steps=2)
    turned = surface.evaluate(EYE)
    page.get_by_role("button", name="Flat region").click()
    expect(surface).to_contain_text("peak: 1)")
    expect(page.get_by_text("on the plateau")).to_be_in_viewport(ratio=1)
    assert surface.evaluate(EYE) == pytest.approx(turned) != start
    assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0

    page.set_viewport_size({"width": 1280, "height": 1024})
    page.wait_for_function(CORNERS_INSIDE, arg=surface.element_handle())

    # A page that writes the project into the address is the hard case for Back.
    page.get_by_role("link", name="Coach").click()
    page.wait_for_url("**/coach?project=*")
    expect(page.get_by_role("tab", name="Meeting")).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("on the plateau")).to_be_visible()
    expect(page).to_have_url(f"{server.url}/density?d.psi=0.3")
