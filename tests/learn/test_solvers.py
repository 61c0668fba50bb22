"""The Transport page's mathematics, against POT."""

import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eotdash.learn import solvers
from eotdash.learn.solvers import Problem

PROBLEM = Problem(
    np.array([0.5, 0.3, 0.2]),
    np.array([0.15, 0.25, 0.6]),
    np.array([[0, 0.3, 1], [0.4, 0, 0.3], [0.9, 0.2, 0]]),
)


@pytest.mark.parametrize(
    ("problem", "lam"),
    [(PROBLEM, 0.02), (PROBLEM, 0.2), (PROBLEM, 5.0), (solvers.smooth_problem(), 0.01)],
)
def test_every_solver_agrees_with_pot(problem, lam):
    plan = ot.sinkhorn(*problem, lam, numItermax=100_000)
    found = solvers.entropic(problem, lam)
    np.testing.assert_allclose(found.plan, plan, atol=3e-5)
    np.testing.assert_allclose(solvers.plain(problem, lam).plan, plan, atol=3e-5)
    assert found.entropy == pytest.approx(-(plan * (np.log(plan) - 1)).sum(), abs=1e-3)
    assert solvers.cheapest(problem).cost == pytest.approx(ot.emd2(*problem), abs=1e-6)


hundredths = st.integers(0, 100).map(lambda number: number / 100)
weights = arrays(float, 3, elements=hundredths).filter(np.any)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(weights, weights, arrays(float, (3, 3), elements=hundredths))
def test_the_sweep_runs_from_the_linear_program_to_independence(y, nu, cost):
    problem = Problem.from_weights(y, nu, cost)
    sweep = [solvers.entropic(problem, lam) for lam in (1e-3, 0.1, 1.0, 1e4)]
    assert solvers.cheapest(problem).cost == pytest.approx(ot.emd2(*problem), abs=1e-7)
    assert solvers.limit(problem).cost == pytest.approx(ot.emd2(*problem), abs=3e-5)
    assert sweep[0].cost == pytest.approx(solvers.cheapest(problem).cost, abs=3e-3)
    np.testing.assert_allclose(sweep[-1].plan, solvers.independent(problem).plan, atol=1e-3)
    assert (np.diff([[found.cost, found.entropy] for found in sweep], axis=0) > -1e-3).all()


@pytest.mark.parametrize("seed", range(12))
def test_where_costs_tie_the_limit_is_the_plan_that_sinkhorn_tends_to(seed):
    rng = np.random.default_rng(seed)
    y, nu = rng.dirichlet(np.ones(3), 2)
    # Few values make many ties, and tenths make them inexact in floating point.
    problem = Problem(y, nu, 0.1 * rng.integers(1, 4, (3, 3)))
    plan = ot.sinkhorn(*problem, 0.005, numItermax=100_000, stopThr=1e-6)
    np.testing.assert_allclose(solvers.limit(problem).plan, plan, atol=1e-4)


def test_plain_sinkhorn_underflows_where_the_log_domain_does_not():
    assert solvers.kernel(PROBLEM, 5e-4)[0, 2] == 0
    assert not solvers.plain(PROBLEM, 5e-4).converged
    found = solvers.entropic(PROBLEM, 5e-4)
    assert found.converged
    np.testing.assert_allclose(found.plan, ot.emd(*PROBLEM), atol=1e-4)


def test_steps_rescale_rows_and_columns_in_turn():
    steps = solvers.steps(PROBLEM, 0.2, 30)
    plan = np.exp(-PROBLEM.cost / 0.2)
    for number, step in enumerate(steps):
        np.testing.assert_allclose(step.plan, plan, atol=1e-12)
        by_rows = number % 2 == 0
        plan = (
            plan * (PROBLEM.y / plan.sum(axis=1))[:, None]
            if by_rows
            else plan * PROBLEM.nu / plan.sum(axis=0)
        )
    assert (np.diff([step.error for step in steps]) < 1e-12).all()
    assert steps[-1].converged
