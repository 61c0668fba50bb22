def list_projects(page):
    """Open the list on the Data page."""
    button = page.get_by_role("button", name="Your projects")
    if button.get_attribute("aria-expanded") != "true":
        button.click()
    page.get_by_role("button", name="Import a project").wait_for()
    return page


def offer_project(page, file):
    """Give a file to the list of projects."""
    list_projects(page)
    uploader = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    if not uploader.count():
        page.get_by_role("button", name="Import a project").click()
    uploader.set_input_files(file)
