"""A multinomial regression with normal priors, by Newton's method and Laplace's approximation."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import log_softmax

from eotdash.arrays import Floats, Rows

MOST_WEIGHTS = 1000
"""Past this, the weights that the labels touch least keep their prior."""


@dataclass(frozen=True, eq=False)
class Weights:
    mode: Floats
    spread: Floats
    learned: Rows
    factor: Floats
    """The Cholesky factor of the learned weights' precision, in units of their prior spread."""

    def draws(self, noise: Floats) -> Floats:
        """(weights, S) from as much standard normal noise."""
        noise = noise.copy()
        if len(self.learned):
            noise[self.learned] = solve_triangular(self.factor, noise[self.learned])
        return (self.mode[:, None] + self.spread[:, None] * noise).astype(np.float32)


def regress(design: sparse.csr_array, labels: Floats, mean: Floats, spread: Floats) -> Weights:
    """`labels` is (items, d), with a tie split. `design` has a row for each of its cells."""
    touched = np.bincount(design.indices, minlength=len(mean))
    learned = np.sort(np.argsort(-touched, kind="stable")[: min(np.count_nonzero(touched), MOST_WEIGHTS)])
    scaled, offset = design[:, learned] @ sparse.diags_array(spread[learned]), design @ mean
    classes, right = labels.shape[1], labels.ravel()
    by_item = sparse.kron(sparse.eye_array(len(labels)), np.ones((1, classes)), format="csr")

    def log_chances(free: Floats) -> Floats:
        return log_softmax((offset + scaled @ free).reshape(-1, classes), axis=1).ravel()

    def loss(free: Floats) -> float:
        return float(free @ free / 2 - log_chances(free) @ right)

    free = np.zeros(len(learned))
    for _ in range(30):
        chances = np.exp(log_chances(free))
        weighed = sparse.diags_array(chances) @ scaled
        expected = by_item @ weighed
        factor = cholesky((scaled.T @ weighed - expected.T @ expected).toarray() + np.eye(len(free)))
        step = cho_solve((factor, False), scaled.T @ (right - chances) - free)
        while loss(free + step) > loss(free) + 1e-9:
            step /= 2
        free += step
        if np.abs(step).max() < 0.01:
            break
    mode = mean.copy()
    mode[learned] += spread[learned] * free
    return Weights(mode, spread, learned, factor)
