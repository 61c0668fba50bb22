"""Streamlit refuses a click on a download that lands just as it redraws the button."""

from playwright.sync_api import expect


def wait_until_drawn(page):
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_visible()


def download(page, name):
    """The file's path, once the page has come to rest."""
    button = page.get_by_role("button", name=name)
    button.wait_for()
    wait_until_drawn(page)
    with page.expect_download() as started:
        button.click()
    return started.value.path()
