def offer_project(page, file):
    """Give a file to the list of projects."""
    uploader = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    if not uploader.count():
        page.get_by_role("button", name="Import a project").click()
    uploader.set_input_files(file)
