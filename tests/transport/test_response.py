"""The response that fits use, against routes that share no code with it."""

import json
from pathlib import Path

import jax
import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eotdash.settings import INDEPENDENT_LAM, auto_temperature
from eotdash.transport.density import Knobs, cost_entropy
from eotdash.transport.moving import transport_cost
from eotdash.transport.ranges import is_linear, temperature_range
from eotdash.transport.response import ceiling, linear_response, response

CASES = json.loads((Path(__file__).parent / "reference/responses.json").read_text())
FIGURE_2 = np.array([[0.1, 0.45, 0.45], [0.45, 0.1, 0.45]], np.float32)
# Compiled once for each shape. Run eagerly, each of their operations would be compiled by itself.
cost_and_gradient = jax.jit(
    jax.value_and_grad(lambda cost, y, nu, lam: transport_cost(y, nu[:, None], cost, lam)[0])
)
linear_response, ceiling = jax.jit(linear_response), jax.jit(ceiling, static_argnums=0)


def respond(y, cost, *knobs):
    return np.asarray(response(np.float32(y), np.float32(cost), Knobs(*np.float32(knobs))))


def assert_close(found, true):
    assert np.abs(found - true).max() < 0.02
    assert np.abs(found / true - 1)[true < 0.05].max(initial=0) < 0.2


@pytest.mark.parametrize("case", CASES, ids=lambda case: "{temperature}-{psi}-{lam}".format(**case))
def test_reference_responses(case):
    found = respond(case["y"], case["cost"], case["temperature"], case["psi"], case["lam"])
    assert_close(found, np.array(case["response"]))


@pytest.mark.parametrize("psi", [0, 0.55])
@pytest.mark.parametrize("lam", [0.02, 0.1, 0.3, 1, 3, 10, INDEPENDENT_LAM])
def test_between_small_and_large_lam_against_quadrature(lam, psi):
    """With two columns ν has one dimension, and the 2 × 2 coupling one unknown, which bisection finds."""
    cost, temperature = np.array([[0.35, 0.65], [0.56, 0.44]]), auto_temperature(2)
    nu = (np.arange(4000) + 0.5) / 4000
    low, high = np.maximum(0, nu - 0.5), np.minimum(0.5, nu)
    odds_ratio = np.exp((cost[0, 1] + cost[1, 0] - cost[0, 0] - cost[1, 1]) / lam)
    for _ in range(50):
        p = (low + high) / 2
        above = p * (0.5 - nu + p) > odds_ratio * (0.5 - p) * (nu - p)
        low, high = np.where(above, low, p), np.where(above, p, high)
    moved = np.stack([p, 0.5 - p, nu - p, 0.5 - nu + p], axis=1) @ cost.ravel()
    excess = np.maximum(0, moved + psi * (cost * np.log(cost)).sum(axis=1).mean())
    first = np.average(nu, weights=np.exp(-(excess - excess.min()) / temperature))
    assert respond([0.5, 0.5], cost, temperature, psi, lam)[0] == pytest.approx(first, abs=0.02)


@pytest.mark.parametrize("rows", [2, 3])
@pytest.mark.parametrize("lam", [0.03, 0.3, 5.0])
def test_transport_cost_and_its_gradient_against_pot(rows, lam):
    rng = np.random.default_rng(rows)
    y, nu, cost = rng.dirichlet([3] * rows), rng.dirichlet([2] * 4), rng.dirichlet([4] * 4, rows)
    value, gradient = cost_and_gradient(cost, y, nu, lam)

    def by_pot(cost):
        return ot.sinkhorn2(y, nu, cost, lam, numItermax=50_000, stopThr=1e-13)

    steps = 1e-5 * np.eye(cost.size).reshape(-1, *cost.shape)
    differences = [(by_pot(cost + step) - by_pot(cost - step)) / 2e-5 for step in steps]
    assert value == pytest.approx(by_pot(cost), abs=1e-4)
    np.testing.assert_allclose(gradient.ravel(), differences, atol=5e-3)


def test_transport_cost_at_a_tiny_lam_is_near_the_linear_programs():
    rng = np.random.default_rng(0)
    y, nus, cost = np.full(4, 0.25), rng.dirichlet([1] * 4, 50), rng.dirichlet([4] * 4, 4)
    exact = [ot.emd2(y, nu, cost) for nu in nus]
    np.testing.assert_allclose(jax.jit(transport_cost)(y, nus.T, cost, 1e-3), exact, atol=0.01 * cost.max())


def test_gradient_of_the_closed_form_against_differences():
    row, step = np.array([0.1, 0.3, 0.25, 0.35]), 1e-3
    above, below = np.asarray(linear_response(row + step * np.stack([np.eye(4), -np.eye(4)]), 0.05))
    gradient = np.asarray(jax.jit(jax.jacobian(linear_response))(row, 0.05))
    np.testing.assert_allclose(gradient.T, (above - below) / (2 * step), atol=5e-3)


def test_entropy_is_the_mean_over_rows():
    assert 0.3 * cost_entropy(FIGURE_2) == pytest.approx(0.285, abs=5e-4)


@pytest.mark.parametrize("columns", [2, 5, 56])
def test_auto_temperature_sets_a_ceiling_of_99_percent_and_t_alone_keeps_the_closed_form(columns):
    assert ceiling(columns, auto_temperature(columns)) == pytest.approx(0.99, abs=0.002)
    assert all(is_linear(columns, t, 0, INDEPENDENT_LAM) for t in np.geomspace(*temperature_range(columns)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    arrays(float, (2, 3), elements=st.floats(0.01, 1)),
    st.floats(0, 1),
    st.floats(1e-3, 2),
    st.floats(0, 0.5),
    st.floats(1e-3, 100),
)
def test_any_response_is_a_distribution(cost, share, temperature, psi, lam):
    found = respond([share, 1 - share], cost / cost.sum(axis=1, keepdims=True), temperature, psi, lam)
    assert found.min() > 0
    assert found.sum() == pytest.approx(1, abs=1e-4)
