"""Takes the manual's pictures again, on a dashboard of its own: `python docs/pictures.py [SCENE ...]`."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"
EOTDASH = (sys.executable, "-m", "eotdash")
PATIENCE_SECONDS = 90
COLOURS = 128
"""Enough for text and charts, and it keeps a picture under 100 kB."""
JUDGES_CHECKED = 100
"""As many as the walk-through asks its reader to label."""
FRAME_SECONDS = 3

# Each frame of the README's animation says which step it is, in the empty strip above the page.
_CAPTION = """text => {
    document.getElementById("step")?.remove();
    const strip = Object.assign(document.createElement("div"), {id: "step", textContent: text});
    strip.style.cssText = "position: fixed; inset: 0 0 auto 230px; z-index: 9999999; padding: 10px 45px;"
        + "background: #2b83c6; color: white; font: 600 24px sans-serif";
    document.body.append(strip);
}"""
_SCROLL_TO = "heading => { heading.style.scrollMarginTop = '10px'; heading.scrollIntoView(); }"


def tour(page: Page, folder: Path) -> None:
    """From an upload to pruning, as one animation."""
    frames: list[Image.Image] = []

    def frame(caption: str) -> None:
        page.evaluate(_CAPTION, f"{len(frames) + 1}. {caption}")
        frames.append(screenshot(page))

    subprocess.run([*EOTDASH, "example", "team", "--out", folder], cwd=ROOT, check=True)
    page.locator("input[type=file]").first.set_input_files(folder / "votes.csv")
    page.get_by_role("button", name="Fit these votes").wait_for()
    frame("Upload weak labels")
    press(page, "Load without fitting")
    open_page(page, "Fit")
    frame("Tune T, ψ and λ, or keep the defaults")
    page.get_by_role("button", name="Fit").first.click()
    page.get_by_text("converged").first.wait_for()
    frame("Fit")
    open_page(page, "Confusions")
    page.get_by_role("radio", name="Posterior cost matrices").click()
    frame("See each source's costs as a heatmap")
    open_page(page, "Health")
    frame("Rank the sources by health")
    open_page(page, "Density")
    frame("Explore the paper's Figure 2")
    open_page(page, "Pruning")
    frame("Try pruning, against majority vote")
    first, *rest = frames
    first.save(IMAGES / "tour.gif", save_all=True, append_images=rest, duration=FRAME_SECONDS * 1000, loop=0)


def judges(page: Page, folder: Path) -> None:
    load_example(page, "judges")
    save(page, "judges-camps")
    open_page(page, "Check")
    page.get_by_role("radio", name="The best source").click()
    settle(page)
    for _ in range(JUDGES_CHECKED):
        answer_the_sum(page)
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    save(page, "judges-check")
    open_page(page, "Pruning")
    page.locator('.mark-symbol.role-mark path[aria-label*="judge 8 alone"]').first.click(force=True)
    save(page, "judges-plan")


def team(page: Page, folder: Path) -> None:
    load_example(page, "team")
    save(page, "team-health")
    open_page(page, "Coach")
    page.get_by_role("tab", name="Rounds").click()
    save(page, "team-rounds")
    page.get_by_role("tab", name="Meeting").click()
    settle(page)
    page.locator("[class*=st-key-][class*=concern][class*='-07'] button").click()
    page.get_by_role("button", name="The vote was wrong").wait_for()
    settle(page)
    page.get_by_role("heading", name="What to work on").evaluate(_SCROLL_TO)
    save(page, "team-meeting")


def rules(page: Page, folder: Path) -> None:
    load_example(page, "rules")
    open_page(page, "Pruning")
    save(page, "rules-advice")
    open_page(page, "Labels")
    save(page, "rules-labels")


SCENES = {scene.__name__: scene for scene in (tour, judges, team, rules)}


def answer_the_sum(page: Page) -> None:
    """Gives Check's item its true class, as a reader would: by doing the sum."""
    settle(page, pause_ms=0)
    item = page.locator(".st-key-item")
    name = item.locator("code").first.inner_text()
    first, second, answer_a = re.findall(r"(\d+) \+ (\d+)\D+(\d+)", item.inner_text())[0]
    label = "A" if int(first) + int(second) == int(answer_a) else "B"
    page.locator(f"[class*='{name.replace(' ', '-')}-{label}'] button").click()
    expect(item.locator("code").first).not_to_have_text(name)


def load_example(page: Page, name: str) -> None:
    page.locator(f"[class*=st-key-example][class*={name}] button").first.click()
    page.get_by_text("What to do next").wait_for()


def open_page(page: Page, name: str) -> None:
    settle(page)
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · eotdash")
    settle(page)


def press(page: Page, name: str) -> None:
    settle(page)
    page.get_by_role("button", name=name).click()


def settle(page: Page, pause_ms: int = 1000) -> None:
    """Waits until the page has come to rest. Charts are drawn a moment after the script has ended."""
    page.wait_for_timeout(pause_ms)
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_visible()
    page.wait_for_timeout(pause_ms)


def screenshot(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    settle(page, pause_ms=2000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def save(page: Page, name: str) -> None:
    screenshot(page).save(IMAGES / f"{name}.png", optimize=True)


@contextmanager
def dashboard(home: Path) -> Iterator[str]:
    """A server with no projects, on a free port. Gives its address."""
    with socket.socket() as probe:
        probe.bind(("localhost", 0))
        port = probe.getsockname()[1]
    command = [*EOTDASH, "--port", str(port), "--no-browser"]
    server = subprocess.Popen(command, cwd=ROOT, env=os.environ | {"EOTDASH_HOME": str(home)})
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise SystemExit("The dashboard did not start.")
            time.sleep(0.2)
        yield f"http://localhost:{port}"
    finally:
        server.terminate()
        server.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("localhost", port)) == 0


def main(names: list[str]) -> None:
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in names or SCENES:
            with tempfile.TemporaryDirectory() as scratch, dashboard(Path(scratch, "home")) as address:
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                page.set_default_timeout(PATIENCE_SECONDS * 1000)
                page.goto(f"{address}/data")
                page.get_by_text("Try an example").wait_for()
                settle(page)
                SCENES[name](page, Path(scratch, "files"))
                page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
