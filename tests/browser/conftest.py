"""A real server and a real browser. The `server` and `page` fixtures share the test's own projects folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "server.log"
        self.process = None
        with socket.socket() as probe:
            probe.bind(("localhost", 0))
            self.port = int(os.environ.get("EOTDASH_TEST_PORT") or probe.getsockname()[1])
        self.url = f"http://localhost:{self.port}"

    def start(self, *options):
        command = [sys.executable, "-m", "eotdash", "--port", str(self.port), "--no-browser", *options]
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.is_listening():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("localhost", self.port)) == 0

    def kill(self):
        """With no chance to tidy up."""
        if self.process is not None:
            self.process.kill()
            self.process.wait()

    def restart(self):
        self.kill()
        self.start()


@pytest.fixture
def stopped_server(home, tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()
    print(server.log.read_text())  # Shown when the test fails.


@pytest.fixture
def server(stopped_server):
    stopped_server.start()
    return stopped_server


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """`new_page()`: another person's browser. The test fails if it asks for anything but localhost."""
    contexts, outside = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def open_(**options):
        context = browser.new_context(**({"viewport": {"width": 1366, "height": 900}} | options))
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: urlsplit(url).hostname not in ("localhost", None), refuse)
        contexts.append(context)
        return context.new_page()

    yield open_
    for context in contexts:
        context.close()
    assert outside == []


@pytest.fixture
def page(new_page):
    return new_page()
