"""The mode by L-BFGS, and a Gaussian around it."""

import itertools
from functools import partial

import numpy as np
from scipy.optimize import minimize

from eotdash.arrays import Floats
from eotdash.model.inference.target import Approximation, Curvature, Target, mirrored_noise
from eotdash.posterior import Diagnostics
from eotdash.progress import Progress

TOLERANCE = 3e-5
"""The search ends when a step gains less than this share of the log density."""
MAX_STEPS = 300


def laplace(
    target: Target, curvature: Curvature, rng: np.random.Generator, progress: Progress
) -> Approximation:
    scale, steps = curvature.diagonal**-0.5, itertools.count()

    def loss(free: Floats) -> tuple[float, Floats]:
        value, gradient, _ = target(target.start + scale * free)
        progress(1 - 0.95 ** next(steps), "Fitting")
        return -value, -scale * gradient

    options = {"ftol": TOLERANCE, "maxfun": MAX_STEPS, "maxcor": 10 if len(scale) < 200_000 else 4}
    found = minimize(loss, 0 * scale, jac=True, method="L-BFGS-B", options=options)
    mode = (target.start + scale * found.x).astype(np.float32)
    return Approximation(
        lambda count: mode + mirrored_noise(rng, count, len(mode), partial(curvature.moves, mode)),
        mode[None],
        Diagnostics(bool(found.nfev < MAX_STEPS and np.isfinite(found.fun)), 0, int(found.nfev)),
    )
