"""A whole feedback meeting, with the server killed in the middle of it."""

import re

import pandas as pd
import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from tests.browser.downloading import download, wait_until_drawn
from tests.coached import team_fit

pytestmark = pytest.mark.browser

NOTE = "Crashes at sign-in need a rule"


def press(page, name):
    page.get_by_role("button", name=name).click()


# Streamlit refuses a click that lands just as it redraws the button, and takes the next.
@retry(retry=retry_if_exception_type(BrowserTimeout), stop=stop_after_attempt(3), reraise=True)
def download_in_haste(page, name):
    with page.expect_download(timeout=20_000) as started:
        press(page, name)
    return started.value.path()


def test_a_meeting_survives_a_restart(save_project, server, page):
    project = save_project(team_fit(), "annotator 01.csv")
    page.goto(f"{server.url}/coach")
    anyone = page.get_by_role("combobox", name="Meet anyone")
    anyone.hover()  # Scrolling to it would close its list.
    wait_until_drawn(page)
    anyone.press_sequentially("annotator 07")
    page.get_by_role("option", name="annotator 07").click()
    expect(page.get_by_role("button", name="Start the meeting")).to_be_enabled()
    press(page, "Start the meeting")
    expect(page.get_by_text("bug taken for account")).to_be_visible()

    for number, verdict in enumerate(["The vote was wrong", "The vote was right", "The item is unclear"] * 2):
        expect(page.get_by_text(re.compile(rf"^{number + 1} of \d+$"))).to_be_visible()
        if number == 2:
            page.get_by_role("textbox", name="Note").fill(NOTE)
        press(page, verdict)
        expect(page.locator(".st-key-undo").get_by_text(f"{number + 1} item")).to_be_visible()
    page.get_by_role("button", name="Undo").hover()
    for _ in range(2):  # A slow double click takes back one.
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(100)
    expect(page.get_by_text("5 items gone through")).to_be_visible()
    expect(page.get_by_role("link", name="Health")).to_be_hidden()
    on_screen = page.content()
    assert [name for name in team_fit().votes.sources if name in on_screen] == ["annotator 07"]
    before = project.decisions()

    server.restart()
    page.reload()
    expect(page.get_by_text("5 items gone through")).to_be_visible()
    assert project.decisions() == before
    assert [each.verdict for each in before if each.verdict] == [
        "wrong",
        "right",
        "unclear",
        "wrong",
        "right",
    ]
    report = download(page, "Download this report").read_text(encoding="utf-8")
    assert NOTE in report
    assert all(each.item in report for each in before)

    press(page, "End the meeting")
    page.get_by_role("tab", name="Team").click()
    assert pd.read_csv(download(page, "Download the list"))["note"].tolist() == [NOTE]

    page.get_by_role("link", name="Labels").click()
    labels = pd.read_csv(download(page, "Download all labels"), index_col="item")["label"]
    corrected = {each.item: each.label for each in before if each.label}
    assert labels[list(corrected)].tolist() == ["bug", "account", "bug", "account"]


def test_hasty_hands_and_a_second_tab(save_project, shelf, server, new_page):
    project = save_project(team_fit())
    page, other = new_page(), new_page()
    other.goto(f"{server.url}/team")
    expect(other.get_by_role("button", name="Download the team report")).to_be_visible()
    page.goto(f"{server.url}/feedback?source=annotator 07")

    page.get_by_role("textbox", name="Note").press_sequentially(NOTE)
    assert NOTE in download_in_haste(page, "Download this report").read_text(encoding="utf-8")
    page.get_by_role("textbox", name="Note").press_sequentially(" soon")
    page.wait_for_timeout(400)
    page.reload()
    expect(page.get_by_role("textbox", name="Note")).to_have_value(re.compile("soon"))
    assert len(project.decisions()) == 1
    assert "Crashes at" in download(other, "Download the team report").read_text(encoding="utf-8")

    press(page, "The vote was wrong")
    expect(page.get_by_text(re.compile(r"^2 of \d+$"))).to_be_visible()
    page.mouse.down()  # The second half of a slow double click.
    page.mouse.up()
    press(page, "Next")
    expect(page.get_by_text(re.compile(r"^3 of \d+$"))).to_be_visible()
    assert len({each.item for each in project.decisions()}) == 1

    wait_until_drawn(page)
    shelf.delete(project)
    save_project(team_fit(), "Another")
    press(page, "Next")
    expect(page.get_by_role("link", name="Health")).to_be_visible()


def test_a_meeting_opens_at_its_top_and_then_stays_where_it_is_scrolled(save_project, server, new_page):
    save_project(team_fit())
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}/coach")
    page.get_by_role("button", name="Start a meeting").nth(4).click()
    wrong = page.get_by_role("button", name="The vote was wrong")
    expect(wrong).to_be_visible()
    expect(page.get_by_role("button", name="End the meeting")).to_be_in_viewport(ratio=1)
    wrong.click()
    expect(page.get_by_text("1 item gone through")).to_be_visible()
    expect(wrong).to_be_in_viewport()
