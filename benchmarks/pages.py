"""What the result pages cost on a large set, beside the smallest example: `python -m benchmarks.pages`.

Times are the server's, for one run of the page with its charts and tables serialised. The browser's
own drawing is left out. A first visit also pays for what is worked out once per fit.
"""

import argparse
import logging
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from streamlit.testing.v1 import AppTest

from benchmarks.sets import read_set
from eotdash.examples.catalog import EXAMPLES
from eotdash.ui.shell.page_files import page_files
from eotdash.workspace.fitting import fit_project
from eotdash.workspace.project import Project
from eotdash.workspace.shelf import Shelf

ROOT = Path(__file__).parents[1]
PAGES = ("data", "health", "costs", "pruning", "labels")
WORST = "pruning, drop the worst"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT.parent / "shared/datasets/fact_eval")
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    small = min((example.load() for example in EXAMPLES), key=len)
    large = read_set(args.folder)
    with tempfile.TemporaryDirectory() as home:
        os.environ["EOTDASH_HOME"] = home
        shelf = Shelf(Path(home, "projects"))
        projects = [shelf.create(votes, "Benchmark") for votes in (small, small, large)]
        for project in projects:
            fit_project(project, project.request())
        table = compare(*projects, args.repeats)
    print(f"Small: {len(small):,} votes. Large: {len(large):,}. Milliseconds, median of {args.repeats}.")
    print(table.to_string(float_format="{:.2f}".format))


def compare(warm_up: Project, small: Project, large: Project, repeats: int) -> pd.DataFrame:
    """The warm-up project pays for the imports."""
    dict(timings(warm_up, 1))
    table = pd.DataFrame({"small": dict(timings(small, repeats)), "large": dict(timings(large, repeats))})
    return table.round().astype(int).assign(ratio=table["large"] / table["small"])


def timings(project: Project, repeats: int) -> Iterator[tuple[str, float]]:
    app = AppTest.from_file(str(ROOT / "tests/app_entry.py"), default_timeout=300)
    app.session_state["project_id"] = project.id

    def timed(prepare: Callable[[int], object], runs: int = repeats) -> float:
        times = []
        for turn in range(runs):
            prepare(turn)
            start = time.perf_counter()
            app.run()
            times.append(1000 * (time.perf_counter() - start))
            if app.exception or app.error:
                raise RuntimeError(f"The page failed: {[*app.exception, *app.error]}")
        return statistics.median(times)

    def switch_to(page: str) -> Callable[[int], None]:
        return lambda _: app.session_state.__setitem__("first_page", str(page_files()[page]))

    for page in PAGES:
        yield f"{page}, first visit", timed(switch_to(page), 1)
        yield f"{page}, switch", timed(switch_to(page))

    timed(switch_to("pruning"), 1)
    # Rules have no slider, so their side of that row is a change by hand.
    if has_slider := bool(app.slider):
        most = int(app.slider[0].max)
        yield WORST, timed(lambda turn: app.slider[0].set_value(most * (turn + 1) // repeats))
        app.segmented_control[0].set_value("Choose by hand").run()
    names = app.multiselect[0].options
    by_hand = timed(lambda turn: app.multiselect[0].set_value(names[turn % 2 :: 2]))
    yield "pruning, by hand", by_hand
    if not has_slider:
        yield WORST, by_hand


if __name__ == "__main__":
    main()
