import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from eotdash.learn.relaxed import audit
from eotdash.learn.relaxed.compare import ADAPT, make_task, run_methods, summary
from eotdash.learn.relaxed.learn import ROUNDS, adapt_beta, learn, safe_beta
from eotdash.learn.relaxed.relaxation import Accepted, acceptance, log_normaliser_bound
from eotdash.learn.relaxed.tasks import TASKS, translation


@pytest.mark.parametrize(("name", "budget", "seed"), [("translation", 20, 2), ("parsing", 50, 1)])
def test_adapt_finds_the_key_and_stays_near_its_budget(name, budget, seed):
    _, rounds = learn(make_task(name, seed), np.random.default_rng(seed), budget=budget)
    assert rounds[-1].accuracy == 1
    assert budget / 2 < max(one.draws for one in rounds) < 2 * budget
    assert rounds[-1].beta > 3 * rounds[0].beta


def test_a_loose_fixed_beta_is_cheap_and_wrong():
    shares = []
    rounds = run_methods(make_task("parsing", 0), [0.1], 50, 0, lambda share, text: shares.append(share))
    table = summary(rounds)
    assert table.loc["FIXED 0.1", "accuracy"] < 0.8
    assert table.loc["FIXED 0.1", "spent"] < table.loc[ADAPT, "spent_to_key"] < table.loc[ADAPT, "spent"]
    assert np.isnan(table.loc["FIXED 0.1", "spent_to_key"])
    np.testing.assert_allclose(shares, np.arange(1, 2 * ROUNDS + 1) / (2 * ROUNDS))


def test_with_nothing_accepted_the_table_stays_and_adapt_starts_over():
    task = translation(np.random.default_rng(0), examples=5)
    table, rounds = learn(task, np.random.default_rng(0), fixed_beta=50, budget=2)
    np.testing.assert_allclose(table, 0.05)
    assert rounds[-1].accuracy == pytest.approx(0.05)
    nothing = np.array([], int)
    assert adapt_beta(task, Accepted(nothing, nothing, nothing, np.full(5, 500)), 3, 50) == safe_beta(
        task, 50
    )


@pytest.mark.parametrize("name", TASKS)
def test_at_the_safe_beta_a_guess_that_fails_every_check_just_fits_the_budget(name):
    task = make_task(name, 0)
    assert 1 / acceptance(np.array(task.symbols), safe_beta(task, 50)) == pytest.approx(50)


def test_with_draws_to_spare_adapt_stops_at_the_likeliest_beta():
    task, each = make_task("translation", 0), np.ones(300, int)
    best = minimize_scalar(
        lambda beta: 2 * beta + log_normaliser_bound(beta, task.symbols, task.outcomes), bounds=(0, 20)
    )
    sample = Accepted(np.arange(300), task.key[task.words], failed=2 * each, draws=each)
    assert adapt_beta(task, sample, best.x, 50) == pytest.approx(best.x, abs=1e-4)


def test_least_squares_is_exact_on_noiseless_counts():
    totals = np.array([[12, 4, 4], [4, 13, 3], [8, 4, 8]])
    found = audit.least_squares(totals @ audit.VOTE_GIVEN_TRUE, totals)
    np.testing.assert_allclose(found[0], np.array([0.36, 0.0175, 0.0125]) / 0.39, atol=1e-3)


def test_chance_variation_between_batches_is_enough_to_learn_from():
    errors = audit.mean_errors(audit.audit(100, "steady", seed=0))
    assert max(errors[ADAPT], errors["Least squares"]) < errors["Votes at face value"] / 2
