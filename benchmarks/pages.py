"""Seconds until each page is drawn in Chromium, on a fit of simulated votes.

    python -m benchmarks.pages [SIZE ...]

Each page is opened from the menu, and then each of its tabs. The server has shown every page once before, for
another project, so its imports and the browser's scripts are loaded.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.features import SIZES, simulate
from docs.pictures import dashboard
from eotdash.readers.read import read_table
from eotdash.workspace.fitting import fit_project
from eotdash.workspace.shelf import Shelf

QUIET_MS = 700
"""A page is drawn at the last change to it that is followed by so long with none."""
_WATCH = """() => {
    window.started = window.changed = performance.now();
    addEventListener("click", () => { window.started = window.changed = performance.now(); }, true);
    new MutationObserver(() => { window.changed = performance.now(); })
        .observe(document.body, {
            childList: true, characterData: true, subtree: true, attributeFilter: ["data-test-script-state"],
        });
}"""
_AT_REST = f"""() => document.querySelector("[data-test-script-state=notRunning]")
    && performance.now() - window.changed > {QUIET_MS}"""


def drawn_after(page, control):
    control.click()
    page.wait_for_function(_AT_REST)
    if page.get_by_test_id("stException").count():
        raise RuntimeError(page.get_by_test_id("stException").first.inner_text())
    return page.evaluate("(window.changed - window.started) / 1000")


def visit_all(page, address):
    page.goto(address)
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    links.first.wait_for()
    page.evaluate(_WATCH)
    page.wait_for_function(_AT_REST)
    for link in reversed(links.all()):
        name = link.locator("p").inner_text()
        yield name, drawn_after(page, link)
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            yield f"{name}: {tab}", drawn_after(page, page.get_by_role("tab", name=tab, exact=True))
        if name == "Check":
            answers = page.get_by_test_id("stMain").locator("button:has(code)")
            yield "Check: an answer", median(drawn_after(page, answers.first) for _ in range(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    sizes = {"warm-up": (100, 6, 4)} | {name: SIZES[name] for name in parser.parse_args().sizes}
    times = {}
    with tempfile.TemporaryDirectory() as home, dashboard(Path(home)) as address, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, size in sizes.items():
            project = Shelf(Path(home, "projects")).create(read_table(simulate(*size)).votes, name)
            fit_project(project, project.request())
            times[name] = dict(visit_all(page, f"{address}/?project={project.id}"))
    print(pd.DataFrame(times).drop(columns="warm-up").round(2).to_string())


if __name__ == "__main__":
    main()
