"""The bound, the sampler and the consistency lemma, against enumeration of every z and y."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax
from scipy.stats import chisquare

from eotdash.learn.relaxed.learn import likeliest_beta
from eotdash.learn.relaxed.region import largest_tractable_beta
from eotdash.learn.relaxed.relaxation import acceptance, log_normaliser_bound, rejection_sample
from eotdash.learn.relaxed.tasks import TASKS, parsing, translation

SYMBOLS, LENGTH = 3, 3
EVERY_Z = np.array(list(itertools.product(range(SYMBOLS), repeat=LENGTH)))
TABLE = np.array([[0.7, 0.2, 0.1], [0.15, 0.25, 0.6], [0.3, 0.5, 0.2]])


def small(make, examples=1):
    return make(np.random.default_rng(1), examples=examples, symbols=SYMBOLS, length=LENGTH)


def failures(task, seen):
    """m of every z (columns) against each y (rows)."""
    return (task.project(EVERY_Z) != seen[:, None]).sum(-1)


def prior(table, words):
    """P(z | x) of every z, for each x."""
    return table[words[:, None], EVERY_Z].prod(-1)


@pytest.mark.parametrize("make", TASKS.values())
def test_the_checks_all_pass_exactly_when_y_is_right(make):
    task = small(make)
    outputs = [tuple(sorted(z)) if make is translation else frozenset(z) for z in EVERY_Z]
    same = np.array([[one == other for other in outputs] for one in outputs])
    np.testing.assert_array_equal(failures(task, task.project(EVERY_Z)) == 0, same)


def test_parsing_has_no_noise():
    task = parsing(np.random.default_rng(0))
    assert not task.failed_checks(np.arange(300), task.key[task.words][:, None]).any()


@pytest.mark.parametrize("make", TASKS.values())
@pytest.mark.parametrize("beta", [0, 0.3, 2, 20])
def test_the_bound_holds_and_is_exact_over_every_combination_of_answers(make, beta):
    task = small(make)
    bound = log_normaliser_bound(beta, SYMBOLS, task.outcomes)
    reachable = np.unique(task.project(EVERY_Z), axis=0)
    assert (np.log(acceptance(failures(task, reachable), beta).sum(0)) <= bound + 1e-12).all()
    combinations = np.array(list(itertools.product(range(task.outcomes), repeat=SYMBOLS)))
    total = acceptance(failures(task, combinations), beta).sum(0)
    np.testing.assert_allclose(np.log(total), bound, atol=1e-12)


@pytest.mark.parametrize("make", TASKS.values())
def test_the_sampler_draws_the_relaxed_posterior_and_counts_its_draws(make):
    copies, beta, one = 20_000, 1.2, small(make)
    task = replace(one, words=one.words.repeat(copies, 0), seen=one.seen.repeat(copies, 0))
    weight = (prior(TABLE, one.words) * np.exp(-beta * failures(one, one.seen)))[0]
    rate = weight.sum()

    sample = rejection_sample(task, TABLE, beta, 10_000, np.random.default_rng(0))

    counts = np.bincount(np.ravel_multi_index(sample.z.T, (SYMBOLS,) * LENGTH), minlength=len(EVERY_Z))
    assert chisquare(counts, copies * weight / rate).pvalue > 1e-4
    assert sample.draws.mean() == pytest.approx(1 / rate, abs=4 * np.sqrt((1 - rate) / copies) / rate)
    np.testing.assert_array_equal(sample.failed, task.failed_checks(sample.examples, sample.z[:, None])[:, 0])


def test_the_sampler_gives_up_at_the_cap():
    task = translation(np.random.default_rng(0), examples=5)
    sample = rejection_sample(task, np.full((20, 20), 0.05), 50, 60, np.random.default_rng(0))
    assert len(sample.examples) == 0
    assert (sample.draws == 60).all()


def test_the_surrogate_likelihood_recovers_the_true_table_only_as_beta_is_freed():
    task = small(translation)
    outputs = np.unique(task.project(EVERY_Z), axis=0)
    failed = failures(task, outputs)
    truth = prior(TABLE, EVERY_Z) @ (failed == 0).T

    def loss(logits, beta):
        rate = prior(softmax(logits.reshape(3, 3), axis=1), EVERY_Z) @ acceptance(failed, beta).T
        return -(truth * np.log(rate)).sum(1).mean() + log_normaliser_bound(beta, SYMBOLS, task.outcomes)

    bounds = [(-20, 20)] * 9 + [(0, 20)]
    free = minimize(lambda x: loss(x[:9], x[9]), np.r_[np.zeros(9), 0.5], bounds=bounds, tol=1e-12)
    np.testing.assert_allclose(softmax(free.x[:9].reshape(3, 3), axis=1), TABLE, atol=2e-3)
    assert free.fun == pytest.approx(-(truth * np.log(truth)).sum(1).mean(), abs=1e-4)

    loose = minimize(loss, np.zeros(9), args=(0.5,), bounds=bounds[:9])
    assert np.abs(softmax(loose.x.reshape(3, 3), axis=1) - TABLE).max() > 0.1


@pytest.mark.parametrize(("mean_failed", "checks", "outcomes"), [(3.0, 20, 11), (0.2, 30, 2)])
def test_the_closed_form_beta_minimises_the_expected_loss(mean_failed, checks, outcomes):
    found = minimize_scalar(
        lambda beta: beta * mean_failed + log_normaliser_bound(beta, checks, outcomes), bounds=(0, 20)
    )
    assert likeliest_beta(mean_failed, checks, outcomes) == pytest.approx(found.x, abs=1e-4)


def test_the_sampler_spends_the_budget_at_the_edge_of_the_tractable_region():
    rng = np.random.default_rng(0)
    task, table = translation(rng), np.full((20, 20), 0.05)
    beta = largest_tractable_beta(task, table, 20, rng)
    draws = np.concatenate([rejection_sample(task, table, beta, 200, rng).draws for _ in range(10)])
    assert draws.mean() == pytest.approx(20, abs=5 * draws.std() / np.sqrt(len(draws)))
