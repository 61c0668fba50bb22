"""An independent Gaussian, by stochastic variational inference (Kucukelbir et al., 2017).

It averages over the posterior, and so serves where the density has sharp peaks that hold little of its mass.
"""

from collections.abc import Callable

import numpy as np

from eotdash.arrays import Floats
from eotdash.model.inference.target import Approximation, Target, mirrored_noise
from eotdash.posterior import Diagnostics
from eotdash.progress import Progress, stretch

STEPS, MAX_ROUNDS, MAX_DRIFT = 200, 4, 0.02
_RATE, _MEMORY, _SQUARE_MEMORY = 0.1, 0.8, 0.95
_CENTRES = 20


def variational(
    target: Target, moved: Callable[[Floats, Floats], float], rng: np.random.Generator, progress: Progress
) -> Approximation:
    """Goes on in rounds, until little has `moved` between the middle of one and its end."""
    gaussian = np.stack([target.start, np.full_like(target.start, np.log(0.3))]).astype(np.float32)
    rounds, drift = 0, 1.0
    while drift > MAX_DRIFT and rounds < MAX_ROUNDS:
        halfway = _improve(gaussian, target, rng, stretch(progress, 1 - 0.2**rounds, 1 - 0.2 ** (rounds + 1)))
        rounds, drift = rounds + 1, moved(halfway, gaussian[0])

    def draw(count: int) -> Floats:
        return gaussian[0] + np.exp(gaussian[1]) * mirrored_noise(rng, count, len(target.start))

    return Approximation(
        draw, draw(_CENTRES), Diagnostics(drift <= MAX_DRIFT, 0, rounds * STEPS, drift=drift)
    )


def _improve(gaussian: Floats, target: Target, rng: np.random.Generator, progress: Progress) -> Floats:
    """Adam at a falling rate, in place on the mean and the log scale. Returns the mean from halfway."""
    mean, square = np.zeros((2, *gaussian.shape), np.float32)
    pairs = (noise for _ in range(STEPS // 2) for noise in mirrored_noise(rng, 2, gaussian.shape[1]))
    for step, noise in enumerate(pairs):
        progress(step / STEPS, "Fitting")
        offset = np.exp(gaussian[1]) * noise
        gradient = target(gaussian[0] + offset)[1]
        ascent = np.nan_to_num(np.stack([gradient, gradient * offset + 1]))
        mean += (1 - _MEMORY) / (1 - _MEMORY ** (step + 1)) * (ascent - mean)
        square += (1 - _SQUARE_MEMORY) / (1 - _SQUARE_MEMORY ** (step + 1)) * (ascent**2 - square)
        gaussian += _RATE * (0.51 + 0.49 * np.cos(np.pi * step / STEPS)) * mean / (np.sqrt(square) + 1e-6)
        if step == STEPS // 2:
            halfway = gaussian[0].copy()
    return halfway
