"""Time and peak memory of big simulated fits, each in a process of its own with nothing compiled.

python -m benchmarks.scale [SIZE ...]

It uses only what version 0.1.0 had too, so it can be run against that for comparison.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

# Items, sources, classes, votes on each item, and the sources that all others are near-copies of.
SIZES = {
    "tenth": (20_000, 1_000, 5, 5, 0),
    "million": (200_000, 1_000, 5, 5, 0),
    "classes": (2_000, 1_200, 56, 5, 0),
    "independent": (2_000, 200, 3, 200, 0),
    "copies": (2_000, 200, 3, 200, 4),
    "sources": (100, 10_000, 3, 10_000, 0),
}


def simulate(items, sources, classes, per_item, originals):
    """A long table of votes, and the true classes."""
    rng = np.random.default_rng(0)
    truth, item = rng.integers(classes, size=items), np.repeat(np.arange(items), per_item)
    step = rng.integers(1, sources // per_item + 1, (items, 1))
    source = (rng.integers(sources, size=(items, 1)) + step * np.arange(per_item)).ravel() % sources

    def blurred(labels, kept):
        return np.where(rng.random(labels.shape) < kept, labels, rng.integers(classes, size=labels.shape))

    if originals:
        label = blurred(blurred(np.tile(truth, (originals, 1)), 0.7)[source % originals, item], 0.97)
    else:
        label = blurred(truth[item], np.linspace(0.4, 0.9, sources)[source])
    return pd.DataFrame({"item": item, "source": source, "label": label}), truth


def measure(*size):
    import eotdash
    from eotdash.model.size import estimate_bytes
    from eotdash.settings import Settings
    from eotdash.votes import Votes

    frame, truth = simulate(*size)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EOTDASH_COMPILE_CACHE"] = folder
        start = time.perf_counter()
        result = eotdash.fit(frame)
        labels, flags = result.labels, result.sources["flags"]
        seconds = time.perf_counter() - start
    return {
        "votes": len(frame),
        "seconds": seconds,
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        "estimated GB": estimate_bytes(Votes.from_frame(frame.astype(str)), Settings()) / 2**30,
        "accuracy": (pd.to_numeric(labels["label"]) == truth[labels["item"].astype(int)]).mean(),
        "copies": flags.str.contains("copies").sum(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in parser.parse_args().sizes:
            row = pool.submit(measure, *SIZES[name]).result()
            print(pd.DataFrame([row], [name]).round(2).to_string(), flush=True)


if __name__ == "__main__":
    main()
