import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from eotdash.calibration.regression import regress


def test_the_mode_and_spread_are_those_of_the_posterior_on_a_grid():
    rng = np.random.default_rng(0)
    features, mean, spread = rng.normal(size=(150, 3, 2)), np.array([0.5, 0, 7]), np.array([1, 0.5, 2])
    labels = rng.multinomial(1, softmax(features @ [1, -0.5], axis=1)).argmax(axis=1)
    design = sparse.csr_array(np.c_[features.reshape(-1, 2), np.zeros(450)])
    draws = regress(design, np.eye(design.shape[0] // len(labels))[labels], mean, spread).draws(
        rng.standard_normal((3, 20_000))
    )

    grid = np.stack(np.meshgrid(np.linspace(0, 2, 81), np.linspace(-1.5, 0.5, 81))).reshape(2, -1)
    fit = log_softmax(features @ grid, axis=1)[np.arange(150), labels].sum(axis=0)
    weight = softmax(fit - (((grid.T - mean[:2]) / spread[:2]) ** 2).sum(axis=1) / 2)
    exact = grid @ weight
    exact_spread = np.sqrt(grid**2 @ weight - exact**2)
    np.testing.assert_allclose(draws.mean(axis=1), [*exact, 7], atol=0.04)
    np.testing.assert_allclose(draws.std(axis=1), [*exact_spread, 2], rtol=0.05)
