"""From a file of votes to a pruned one, as a user does it."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import downloading

pytestmark = pytest.mark.browser

# Shown as Markdown, this name would make the browser ask the server for a picture.
BAD = "=![x](never-fetched.png)"
IMAGE, TAG = "![](never-fetched.gif)", "<img src=never-fetched.jpg>"


def simulated_votes():
    rng = np.random.default_rng(0)
    truth = rng.choice([-2, 2], 1000)
    accuracies = {"first": 0.85, "second": 0.8, "third": 0.8, "fourth": 0.8, "fifth": 0.8, BAD: 0.2}
    return pd.DataFrame(
        {"item": f"item {item}", "source": source, "label": f"{label if rng.random() < right else -label:+}"}
        for item, label in enumerate(truth)
        for source, right in accuracies.items()
    )


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def download(page, name):
    return pd.read_csv(downloading.download(page, name), dtype=str)


def correct_a_file_full_of_markup(page, shelf):
    rows = [f"image,{IMAGE},{TAG},**bold**"]
    rows += [
        f"http://localhost/never-fetched{n},{IMAGE},{TAG if n else TAG.upper()},{TAG if n % 2 else IMAGE}"
        for n in range(9)
    ]
    upload(page, "![](a).csv", "\n".join(rows))
    expect(page.get_by_text("Read 27 votes by 3 sources on 9 items, in 2 classes.")).to_be_visible()
    expect(page.get_by_role("combobox", name="Role of `**bold**`")).to_have_value("Vote")
    page.get_by_text("Correct the values").click()
    page.get_by_text("Merge spellings", exact=True).click()
    expect(page.get_by_text("in 3 classes.")).to_be_visible()
    page.get_by_role("button", name="Load without fitting").click()
    expect(page.get_by_text("has 27 votes")).to_be_visible()
    assert shelf.projects()[0].votes().sources == (IMAGE, TAG, "**bold**")


def test_upload_fit_health_cell_prune_download(server, page, shelf):
    votes, asked = simulated_votes(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/data")
    correct_a_file_full_of_markup(page, shelf)
    expect(page.get_by_text("Try an example")).to_be_visible()
    upload(page, "votes.csv", votes.to_csv(index=False))
    expect(page.get_by_text("has 27 votes")).to_be_hidden()
    page.get_by_role("button", name="Fit these votes").click()

    expect(page.get_by_text(f"{BAD} ranks last")).to_be_visible()
    page.locator(".mark-rect.role-mark path").nth(5).click()
    expect(page.get_by_text("clearly better than 0 sources and clearly worse than 5")).to_be_visible()
    page.keyboard.press("Escape")
    assert f"'{BAD}" in list(download(page, "Download the sources")["source"])

    page.get_by_role("link", name="Confusions").click()
    expect(page.get_by_text("in the outlined cell")).to_be_visible()
    right = page.get_by_test_id("stVegaLiteChart").last.locator(".mark-rect.role-mark path").first
    right.click(position={"x": 8, "y": 8})
    expect(page.get_by_text(re.compile(r"When the truth is (\S+), [a-z]+ votes \1 on about"))).to_be_visible()

    page.get_by_role("link", name="Pruning").click()
    expect(page.get_by_text("should do better without the worst source")).to_be_visible()
    kept = votes[votes["source"] != BAD].reset_index(drop=True)
    pruned = download(page, "Download the pruned votes")
    assert pruned[["item", "source"]].equals(kept[["item", "source"]])
    assert list(pruned["label"].astype(int)) == list(kept["label"].astype(int))

    page.get_by_role("button", name="Refit without them").click()
    expect(page.get_by_text(re.compile(r"[a-z] ranks last|No source is clearly better"))).to_be_visible()
    page.get_by_role("link", name="Labels").click()
    labels = download(page, "Download all labels")
    majority = np.sign(kept["label"].astype(int).groupby(kept["item"], sort=False).sum()) * 2
    assert list(labels["majority"].astype(int)) == list(majority)
    assert not [url for url in asked if "never-fetched" in url]
    assert "Traceback" not in server.log.read_text()
