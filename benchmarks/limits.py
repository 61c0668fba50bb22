"""Seconds for the largest inputs that known labels, totals and text are meant for, on simulated votes.

python -m benchmarks.limits
"""

import resource

import numpy as np
import pandas as pd

import eotdash
from benchmarks.features import timed
from benchmarks.scale import simulate


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def text():
    frame, truth = simulate(100_000, 20, 4, 3, 0)
    words = np.random.default_rng(0).zipf(1.3, (len(truth), 15)) % 20_000
    words[:, 0] += 20_000 * (1 + truth)
    items = pd.DataFrame(
        {"item": range(len(truth)), "text": [" ".join(map("w{}".format, row)) for row in words]}
    )

    def fit(**options):
        return timed(lambda: eotdash.fit(frame, items=items, **options).labels)

    fit(text=False)
    without, before = fit(text=False), peak_megabytes()
    print(f"100,000 short texts add {fit() - without:.1f} s and {peak_megabytes() - before:.0f} MB.")


def known_labels():
    frame, truth = simulate(5000, 50, 100, 5, 0)
    result = eotdash.fit(frame).with_known(anchor=dict(enumerate(truth[:1000])), random_sample=True)
    print(f"1,000 known labels in 100 classes: {timed(lambda: (result.labels, result.sources)):.1f} s")


def totals():
    frame, truth = simulate(200_000, 1000, 5, 5, 0)
    items = pd.DataFrame({"item": range(len(truth)), "system": [f"s{n % 200}" for n in range(len(truth))]})
    result = eotdash.fit(frame, items=items)
    len(result.labels)
    print(f"Totals by 200 slices on a million votes: {timed(lambda: result.totals(by='system')):.1f} s")


if __name__ == "__main__":
    text()
    known_labels()
    totals()
