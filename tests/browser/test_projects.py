import re

import pytest
from playwright.sync_api import expect

from tests.browser.downloading import download
from tests.browser.importing import list_projects, offer_project

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"(^| ){name}$"))


def test_a_fit_outlives_a_reload_and_can_be_cancelled_or_killed(server, page, saved_project):
    saved_project.change_settings(method="nuts", psi=0.1, lam=0.01)  # Far too slow to end during the test.
    page.goto(f"{server.url}/labels")
    button(page, "Fit again").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.reload()
    expect(button(page, "Cancel")).to_be_visible()
    page.get_by_role("link", name="Health").click()
    expect(page.get_by_role("heading", name="Health", exact=True)).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    button(page, "Fit again").click()
    expect(button(page, "Cancel")).to_be_visible()
    server.restart()
    page.goto(f"{server.url}/health")
    expect(page.get_by_text("stopped before the last fit finished")).to_be_visible()
    expect(page.get_by_text("method from quick to NUTS")).to_be_visible()
    assert (len(saved_project.fits()), len(saved_project.decisions())) == (2, 3)

    saved_project.change_settings(method="quick", psi=0.0, lam=100.0, seed=2)
    button(page, "Fit again").click()
    expect(page.get_by_text("older fit")).to_be_hidden()
    assert saved_project.shown_fit().request == saved_project.request()
    assert "Traceback" not in server.log.read_text()


def test_visitors_of_a_shared_server_see_only_their_own_projects(
    stopped_server, new_page, saved_project, version_1
):
    stopped_server.start("--shared", "localhost")
    url = f"{stopped_server.url}/projects"
    one, other = new_page(), new_page()
    one.goto(f"{url}?project={saved_project.id}")
    expect(list_projects(one).get_by_text("There are no projects yet")).to_be_visible()
    upload = {"name": "team.eotdash", "mimeType": "application/zip", "buffer": version_1}
    offer_project(one, upload | {"buffer": version_1[:-100]})
    expect(one.get_by_text("damaged or incomplete")).to_be_visible()
    offer_project(one, upload)
    button(one, "Rename").click()
    one.get_by_label("Name", exact=True).fill("![](http://localhost/mine)")
    button(one, "Save").click()
    expect(one.get_by_test_id("stSidebar")).to_contain_text("![](http://localhost/mine)")
    one.reload()
    exported = download(list_projects(one), "Export")

    assert "project=" in one.url
    other.goto(one.url)
    expect(list_projects(other).get_by_text("There are no projects yet")).to_be_visible()
    offer_project(other, exported)
    expect(button(other, "Export")).to_be_visible()
    other.get_by_role("link", name="Labels").click()
    other.get_by_role("tab", name="Label new votes").click()
    expect(other.get_by_text("Files of new votes")).to_be_visible()
    expect(other.locator("input[type=file]")).to_have_count(1)
    votes = b"item,source,label\na,source 1,NA\na,source 2,NA\nb,stranger,spam\n"
    other.locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": votes}
    )
    rows = download(other, "Download the labels").read_text().splitlines()
    assert [row.split(",")[:3] for row in rows[1:]] == [["a", "NA", "decided"], ["b", "eggs", "no_votes"]]

    button(one, "Delete").click()
    button(one, "Delete for good").click()
    expect(one.get_by_text("Find out which of your labelers to trust")).to_be_visible()
    one.reload()
    expect(list_projects(one).get_by_text("There are no projects yet")).to_be_visible()
    other.goto(url)
    expect(button(list_projects(other), "Export")).to_be_visible()
