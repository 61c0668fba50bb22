import gc
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

ENTRY = Path(__file__).with_name("app_entry.py")

# With JAX, pandas and Streamlit loaded, the default threshold spends a twentieth of a run collecting.
gc.set_threshold(100_000)

SLOW_FOLDERS = ("api", "browser", "calibration", "cli", "learn", "model", "readers/kinds", "transport", "ui")
"""Their tests compile with JAX, run whole pages, or read hundreds of files.

Elsewhere, mark a test that takes over a second or so.
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(item.path.is_relative_to(ENTRY.parent / folder) for folder in SLOW_FOLDERS):
            item.add_marker(pytest.mark.slow)
        # On a busy machine, a scripted click can land while Streamlit is still redrawing.
        if item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.flaky(reruns=1))


def pytest_configure(config):
    """No test touches the user's own folder, and all share one compile cache, across xdist workers too."""
    if hasattr(config, "workerinput"):
        return
    scratch = tempfile.mkdtemp(prefix="eotdash-tests-")
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    os.environ["EOTDASH_HOME"] = scratch
    os.environ.setdefault("EOTDASH_COMPILE_CACHE", str(Path(scratch, "compile-cache")))
    os.environ.pop("EOTDASH_SHARED", None)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test starts with no projects."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EOTDASH_HOME", str(folder))
    return folder


@pytest.fixture
def shelf(home):
    from eotdash.workspace.shelf import Shelf

    return Shelf(home / "projects")


@pytest.fixture
def save_project(shelf):
    """`save_project(votes)` or `save_project(fit)`: a project that the dashboard then opens by itself."""

    def save(votes_or_fit, name="Test project"):
        posterior = getattr(votes_or_fit, "posterior", None)
        if posterior is None:
            return shelf.create(votes_or_fit, name)
        project = shelf.create(votes_or_fit.votes, name, posterior.settings)
        project.add_fit(project.request(), posterior)
        return project

    return save


@pytest.fixture
def open_page():
    """`open_page("health")`: an AppTest of the whole dashboard, run on that page."""
    from streamlit.testing.v1 import AppTest

    from eotdash.ui.shell.page_files import MOVED, page_files

    def open_(name, **query):
        name, more = MOVED.get(name, (name, {}))
        app = AppTest.from_file(str(ENTRY), default_timeout=120)
        app.session_state["first_page"] = str(page_files()[name])
        app.query_params.update(query | more)
        return app.run()

    return open_


@pytest.fixture
def wait_until():
    def wait(condition, seconds=240):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.05)

    return wait


@pytest.fixture
def version_1():
    """An exported project of simulated votes, with two fits and three decisions."""
    return (ENTRY.parent / "workspace" / "version_1.eotdash").read_bytes()


@pytest.fixture
def saved_project(shelf, version_1):
    from eotdash.workspace.archive import import_project

    return import_project(shelf, version_1)
