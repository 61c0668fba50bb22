"""Draws of ν against brute-force integrals of Eq. 2, and against the response that fits use."""

import json
from pathlib import Path

import numpy as np
import pytest

from eotdash.learn.sampling import draw_nu
from eotdash.transport.density import Knobs
from eotdash.transport.response import response

CASES = json.loads((Path(__file__).parents[1] / "transport/reference/responses.json").read_text())
HARD = [case for case in CASES if max(case["y"]) == 1]
SOFT = [case for case in CASES if case["y"] == [0.8, 0.2] or (case["y"][-1] == 0.1 and case["lam"] < 1)]


def mean_nu(y, cost, knobs, draws):
    nu = draw_nu(np.tile(y, (draws, 1)).astype(float), np.array(cost), knobs, np.random.default_rng(0))
    return nu.mean(axis=0), nu.std(axis=0) / np.sqrt(draws)


@pytest.mark.parametrize("case", HARD + SOFT)
def test_the_mean_of_the_draws_is_the_reference_response(case):
    # Each step of a soft draw solves Eq. 1, which takes Sinkhorn's iterations past two rows.
    draws = 10_000 if case in HARD else 1500 if len(case["y"]) == 2 else 300
    knobs = Knobs(*(float(case[name]) for name in Knobs._fields))
    mean, error = mean_nu(case["y"], case["cost"], knobs, draws)
    assert (np.abs(mean - case["response"]) < 4.5 * np.hypot(error, case["standard_error"]) + 1e-6).all()


@pytest.mark.parametrize("knobs", [Knobs(0.002, 0.0, 0.02), Knobs(0.01, 0.3, 0.1), Knobs(0.0025, 0.0, 100.0)])
def test_the_draws_agree_with_the_engine_at_low_temperatures(knobs):
    y, cost = np.array([0.7, 0.3]), np.array([[0.1, 0.45, 0.45], [0.45, 0.1, 0.45]])
    np.testing.assert_allclose(mean_nu(y, cost, knobs, 1500)[0], response(y, cost, knobs), atol=0.03)
