"""The sampler and its density, against NumPyro's NUTS on the same model written out again."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpyro.infer import MCMC, NUTS
from scipy import sparse
from scipy.special import softmax

from eotdash.calibration.design import Design
from eotdash.calibration.prior import WeightPrior
from eotdash.calibration.regression import Regression
from eotdash.calibration.sampler import sample

NUMBERS = {"trust": 0.4, "oddity": 0.5, "classes": 0.4, "sources": 0.7}
NUMBERS |= {"fit": 0.5, "fit spread": 0.4, "support": 0.6, "support spread": 0.3}
CLASSES, SOURCES, CHAINS = 3, 4, 400


def problem(rows, all_agree=False):
    rng = np.random.default_rng(rows)
    guides, votes = rng.normal(0, 2, (rows, CLASSES, 2)), rng.integers(CLASSES, size=(rows, SOURCES))
    by_source = np.eye(CLASSES)[votes].transpose(0, 2, 1) / 2
    chances = softmax(guides @ [0.8, 0.3] + by_source @ [2, 0, -1, 0], axis=1)
    labels = np.eye(CLASSES)[guides.sum(axis=2).argmax(axis=1)] if all_agree else rng.multinomial(1, chances)
    names = np.array(["fit", "support", *["classes"] * CLASSES, *["sources"] * SOURCES])
    parts = (
        sparse.csr_array(each.astype(np.float32))
        for each in (np.ones((rows, 1)), by_source.reshape(-1, SOURCES))
    )
    design = Design(guides.astype(np.float32), *parts, names)
    regression = Regression(
        design,
        WeightPrior.of(NUMBERS, names),
        labels[..., None].astype(np.float32),
        np.zeros(labels.shape, bool),
    )
    return regression, (guides, by_source, labels)


def log_likelihood(z, guides, by_source, labels):
    trust = jnp.array([0.5, 0.6]) * jnp.exp(0.4 * z[0] + jnp.array([0.4, 0.3]) * z[2:4])
    odd = jnp.exp(0.5 * z[1]) * jnp.sinh(z[4:])
    logits = guides @ trust + 0.4 * odd[:CLASSES] + by_source @ (0.7 * odd[CLASSES:])
    return (labels * jax.nn.log_softmax(logits)).sum()


def test_the_density_and_its_gradient():
    regression, data = problem(30)
    z = np.random.default_rng(0).standard_normal((regression.prior.variables, 1), np.float32)
    value, gradient = jax.device_get(jax.value_and_grad(log_likelihood)(z[:, 0], *data))
    assert regression.log_likelihood(z)[0] == pytest.approx(value, rel=1e-4)
    np.testing.assert_allclose(regression.gradient(z)[:, 0], gradient, atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "all_agree"), [(10, False), (100, False), (100, True), (1500, False)])
def test_the_draws_predict_as_those_of_nuts_do(rows, all_agree):
    """Labels that all agree with the votes are where a normal approximation fails."""
    regression, data = problem(rows, all_agree)
    rng, unseen = np.random.default_rng(0), problem(20)[0].design
    ours = sample(regression, regression.prior.draw(CHAINS, rng), 1, rng)[0]
    nuts = MCMC(
        NUTS(potential_fn=lambda z: z @ z / 2 - log_likelihood(z, *data)),
        num_warmup=300,
        num_samples=1500,
        progress_bar=False,
    )
    nuts.run(jax.random.key(0), init_params=jnp.zeros(len(ours)))
    one, other = (
        softmax(unseen.logits(regression.prior.weights(z)[0]), axis=1)
        for z in (ours, np.array(nuts.get_samples()).T)
    )

    # Each of the chains is one draw, and NUTS's are worth at least as many.
    spread = other.std(axis=2)
    assert (np.abs(one.mean(axis=2) - other.mean(axis=2)) < 4 * spread * np.sqrt(2 / CHAINS) + 1e-3).all()
    assert one.std(axis=2).sum() == pytest.approx(spread.sum(), rel=0.15)


def test_draws_from_the_prior_favour_no_class():
    prior = problem(10)[0].prior
    z = prior.draw(200, np.random.default_rng(0))
    np.testing.assert_allclose(z.mean(axis=1), 0, atol=1e-5)
    np.testing.assert_allclose(z.std(axis=1), 1, atol=0.01)
