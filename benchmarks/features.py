"""Every feature's time through Python, the command line and the dashboard, on simulated votes.

python -m benchmarks.features [SIZE ...]

Python's times are warm, and each is for a result that has been asked nothing else. A command's time is the
whole process, with compiled code on disk. A page's time is the server's for its first visit, after those
above it, without the browser's drawing.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

import eotdash
from eotdash.readers.read import read_table
from eotdash.ui.shell.page_files import page_files
from eotdash.workspace.archive import export_project
from eotdash.workspace.fitting import fit_project
from eotdash.workspace.shelf import Shelf

ROOT = Path(__file__).parents[1]
# Items, sources, votes on each item.
SIZES = {"small": (500, 9, 6), "large": (20_000, 300, 5)}
CLASSES = np.array(["billing", "login", "shipping", "other"])


def simulate(items, sources, per_item):
    rng = np.random.default_rng(0)
    source = rng.random((items, sources)).argsort(axis=1)[:, :per_item]
    right = rng.random(source.shape) < rng.uniform(0.4, 0.9, sources)[source]
    label = np.where(right, rng.integers(4, size=(items, 1)), rng.integers(4, size=source.shape))
    item = np.repeat(np.arange(items), per_item).astype(str)
    return pd.DataFrame(
        {"item": "i" + item, "source": "s" + source.ravel().astype(str), "label": CLASSES[label.ravel()]}
    )


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def python(frame, reference, sheet, folder):
    def fitted():
        result = eotdash.fit(frame)
        return result, result.labels

    asked = {
        "sources and findings": lambda result: result.sources,
        "check": lambda result: result.with_known(anchor=sheet).sources,
        "reports": lambda result: result.report(folder / "python reports"),
        "predict": lambda result: result.predict(frame),
        "export": lambda result: result.save(folder / "python"),
        "sweep T": lambda result: result.sweep("temperature"),
    }
    yield "read", timed(lambda: read_table(pd.read_csv(folder / "votes.csv")))
    yield "fit", timed(fitted)
    for name, ask in asked.items():
        result = fitted()[0]
        yield name, timed(partial(ask, result))
    yield "agreement", timed(lambda: eotdash.agreement(frame).measures)
    yield "camps", timed(lambda: eotdash.agreement(frame).camps)
    yield "stand-ins", timed(lambda: eotdash.agreement(frame, reference=reference).stand_ins)


def command_line(reference, folder):
    commands = {
        "read": "convert votes.csv",
        "fit": "fit votes.csv --out out",
        "check": "check out",
        "reports": "report out --out reports",
        "predict": "predict out votes.csv",
        "sweep T": "sweep out temperature",
        "agreement": "agreement votes.csv",
        "camps": "agreement votes.csv --show camps",
        "stand-ins": f"agreement votes.csv --show stand-ins --reference {','.join(reference)}",
    }
    options = {
        "cwd": folder,
        "check": True,
        "capture_output": True,
        "env": os.environ | {"PYTHONPATH": str(ROOT)},
    }
    for name, words in commands.items():
        yield (
            name,
            timed(partial(subprocess.run, [sys.executable, "-m", "eotdash", *words.split()], **options)),
        )


def dashboard(frame, reference, folder):
    project = Shelf(folder / "projects").create(read_table(frame).votes, "Benchmark")
    app = AppTest.from_file(str(ROOT / "tests/app_entry.py"), default_timeout=300)
    app.session_state["project_id"] = project.id

    def run():
        if app.run().exception or app.error:
            raise RuntimeError(f"The page failed: {[*app.exception, *app.error]}")

    def visit(page):
        app.session_state["first_page"] = str(page_files()[page])
        return timed(run)

    yield "read", visit("data")
    yield "fit", timed(lambda: fit_project(project, project.request()))
    yield "sources and findings", visit("health")
    yield "agreement", visit("agreement")
    for page in ("confusions", "pruning", "labels", "coach"):
        yield f"{page.capitalize()} page", visit(page)
    visit("check")
    app.button[0].click()
    yield "check", timed(run)
    yield "export", timed(lambda: export_project(project))
    project.change_votes(lambda votes: votes.with_roster(votes.roster.with_reference(reference)))
    yield "stand-ins", visit("agreement")
    yield "Health with a reference", visit("health")


def measure(size, commands=True):
    frame = simulate(*size)
    reference = sorted(set(frame["source"]))[::3]
    sheet = eotdash.fit(frame).check(100).assign(label=CLASSES[0])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["EOTDASH_HOME"] = name
        frame.to_csv(folder / "votes.csv", index=False)
        return pd.DataFrame(
            {
                "Python": dict(python(frame, reference, sheet, folder)),
                "command": dict(command_line(reference, folder) if commands else ()),
                "dashboard": dict(dashboard(frame, reference, folder)),
            }
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    logging.disable(logging.WARNING)
    measure((100, 6, 4), commands=False)  # This pays for the imports.
    tables = {name: measure(SIZES[name]) for name in parser.parse_args().sizes}
    print(pd.concat(tables, axis=1).round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
